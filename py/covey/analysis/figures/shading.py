"""A column, or an annotation of the columns, as the colours of points or of a strip."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from covey.arrays import Floats, Ints
from covey.prepare.prepare import Prepared
from covey.projections.linear import STAGE
from covey.tables.cells import Cells
from covey.tables.infer.numbers import read_numbers
from covey.tables.table import Column, Table
from covey.wording import quoted, quoted_list
from covey.work import Work, as_part

# About as many colours as a reader can tell apart.
MOST_LEVELS = 12
_DEFAULT_STRIPS = 3
_SAMPLED_CELLS = 2000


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
    column = prepared.table.named.get(name or "")
    if column in prepared.texts:
        return None, ["Free text cannot colour the points, so the colours show the clusters."]
    if column:
        return (yield from as_part(shading_of(column, prepared.rows), STAGE, 0, 0)), []
    return None, [
        f"The table has no column {quoted(name)}, so the colours show the clusters."
    ] if name else []


def _annotation_shading(name: str, texts: Mapping[str, str], columns: Sequence[str]) -> Work[Shading]:
    cells = Cells.of([texts.get(column, "") for column in columns])
    column = Column(name, cells, "category", "describe")
    numbers, _ = yield from read_numbers(cells, ".")
    if (np.isnan(numbers) == column.blank).all():
        column = Column(name, cells, "number", "describe", numbers)
    return (yield from shading_of(column, np.arange(len(columns))))


@dataclass(frozen=True)
class Strips:
    """Describing columns for a figure's rows, and annotations for its columns."""

    rows: Sequence[Shading]
    columns: Sequence[Shading]
    choices: Sequence[str]
    """The names of those that could be shown."""
    notes: Sequence[str]


def strips_for(prepared: Prepared, column_names: Sequence[str], wanted: Sequence[str] | None) -> Work[Strips]:
    """The `wanted` strips, or else the `default_strips`."""
    table = prepared.table
    describing = [column for column in _describing(table) if column not in prepared.texts]
    annotations = {
        name: texts
        for name, texts in table.column_annotations.items()
        if any(texts.get(column) for column in column_names)
    }
    choices = list(dict.fromkeys([*(column.name for column in describing), *annotations]))
    shown = default_strips(table, annotations) if wanted is None else wanted
    rows, columns = [], []
    for column in describing:
        if column.name in shown:
            rows.append((yield from as_part(shading_of(column, prepared.rows), "Colouring the strips", 1, 1)))
    for name, texts in annotations.items():
        if name in shown:
            columns.append((yield from _annotation_shading(name, texts, column_names)))
    missing = [name for name in wanted or () if name not in choices]
    notes = [f"There is no strip for {quoted_list(missing)} any more."] if missing else []
    return Strips(rows, columns, choices, notes)


def default_strips(table: Table, annotations: Mapping[str, Mapping[str, str]]) -> list[str]:
    """The first few columns, and annotations of the columns, that have a handful of distinct values."""
    describing = [column for column in table.columns if column.role == "describe"]
    of_rows = [c.name for c in describing if _is_informative(c.cells.sample(_SAMPLED_CELLS))]
    of_columns = [name for name, texts in annotations.items() if _is_informative(list(texts.values()))]
    return [*of_rows[:_DEFAULT_STRIPS], *of_columns[:_DEFAULT_STRIPS]]


def _describing(table: Table) -> list[Column]:
    return [c for c in table.columns if c.role == "describe" or (c.role == "feature" and c.numbers is None)]


def _is_informative(texts: Sequence[str]) -> bool:
    return 1 < len(set(texts) - {""}) <= min(MOST_LEVELS, len(texts) - 1)
