"""Spectral clustering (Ng, Jordan and Weiss, 2002), on diffusion coordinates (Coifman and Lafon, 2006).

It finds curved groups, and those that differ in the lesser directions of a wide table. It loses where
groups overlap, or differ much in size. A long table is sampled, and its other rows follow.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from covey.algorithms.base import Algorithm, Candidate, Model, State, require
from covey.algorithms.kmeans.fit import Effort, fit_kmeans
from covey.algorithms.kmeans.ladder import kmeans_ladder
from covey.arrays import Floats, Ints, distinct_rows
from covey.kernels.arithmetic import multiply
from covey.kernels.loader import loops
from covey.labels import cluster_count
from covey.metrics.dataset import Dataset
from covey.metrics.embedding import balanced, directions, leading_axes, lengths_of, principal_places
from covey.metrics.registry import METRICS, Metric
from covey.neighbours.graph import neighbour_graph
from covey.neighbours.nearest import FINDING, NEIGHBOURS, euclidean, nearest_neighbours
from covey.neighbours.sample import Sample, carried, draw_rows
from covey.randomness import starts_for
from covey.work import Progress, Work

# A shorter walk leaves axes that still depend on their random start.
_WALK_STEPS = 48
# This share of the mean is added to each degree, so that strays make no cluster (Qin and Rohe, 2013).
_REGULARISER = 0.05


@dataclass(frozen=True, eq=False, kw_only=True)
class SpectralModel(Model):
    def methods_text(self, metric: Metric, clusters: str) -> str:
        return (
            f"Rows were joined to their nearest neighbours by {metric.formal_name}, on the leading principal "
            f"axes, and k-means on that graph's leading eigenvectors (spectral clustering) gave {clusters}."
        )


@dataclass(frozen=True, kw_only=True)
class SpectralAlgorithm(Algorithm):
    name = "spectral"
    title = "spectral clustering"
    label = "Linked rows (spectral)"
    help = "Cuts the fewest links between near rows. Best for series and other long rows."
    metrics = tuple(METRICS)
    resampled_rows = 600

    def fit(self, data: Dataset, effort: Effort = "best") -> Work[Model]:
        k = self.checked_k(data)
        rows, drawn = yield from draw_rows(data, k)
        axes = yield from diffusion_axes((yield from principal_places(drawn)), NEIGHBOURS)
        found = yield from fit_kmeans(_embedded(axes, k), k, effort=effort)
        return SpectralModel(algorithm=self.with_k(k), labels=(yield from carried(data, rows, found.labels)))

    def refit(self, data: Dataset, turn: int, whole: Model | None = None) -> Work[Model]:
        return self.fit(data, "quick")

    def candidates(self, sample: Sample, ks: Sequence[int]) -> Work[list[Candidate]]:
        axes = yield from diffusion_axes(sample.principal, NEIGHBOURS)
        found = yield from kmeans_ladder(partial(_embedded, axes), ks)
        return [Candidate(self.with_k(k), labels) for k, labels in zip(ks, found, strict=True)]

    def restore(self, data: Dataset, labels: Ints, state: State) -> Model:
        require(self.k == cluster_count(labels) and labels.min() >= 0)
        return SpectralModel(algorithm=self, labels=labels)


def diffusion_axes(principal: Floats, neighbours: int) -> Work[Floats]:
    """About the graph's leading eigenvectors, each as long as a random walk leaves it."""
    count = len(principal)
    neighbours = min(neighbours, math.isqrt(count - 1))
    near = yield from nearest_neighbours(euclidean(balanced(principal)), neighbours)
    graph = yield from neighbour_graph(near)
    sources = graph.sources
    degrees = np.bincount(sources, graph.weights, count)
    roots = np.sqrt(degrees + _REGULARISER * degrees.cumsum()[-1] / count)
    weights = graph.weights / (roots[sources] * roots[graph.targets])
    # The first eigenvector only repeats the degrees.
    trivial = directions(np.sqrt(degrees)[None])

    def walk(block: Floats) -> Work[Floats]:
        block = block - trivial.T * multiply(trivial, block)
        for _ in range(_WALK_STEPS):
            # Staying put now and then keeps negative eigenvalues small.
            before, block = block, block / 2
            loops.graph_diffuse(graph.starts, graph.targets, weights, before, block)
        yield Progress(FINDING, 1)
        return block - trivial.T * multiply(trivial, block)

    return (yield from leading_axes(walk, count, starts_for(count)))


def _embedded(axes: Floats, k: int) -> Floats:
    """The rows' directions, for k-means. The first k - 1 axes count alike, and later ones fade."""
    lengths = np.maximum(lengths_of(axes.T), 1e-300)
    falling = np.sort(lengths[lengths > 1e-300])[::-1]
    points = directions(axes / np.maximum(lengths, falling[: max(1, k - 1)][-1] if len(falling) else 1))
    return points if distinct_rows(points, k) == k else np.arange(len(points), dtype=np.float64)[:, None]
