"""UMAP (McInnes, Healy and Melville, 2018): a flat map that keeps each row near its nearest neighbours.

It shows groups that principal components lay on top of each other. Its distances and areas are not to
scale, so it decides no cluster. It starts from the linear picture, which keeps more of the overall
arrangement than a random start (Kobak and Linderman, 2021).
"""

from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

from covey.arrays import Floats, as_matrix
from covey.errors import CoveyError
from covey.kernels.distances import Points
from covey.kernels.loader import loops
from covey.metrics.dataset import Dataset
from covey.metrics.graph import Graph
from covey.neighbours.distinct import Distinct, distinct_points
from covey.neighbours.graph import neighbour_graph
from covey.neighbours.nearest import NEIGHBOURS, nearest_neighbours
from covey.projections.linear import principal_components
from covey.randomness import Random
from covey.work import Progress, Work, finish

STAGE = "Settling the map"
# The similarity curve for a minimum distance of 0.3. At the paper's 0.1, groups shrink to unreadable dots.
_A, _B = 0.992, 1.112
_NEGATIVE_SAMPLES = 5
_START_WIDTH = 10
_EDGES_A_STEP = 400_000
# The share of a typical map that its points cover. Copies of a row are spread as densely.
_COVERED = 0.1
_GOLDEN_ANGLE = 2.399963229728653


def umap(X: ArrayLike, neighbours: int = NEIGHBOURS, seed: int = 0) -> Floats:
    """Draw a two-dimensional map of the rows, by UMAP under Euclidean distance.

    Parameters
    ----------
    X : array-like of shape (n_rows, n_columns)
        Used unscaled.
    neighbours : int, default=15
        How many rows each is held close to. Fewer shows finer detail.
    seed : int, default=0
        The same seed gives the same map.

    Returns
    -------
    ndarray of shape (n_rows, 2)
        Near rows stay near. The sizes of groups and the gaps between them are not to scale.

    References
    ----------
    McInnes, Healy and Melville, "UMAP: uniform manifold approximation and projection for dimension
    reduction", 2018.

    Examples
    --------
    >>> import covey
    >>> covey.umap([[0, 0, 1], [0, 1, 1], [9, 9, 0], [9, 8, 0]]).shape
    (4, 2)
    """
    return finish(embed_rows(X, neighbours, seed))


def embed_rows(X: ArrayLike, neighbours: int, seed: int) -> Work[Floats]:
    """`umap`, as work."""
    if not isinstance(neighbours, int | np.integer) or neighbours < 2:
        raise CoveyError(f"`neighbours` must be a whole number from 2, not {neighbours!r}.")
    rows = as_matrix(X)
    space = yield from Dataset(rows).points()
    start = yield from principal_components(rows)
    return (yield from embed(space, start.points, int(neighbours), seed))


def embed(space: Points, start: Floats, neighbours: int = NEIGHBOURS, seed: int = 0) -> Work[Floats]:
    """The map of `space`, from a linear picture of it. Each report's `partial` is the map so far, or None."""
    random = Random(seed, 2)
    yield Progress(STAGE, 0, start)
    distinct = yield from distinct_points(space)
    near = yield from nearest_neighbours(distinct.points, neighbours, exact=False, seed=seed)
    points = _start(start[distinct.originals], random)
    offsets = _copy_offsets(distinct)

    def whole() -> Floats:
        placed = points.astype(np.float64)
        return (
            placed
            if offsets is None
            else placed[distinct.inverse] + offsets * (np.ptp(placed, axis=0).max() or 1)
        )

    if len(points) > 1:
        for report in _descend((yield from neighbour_graph(near)), points, random):
            yield replace(report, partial=whole()) if report.partial else report
    return whole()


def _start(linear: Floats, random: Random) -> np.ndarray:
    """Rounded, so that the last digits of a platform's eigenvectors do not change the map."""
    # A few wild rows must not squeeze the rest into a dot.
    low, high = np.quantile(linear, [0.01, 0.99], axis=0)
    scaled = (linear.clip(2 * low - high, 2 * high - low) - (low + high) / 2) / ((high - low).max() or 1)
    jitter = (random.uniform(linear.size).reshape(-1, 2) - 0.5) / 100
    return np.ascontiguousarray((scaled * _START_WIDTH).round(2) + jitter, np.float32)


def _descend(graph: Graph, points: np.ndarray, random: Random) -> Work[None]:
    """Moves `points`. A report has a `partial` of True where it ends an epoch."""
    edges = len(graph.targets)
    # As in the paper: a long table needs fewer epochs.
    epochs = 500 if len(points) <= 10_000 else 200
    run = loops.umap_epoch.bind(
        graph.sources,
        graph.targets,
        graph.weights.astype(np.float32),
        random.uniform(edges).astype(np.float32),
        np.empty(edges, np.int32),
        points,
        (random.integers(2**31 - 2, 4) + 1).astype(np.int32),
    )
    for epoch in range(epochs):
        for first in range(0, edges, _EDGES_A_STEP):
            stop = min(edges, first + _EDGES_A_STEP)
            run(first, stop, _NEGATIVE_SAMPLES, _A, _B, 1 - epoch / epochs)
            yield Progress(STAGE, (epoch + stop / edges) / epochs, stop == edges or None)


def _copy_offsets(distinct: Distinct) -> Floats | None:
    """Where each copy of a row goes, in widths of the map: on a spiral, so that all of them can be seen."""
    count = len(distinct.inverse)
    if count == len(distinct.originals):
        return None
    order = np.argsort(distinct.inverse, kind="stable")
    turns = np.empty(count)
    turns[order] = np.arange(count) - distinct.inverse[order].searchsorted(distinct.inverse[order])
    angles = turns * _GOLDEN_ANGLE
    radii = np.sqrt(_COVERED * turns / (np.pi * count))
    offsets: Floats = radii[:, None] * np.column_stack([np.cos(angles), np.sin(angles)])
    return offsets
