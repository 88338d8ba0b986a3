"""Clusters with every distance between them in a matrix: any method and metric, in quadratic memory.

Walking down a column of a large matrix misses the cache at every row. So a round walks none to find
neighbours: it rewrites the whole matrix, smaller, in one pass from front to back.
"""

from functools import partial

import numpy as np

from covey.algorithms.hierarchy.clusters import ActiveClusters
from covey.algorithms.hierarchy.linkages import Linkage
from covey.arrays import Floats, Indices
from covey.kernels.loader import loops
from covey.kernels.threads import in_steps
from covey.metrics.condensed import rows_of
from covey.neighbours.merges import BUILDING
from covey.work import Work

# In the order of the enum in matrices.c.
METHODS = ("single", "complete", "average", "weighted", "ward", "centroid", "median")
# Costs, counted in cells of a pass: of the time between two reports of progress, of a step down a
# column, and of Python's part in a round and in a merge on its own.
_STEP = 5_000_000
_MISS = 16
_ROUND = 40_000
_LONE_MERGE = 20_000
_NONE = np.empty(0, dtype=np.int32)


class MatrixClusters(ActiveClusters):
    """A cluster's slot is its row in the matrix as that now stands. `_names` has each slot's cluster."""

    def __init__(self, condensed: Floats, method: Linkage, sizes: Floats | None = None) -> None:
        """Overwrites `condensed`, which holds squared distances if the method is Euclidean."""
        count = rows_of(condensed)
        super().__init__(count, method, _STEP // (_MISS * count))
        self._method = METHODS.index(method.name)
        self._names = np.arange(count, dtype=np.int32)
        self._slots, self._survivors = self._names.copy(), self._names.copy()
        self._sizes = np.ones(count) if sizes is None else sizes.astype(np.float64)
        if method.name == "ward" and self._sizes.max() > 1:
            loops.weigh_pairs(condensed, 0.5 / self._sizes)
        self._nearest, self._least = np.zeros(count, dtype=np.int32), np.empty(count)
        self._parts, self._between = np.empty((count, 2), dtype=np.int32), np.empty(count)
        found = condensed, self._nearest, self._least
        self._scan = loops.scan_row.bind(*found)
        self._update = loops.update_row.bind(condensed, self._sizes)
        self._compact = loops.compact.bind(*found, self._sizes, self._survivors, self._parts, self._between)

    def start(self) -> Work[None]:
        return self._rewrite(_NONE, _NONE)

    def _search_one(self, cluster: int) -> None:
        slot = self._slots.item(cluster)
        self._scan(len(self._names), slot)
        self.neighbours[cluster], self.gaps[cluster] = self._names[self._nearest[slot]], self._least[slot]

    def live(self) -> Indices:
        return self._names

    def tidy(self) -> Work[None]:
        yield self.progress()
        if self.remaining < 0.75 * len(self._names):
            for _ in self._rewrite(_NONE, _NONE):
                yield self.progress()

    def _apply_round(self, kept: Indices, gone: Indices) -> Work[bool]:
        count = len(self._names)
        for _ in self._rewrite(kept, gone):
            yield self.progress()
        return _ROUND + count * count // 2 < len(kept) * (_LONE_MERGE + _MISS * count)

    def _apply_one(self, kept: int, gone: int) -> None:
        a, b = self._slots.item(kept), self._slots.item(gone)
        self._update(self._method, len(self._names), a, b)
        self._sizes[b] = 0

    def _rewrite(self, kept: Indices, gone: Indices) -> Work[None]:
        """Merges the pairs, closes up the matrix and finds every neighbour."""
        count = len(self._names)
        sizes, a, b = self._sizes[:count], self._slots.take(kept), self._slots.take(gone)
        new_sizes = sizes.copy()
        new_sizes[a] += sizes[b]
        new_sizes[b] = 0
        survivors = new_sizes.nonzero()[0]
        names = self._names = self._names.take(survivors)
        left = len(names)
        self._slots[names] = np.arange(left)
        self._survivors[:left] = survivors
        self._parts[: len(a), 0], self._parts[: len(a), 1] = a, b
        self._between[: len(a)] = self.gaps.take(kept)
        self._least[:left] = np.inf
        step = max(1, _STEP // (2 * count))
        yield from in_steps(partial(self._compact, self._method, count, left, len(a)), left, step, BUILDING)
        sizes[:left] = new_sizes.take(survivors)
        if left > 1:
            self.neighbours[names], self.gaps[names] = names.take(self._nearest[:left]), self._least[:left]
