"""Rows divided among centroids, and the two ways of improving that a step at a time.

Lloyd's step (1982) moves each centroid to its cluster's mean and each row to its nearest centroid.
Hartigan's (1975) moves a row whenever that lowers the objective once both means have followed it.
It needs fewer steps, and it goes on where Lloyd's is stuck, most of all when clusters are small.
`nearest` and `update` take Lloyd's two steps one at a time, exactly as a fit from given centroids does.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from covey.algorithms.kmeans.budget import CALL, REPORT_INTERVAL, Meter, distances
from covey.arrays import Floats, Ints, total
from covey.kernels.distances import empty_panels
from covey.kernels.loader import LANES, loops
from covey.work import Work, finish

NEIGHBOURS = 12
# The columns that kmeans.c reads as its `Cluster`.
SIZE, PULL, DRIFTS, CLUSTER_FIELDS = 0, 2, slice(3, 5), 6 + NEIGHBOURS
_HOPE = 20
"""A descent is given up when this many more steps like its last would not reach the target."""


class Partition:
    """The working memory of one fit, for up to `room` centroids. `place` gives it its centroids."""

    def __init__(self, X: Floats, room: int, meter: Meter) -> None:
        rows, columns = X.shape
        self.X, self.meter = X, meter
        self.k, self.objective = 0, np.inf
        self.labels = np.zeros(rows, np.int32)
        # Each row's squared distances to its own centroid and the next nearest, as of the last `place`.
        self.errors, self.runners_up, self._expiry = np.zeros((3, rows))
        self._centroids, self._sums, anchors = np.zeros((3, room, columns))
        self._clusters = np.zeros((room, CLUSTER_FIELDS))
        self._totals = np.zeros(3)
        neighbours = np.zeros((room, NEIGHBOURS), np.int32)
        # The loops use these only where a cluster's neighbours are not all the others.
        panels = empty_panels(-(-room // LANES) if room > NEIGHBOURS + 1 else 0, columns + 2)
        self._sum = loops.kmeans_sum.bind(X, self.labels, self._sums)
        self._survey = loops.kmeans_survey.bind(self._centroids, anchors, self._clusters, neighbours, panels)
        self._sweep = loops.kmeans_sweep.bind(
            *(X, self.labels, np.zeros(rows, np.bool_), self._expiry, self.errors, self.runners_up),
            *(self._centroids, self._sums, self._clusters, neighbours, panels, self._totals),
        )
        self._stint = max(1, int(REPORT_INTERVAL / distances(room + NEIGHBOURS, columns)))

    @property
    def centroids(self) -> Floats:
        return self._centroids[: self.k]

    def adopt(self, centroids: Floats, labels: NDArray[np.integer[Any]]) -> None:
        self.k = len(centroids)
        self._centroids[: self.k] = centroids
        # The loops index by label, so none may be out of range.
        np.minimum(labels, self.k - 1, out=self.labels)
        np.maximum(self.labels, 0, out=self.labels)

    def place(self, centroids: Floats, guess: NDArray[np.integer[Any]] | None = None) -> Work[bool]:
        """Gives every row its nearest centroid. Returns whether each was as `guess`, or else as before.

        A good guess only makes this quicker.
        """
        self.adopt(centroids, self.labels if guess is None else guess)
        self._clusters[:, PULL] = 1
        self._expiry.fill(-1)
        moves, _ = yield from self._step(eager=False, relist=True, afresh=True)
        self.objective = total(self.errors)
        return not moves

    def recentre(self) -> Work[None]:
        """Moves each centroid to its cluster's mean. An empty cluster first takes the worst-served row."""
        sizes = np.bincount(self.labels, minlength=self.k)
        if not sizes.all():
            errors = np.square(self.X - self._centroids[self.labels]).cumsum(axis=1)[:, -1]
            for empty in np.flatnonzero(sizes == 0):
                row = np.where(sizes[self.labels] > 1, errors, -1).argmax()
                sizes[self.labels[row]] -= 1
                self.labels[row], sizes[empty], self._expiry[row] = empty, 1, -1
        self._sum()
        self._clusters[: self.k, SIZE] = sizes
        np.divide(self._sums[: self.k], sizes[:, None], out=self.centroids)
        yield from self.meter.charge(2 * CALL + distances(len(self.X), self.X.shape[1]))

    def lloyd(self, max_steps: int) -> Work[tuple[int, bool]]:
        """Takes Lloyd's steps from `place`. Returns how many, and whether the last one moved no row."""
        for step in range(1, max_steps + 1):
            yield from self.recentre()
            moves, _ = yield from self._step(eager=False, relist=True)
            if not moves:
                return step, True
        return max_steps, False

    def hartigan(self, max_steps: int, enough: float = 0, target: float = np.inf) -> Work[int]:
        """Takes Hartigan's steps from `place`, and returns how many.

        It stops when a step gains no more than `enough`, or too little to reach the objective `target`.
        """
        before = self.centroids.copy()
        yield from self.recentre()
        sizes = self._clusters[: self.k, SIZE]
        self.objective -= total(np.square(self.centroids - before) * sizes[:, None])
        self._clusters[: self.k, PULL] = sizes / (sizes + 1)
        self._expiry.fill(-1)
        for step in range(1, max_steps + 1):
            # Stale neighbours can only cost a move here, never a wrong label, so they are seldom renewed.
            _, gain = yield from self._step(eager=True, relist=step % 8 == 3)
            self.objective -= gain
            if gain <= enough or gain * _HOPE < self.objective - target:
                return step
        return max_steps

    def _step(self, *, eager: bool, relist: bool, afresh: bool = False) -> Work[tuple[float, float]]:
        """One pass over the rows. Returns how many moved, and what that gained."""
        (rows, columns), k = self.X.shape, self.k
        self._survey(k, relist)
        if afresh:
            self._clusters[:, DRIFTS] = 0
        self._totals.fill(0)
        work, measured = CALL + 2 * rows + distances(k * k * relist, columns), 0.0
        for first in range(0, rows, self._stint):
            self._sweep(k, first, min(first + self._stint, rows), eager)
            moves, gain, blocks = self._totals.tolist()
            yield from self.meter.charge(work + CALL + distances(3 * (blocks - measured), columns))
            work, measured = 0, blocks
        return moves, gain


def nearest(X: Floats, centroids: Floats) -> tuple[Ints, Floats]:
    """The assign step: each row's nearest centroid (the first, in a tie) and its squared distance."""
    partition = Partition(np.ascontiguousarray(X, np.float64), len(centroids), Meter())
    if len(X):
        finish(partition.place(centroids))
    return partition.labels.astype(np.int64), partition.errors


def update(X: Floats, labels: Ints, centroids: Floats) -> tuple[Floats, Ints]:
    """The update step: each cluster's mean, and the labels. An empty cluster takes the worst-served row."""
    partition = Partition(np.ascontiguousarray(X, np.float64), len(centroids), Meter())
    partition.adopt(centroids, labels)
    finish(partition.recentre())
    return partition.centroids, partition.labels.astype(np.int64)
