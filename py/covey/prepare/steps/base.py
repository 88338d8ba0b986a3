"""What every step of a Plan does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import ClassVar, Self, dataclass_transform

from covey.arrays import Floats
from covey.prepare.draft import Draft, Feature
from covey.tables.table import Table
from covey.work import Work

BY_COLUMN = {"by_column": True}
"""The metadata of a step's field that is a list of columns' names, or a dict with them as its keys."""


@dataclass(frozen=True)
class Words:
    sentences: Sequence[str] = ()
    """In the past tense, for the receipt and the methods paragraph."""
    phrase: str | None = None
    """For the line above the figure: "ticks as 0 and 1"."""


STEPS: dict[str, "type[Step]"] = {}
"""By the names that they have in a project."""


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
@dataclass(frozen=True, eq=False)
class Step:
    """A frozen dataclass of its settings and whatever it estimated. Those are all that is saved of it."""

    is_fitted: bool = field(default=False, kw_only=True)
    is_spent: ClassVar[bool] = False
    """Whether all that it does shows in the clustered table and its rows, so that those stand in for it."""

    def __init_subclass__(cls) -> None:
        STEPS[cls.__name__] = dataclass(frozen=True, eq=False)(cls)

    def fit(self, draft: Draft) -> Work["Self | None"]:
        """With what it estimates from `draft`, or None if there is nothing for it to do.

        It may refuse the table, add notes and leave out rows. None of that is repeated for new rows.
        """
        yield from ()
        return self

    def apply(self, draft: Draft) -> Work[None]:
        """Changes `draft`, estimating nothing, so that a row comes out the same in any company."""
        yield from ()

    def describe(self, draft: Draft) -> Words:
        """`draft` has been through the whole Plan."""
        return Words()

    def undo(self, points: Floats, features: Sequence[Feature]) -> Floats:
        """Points by features as they were before this step, as far as that can be told."""
        return points

    def with_columns(self, names: Mapping[str, str]) -> Self:
        """For just these columns, each under the name that it is given here."""
        changed: dict[str, object] = {}
        for each in fields(self):
            if each.metadata.get("by_column"):
                value = getattr(self, each.name)
                if isinstance(value, Mapping):
                    changed[each.name] = {names[name]: value[name] for name in value if name in names}
                else:
                    changed[each.name] = [names[name] for name in value if name in names]
        return replace(self, **changed)  # type: ignore[arg-type]

    def for_rows(self, table: Table) -> Self:
        """With nothing of the cells that `table`, some of the rows that it was fitted on, lacks."""
        return self

    def to_save(self) -> Self:
        """A step whose estimates are long, and follow from the table by arithmetic alone, may drop them."""
        return self
