"""Clusters as centres in a k-d tree, in linear memory.

Ward, centroid and median linkage are defined by centres. So are average and weighted linkage on
squared Euclidean distance: the mean over two clusters' pairs is the squared distance between their
centres plus both their variances.
"""

from functools import partial

import numpy as np

from covey.arrays import Floats
from covey.hierarchy.clusters import Clusters
from covey.hierarchy.kd_tree import KdTree
from covey.hierarchy.methods import Method
from covey.kernels.neighbours import LIGHTNESS, SPREAD, Indices, merge_centres, search, with_extras
from covey.work import Work

_MERGE_CELLS = 200_000


class CentreClusters(Clusters):
    def __init__(self, rows: Floats, sizes: Floats, method: Method) -> None:
        """Each of the distinct `rows` stands for `sizes` copies."""
        super().__init__(sizes, rows.shape[1])
        self._rows = with_extras(rows)
        _shift_near_zero(self._rows[:, :LIGHTNESS])
        ward = method.name == "ward"
        if ward:
            self._rows[:, LIGHTNESS] /= sizes
        self._rules = method.halfway, ward, not method.euclidean
        self._order = np.arange(self.count, dtype=np.int32)
        self._rebuild_at = self.count
        self._merges_a_step = max(1, _MERGE_CELLS // self._rows.shape[1])

    def live(self) -> Indices:
        return self._order.compress(self._rows[self._order, SPREAD] < np.inf)

    def tidy(self) -> Work[None]:
        yield self.progress()
        if self.remaining > self._rebuild_at:
            return
        # Merges leave holes in the panels, and a search pays for holes as for clusters.
        self._rebuild_at = self.remaining * 2 // 3 if self.remaining > 256 else 0
        self._order = self.live()
        tree = KdTree(self._rows, self._order)
        for _ in tree.build():
            yield self.progress()
        sources = np.empty(self.count, dtype=np.int32)
        find = search.bind(*tree.arrays, self._queries, self.neighbours, sources, self.gaps)
        self._find = partial(find, True, tree.visits_a_step)
        self._join = partial(merge_centres.bind(*tree.arrays, self._pairs, self._sizes), *self._rules)

    def _search_some(self, first: int, stop: int) -> int:
        reached: int = self._find(first, stop)
        return reached

    def _merge_some(self, first: int, stop: int) -> int:
        stop = min(stop, first + self._merges_a_step)
        self._join(first, stop)
        return stop


def _shift_near_zero(rows: Floats) -> None:
    """Centres far from 0, such as mean timestamps, would lose the digits that tell them apart.

    Only columns that lie within a factor of two are shifted, since that subtraction is exact.
    """
    for column in rows.T:
        low, high = column.min(), column.max()
        if high <= 2 * low or low >= 2 * high:
            column -= low
