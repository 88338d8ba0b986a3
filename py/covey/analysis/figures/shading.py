"""A column, or an annotation of the columns, as something to colour by."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from covey.arrays import Floats, Ints
from covey.prepare.prepare import Prepared
from covey.projections.linear import STAGE
from covey.tables.cells import Cells
from covey.tables.infer.numbers import read_numbers
from covey.tables.table import Column
from covey.wording import quoted
from covey.work import Work, as_part

# About as many colours as a reader can tell apart.
MOST_LEVELS = 12


@dataclass(frozen=True)
class LevelShading:
    """A colour for each level."""

    name: str
    levels: Sequence[str]
    codes: Ints
    """-1 for a blank."""
    kind: Literal["category"] = "category"


@dataclass(frozen=True)
class ValueShading:
    """A continuous colour scale."""

    name: str
    values: Floats
    """NaN for a blank."""
    kind: Literal["number"] = "number"


Shading = LevelShading | ValueShading


def shading_of(column: Column, rows: Ints) -> Work[Shading]:
    """A few whole numbers that are not a feature, such as class numbers, are taken for categories."""
    if column.numbers is not None:
        values = column.numbers[rows]
        known = values[~np.isnan(values)]
        is_code = column.role != "feature" and (known == np.round(known)).all()
        if not is_code or any(len(np.unique(some)) > MOST_LEVELS for some in (known[:1000], known)):
            return ValueShading(column.name, values)
    levels, codes = yield from column.find_levels()
    codes = codes[rows].astype(np.intp)
    counts = np.bincount(codes[codes >= 0], minlength=len(levels))
    shown = np.flatnonzero(counts)
    others = []
    if len(shown) > MOST_LEVELS:
        others = [f"{len(shown) - MOST_LEVELS + 1:,} others"]
        shown = np.sort(np.argsort(-counts, kind="stable")[: MOST_LEVELS - 1])
    new_codes = np.append(np.full(len(levels), len(shown), np.int64), -1)
    new_codes[shown] = np.arange(len(shown))
    return LevelShading(column.name, [levels[code] for code in shown.tolist()] + others, new_codes[codes])


def chosen_shading(prepared: Prepared, name: str | None) -> Work[tuple[Shading | None, list[str]]]:
    """The column that the user chose to colour the points by, and a note if the table has no such column."""
    column = next((column for column in prepared.table.columns if column.name == name), None)
    if column in prepared.texts:
        return None, ["Free text cannot colour the points, so the colours show the clusters."]
    if column:
        return (yield from as_part(shading_of(column, prepared.rows), STAGE, 0, 0)), []
    return None, [
        f"The table has no column {quoted(name)}, so the colours show the clusters."
    ] if name else []


def annotation_shading(name: str, texts: Mapping[str, str], columns: Sequence[str]) -> Work[Shading]:
    cells = Cells.of([texts.get(column, "") for column in columns])
    column = Column(name, cells, "category", "describe")
    numbers, _ = yield from read_numbers(cells, ".")
    if (np.isnan(numbers) == column.blank).all():
        column = Column(name, cells, "number", "describe", numbers)
    return (yield from shading_of(column, np.arange(len(columns))))
