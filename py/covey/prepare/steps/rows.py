"""Which of the file's rows are clustered."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.prepare.draft import BY_CHOICE, Draft
from covey.prepare.numerics import mean_and_sd, measured
from covey.prepare.recipe import row_sets
from covey.prepare.roles import with_role
from covey.prepare.steps.base import Step, Words
from covey.wording import counted
from covey.work import Work

NOT_SELECTED = "outside the selection"


class ChosenRows(Step):
    """Leaves out the rows that the table does, and those that the Recipe's fields of these names do."""

    leave_out: str | None = None
    only: str | None = None
    is_spent = True

    def apply(self, draft: Draft) -> Work[None]:
        table, noun = draft.table, draft.shaped.noun
        for reason, rows in table.set_aside.items():
            yield from draft.leave_out(np.isin(draft.rows, list(rows & table.left_out)), reason)
        yield from draft.leave_out(np.isin(draft.rows, list(table.left_out)), BY_CHOICE)
        for name, text in () if draft.is_new else (("leave_out", self.leave_out), ("only", self.only)):
            if not text:
                continue
            if (last := row_sets.last_row(text)) > table.row_count:
                raise CoveyError(
                    f"{name} names {noun} {last:,}, but there are only {counted(table.row_count, noun)} "
                    "to cluster. Choose among those, or drop that choice."
                )
            named = row_sets.flags_of(text, table.row_count)[draft.rows]
            yield from draft.leave_out(*((~named, NOT_SELECTED) if name == "only" else (named, BY_CHOICE)))

    def describe(self, draft: Draft) -> Words:
        return Words([f"The {draft.shaped.noun}s to cluster were selected by hand."] if self.only else [])


class MostVariableRows(Step):
    count: int
    is_spent = True

    def fit(self, draft: Draft) -> Work[Self | None]:
        numeric = draft.numeric

        def sample_sd(rows: Floats) -> Floats:
            """It is fair to rows with blanks."""
            count = np.count_nonzero(~np.isnan(rows[:, numeric]), axis=1)
            return np.asarray(mean_and_sd(rows[:, numeric])[1] * np.sqrt(count / np.maximum(1, count - 1)))

        if not len(dropped := _least(draft, (yield from measured(draft.values.T, sample_sd)), self.count)):
            return None
        is_dropped = np.isin(np.arange(len(draft.rows)), dropped)
        yield from draft.leave_out(is_dropped, f"not among the {self.count:,} most variable")
        return self

    def describe(self, draft: Draft) -> Words:
        return Words([f"The {self.count:,} rows with the largest standard deviation were kept."])


class MostVariableColumns(Step):
    """For the rows of a file that was transposed."""

    count: int
    dropped: Sequence[str] = ()
    is_spent = True

    def fit(self, draft: Draft) -> Work[Self | None]:
        spreads = yield from measured(draft.values, lambda lines: mean_and_sd(lines)[1])
        if not len(lines := draft.numeric[_least(draft, spreads[draft.numeric], self.count)]):
            return None
        draft.notes.append(f"The {self.count:,} most variable rows of the file were kept, as columns.")
        return replace(self, dropped=[draft.features[line].column for line in lines])

    def apply(self, draft: Draft) -> None:
        dropped = set(self.dropped)
        kept = [line for line, feature in enumerate(draft.features) if feature.column not in dropped]
        draft.table = with_role(draft.table, dropped, "ignore")
        draft.features, draft.values = [draft.features[line] for line in kept], draft.values[kept]
        draft.wild = [(name, rows) for name, rows in draft.wild if name not in dropped]

    def describe(self, draft: Draft) -> Words:
        return Words(
            [f"The {self.count:,} features with the largest standard deviation were kept."],
            f"compared on the {self.count:,} most variable rows",
        )


def _least(draft: Draft, spreads: Floats, count: int) -> Ints:
    """The places of all but the `count` largest. Ties go to the earlier."""
    draft.require_numbers(2, "Keeping the most variable rows")
    if count >= len(spreads):
        draft.notes.append(f"There are no more than {count:,} rows, so none was dropped.")
    return np.argsort(-spreads, kind="stable")[count:].astype(np.int64)
