"""The coloured strips beside a figure: describing columns for its rows, annotations for its columns."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from covey.analysis.figures.shading import MOST_LEVELS, Shading, annotation_shading, shading_of
from covey.prepare.prepare import Prepared
from covey.tables.table import Column, Table
from covey.wording import quoted_list
from covey.work import Work, as_part

_DEFAULT_STRIPS = 3
_SAMPLED_CELLS = 2000


@dataclass(frozen=True)
class Strips:
    rows: Sequence[Shading]
    columns: Sequence[Shading]
    choices: Sequence[str]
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
    describing = [column for column in describing if column.name in shown]
    shown_annotations = [name for name in annotations if name in shown]

    rows, columns = [], []
    for column in describing:
        rows.append((yield from as_part(shading_of(column, prepared.rows), "Colouring the strips", 1, 1)))
    for name in shown_annotations:
        columns.append((yield from annotation_shading(name, annotations[name], column_names)))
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
