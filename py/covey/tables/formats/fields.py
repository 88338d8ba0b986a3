"""Columns under a schema, as DataFrames, Parquet and Arrow hold them: no header or footer to find."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

import numpy as np

from covey.errors import CoveyError
from covey.tables.cells import Cells, StoredNumbers, spell
from covey.tables.formats.records import records_grid
from covey.tables.grid import check_cells, written_out
from covey.tables.table import Located, Origin, Role, distinct_names, tidy
from covey.work import Work


@dataclass(frozen=True)
class Field:
    name: str
    values: np.ndarray | list[Any]
    """An array holds numbers, with NaN for a blank. Records and vectors are spread over columns."""
    order: Sequence[object] | None = None
    """Set if it is declared to hold categories, even if those are numbers; empty unless they are ordered."""
    role: Role | None = None
    """If its type settles that. The levels of an index come first, as labels."""


def locate_fields(fields: Sequence[Field], decimal: str) -> Work[Located]:
    count = len(fields[0].values) if fields else 0
    if not count or all(field.role == "label" for field in fields):
        lacking = "rows" if fields and not count else "columns"
        raise CoveyError(f"This data has no {lacking}: there is nothing to cluster.")
    check_cells(count * len(fields))
    names, columns, size = list[str](), list[Cells](), 0
    roles, durations, categories = dict[int, Role](), set(), {}
    for field in _with_one_index(fields):
        place, values = len(names), field.values
        first = None if isinstance(values, np.ndarray) else next((v for v in values if v is not None), None)
        if isinstance(first, list | dict) and not field.role:
            parts, grid = yield from records_grid(({field.name: value} for value in values), decimal)
            names, columns = names + parts, columns + grid.columns()
            check_cells(count * len(names))
            continue
        names.append(field.name)
        if isinstance(values, np.ndarray):
            columns.append(StoredNumbers(values, decimal))
        else:
            columns.append((yield from written_out(values, decimal, size)))
            size += len(columns[-1].buffer)
        if field.role:
            roles[place] = field.role
        if isinstance(first, timedelta):
            durations.add(place)
        if field.order is not None:
            categories[place] = tuple(tidy(spell(level, decimal)) for level in field.order)
    return columns, Origin(
        names, (), roles, decimal=decimal, durations=frozenset(durations), categories=categories
    )


def _with_one_index(fields: Sequence[Field]) -> list[Field]:
    """The levels of an index are joined to name the rows. A column keeps a name that the index has too."""
    own = [field for field in fields if field.role != "label"]
    taken = {field.name for field in own} - {""}
    levels = [
        replace(field, name=f"{field.name} (index)") if field.name in taken else field
        for field in fields[: len(fields) - len(own)]
    ]
    if len(levels) < 2:
        return [*levels, *own]
    keys = zip(*(np.asarray(level.values, object).tolist() for level in levels), strict=True)
    joined = Field(
        " / ".join(distinct_names(level.name for level in levels)),
        [" / ".join(spell(value, ".") for value in key) for key in keys],
        role="label",
    )
    return [*(replace(level, role="ignore") for level in levels), joined, *own]
