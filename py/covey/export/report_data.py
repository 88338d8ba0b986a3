"""What a report holds.

The checks speak for the whole table. The figures show only as many rows as can be seen on a page.
"""

from dataclasses import dataclass, replace
from itertools import zip_longest
from typing import cast

import numpy as np

from covey.analysis.cache import Cache
from covey.analysis.figures.dendrogram import drawn_tree
from covey.analysis.figures.describe import BARS, Description, description
from covey.analysis.figures.display import Display
from covey.analysis.figures.summary import Analysis, Clusters, drawn_clusters
from covey.analysis.result import Result
from covey.assess.sample import MOST_CLUSTERS, draw_sample
from covey.assess.scores.external import Truth, compare
from covey.assess.stability.branches import pruned, runs_of
from covey.assess.verdict import Assessment
from covey.export.report_figures import ReportFigure, report_figures, report_pictures
from covey.prepare.draft import row_names
from covey.project.project import Presentation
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

    figures, left_out = yield from report_figures(result, cache, display, points)
    pictures, unseen = report_pictures(result, rows, presentation.pictures)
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
