"""Clusters with every distance between them in a matrix: any method and metric, in quadratic memory."""

import numpy as np

from covey.arrays import Floats
from covey.distances.layout import row_starts, rows_of
from covey.hierarchy.clusters import Clusters
from covey.hierarchy.methods import Method
from covey.kernels.matrices import METHODS, scan_matrix, update_matrix
from covey.kernels.neighbours import Indices
from covey.work import Work

# As many rows and columns of the matrix as the cache can follow at once.
_BATCH = 64
# A walk down one column misses the cache at every row, which takes as long as this many cells.
_MISS_CELLS = 32


class MatrixClusters(Clusters):
    def __init__(self, condensed: Floats, method: Method) -> None:
        """Overwrites `condensed`, which holds squared distances if the method is Euclidean."""
        count = rows_of(condensed)
        super().__init__(np.ones(count), _MISS_CELLS)
        self._method = METHODS.index(method.name)
        self._live = np.arange(count, dtype=np.int32)
        matrix = condensed, row_starts(count), self._live
        parts = np.zeros(count, dtype=np.int32)
        self._scan = scan_matrix.bind(*matrix, self._queries, self.neighbours, self.gaps)
        self._update = update_matrix.bind(*matrix, self._pairs, self._heights, self._sizes, parts)

    def live(self) -> Indices:
        return self._live[: self.remaining]

    def tidy(self) -> Work[None]:
        yield self.progress()

    def _search_some(self, first: int, stop: int) -> int:
        stop = min(stop, first + _BATCH)
        self._scan(self.remaining, first, stop)
        return stop

    def _merge_some(self, first: int, stop: int) -> int:
        stop = min(stop, first + _BATCH)
        self._update(self._method, self.remaining, first, stop)
        return stop
