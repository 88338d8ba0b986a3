"""k-means as an Algorithm."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from covey.algorithms.base import Algorithm, Candidate, Model, State, require
from covey.algorithms.kmeans.budget import Meter
from covey.algorithms.kmeans.fit import LARGEST, KMeansFit, fit_kmeans
from covey.algorithms.kmeans.ladder import kmeans_ladder
from covey.algorithms.kmeans.partition import Partition
from covey.arrays import Floats, Ints
from covey.labels import cluster_sizes, size_order
from covey.metrics.dataset import Dataset
from covey.metrics.ordering import in_canonical_order
from covey.metrics.registry import Metric
from covey.neighbours.sample import Sample
from covey.work import Work, as_part

_RESAMPLE_STARTS = 3
MANY_CLUSTERS = 50
"""Beyond this, each fit is dear and no two starts agree, so the checks make fewer of them."""


@dataclass(frozen=True, eq=False, kw_only=True)
class KMeansModel(Model):
    algorithm: "KMeansAlgorithm"
    fit: KMeansFit

    def state(self) -> State:
        fit = self.fit
        return {
            "centroids": fit.centroids,
            "inertia": fit.inertia,
            "converged": fit.converged,
            "steps": fit.steps,
        }

    def summary(self, metric: Metric) -> str:
        return f"k-means (seed {self.algorithm.seed})"

    def methods_text(self, metric: Metric, clusters: str) -> str:
        return (
            f"k-means (k-means++ starts refined by local search, seed {self.algorithm.seed}) gave "
            f"{clusters}, with a within-cluster sum of squares of {self.inertia:,.6g}."
        )

    def predict(self, data: Dataset, rows: Floats) -> Work[Ints]:
        """By the very loop that labelled the old rows, so that each of those gets its own label back."""
        new = Partition(rows, self.k, Meter())
        yield from new.place(self.fit.centroids)
        return new.labels.astype(np.int64)


@dataclass(frozen=True, kw_only=True)
class KMeansAlgorithm(Algorithm):
    name = "kmeans"
    title = label = "k-means"
    help = "Round groups, each about its own centre."
    resampled_rows = 2000

    seed: int = 0

    def fit(self, data: Dataset) -> Work[Model]:
        k, ordered = self.checked_k(data), (yield from in_canonical_order(data))
        if self.most_clusters(ordered.data, k) < k:  # The rows differ only in their last digits.
            return self._model((yield from fit_kmeans(_repeated(data), k, seed=self.seed)), data)
        found = self._model((yield from fit_kmeans(_repeated(ordered.data), k, seed=self.seed)), ordered.data)
        order = size_order(ordered.in_own_order(found.labels))
        centroids = found.fit.centroids[order][:, np.argsort(ordered.columns)]
        fit = yield from as_part(fit_kmeans(_repeated(data), k, init=centroids), "Finding clusters", 1, 1)
        return self._model(replace(fit, steps=found.fit.steps), data)

    def refit(self, data: Dataset, turn: int, whole: Model | None = None) -> Work[Model]:
        """A few quick starts, until two agree."""
        matrix, k, best = _repeated(data), self.checked_k(data), None
        if whole and whole.centres is not None and len(whole.centres) == k:
            best = yield from fit_kmeans(matrix, k, init=whole.centres)
        starts = 1 if k > MANY_CLUSTERS else _RESAMPLE_STARTS
        for attempt in range(turn * starts, (turn + 1) * starts):
            fit = yield from fit_kmeans(matrix, k, seed=self.seed + attempt, restarts=1, effort="quick")
            if best and math.isclose(fit.inertia, best.inertia, rel_tol=1e-9):
                break
            best = fit if best is None or fit.inertia < best.inertia else best
        assert best
        return self._model(best, data)

    def candidates(self, sample: Sample, ks: Sequence[int]) -> Work[list[Candidate]]:
        found = yield from kmeans_ladder(lambda _: sample.axes.matrix, ks)
        return [Candidate(self.with_k(k), labels) for k, labels in zip(ks, found, strict=True)]

    def restore(self, data: Dataset, labels: Ints, state: State) -> Model:
        centroids, sizes = state["centroids"].reshape(-1, data.matrix.shape[1]), cluster_sizes(labels)
        inertia = float(state["inertia"])
        require(self.k == len(centroids) == len(sizes) and sizes.sum() == len(labels))
        require(math.isfinite(inertia) and (abs(centroids) < LARGEST).all())
        return self._model(
            KMeansFit(labels, centroids, inertia, bool(state["converged"]), int(state["steps"])), data
        )

    def _model(self, fit: KMeansFit, data: Dataset) -> KMeansModel:
        stopped = f"k-means was stopped after {fit.steps:,} steps, while some rows were still moving."
        return KMeansModel(
            algorithm=replace(self, k=len(fit.centroids)),
            labels=fit.labels if data.counts is None else fit.labels[data.counts.cumsum() - 1],
            centres=fit.centroids,
            inertia=fit.inertia,
            notes=() if fit.converged else (stopped,),
            fit=fit,
        )


def _repeated(data: Dataset) -> Floats:
    return data.matrix if data.counts is None else data.matrix.repeat(data.counts.astype(np.intp), axis=0)
