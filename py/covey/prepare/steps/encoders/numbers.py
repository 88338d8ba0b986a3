"""A column of numbers is one feature."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from covey.prepare.draft import Draft, Feature, gather
from covey.prepare.roles import as_numbers
from covey.prepare.steps.base import BY_COLUMN, Step
from covey.work import Work


@dataclass(frozen=True, eq=False)
class Numbers(Step):
    columns: Sequence[str] = field(metadata=BY_COLUMN)

    def apply(self, draft: Draft) -> Work[None]:
        table = replace(draft.table, columns=list(map(as_numbers, draft.columns(self.columns))))
        if features := list(map(Feature, self.columns)):
            draft.add(features, (yield from gather(table, features)))
