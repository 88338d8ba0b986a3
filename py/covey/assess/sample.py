"""The rows that a check works on, and the clustering of parts of them by the result's own method."""

import math
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np

from covey.algorithms.hierarchy.build import build_tree
from covey.algorithms.hierarchy.cut import cut_tree
from covey.algorithms.kmeans.fit import distinct_rows, fit_kmeans
from covey.arrays import Floats, Ints
from covey.metrics.pairwise import condensed
from covey.prepare.prepare import Prepared
from covey.randomness import Random
from covey.work import Progress, Work, finish

MOST_CLUSTERS = 200
_MOST_CELLS = 200_000
_FEWEST_ROWS = 400
_ROWS_A_CLUSTER = 10
_STARTS = 3


class Stream(IntEnum):
    """Each use of chance has its own stream of the Recipe's seed."""

    SAMPLE = 700
    SPREAD = 701
    HALVES = 702
    RESAMPLE = 703
    COPIES = 704


@dataclass(frozen=True)
class Refit:
    labels: Ints
    centroids: Floats | None = None
    linkage: Floats | None = None
    """A row that was given several times is one leaf."""


@dataclass(frozen=True, eq=False)
class Sample:
    prepared: Prepared
    points: Ints
    """Rising indices into the prepared matrix."""
    _trees: dict[bytes, Floats] = field(default_factory=dict)

    def __len__(self) -> int:
        return len(self.points)

    @property
    def partial(self) -> bool:
        return len(self) < len(self.prepared.rows)

    def random(self, stream: Stream, turn: int = 0) -> Random:
        return Random(self.prepared.recipe.seed, int(stream), turn)

    def matrix(self, rows: Ints | slice = slice(None)) -> Floats:
        points, whole = self.points[rows], self.prepared.matrix
        return (
            whole[np.ix_(points, points)] if self.prepared.recipe.metric == "precomputed" else whole[points]
        )

    def refit(self, rows: Ints, k: int, turn: int, start: Floats | None = None) -> Work[Refit]:
        """Clusters these rows of the sample. k-means tries a few starts, until two agree."""
        if self.prepared.recipe.algorithm == "tree":
            return (yield from self._cut(rows, k))
        matrix = self.matrix(rows)
        possible = distinct_rows(matrix, k)
        seed = self.prepared.recipe.seed + turn * _STARTS
        best = None
        if start is not None and len(start) == possible:
            best = yield from fit_kmeans(matrix, possible, init=start)
        for attempt in range(_STARTS):
            fit = yield from fit_kmeans(matrix, possible, seed=seed + attempt, restarts=1, effort="quick")
            if best and math.isclose(fit.inertia, best.inertia, rel_tol=1e-9):
                break
            best = fit if best is None or fit.inertia < best.inertia else best
        assert best
        return Refit(best.labels, centroids=best.centroids)

    def _cut(self, rows: Ints, k: int) -> Work[Refit]:
        distinct, leaves, copies = np.unique(rows, return_inverse=True, return_counts=True)
        if len(distinct) == 1:
            return Refit(np.zeros(len(rows), np.int64))
        sizes = copies.astype(np.float64) if len(distinct) < len(rows) else None
        linkage = yield from self.tree(distinct, sizes)
        return Refit(finish(cut_tree(linkage, min(k, len(distinct)))).labels.take(leaves), linkage=linkage)

    def tree(self, rows: Ints, sizes: Floats | None = None) -> Work[Floats]:
        """Kept, since a sweep over k cuts the same trees again and again."""
        key, prepared = rows.tobytes() + (b"" if sizes is None else sizes.tobytes()), self.prepared
        if key not in self._trees:
            self._trees[key] = yield from build_tree(
                self.matrix(rows),
                str(prepared.recipe.linkage),
                str(prepared.recipe.metric),
                categorical=prepared.categorical,
                weights=prepared.weights,
                sizes=sizes,
            )
        return self._trees[key]

    def distances(self) -> Work[Floats]:
        """A square matrix, by the result's own metric."""
        prepared, metric = self.prepared, self.prepared.recipe.metric or "euclidean"
        flat = yield from condensed(
            self.matrix(), metric, categorical=prepared.categorical, weights=prepared.weights
        )
        return (yield from square(flat, len(self)))

    def note(self, subject: str) -> list[str]:
        """Says so, if `subject` rests on only some of the rows."""
        count = len(self.prepared.rows)
        return [f"{subject} uses {len(self):,} of the {count:,} rows, drawn at random."] * self.partial


def draw_sample(prepared: Prepared, most: int, labels: Ints | None = None) -> Sample:
    """Every point, or `most` at random (fewer of a wide table). With `labels`, no cluster is missed."""
    count = len(prepared.rows)
    most = min(most, max(_FEWEST_ROWS, _MOST_CELLS // max(1, len(prepared.features))))
    if count <= most:
        return Sample(prepared, np.arange(count, dtype=np.int64))
    # Keeping the lowest of one random number a point makes a smaller sample part of every larger one.
    luck = Random(prepared.recipe.seed, int(Stream.SAMPLE)).uniform(count)
    chosen = luck <= np.partition(luck, most - 1)[most - 1]
    if labels is not None:
        sizes = np.bincount(labels.astype(np.intp))
        rare = sizes * most < _ROWS_A_CLUSTER * count
        chosen |= rare[labels] & (luck * sizes[labels] < _ROWS_A_CLUSTER)
    return Sample(prepared, np.flatnonzero(chosen).astype(np.int64))


def centres(points: Floats, labels: Ints, k: int) -> Floats:
    """Each cluster's mean, or zeros if it has no rows."""
    return np.array([points[labels == c].sum(axis=0) / max(1, (labels == c).sum()) for c in range(k)])


def square(flat: Floats, count: int) -> Work[Floats]:
    matrix, start = np.zeros((count, count)), 0
    for row in range(count):
        stop = start + count - 1 - row
        matrix[row, :row], matrix[row, row + 1 :] = matrix[:row, row], flat[start:stop]
        start = stop
        if row % 128 == 0:
            yield Progress("Measuring distances", row / count)
    return matrix
