"""The clusters of a tree under construction, whichever way their distances are kept."""

from abc import ABC, abstractmethod

import numpy as np

from covey.arrays import Floats
from covey.hierarchy.merges import BUILDING, Merges
from covey.kernels.neighbours import Indices
from covey.work import Progress, Work

_SEARCH_CELLS = 40_000_000


class Clusters(ABC):
    """Each cluster goes by the number of its first row, and remembers its nearest neighbour.

    Among equally near neighbours, i takes the j with the least i XOR j. That is the same on every
    platform, and since j then judges the pair by the same number, tied clusters pair off quickly.
    """

    def __init__(self, sizes: Floats, columns: int) -> None:
        count = len(sizes)
        self.searches_a_step = min(256, max(1, _SEARCH_CELLS // (count * columns)))
        """How many single searches may pass between two reports of progress."""
        self.count = count
        self.merged = 0
        self.neighbours = np.zeros(count, dtype=np.int32)
        self.gaps = np.empty(count)
        """The distance from each cluster to its neighbour, when that was last searched for."""
        self._sizes = sizes
        self._queries = np.empty(count, dtype=np.int32)
        self._pairs = np.empty((count, 2), dtype=np.int32)
        self._heights = np.empty(count)
        self._searched = 0

    @property
    def remaining(self) -> int:
        return self.count - self.merged

    def progress(self) -> Progress:
        # Finding every row's first neighbour is about a third of the work.
        return Progress(BUILDING, (min(self._searched, self.count) + 2 * self.merged) / (3 * self.count))

    def merges(self) -> Merges:
        return Merges(self._pairs[: self.merged].astype(np.int64), self._heights[: self.merged])

    def search(self, clusters: Indices) -> Work[None]:
        """Brings the neighbours and gaps of `clusters` up to date."""
        self._queries[: len(clusters)] = clusters
        first = 0
        while first < len(clusters):
            reached = self._search_some(first, len(clusters))
            self._searched += reached - first
            first = reached
            yield self.progress()

    def search_one(self, cluster: int) -> None:
        self._queries[0] = cluster
        self._search_some(0, 1)

    def merge(self, kept: Indices, gone: Indices) -> Work[None]:
        """Merges pairs that share no cluster, at the gaps of `kept`."""
        stop = self.merged + len(kept)
        self._pairs[self.merged : stop, 0] = kept
        self._pairs[self.merged : stop, 1] = gone
        self._heights[self.merged : stop] = self.gaps[kept]
        while self.merged < stop:
            self.merged = self._merge_some(self.merged, stop)
            yield self.progress()

    def merge_one(self, kept: int, gone: int, height: float) -> None:
        at = self.merged
        self._pairs[at, 0], self._pairs[at, 1], self._heights[at] = kept, gone, height
        self.merged = self._merge_some(at, at + 1)

    @abstractmethod
    def live(self) -> Indices:
        """The remaining clusters, in the order that is fastest to search for."""

    @abstractmethod
    def tidy(self) -> Work[None]:
        """Reports progress, and gives the clusters a chance to rearrange themselves."""

    @abstractmethod
    def _search_some(self, first: int, stop: int) -> int:
        """Answers a moment's worth of the queries from `first` to `stop`, and returns where it got to."""

    @abstractmethod
    def _merge_some(self, first: int, stop: int) -> int:
        """Applies a moment's worth of the merges from `first` to `stop`, and returns where it got to."""
