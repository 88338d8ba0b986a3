"""A report's figures: the one that the page showed, and then the others, over the points that are drawn."""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from covey.analysis.cache import Cache
from covey.analysis.figures.display import Display
from covey.analysis.figures.heatmap import Heatmap
from covey.analysis.figures.lines import Lines
from covey.analysis.figures.registry import draw, figures_of
from covey.analysis.figures.scatter import Scatter
from covey.analysis.figures.shading import Shading, Strips
from covey.analysis.result import Result
from covey.arrays import Ints
from covey.project.project import NamedFile
from covey.work import Work

FigureAnswer = Strips | Scatter | Lines | Heatmap

# These follow the evidence, unless the page showed them.
_FURTHER = ("dendrogram", "scatter", "heatmap")
# Past these, a file is too large to send. More is allowed for the figure that the user was looking at.
_HEATMAP_CELLS, _SHOWN_HEATMAP_CELLS, _PICTURE_BYTES = 100_000, 1_000_000, 8_000_000
_FOLDER_OR_SUFFIX = re.compile(r"^.*[/\\]|\.(png|jpe?g|gif|webp|avif|svg)$", re.IGNORECASE)


@dataclass(frozen=True)
class ReportFigure:
    kind: str
    answer: FigureAnswer
    """What the figure's operation would give the page."""


def report_figures(
    result: Result, cache: Cache, display: Display, points: Ints
) -> Work[tuple[list[ReportFigure], list[str]]]:
    """With notes. Describe is no figure here, since every report has it."""
    suitable = [kind for kind in (yield from figures_of(result, cache)) if kind != "describe"]
    shown = display["figure"] if display.get("figure") in suitable else suitable[0]
    kinds, notes = list(dict.fromkeys([shown, *(kind for kind in _FURTHER if kind in suitable)])), []
    if shown == "map" and "scatter" in kinds:  # It is drawn where a scatter would hide the clusters.
        kinds.remove("scatter")
    cells = len(points) * (len(result.prepared.receipt.features) or len(result.labels))
    if "heatmap" in kinds and cells > (_SHOWN_HEATMAP_CELLS if shown == "heatmap" else _HEATMAP_CELLS):
        kinds.remove("heatmap")
        if shown == "heatmap":
            notes.append("The heatmap is left out, since it would make this file large.")
    figures = []
    for kind in kinds:
        answer = cast(FigureAnswer, (yield from draw(kind, result, cache, display)))
        figures.append(ReportFigure(kind, _of_points(answer, points)))
    return figures, notes


def _of_points(answer: FigureAnswer, points: Ints) -> FigureAnswer:
    """Also without the lists of other columns, which only the page's menus need."""

    def some(shading: Shading) -> Shading:
        if shading.kind == "category":
            return replace(shading, codes=shading.codes[points])
        return replace(shading, values=shading.values[points])

    def of_strips(strips: Strips) -> Strips:
        return replace(strips, rows=list(map(some, strips.rows)), choices=[])

    if isinstance(answer, Scatter):
        misplaced = np.flatnonzero(np.isin(points, answer.misplaced))
        shading = answer.shading and some(answer.shading)
        x, y = answer.x[points], answer.y[points]
        return replace(answer, x=x, y=y, misplaced=misplaced, shading=shading, choices=[])
    if isinstance(answer, Heatmap):
        order = answer.row_order
        return replace(
            answer,
            values=answer.values[points],
            row_order=None if order is None else np.searchsorted(points, order[np.isin(order, points)]),
            strips=of_strips(answer.strips),
        )
    return of_strips(answer) if isinstance(answer, Strips) else answer


def report_pictures(
    result: Result, rows: Ints, files: Sequence[NamedFile]
) -> tuple[list[str] | None, list[str]]:
    """Each row's picture as a data address, with notes. A report asks nothing of the network."""
    table = result.prepared.table
    column = next((column for column in table.columns if column.role == "picture"), None)
    named_by = column or (table.label if files else None)
    if named_by is None:
        return None, []
    dropped = {_stem(file.name): file for file in files}

    def address(cell: str) -> str:
        if file := dropped.get(_stem(cell[-1000:])):
            return f"data:{file.type};base64,{base64.b64encode(file.content).decode()}"
        return cell if cell.startswith("data:image/") else ""

    pictures = [address(cell.strip()) for cell in named_by.texts(rows)]
    if sum(map(len, pictures)) > _PICTURE_BYTES:
        return None, ["The pictures are left out, since they would make this file large."]
    if not any(pictures):
        return None, ["Pictures on other hosts are left out."] if column else []
    return pictures, []


def _stem(path: str) -> str:
    return _FOLDER_OR_SUFFIX.sub("", path).lower()
