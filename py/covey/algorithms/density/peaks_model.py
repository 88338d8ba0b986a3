"""Density peaks as a Model: found on a sample of a long table, and carried to the other rows."""

from dataclasses import dataclass, replace

import numpy as np

from covey.algorithms.base import Algorithm, Model
from covey.algorithms.density.peaks import (
    STAGE,
    find_peaks,
    least_size,
    natural_groups,
    strongest_groups,
)
from covey.labels import cluster_count
from covey.metrics.dataset import Dataset
from covey.metrics.registry import Metric
from covey.neighbours.landscape import NEIGHBOURS, estimate_landscape
from covey.neighbours.sample import carried, draw_rows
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


def fit_peaks(algorithm: Algorithm, data: Dataset, smallest: int | None = None) -> Work[Model]:
    k = algorithm.checked_k(data) if algorithm.k else None
    if len(data) < 2:
        return PeaksModel(algorithm=replace(algorithm, k=1), labels=np.zeros(len(data), np.int64))
    rows, drawn = yield from draw_rows(data, k or 0)
    landscape = yield from as_part(estimate_landscape(drawn), STAGE, 0, 0.4)
    peaks = yield from as_part(find_peaks(landscape), STAGE, 0.4, 0.8)
    min_size = max(2, smallest * len(rows) // len(data)) if smallest else least_size(len(rows))
    labels = natural_groups(landscape, peaks, min_size)
    if k and k != cluster_count(labels):
        if k > len(peaks.links) + 1:
            peaks = yield from as_part(find_peaks(landscape, k), STAGE, 0.8, 0.8)
        labels = strongest_groups(peaks, k, min_size)
    labels = yield from as_part(carried(data, rows, labels), STAGE, 0.8, 1)
    return PeaksModel(algorithm=replace(algorithm, k=cluster_count(labels)), labels=labels)
