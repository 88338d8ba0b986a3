"""A table as plain values and back, with nothing left to detect."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, get_args

import numpy as np

from covey.errors import CoveyError
from covey.tables.cells import Cells
from covey.tables.infer.column_types import with_numbers
from covey.tables.infer.matrix import with_distances
from covey.tables.infer.notation import Notation
from covey.tables.table import Column, ColumnType, Reading, Role, Table
from covey.work import Work, as_part

# What is needed to read the cells again, and to read a file of new rows in the same way.
_SAVED_READING = {"header": int, **dict.fromkeys(("sheet", "range", "encoding", "decimal", "pairs"), str)}
_SAVED_OF_COLUMN = "name", "kind", "role", "decimal", "fault", "aside", "order", "number_format"


def describe_table(table: Table) -> dict[str, Any]:
    """Everything about `table` but its cells, as JSON values."""
    return {
        "name": table.name,
        "columns": list(map(_describe_column, table.columns)),
        "notes": list(table.remarks),
        "is_distances": table.is_distances,
        "reading": {name: getattr(table.reading, name) for name in _SAVED_READING},
        "former_names": dict(table.former_names),
        "left_out": sorted(table.left_out),
        "set_aside": {reason: sorted(rows) for reason, rows in table.set_aside.items()},
        "edited_cells": table.edited_cells,
        "added_rows": table.added_rows,
        "column_annotations": {name: dict(texts) for name, texts in table.column_annotations.items()},
    }


def _describe_column(column: Column) -> dict[str, Any]:
    return {key: getattr(column, key) for key in _SAVED_OF_COLUMN} | {
        "notation": asdict(column.notation),
        "other_formats": [[shown, rows.tolist()] for shown, rows in column.other_formats.items()],
    }


def restore_table(description: Any, cells: Sequence[Cells]) -> Work[Table]:
    """The table that `describe_table` described, given each column's cells. Both may be damaged."""
    try:
        columns = []
        for place, (about, own) in enumerate(zip(description["columns"], cells, strict=True)):
            part = _column(about, own)
            stretch = place / len(cells), (place + 1) / len(cells)
            columns.append((yield from as_part(part, "Reading the table", *stretch)))
        (rows,) = {len(column.cells) for column in columns}
        left_out = frozenset(map(int, description["left_out"]))
        if len({c.name for c in columns}) < len(columns) or not all(0 <= row < rows for row in left_out):
            raise ValueError("its names or rows do not fit")
        reading = _reading(description["reading"])
        if description["is_distances"]:
            square = columns[1 : rows + 1]  # Annotations follow.
            columns[1 : rows + 1] = with_distances(square, reading.pairs)
        return Table(
            str(description["name"]),
            columns,
            [str(note) for note in description["notes"]],
            reading,
            is_distances=bool(description["is_distances"]),
            left_out=left_out,
            set_aside={why: frozenset(map(int, rows)) for why, rows in description["set_aside"].items()},
            former_names={name: str(former) for name, former in description["former_names"].items()},
            edited_cells=int(description["edited_cells"]),
            added_rows=int(description["added_rows"]),
            column_annotations={
                name: {column: str(text) for column, text in texts.items()}
                for name, texts in description["column_annotations"].items()
            },
        )
    except (KeyError, TypeError, ValueError, AttributeError, OverflowError) as error:
        raise CoveyError(f"The saved table is damaged ({error}). Open the original file instead.") from error


def _reading(saved: Mapping[str, Any]) -> Reading:
    if not all(isinstance(saved.get(name), kind | None) for name, kind in _SAVED_READING.items()):
        raise ValueError("it does not say how its file was read")
    return Reading(**{name: saved.get(name) for name in _SAVED_READING})


def _column(about: Mapping[str, Any], cells: Cells) -> Work[Column]:
    name, kind, role, decimal = (about[key] for key in ("name", "kind", "role", "decimal"))
    fault, aside = (str(about[key]) if about.get(key) else None for key in ("fault", "aside"))
    if kind not in get_args(ColumnType) or role not in get_args(Role) or decimal not in (".", ","):
        raise ValueError("a column has an unknown kind, role or decimal mark")
    shown = about.get("number_format")
    others = {each: np.unique(np.array(rows, np.int64)) for each, rows in about.get("other_formats", ())}
    if not all(map(_is_format, [*others] if shown is None else [shown, *others])):
        raise ValueError("a column has an unknown number format")
    if any(((rows < 0) | (rows >= len(cells))).any() for rows in others.values()):
        raise ValueError("a number format belongs to no row")
    notation, order = _notation(**about["notation"]), tuple(map(str, about.get("order", ())))
    column = Column(str(name), cells, kind, role, None, decimal, fault, aside=aside, notation=notation)
    column = replace(column, number_format=shown, other_formats=others, order=order)
    return (yield from with_numbers(column, decimal, notation)) if kind == "number" else column


def _is_format(shown: object) -> bool:
    return isinstance(shown, str) or (type(shown) is int and 0 <= shown < 164)


def _notation(marks: Sequence[str] = (), codes: Sequence[float] = (), **switches: Any) -> Notation:
    if switches.get("compass") not in (None, "", "NS", "EW"):
        raise ValueError("a column has an unknown notation")
    return Notation(marks=tuple(map(str, marks)), codes=tuple(map(float, codes)), **switches)
