"""What a report holds.

The checks speak for the whole table. The figures show only as many rows as can be seen on a page.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from covey.analysis.cache import Cache
from covey.analysis.figures.clusters import Clusters, drawn_clusters
from covey.analysis.figures.dendrogram import drawn_tree
from covey.analysis.figures.heatmap import Heatmap, heatmap
from covey.analysis.figures.scatter import Scatter, scatter
from covey.analysis.figures.shading import Shading
from covey.analysis.figures.summary import Analysis
from covey.analysis.result import Result
from covey.arrays import Flags, Ints
from covey.assess.evidence import Evidence
from covey.assess.sample import MOST_CLUSTERS, draw_sample
from covey.assess.stability.branches import pruned, runs_of
from covey.prepare.draft import row_names
from covey.wording import shortened
from covey.work import Work

_DRAWN_ROWS = 2000
_HEATMAP_CELLS = 100_000
_PICTURE_BYTES = 1_000_000
_RECEIPT_COLUMNS = 200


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
    scatter: Scatter
    heatmap: Heatmap | None
    doubtful: Flags | None
    evidence: Evidence
    methods: str
    notes: list[str]


def report_data(
    result: Result, evidence: Evidence, names: Sequence[str], methods: str, cache: Cache
) -> Work[Report]:
    prepared, verdict = result.prepared, evidence.verdict.worded(names)
    sample = draw_sample(prepared, _DRAWN_ROWS, result.labels if len(result.sizes) <= MOST_CLUSTERS else None)
    points, rows = sample.points, prepared.rows[sample.points]
    # Of very many clusters, only those that are drawn need a name and a colour, but numbers must hold.
    clusters, drawn = drawn_clusters(result), int(result.labels[points].max()) + 1

    tree, support = (yield from drawn_tree(result, cache)), None
    if tree:
        linkage, merges = pruned((yield from runs_of(tree.linkage)), points)
        nodes = tree.node_clusters[np.concatenate([points, len(result.labels) + merges])]
        tree = replace(tree, linkage=linkage, node_clusters=nodes)
        support = None if verdict.support is None else verdict.support[merges]

    plot = yield from scatter(result, cache, {})
    misplaced = np.flatnonzero(np.isin(points, plot.misplaced))
    width = len(prepared.features) or len(result.labels)
    fits = len(points) * width <= _HEATMAP_CELLS * (1 if sample.partial else 2)
    grid = _some_rows((yield from heatmap(result, cache, {})), points, result.labels) if fits else None

    features = sorted(prepared.receipt.features, key=lambda line: -round(line.share, 9))[:_RECEIPT_COLUMNS]
    match = evidence.truth.match
    notes = sample.note("Each figure")
    if not fits:
        notes.append("The heatmap is left out, since it would make this file large.")
    analysis = Analysis(
        recipe={name: getattr(result.recipe, name) for name in ("algorithm", "linkage", "metric")},
        row_count=prepared.table.row_count,
        rows=rows,
        labels=result.labels[points],
        clusters=Clusters(drawn, clusters.sizes[:drawn], clusters.colours[:drawn], clusters.noise),
        tree=tree,
        has_features=bool(prepared.features),
        notes=result.notes,
        receipt=replace(prepared.receipt, features=features),
    )
    return Report(
        analysis=analysis,
        title=prepared.table.name,
        clustered=len(result.labels),
        cluster_count=len(result.sizes),
        names=list(names),
        row_names=list(map(shortened, row_names(prepared.table, rows))) if prepared.table.label else None,
        pictures=_pictures(result, rows),
        scatter=replace(plot, x=plot.x[points], y=plot.y[points], misplaced=misplaced, choices=[]),
        heatmap=grid,
        doubtful=None if verdict.doubtful is None else verdict.doubtful[points],
        evidence=replace(
            evidence,
            settings=evidence.settings.worded(names),
            verdict=replace(verdict, confidence=None, doubtful=None, support=support),
            truth=replace(
                evidence.truth, match=match and replace(match, disagreeing=match.disagreeing[:101])
            ),
        ),
        methods=methods,
        notes=notes,
    )


def _some_rows(grid: Heatmap, points: Ints, labels: Ints) -> Heatmap:
    def some(strip: Shading) -> Shading:
        field = "codes" if strip.kind == "category" else "values"
        return replace(strip, **{field: getattr(strip, field)[points]})

    return replace(
        grid,
        values=grid.values[points],
        row_order=None if grid.row_order is None else np.argsort(labels[points], kind="stable"),
        row_strips=[some(strip) for strip in grid.row_strips],
        strip_choices=[],
    )


def _pictures(result: Result, rows: Ints) -> list[str] | None:
    """Only those held in the table itself: a report asks nothing of the network."""
    column = next((column for column in result.prepared.table.columns if column.role == "picture"), None)
    pictures = (
        [text if text.startswith("data:image/") else "" for text in column.texts(rows)] if column else []
    )
    return pictures if 0 < sum(map(len, pictures)) <= _PICTURE_BYTES else None
