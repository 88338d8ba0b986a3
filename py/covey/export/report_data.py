"""What a report holds: the figure that the page showed, and then the others, over the points that are drawn.

The checks speak for the whole table. The figures show only as many rows as can be seen on a page.
"""

import base64
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import cast

import numpy as np

from covey.analysis.cache import Cache
from covey.analysis.figures.dendrogram import drawn_tree
from covey.analysis.figures.describe import BARS, Description, description
from covey.analysis.figures.display import Display
from covey.analysis.figures.heatmap import Heatmap
from covey.analysis.figures.lines import Lines
from covey.analysis.figures.registry import draw, figures_of
from covey.analysis.figures.scatter import Scatter
from covey.analysis.figures.shading import Shading, Strips
from covey.analysis.figures.summary import Analysis, Clusters, drawn_clusters
from covey.analysis.result import Result
from covey.arrays import Ints
from covey.assess.sample import MOST_CLUSTERS, draw_sample
from covey.assess.scores.external import Truth, compare
from covey.assess.stability.branches import pruned, runs_of
from covey.assess.verdict import Assessment
from covey.prepare.draft import row_names
from covey.project.project import NamedFile, Presentation
from covey.work import Work

# A table of up to so many rows is drawn whole, and a longer one by a sample of so many.
_WHOLE_ROWS, _SAMPLED_ROWS = 5000, 2000
_LONGEST_NAME = 200
# Among more columns than this, each one's share of the distance says little.
_RECEIPT_COLUMNS = 200
# The profiles are to fit on one page: so many features, and so many lines for them and for other columns.
_PROFILED, _FEATURE_LINES, _OTHER_LINES = 24, 24, 8
# With more clusters across a page, a cell has no room for its histogram.
_MOST_WITH_BARS = 4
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


@dataclass(frozen=True)
class Report:
    """The figures' arrays are over the points that are drawn, which may be a sample."""

    title: str
    analysis: Analysis
    """Only what the report shows."""
    clustered: int
    cluster_count: int
    names: list[str]
    row_names: list[str] | None
    pictures: list[str] | None
    figures: list[ReportFigure]
    """The one that the page showed comes first."""
    display: Display
    description: Description
    verdict: Assessment
    truth: Truth
    methods: str
    notes: list[str]


def report_data(
    result: Result, verdict: Assessment, presentation: Presentation, methods: str, cache: Cache
) -> Work[Report]:
    names, display = presentation.names, cast(Display, presentation.display)
    prepared = result.prepared
    most = _WHOLE_ROWS if len(result.labels) <= _WHOLE_ROWS else _SAMPLED_ROWS
    sample = draw_sample(prepared, most, result.labels if len(result.sizes) <= MOST_CLUSTERS else None)
    points, rows = sample.points, prepared.rows[sample.points]
    # Of very many clusters, only those that are drawn need a name and a colour, but numbers must hold.
    clusters, drawn = drawn_clusters(result), int(result.labels[points].max()) + 1

    tree, support = (yield from drawn_tree(result, cache)), None
    if tree:
        linkage, merges = pruned(runs_of(tree.linkage), points)
        nodes = tree.node_clusters[np.concatenate([points, len(result.labels) + merges])]
        # Clusters that were merged by hand are those of no cut.
        cut_height = tree.cut_height if result.model is result.model.unmerged else None
        tree = replace(tree, linkage=linkage, node_clusters=nodes, cut_height=cut_height)
        support = None if verdict.support is None else verdict.support[merges]
        kept = np.flatnonzero(np.isin(len(result.labels) + merges, display.get("flipped", ())))
        display = display | {"flipped": (len(points) + kept).tolist()}

    figures, left_out = yield from _figures(result, cache, display, points)
    pictures, unseen = _pictures(result, rows, presentation.pictures)
    described = _on_a_page((yield from description(result, cache, display, _PROFILED)))
    suggested = [each.suggested_name for each in described.clusters]
    verdict = verdict.worded([own or offered for own, offered in zip_longest(names, suggested, fillvalue="")])
    features = prepared.receipt.features if len(prepared.receipt.features) <= _RECEIPT_COLUMNS else []
    truth = yield from compare(prepared, result.labels, display.get("classes"))
    # Marks on a sample would be counted in the legend as if they were all the doubtful rows.
    doubtful = verdict.doubtful if len(points) == len(result.labels) else None
    analysis = Analysis(
        recipe={name: getattr(result.recipe, name) for name in ("algorithm", "linkage", "metric")},
        row_count=prepared.table.row_count,
        rows=rows,
        labels=result.labels[points],
        clusters=Clusters(drawn, clusters.sizes[:drawn], clusters.colours[:drawn], clusters.noise),
        tree=tree,
        has_features=bool(prepared.features),
        topics=[each.suggested_name for each in described.clusters if each.topic],
        notes=result.notes,
        noun=prepared.noun,
        receipt=replace(prepared.receipt, features=features),
    )
    return Report(
        analysis=analysis,
        title=prepared.table.name,
        clustered=len(result.labels),
        cluster_count=len(result.sizes),
        names=list(names),
        row_names=[name[:_LONGEST_NAME] for name in row_names(prepared.table, rows)]
        if prepared.table.label
        else None,
        pictures=pictures,
        figures=figures,
        display=display,
        description=described,
        verdict=replace(verdict, confidence=None, doubtful=doubtful, support=support),
        truth=replace(
            truth, match=truth.match and replace(truth.match, disagreeing=truth.match.disagreeing[:101])
        ),
        methods=methods,
        notes=[*sample.note("Each figure"), *left_out, *unseen],
    )


def _on_a_page(described: Description) -> Description:
    ranked = sorted(described.lines, key=lambda line: -abs(line.shades).max(initial=0))
    features, others = ([id(line) for line in ranked if line.is_feature == side] for side in (True, False))
    lines = [
        line for line in described.lines if id(line) in features[:_FEATURE_LINES] + others[:_OTHER_LINES]
    ]
    caption = described.caption
    if len(lines) < len(ranked):
        caption += f" Of their {len(ranked)} lines, the {len(lines)} that differ most are shown."
    if len(described.clusters) > _MOST_WITH_BARS:
        lines, caption = [replace(line, histograms=None) for line in lines], caption.replace(f" {BARS}", "")
    return replace(described, lines=lines, caption=caption)


def _figures(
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


def _pictures(result: Result, rows: Ints, files: Sequence[NamedFile]) -> tuple[list[str] | None, list[str]]:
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
