"""Columns under a schema, as DataFrames, Parquet, Arrow and ARFF hold them: no header or footer to find."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Any

import numpy as np

from covey.errors import CoveyError
from covey.tables.cells import TEXT_BLOCK, Cells, StoredNumbers, spell
from covey.tables.formats.records import records_grid
from covey.tables.from_grid import table_from_columns
from covey.tables.grid import check_bytes, check_cells
from covey.tables.infer.numbers import STAGE
from covey.tables.table import Origin, Reading, Role, Table, distinct_names, tidy
from covey.work import Progress, Work, as_part


@dataclass(frozen=True)
class Field:
    name: str
    values: Cells | np.ndarray | list[Any]
    """An array holds numbers, with NaN for a blank. Records and vectors are spread over columns."""
    order: Sequence[object] | None = None
    """Set if it is declared to hold categories, even if those are numbers; empty unless they are ordered."""
    role: Role | None = None
    """If its type settles that. The levels of an index come first, as labels."""


def table_from_fields(
    name: str, fields: Sequence[Field], reading: Reading, notes: Sequence[str] = ()
) -> Work[Table]:
    count = len(fields[0].values) if fields else 0
    if not count or all(field.role == "label" for field in fields):
        lacking = "rows" if fields and not count else "columns"
        raise CoveyError(f"This data has no {lacking}: there is nothing to cluster.")
    check_cells(count * len(fields))
    decimal, flat, columns = reading.decimal or ".", list[Field](), list[Cells]()
    size = 0
    for place, field in enumerate(_with_one_index(fields)):
        share = 0.5 * place / len(fields)
        for part in (yield from as_part(_spread(field, decimal), STAGE, share, share)):
            flat.append(part)
            columns.append((yield from as_part(_cells(part.values, decimal, size), STAGE, share, share)))
            size += len(columns[-1].buffer) if isinstance(part.values, list) else 0
        check_cells(count * len(flat))
    origin = Origin(
        [field.name for field in flat],
        notes,
        {place: field.role for place, field in enumerate(flat) if field.role},
        decimal=reading.decimal,
        durations=frozenset(p for p, field in enumerate(flat) if isinstance(_first(field), timedelta)),
        categories={
            place: tuple(tidy(spell(level, decimal)) for level in field.order)
            for place, field in enumerate(flat)
            if field.order is not None
        },
    )
    reading = replace(reading, decimal=decimal, separator=None, header=None)
    return (yield from table_from_columns(name, columns, replace(origin, decimal=decimal), reading))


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


def _first(field: Field) -> object:
    values = field.values if isinstance(field.values, list) else ()
    return next((value for value in values if value is not None), None)


def _spread(field: Field, decimal: str) -> Work[list[Field]]:
    if field.role or not isinstance(field.values, list) or not isinstance(_first(field), list | dict):
        return [field]
    names, grid = yield from records_grid(({field.name: value} for value in field.values), decimal)
    return [Field(name, grid.cells[:, place]) for place, name in enumerate(names)]


def _cells(values: Cells | np.ndarray | list[Any], decimal: str, size: int) -> Work[Cells]:
    """`size` is the bytes of text so far: a dictionary of texts is far larger once it is written out."""
    if not isinstance(values, list):
        return values if isinstance(values, Cells) else StoredNumbers(values, decimal)
    blocks = []
    for start in range(0, len(values), TEXT_BLOCK):
        yield Progress(STAGE, 0)
        texts = [spell(value, decimal) for value in values[start : start + TEXT_BLOCK]]
        size += sum(map(len, texts))
        check_bytes(size, "The text in this table")
        blocks.append(Cells.of(texts))
    return Cells.join(blocks)
