"""The coloured strips beside a heatmap: describing columns for its rows, annotations for its columns."""

from collections.abc import Sequence
from dataclasses import dataclass

from covey.analysis.figures.shading import MOST_LEVELS, Shading, annotation_shading, shading_of
from covey.prepare.prepare import Prepared
from covey.wording import quoted_list
from covey.work import Work, as_part

_SHOWN_UNASKED = 3
_GLANCE = 2000


@dataclass(frozen=True)
class Strips:
    rows: Sequence[Shading]
    columns: Sequence[Shading]
    choices: Sequence[str]
    notes: Sequence[str]


def strips_for(prepared: Prepared, column_names: Sequence[str], wanted: Sequence[str] | None) -> Work[Strips]:
    """Unless told which, the first few that sort the rows or the columns into a handful of kinds."""
    table = prepared.table
    describing = [
        column
        for column in table.columns
        if column.role == "describe" or (column.role == "feature" and column.numbers is None)
    ]
    annotations = {
        name: texts
        for name, texts in table.column_annotations.items()
        if any(texts.get(column) for column in column_names)
    }
    choices = list(dict.fromkeys([*(column.name for column in describing), *annotations]))
    if wanted is None:
        describing = [c for c in describing if _is_telling(c.cells.sample(_GLANCE))][:_SHOWN_UNASKED]
        about = [name for name, texts in annotations.items() if _is_telling(list(texts.values()))]
        about = about[:_SHOWN_UNASKED]
    else:
        describing = [column for column in describing if column.name in wanted]
        about = [name for name in annotations if name in wanted]

    rows, columns = [], []
    for column in describing:
        rows.append((yield from as_part(shading_of(column, prepared.rows), "Laying out the heatmap", 1, 1)))
    for name in about:
        columns.append((yield from annotation_shading(name, annotations[name], column_names)))
    lost = [name for name in wanted or () if name not in choices]
    return Strips(
        rows, columns, choices, [f"There is no strip for {quoted_list(lost)} any more."] * bool(lost)
    )


def _is_telling(texts: Sequence[str]) -> bool:
    return 1 < len(set(texts) - {""}) <= min(MOST_LEVELS, len(texts) - 1)
