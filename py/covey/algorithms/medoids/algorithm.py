"""k-medoids as an Algorithm."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from covey.algorithms.base import Algorithm, Candidate, Model, State, require
from covey.algorithms.medoids.search import best_medoids, measurer
from covey.arrays import Ints
from covey.labels import cluster_count, renumbered, size_order
from covey.metrics.dataset import Dataset
from covey.metrics.ordering import in_canonical_order
from covey.metrics.registry import METRICS, Metric
from covey.neighbours.sample import Sample
from covey.work import Work


@dataclass(frozen=True, eq=False, kw_only=True)
class MedoidsModel(Model):
    algorithm: "MedoidsAlgorithm"
    medoids: Ints
    loss: float
    """The total distance from the rows to their medoids."""

    def state(self) -> State:
        return {"medoids": self.medoids, "loss": self.loss}

    def methods_text(self, metric: Metric, clusters: str) -> str:
        return (
            f"k-medoids (FasterPAM, seed {self.algorithm.seed}) on {metric.formal_name} gave {clusters}, "
            f"with a total distance to the medoids of {self.loss:,.6g}."
        )


@dataclass(frozen=True, kw_only=True)
class MedoidsAlgorithm(Algorithm):
    name = "medoids"
    title = "k-medoids"
    label = "Typical rows (k-medoids)"
    help = "Each group gathers about one of its own rows, under any distance."
    metrics = tuple(METRICS)
    skips_blanks = True
    resampled_rows = 600

    seed: int = 0

    def fit(self, data: Dataset) -> Work[Model]:
        return self._fit(data, self.seed, quick=False)

    def refit(self, data: Dataset, turn: int, whole: Model | None = None) -> Work[Model]:
        return self._fit(data, self.seed + turn, quick=True)

    def candidates(self, sample: Sample, ks: Sequence[int]) -> Work[list[Candidate]]:
        """Only under a distance that k-means cannot take, since it finds much the same far sooner."""
        return self.at_each_k(sample, [] if sample.data.metric.sum_of_squares else ks)

    def restore(self, data: Dataset, labels: Ints, state: State) -> Model:
        medoids = state["medoids"]
        require(self.k == cluster_count(labels) and medoids.min() >= 0 and labels.min() >= 0)
        require(np.array_equal(labels[medoids], np.arange(cluster_count(labels))))
        return self._model(data, labels, medoids, float(state["loss"]))

    def _fit(self, data: Dataset, seed: int, quick: bool) -> Work[Model]:
        k, ordered = self.checked_k(data), (yield from in_canonical_order(data))
        medoids = np.sort(ordered.rows[(yield from best_medoids(ordered.data, k, seed, quick=quick))])
        distances = (yield from measurer(data))(medoids)
        labels = np.zeros(len(data), np.int64)
        # A tie goes to the cluster with the lower number, here as for a new row. That can change the numbers.
        for _ in range(2):
            labels = distances.argmin(axis=0).astype(np.int64)
            labels[medoids] = np.arange(len(medoids))
            order = size_order(labels)
            labels, medoids, distances = renumbered(labels, order), medoids[order], distances[order]
        nearest = distances.min(axis=0) * (1 if data.counts is None else data.counts)
        return self._model(data, labels, medoids, float(nearest.cumsum()[-1]))

    def _model(self, data: Dataset, labels: Ints, medoids: Ints, loss: float) -> Model:
        has_cells = data.metric.sum_of_squares and not np.isnan(data.matrix.min())
        return MedoidsModel(
            algorithm=replace(self, k=len(medoids)),
            labels=labels,
            medoids=medoids,
            centres=data.matrix[medoids] if has_cells else None,
            loss=loss,
        )
