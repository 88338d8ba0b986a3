"""Density peaks as a Model: found on a sample of a long table, and carried to the other rows."""

from dataclasses import dataclass, replace

import numpy as np

from covey.algorithms.base import Algorithm, Model
from covey.algorithms.density.peaks import (
    STAGE,
    Peaks,
    find_peaks,
    least_size,
    natural_groups,
    strongest_groups,
)
from covey.arrays import Ints
from covey.labels import cluster_count, renumbered
from covey.metrics.dataset import Dataset
from covey.metrics.registry import Metric
from covey.neighbours.landscape import NEIGHBOURS, Landscape, estimate_landscape, sampled_rows, without_copies
from covey.work import Work, as_part


@dataclass(frozen=True, eq=False, kw_only=True)
class PeaksModel(Model):
    def summary(self, metric: Metric) -> str:
        return f"density peaks with {metric.title}"

    def methods_text(self, metric: Metric, clusters: str) -> str:
        return (
            f"Rows were joined to their {NEIGHBOURS} nearest neighbours by {metric.formal_name}, and climbed "
            f"to peaks of density. Merging the peaks that the weakest valleys parted gave {clusters}."
        )


def fit_peaks(
    algorithm: Algorithm,
    data: Dataset,
    found: tuple[Landscape, Peaks] | None = None,
    smallest: int | None = None,
) -> Work[Model]:
    """`found` saves estimating the landscape of the `sampled_rows` again. A repeated row counts once."""
    k = algorithm.checked_k(data) if algorithm.k else None
    if len(data) < 2:
        return PeaksModel(algorithm=replace(algorithm, k=1), labels=np.zeros(len(data), np.int64))
    rows = sampled_rows(data)
    if not data.metric.precomputed:
        rows = rows[without_copies(data.matrix[rows])]
    if k and k > len(rows):
        rows, found = np.arange(len(data), dtype=np.int64), None
    if found and len(found[0]) != len(rows):
        found = None
    landscape = (
        found[0] if found else (yield from as_part(estimate_landscape(data.take(rows)), STAGE, 0, 0.4))
    )
    peaks = found[1] if found else (yield from as_part(find_peaks(landscape), STAGE, 0.4, 0.8))
    min_size = max(2, smallest * len(rows) // len(data)) if smallest else least_size(len(rows))
    labels = natural_groups(landscape, peaks, min_size)
    if k and k != cluster_count(labels):
        if k > len(peaks.links) + 1:
            peaks = yield from as_part(find_peaks(landscape, k), STAGE, 0.8, 0.8)
        labels = strongest_groups(peaks, k, min_size)
    if len(rows) < len(data):
        labels = yield from as_part(_carried(data, rows, labels), STAGE, 0.8, 1)
    return PeaksModel(algorithm=replace(algorithm, k=cluster_count(labels)), labels=labels)


def _carried(data: Dataset, rows: Ints, labels: Ints) -> Work[Ints]:
    """Each other row goes where the nearest of `rows` went."""
    if data.metric.precomputed:
        places = data.matrix[:, rows].argmin(axis=1)
    else:
        places, _ = yield from data.nearest(data.matrix, rows)
    places[rows] = np.arange(len(rows))
    return renumbered(labels[places])
