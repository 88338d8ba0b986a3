"""Silhouettes, and how faithfully a tree keeps the distances."""

from dataclasses import dataclass

import numpy as np

from covey.algorithms.base import Model
from covey.arrays import Floats, Ints
from covey.assess.sample import MOST_CLUSTERS, draw_sample
from covey.assess.stability.branches import runs_of
from covey.labels import NOISE, cluster_sizes
from covey.prepare.prepare import Prepared
from covey.reprs import Brief
from covey.work import Progress, Work, as_part

STAGE = "Scoring the clusters"
SCORED_ROWS = 2000
_TYPICAL = 4


@dataclass(frozen=True)
class Scores(Brief):
    silhouette: float | None
    """The mean. None for one cluster, or for too many."""
    profile: list[Floats]
    """Each cluster's silhouettes, falling."""
    means: list[float]
    cophenetic: float | None
    typical: list[Ints]
    """Each cluster's points with the least distance to the rest of it."""
    notes: list[str]


def score(prepared: Prepared, model: Model) -> Work[Scores]:
    labels, k, tree = model.labels, model.k, model.dendrogram
    sample = draw_sample(prepared, SCORED_ROWS, labels if k <= MOST_CLUSTERS else None)
    yield Progress(STAGE, 0)
    distances = yield from as_part(sample.dataset.distances(), STAGE, 0, 0.5)
    fidelity = (yield from cophenetic(tree.linkage, sample.points, distances)) if tree else None
    notes = sample.note("Each score")
    if not 0 < k <= MOST_CLUSTERS:
        return Scores(None, [], [], fidelity, [], notes)
    own = labels[sample.points]
    members = [np.flatnonzero(own == cluster) for cluster in range(k)]
    sums = yield from _sums_by_cluster(distances, own, k)
    typical = [
        sample.points[rows[np.argsort(sums[cluster, rows], kind="stable")[:_TYPICAL]]]
        for cluster, rows in enumerate(members)
    ]
    if model.medoids is not None:
        typical = [
            np.append(medoid, rows[rows != medoid])[:_TYPICAL]
            for medoid, rows in zip(model.medoids, typical, strict=True)
        ]
    if k == 1:
        return Scores(None, [], [], fidelity, typical, notes)
    widths = _widths(sums, own)
    profile = [np.sort(widths[rows])[::-1] for rows in members]
    means = [float(values.sum() / max(1, len(values))) for values in profile]
    return Scores(float(np.nanmean(widths)), profile, means, fidelity, typical, notes)


def silhouettes(distances: Floats, labels: Ints) -> Work[Floats]:
    """Rousseeuw's silhouette of each row, from a square matrix: 0 alone in a cluster, and NaN for noise."""
    return _widths((yield from _sums_by_cluster(distances, labels, int(labels.max()) + 1)), labels)


def cophenetic(linkage: Floats, points: Ints, distances: Floats) -> Work[float | None]:
    """The correlation of the distances between `points` with the heights at which they join."""
    order, between = runs_of(linkage).joins(points)
    heights, direct = [], []
    for row in range(len(between)):
        heights.append(linkage[np.maximum.accumulate(between[row:]), 2])
        direct.append(distances[order[row], order[row + 1 :]])
        if row % 128 == 0:
            yield Progress(STAGE, 0.5)
    x, y = np.concatenate(heights), np.concatenate(direct)
    if not (np.ptp(x) and np.ptp(y)):
        return None
    yield Progress(STAGE, 0.5)
    x, y = (x - x.mean()) / np.ptp(x), (y - y.mean()) / np.ptp(y)
    yield Progress(STAGE, 0.5)
    return float((x * y).sum() / np.sqrt((x * x).sum() * (y * y).sum()))


def _sums_by_cluster(distances: Floats, labels: Ints, k: int) -> Work[Floats]:
    """Clusters by rows: each row's total distance to each cluster."""
    sums = np.empty((k, len(labels)))
    for cluster in range(k):
        sums[cluster] = distances[labels == cluster].sum(axis=0)
        yield Progress(STAGE, 1)
    return sums


def _widths(sums: Floats, labels: Ints) -> Floats:
    sizes, rows = cluster_sizes(labels, len(sums)), np.arange(len(labels))
    within = sums[labels, rows] / np.maximum(1, sizes[labels] - 1)
    means = np.where(sizes[:, None] > 0, sums / np.maximum(1, sizes)[:, None], np.inf)
    means[labels, rows] = np.inf
    beside = means.min(axis=0)
    larger = np.maximum(within, beside)
    defined = (sizes[labels] > 1) & (larger > 0) & np.isfinite(larger)
    widths: Floats = np.divide(beside - within, larger, out=np.zeros(len(labels)), where=defined)
    return np.where(labels == NOISE, np.nan, widths)
