"""The steps from a table to a matrix. Fitting, assigning, reopening and wording all walk this one list."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

import numpy as np

from covey.arrays import Floats
from covey.errors import CoveyError
from covey.prepare.draft import Draft, Feature, LeftOut, Shaped
from covey.prepare.steps.base import Step
from covey.tables.table import Table
from covey.wording import counted
from covey.work import Work, as_work


def fit_steps(steps: Sequence[Step], draft: Draft) -> Work[list[Step]]:
    """Takes `draft` through the steps, fitting any that are not yet. Returns those that had work to do."""
    done: list[Step] = []
    for step in steps:
        fitted = step if step.is_fitted else (yield from as_work(step.fit(draft)))
        if fitted is not None:
            done.append(replace(fitted, is_fitted=True))
            yield from as_work(fitted.apply(draft))
        if draft.features and not draft.is_new:
            require_rows(draft)
    return done


def require_rows(draft: Draft) -> None:
    if len(draft.rows) >= 2:
        return
    found = f"the table has {counted(draft.table.row_count, 'row')}. Add more"
    if not draft.shaped.has_file_rows:
        found = "only one column of numbers could be made a row. Cluster the rows instead"
    if draft.left_out:
        lost = "; ".join(f"{len(group.rows):,} {group.reason}" for group in draft.left_out)
        found = f"{len(draft.rows)} can be used (left out: {lost}). Change the settings to keep more"
    raise CoveyError(f"Clustering needs at least two rows, and {found}.")


@dataclass(frozen=True, eq=False)
class Plan:
    """The steps that make a table of points come first, and then those that make a matrix of it."""

    steps: Sequence[Step]

    def apply(self, table: Table, earlier: Table | None = None) -> Work[Draft]:
        """For new rows. Each lands where it would have in the table that the steps were fitted on."""
        draft = Draft(Shaped(table, table), is_new=True, earlier=earlier)
        yield from fit_steps(self.steps, draft)
        return draft

    def repeat(self, shaped: Shaped, left_out: Sequence[LeftOut]) -> Work[tuple["Plan", Draft]]:
        """For the table that the steps were fitted on, given the rows that they then left out."""
        draft, shaping = Draft(shaped), list(takewhile(lambda step: step.is_spent, self.steps))
        steps = yield from fit_steps(shaping, draft)
        draft.reshape(draft.shaped)
        for group in left_out:
            yield from draft.leave_out(np.isin(draft.rows, group.rows), group.reason)
        steps += yield from fit_steps(self.steps[len(shaping) :], draft)
        return Plan(steps), draft

    def has(self, kind: type[Step]) -> bool:
        return any(isinstance(step, kind) for step in self.steps)

    def before(self, kind: type[Step]) -> "Plan":
        """The whole Plan if it has no such step."""
        return Plan(list(takewhile(lambda step: not isinstance(step, kind), self.steps)))

    def after(self, kind: type[Step]) -> "Plan":
        return Plan(self.steps[len(self.before(kind).steps) + 1 :])

    def unspent(self) -> "Plan":
        """The Plan that makes the same matrix of the table that was clustered."""
        return Plan([step for step in self.steps if not step.is_spent])

    def with_columns(self, names: Mapping[str, str]) -> "Plan":
        """For just these columns of the clustered table, each under the name that it is given here."""
        return Plan([step if step.is_spent else step.with_columns(names) for step in self.steps])

    def undo(self, points: Floats, features: Sequence[Feature]) -> Floats:
        """Points by features as they were before these steps."""
        for step in reversed(self.steps):
            points = step.undo(points, features)
        return points
