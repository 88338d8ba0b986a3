"""What every step of a Plan does."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields, replace
from types import NoneType
from typing import Any, ClassVar, Literal, Self, dataclass_transform, get_args, get_origin, get_type_hints

import numpy as np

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


_STEPS: dict[str, "type[Step]"] = {}


@dataclass_transform(frozen_default=True, eq_default=False, field_specifiers=(field,))
@dataclass(frozen=True, eq=False)
class Step:
    """A frozen dataclass of its settings and whatever it estimated. Those are all that is saved of it."""

    is_fitted: bool = field(default=False, kw_only=True)
    is_spent: ClassVar[bool] = False
    """Whether all that it does shows in the clustered table and its rows, so that those stand in for it."""

    def __init_subclass__(cls) -> None:
        _STEPS[cls.__name__] = dataclass(frozen=True, eq=False)(cls)

    def fit(self, draft: Draft) -> "Self | Work[Self | None] | None":
        """With what it estimates from `draft`, or None if there is nothing for it to do.

        It may refuse the table, add notes and leave out rows. None of that is repeated for new rows.
        """
        return self

    def apply(self, draft: Draft) -> Work[None] | None:
        """Changes `draft`, estimating nothing, so that a row comes out the same in any company."""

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

    def saved(self) -> dict[str, Any]:
        """JSON values and arrays. The class's name and its fields are part of the project's format."""
        return {"step": type(self).__name__, **vars(self)}


def restored(values: Mapping[str, Any]) -> Step:
    """Raises one of Python's own errors if `values` are not those of a step."""
    types = get_type_hints(kind := _STEPS[values["step"]])
    return kind(**{f.name: _typed(values[f.name], types[f.name]) for f in fields(kind) if f.name in values})


def _typed(value: Any, kind: Any) -> Any:
    origin, arguments = get_origin(kind), get_args(kind)
    if NoneType in arguments:
        return None if value is None else _typed(value, arguments[0])
    if origin is Mapping:
        return {key: _typed(each, arguments[1]) for key, each in value.items()}
    if origin is Sequence and isinstance(value, list):
        return [_typed(each, arguments[0]) for each in value]
    if kind in (float, Floats) and not isinstance(value, str):
        numbers = np.array(value, np.float64)
        if np.isfinite(numbers).all() and numbers.ndim == (kind is not float):
            return float(numbers) if kind is float else numbers
    elif value in arguments if origin is Literal else type(value) is kind:
        return value
    raise ValueError("a step of its preparation cannot be read")
