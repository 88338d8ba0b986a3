"""Spectral clustering (Ng, Jordan and Weiss, 2002), on diffusion coordinates (Coifman and Lafon, 2006).

It finds curved groups, and those that differ in the lesser directions of a wide table. It loses where
groups overlap, or differ much in size.
"""

import math

import numpy as np

from covey.algorithms.kmeans.fit import fit_kmeans
from covey.arrays import Floats, Ints, distinct_rows
from covey.kernels.loader import loops
from covey.kernels.valleys import multiply
from covey.metrics.embedding import balanced, directions, leading_axes, lengths_of
from covey.neighbours.graph import neighbour_graph
from covey.neighbours.nearest import FINDING, euclidean, nearest_neighbours
from covey.randomness import starts_for
from covey.work import Progress, Work

# In up to three axes the graph is long and thin, so a walk must go further, as far as this many cells allow.
_WALK_STEPS, _THIN_STEPS, _THIN_CELLS = 16, 160, 200_000
# Added to each row's degree, as a share of the mean, so that a few strays make no cluster (Qin and Rohe,
# 2013).
_REGULARISER = 0.05


def diffusion_axes(principal: Floats, neighbours: int) -> Work[Floats]:
    """About the graph's leading eigenvectors, each as long as a random walk leaves it."""
    count = len(principal)
    neighbours = min(neighbours, math.isqrt(count - 1))
    graph = yield from neighbour_graph(
        (yield from nearest_neighbours(euclidean(balanced(principal)), neighbours))
    )
    sources = graph.sources
    degrees = np.bincount(sources, graph.weights, count)
    roots = np.sqrt(degrees + _REGULARISER * degrees.cumsum()[-1] / count)
    weights = graph.weights / (roots[sources] * roots[graph.targets])
    # The first eigenvector only repeats the degrees.
    trivial = directions(np.sqrt(degrees)[None])
    steps = max(_WALK_STEPS, min(_THIN_STEPS, _THIN_CELLS // count) * (principal.shape[1] <= 3))

    def walk(block: Floats) -> Work[Floats]:
        block = block - trivial.T * multiply(trivial, block)
        for _ in range(steps):
            # Staying put now and then keeps negative eigenvalues small.
            before, block = block, block / 2
            loops.graph_diffuse(graph.starts, graph.targets, weights, before, block)
        yield Progress(FINDING, 1)
        return block - trivial.T * multiply(trivial, block)

    return (yield from leading_axes(walk, count))


def split(axes: Floats, k: int) -> Work[Ints]:
    """k-means on the rows' directions. The first k - 1 axes count alike, and later ones fade."""
    lengths = np.maximum(lengths_of(axes.T), 1e-300)
    falling = np.sort(lengths[lengths > 1e-300])[::-1]
    points = directions(axes / np.maximum(lengths, falling[: max(1, k - 1)][-1] if len(falling) else 1))
    if distinct_rows(points, k) < k:
        points = np.arange(len(points), dtype=np.float64)[:, None]
    return (yield from fit_kmeans(points, k, effort="quick", restarts=starts_for(len(points)))).labels
