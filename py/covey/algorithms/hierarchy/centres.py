"""Clusters as centres in a k-d tree, in linear memory.

Ward, centroid and median linkage are defined by centres. So are average and weighted linkage on
squared Euclidean distance: the mean over two clusters' pairs is the squared distance between their
centres plus both their variances.
"""

from functools import partial

import numpy as np

from covey.algorithms.hierarchy.clusters import ActiveClusters
from covey.algorithms.hierarchy.linkages import Linkage
from covey.arrays import Floats, Indices
from covey.kernels.loader import loops
from covey.kernels.threads import in_stints
from covey.neighbours.kd_tree import LIGHTNESS, KdTree, with_extras
from covey.neighbours.merges import BUILDING
from covey.work import Progress, Work

# How many numbers may be gone through between two reports of progress.
_SEARCH_CELLS = 40_000_000
_MERGE_CELLS = 100_000
# Costs, counted in searches within a round: of a merge on its own, and of a round's own upkeep.
_LONE_MERGE = 12
_ROUND = 24
_ROWS_A_SEARCH = 200
# Rows are searched 16 at a time, so this many tell the cost to about an eighth.
_PROBES = 128


class CentreClusters(ActiveClusters):
    def __init__(self, rows: Floats, sizes: Floats, method: Linkage) -> None:
        """Each of the distinct `rows` stands for `sizes` copies."""
        super().__init__(len(rows), method, _SEARCH_CELLS // rows.size)
        self._sizes = sizes
        self._rows = with_extras(rows)
        _shift_near_zero(self._rows[:, :LIGHTNESS])
        ward = method.name == "ward"
        if ward:
            self._rows[:, LIGHTNESS] /= sizes
        self._rules = method.halfway, ward, not method.euclidean
        self._order = np.arange(self.count, dtype=np.int32)
        self._queries = np.empty_like(self._order)
        self._rebuild_at = self.count

    def start(self) -> Work[None]:
        yield from self.tidy()
        yield from self._search(self._order)

    def searches_within(self, visits: float) -> Work[bool]:
        """Whether a row's search visits at most so many of the tree's nodes, on a sample of the rows."""
        yield from self.tidy()
        sample = self._order[:: max(1, self.count // _PROBES)]
        self._queries[: len(sample)] = sample
        return bool(self._find_within(int(visits * len(sample)), 0, len(sample)) == len(sample))

    def _search_one(self, cluster: int) -> None:
        self._queries[0] = cluster
        self._find(0, 1)

    def live(self) -> Indices:
        # In the tree's order, so that searches made together look in the same places.
        return self._order.compress(self._sizes.take(self._order) > 0)

    def tidy(self) -> Work[None]:
        yield self.progress()
        if self.remaining > self._rebuild_at:
            return
        self._rebuild_at = self.remaining * 2 // 3 if self.remaining > 256 else 0
        self._order = self.live()
        tree = KdTree(self._rows, self._order)
        for _ in tree.build():
            yield self.progress()
        sources = np.empty(self.count, dtype=np.int32)
        find = loops.search.bind(*tree.arrays, self._queries, self.neighbours, sources, self.gaps)
        self._find_within = partial(find, True)
        self._find = partial(find, True, tree.visits_a_step)
        self._join = partial(loops.merge_centres.bind(*tree.arrays, self._pairs, self._sizes), *self._rules)

    def _apply_round(self, kept: Indices, gone: Indices) -> Work[bool]:
        step = max(1, _MERGE_CELLS // self._rows.shape[1])
        for first in range(self.merged - len(kept), self.merged, step):
            self._join(first, min(first + step, self.merged))
            yield self.progress()
        yield from self.tidy()
        changed = np.zeros(self.count, dtype=np.bool_)
        changed[kept] = changed[gone] = True
        live = self.live()
        stale = live[changed[self.neighbours[live]]]
        for _ in self._search(stale):
            yield self.progress()
        return len(stale) + _ROUND + len(self._order) // _ROWS_A_SEARCH < _LONE_MERGE * len(kept)

    def _apply_one(self, kept: int, gone: int) -> None:
        self._join(self.merged - 1, self.merged)

    def _search(self, clusters: Indices) -> Work[None]:
        self._queries[: len(clusters)] = clusters
        for done in in_stints(self._find, len(clusters)):
            yield Progress(BUILDING, done / len(clusters))


def _shift_near_zero(rows: Floats) -> None:
    """Centres far from 0, such as mean timestamps, would lose the digits that tell them apart.

    Only columns that lie within a factor of two are shifted, since that subtraction is exact.
    """
    low, high = rows.min(axis=0), rows.max(axis=0)
    rows -= np.where((high <= 2 * low) | (low >= 2 * high), low, 0)
