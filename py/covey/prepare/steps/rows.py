"""Which points are clustered."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from covey.chunks import in_parts
from covey.errors import CoveyError
from covey.prepare.draft import BY_CHOICE, Draft
from covey.prepare.numerics import largest, mean_and_sd
from covey.prepare.recipe import row_sets
from covey.prepare.steps.base import Step, Words
from covey.wording import counted
from covey.work import Work

NOT_SELECTED = "outside the selection"


@dataclass(frozen=True, eq=False)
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


@dataclass(frozen=True, eq=False)
class MostVariableRows(Step):
    count: int
    is_spent = True

    def fit(self, draft: Draft) -> Work[Self | None]:
        draft.require_numbers(2, "Keeping the most variable rows")
        if self.count >= len(draft.rows):
            draft.notes.append(f"There are no more than {self.count:,} rows, so none was dropped.")
            return None
        numeric, spreads = draft.numeric, np.empty(len(draft.rows))

        def measure(part: slice) -> None:
            # The sample SD is fair to rows with blanks.
            rows = draft.values[numeric, part].T
            count = np.count_nonzero(~np.isnan(rows), axis=1)
            spreads[part] = mean_and_sd(rows)[1] * np.sqrt(count / np.maximum(1, count - 1))

        yield from in_parts(len(draft.rows), len(numeric), measure)
        yield from draft.leave_out(
            ~largest(spreads, self.count), f"not among the {self.count:,} most variable"
        )
        return self

    def describe(self, draft: Draft) -> Words:
        return Words([f"The {self.count:,} rows with the largest standard deviation were kept."])
