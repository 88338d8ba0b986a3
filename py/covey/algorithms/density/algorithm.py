"""HDBSCAN* as an Algorithm."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from covey.algorithms.base import Algorithm, Candidate, Dendrogram, Model, State, require
from covey.algorithms.density.condensed import Hierarchy, node_clusters, select_clusters
from covey.algorithms.density.fit import MIN_CLUSTER_SIZE, build_hierarchy
from covey.algorithms.density.peaks import find_peaks, fit_peaks, least_size, natural_groups
from covey.algorithms.hierarchy.walk import as_tree, parents_of
from covey.arrays import Floats, Ints
from covey.labels import NOISE, cluster_count
from covey.metrics.dataset import Dataset
from covey.metrics.registry import METRICS, Metric
from covey.neighbours.landscape import NEIGHBOURS
from covey.neighbours.sample import Sample
from covey.work import Work

# By default the smallest cluster is between these shares of the rows: a short table needs room for several,
# and in a long one chance alone makes clumps of the usual size.
_LEAST_SHARE, _MOST_SHARE = 1 / 200, 1 / 8
_NO_SPLIT = (
    "The rows never part into two dense regions of {size:,} or more, so they are shown as one cluster. "
    "Try a lower smallest cluster, or another method."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class DensityModel(Model):
    algorithm: "DensityAlgorithm"
    dendrogram: Dendrogram
    hierarchy: Hierarchy
    is_most_stable: bool
    """Whether these are the clusters that HDBSCAN* picks by itself."""

    def state(self) -> State:
        return self.hierarchy._asdict() | {"is_most_stable": self.is_most_stable}

    def methods_text(self, metric: Metric, clusters: str) -> str:
        picked = "excess of mass" if self.is_most_stable else "pruning the hierarchy to that number"
        return (
            f"HDBSCAN* on {metric.formal_name} (min_cluster_size {self.algorithm.min_cluster_size}, "
            f"min_samples {self.algorithm.neighbours}) gave {clusters}, selected by {picked}."
        )

    def predict(self, data: Dataset, rows: Floats) -> Work[Ints]:
        """A row goes where its nearest row went, unless it is farther off than the next cluster is."""
        if self.k == 1:
            return (yield from Model.predict(self, data, rows))
        tree, clusters = self.dendrogram.linkage, self.dendrogram.node_clusters
        reaches = np.zeros(self.k + 1)
        np.maximum.at(reaches, clusters, tree[parents_of(tree) - len(self.labels), 2])
        places, distances = yield from data.nearest(rows)
        labels = self.labels[places]
        return np.where(distances <= reaches[labels], labels, NOISE)


@dataclass(frozen=True, eq=False, kw_only=True)
class PeaksModel(Model):
    def summary(self, metric: Metric) -> str:
        return f"density peaks with {metric.title}"

    def methods_text(self, metric: Metric, clusters: str) -> str:
        return (
            f"Rows were joined to their {NEIGHBOURS} nearest neighbours by {metric.formal_name}, and climbed "
            f"to peaks of density. Merging the peaks that the weakest valleys parted gave {clusters}."
        )


@dataclass(frozen=True, kw_only=True)
class DensityAlgorithm(Algorithm):
    name = "density"
    title = "HDBSCAN"
    label = "Dense regions (HDBSCAN)"
    help = "Groups of any shape. Stray rows are left out, as noise."
    metrics = tuple(METRICS)
    skips_blanks = builds_tree = finds_k = True
    cut_parameters = ("k",)

    min_cluster_size: int | None = None
    neighbours: int | None = None
    density: str | None = None
    """With "peaks", density peaks take the place of HDBSCAN*."""

    def fit(self, data: Dataset) -> Work[Model]:
        if self.density == "peaks":
            labels = yield from fit_peaks(data, self.k and self.checked_k(data), self.min_cluster_size)
            return PeaksModel(algorithm=replace(self, k=cluster_count(labels)), labels=labels)
        count = _total_rows(data)
        usual = max(min(MIN_CLUSTER_SIZE, int(count * _MOST_SHARE)), int(count * _LEAST_SHARE), 2)
        size = self.min_cluster_size or usual
        neighbours = self.neighbours or min(size, MIN_CLUSTER_SIZE)
        hierarchy = yield from build_hierarchy(data, neighbours)
        settled = replace(self, min_cluster_size=size, neighbours=neighbours)
        return (yield from settled._select(hierarchy, data))

    def recut(self, model: Model, data: Dataset) -> Work[Model]:
        if not isinstance(model, DensityModel):
            return self.fit(data)
        return replace(model.algorithm, k=self.k)._select(model.hierarchy, data)

    def refit(self, data: Dataset, turn: int, whole: Model | None = None) -> Work[Model]:
        """A sample of a long table may have no room for clusters of the size that the whole has."""
        room = max(2, _total_rows(data) // (2 * (self.k or 1)))
        return replace(self, min_cluster_size=self.min_cluster_size and min(self.min_cluster_size, room)).fit(
            data
        )

    def candidates(self, sample: Sample, ks: Sequence[int]) -> Work[list[Candidate]]:
        """Density peaks unless HDBSCAN* was asked for, at the k that it finds."""
        if self.density == "hdbscan" or (self.neighbours and not self.density):
            model = yield from self.fit(sample.reduced)
            return [Candidate(model.algorithm, model.labels, found_k=True)]
        peaks = yield from find_peaks(sample.landscape)
        labels = natural_groups(sample.landscape, peaks, least_size(len(sample)))
        settled = replace(self, density="peaks", k=cluster_count(labels))
        # One candidate is no fair witness, so it is heard through the gaps that it finds.
        return [Candidate(settled, labels, witness=None, found_k=True)]

    @property
    def variant(self) -> str:
        return "density peaks" if self.density == "peaks" else self.title

    def restore(self, data: Dataset, labels: Ints, state: State) -> Model:
        if self.density == "peaks":
            require(self.k == cluster_count(labels))
            return PeaksModel(algorithm=self, labels=labels)
        tree, cores = as_tree(state["linkage"].reshape(-1, 4)), state["core_distances"]
        hierarchy = Hierarchy(tree, cores, state["joins_copies"] > 0)
        require(len(labels) == len(cores) == len(tree) + 1 == len(hierarchy.joins_copies) + 1)
        require(self.k == cluster_count(labels) and self.min_cluster_size and self.neighbours)
        require(np.isfinite(cores).all())
        return self._model(hierarchy, labels, bool(state["is_most_stable"]))

    @property
    def uncut(self) -> Self:
        return self if self.density == "peaks" else super().uncut

    def _select(self, hierarchy: Hierarchy, data: Dataset) -> Work[Model]:
        assert self.min_cluster_size
        labels, stable = yield from select_clusters(hierarchy, self.min_cluster_size, self.k, data.counts)
        if not cluster_count(labels):
            labels = np.zeros_like(labels)
        return self._model(hierarchy, labels, stable)

    def _model(self, hierarchy: Hierarchy, labels: Ints, is_most_stable: bool) -> Model:
        k = cluster_count(labels)
        return DensityModel(
            algorithm=replace(self, k=k),
            labels=labels,
            dendrogram=Dendrogram(hierarchy.linkage, node_clusters(hierarchy.linkage, labels)),
            notes=(_NO_SPLIT.format(size=self.min_cluster_size),) if is_most_stable and k == 1 else (),
            hierarchy=hierarchy,
            is_most_stable=is_most_stable,
        )


def _total_rows(data: Dataset) -> int:
    return len(data) if data.counts is None else int(data.counts.sum())
