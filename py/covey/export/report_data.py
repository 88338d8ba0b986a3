"""What a report holds.

The checks speak for the whole table. The figures show only as many rows as can be seen on a page.
"""

import math
from dataclasses import dataclass, replace
from typing import cast

import numpy as np

from covey.analysis.cache import Cache
from covey.analysis.figures.clusters import Clusters, drawn_clusters
from covey.analysis.figures.dendrogram import drawn_tree
from covey.analysis.figures.describe import Description, description
from covey.analysis.figures.display import Display
from covey.analysis.figures.summary import Analysis
from covey.analysis.result import Result
from covey.arrays import Flags
from covey.assess.describe.measures import MOST_DESCRIBED
from covey.assess.describe.profiles import Profiles
from covey.assess.evidence import Evidence
from covey.assess.sample import MOST_CLUSTERS, draw_sample
from covey.assess.stability.branches import pruned, runs_of
from covey.export.report_figures import ReportFigure, report_figures, report_pictures
from covey.prepare.draft import row_names
from covey.project.project import Presentation
from covey.work import Work

# A table of up to so many rows is drawn whole, and a longer one by a sample of so many.
_WHOLE_ROWS, _SAMPLED_ROWS = 5000, 2000
_LONGEST_NAME = 200
_RECEIPT_COLUMNS = 200
# A page holds about so many features of so many clusters. With more clusters, there are fewer features.
_PROFILED, _CLUSTERS_A_TABLE, _LEAST_PROFILED = 30, 5, 10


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
    doubtful: Flags | None
    evidence: Evidence
    methods: str
    notes: list[str]


def report_data(
    result: Result, evidence: Evidence, presentation: Presentation, methods: str, cache: Cache
) -> Work[Report]:
    names, display = presentation.names, cast(Display, presentation.display)
    prepared, verdict = result.prepared, evidence.verdict.worded(names)
    most = _WHOLE_ROWS if len(result.labels) <= _WHOLE_ROWS else _SAMPLED_ROWS
    sample = draw_sample(prepared, most, result.labels if len(result.sizes) <= MOST_CLUSTERS else None)
    points, rows = sample.points, prepared.rows[sample.points]
    # Of very many clusters, only those that are drawn need a name and a colour, but numbers must hold.
    clusters, drawn = drawn_clusters(result), int(result.labels[points].max()) + 1

    tree, support = (yield from drawn_tree(result, cache)), None
    if tree:
        linkage, merges = pruned((yield from runs_of(tree.linkage)), points)
        nodes = tree.node_clusters[np.concatenate([points, len(result.labels) + merges])]
        tree = replace(tree, linkage=linkage, node_clusters=nodes)
        support = None if verdict.support is None else verdict.support[merges]
        kept = np.flatnonzero(np.isin(len(result.labels) + merges, display.get("flipped", ())))
        display = display | {"flipped": (len(points) + kept).tolist()}

    figures, left_out = yield from report_figures(result, cache, display, points)
    pictures, unseen = report_pictures(result, rows, presentation.pictures)
    tables = math.ceil(min(len(result.sizes), MOST_DESCRIBED) / _CLUSTERS_A_TABLE) or 1
    described = yield from description(result, cache, display, max(_LEAST_PROFILED, _PROFILED // tables))
    features = sorted(prepared.receipt.features, key=lambda line: -round(line.share, 9))[:_RECEIPT_COLUMNS]
    match = evidence.truth.match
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
        doubtful=None if verdict.doubtful is None else verdict.doubtful[points],
        evidence=replace(
            evidence,
            profiles=Profiles([], []),
            settings=evidence.settings.worded(names),
            verdict=replace(verdict, confidence=None, doubtful=None, support=support),
            truth=replace(
                evidence.truth, match=match and replace(match, disagreeing=match.disagreeing[:101])
            ),
        ),
        methods=methods,
        notes=[*sample.note("Each figure"), *left_out, *unseen],
    )
