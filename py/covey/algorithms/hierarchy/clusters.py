"""The clusters of a tree under construction, whichever way their distances are kept."""

from abc import ABC, abstractmethod

import numpy as np

from covey.algorithms.hierarchy.linkages import Linkage
from covey.arrays import Indices
from covey.neighbours.merges import BUILDING, Merges
from covey.work import Progress, Work


class ActiveClusters(ABC):
    """Each cluster goes by the number of its first row, and remembers its nearest neighbour.

    Among equally near neighbours, i takes the j with the least i XOR j. That is the same on every
    platform, and since j then judges the pair by the same number, tied clusters pair off quickly.
    """

    def __init__(self, count: int, method: Linkage, searches_a_step: int) -> None:
        self.count = count
        self.merged = 0
        self.neighbours = np.zeros(count, dtype=np.int32)
        self.gaps = np.empty(count)
        """The distance from each cluster to its neighbour, when that was last searched for."""
        self._pairs = np.empty((count, 2), dtype=np.int32)
        self._heights = np.empty(count)
        # Each cluster's height. Rounding must not put a union below its parts: sorting would swap them.
        self._floors = np.zeros(count)
        self.reducible = method.reducible
        # Once clusters merge one by one: after how many merges each last changed, and was last searched for.
        self._changed, self._searched, self.gone = [0] * count, [0] * count, bytearray(count)
        # An item at a time, views of memory are read faster than arrays.
        self._neighbours, self._gaps = self.neighbours.data, self.gaps.data
        self._searches, self._searches_a_step = 0, min(256, max(1, searches_a_step))

    @property
    def remaining(self) -> int:
        return self.count - self.merged

    def progress(self) -> Progress:
        return Progress(BUILDING, self.merged / self.count)

    def merges(self) -> Merges:
        return Merges(self._pairs[: self.merged].astype(np.int64), self._heights[: self.merged])

    def merge_round(self, kept: Indices, gone: Indices) -> Work[bool]:
        """Merges pairs of neighbours that share no cluster, and brings every neighbour up to date.

        Returns whether that took less time than merging them one by one would have.
        """
        first, self.merged = self.merged, self.merged + len(kept)
        self._pairs[first : self.merged, 0] = kept
        self._pairs[first : self.merged, 1] = gone
        floors = np.maximum(self._floors[kept], self._floors[gone])
        self._heights[first : self.merged] = self._floors[kept] = np.maximum(self.gaps[kept], floors)
        return self._apply_round(kept, gone)

    def merge_one(self, a: int, b: int, height: float) -> int:
        """Merges one pair, and returns the union. Neighbours are left for `nearest` to bring up to date."""
        at, kept, gone = self.merged, min(a, b), max(a, b)
        if self.reducible:
            height = self._floors[kept] = max(height, self._floors.item(kept), self._floors.item(gone))
        self._pairs[at, 0], self._pairs[at, 1], self._heights[at] = kept, gone, height
        self._changed[kept] = self._changed[gone] = self.merged = at + 1
        self._searched[kept], self.gone[gone] = -1, True
        self._searches += 1
        self._apply_one(kept, gone)
        return kept

    def nearest(self, cluster: int) -> tuple[int, float]:
        """The neighbour of `cluster`, and the gap to it."""
        if self._searched[cluster] < self._changed[self._neighbours[cluster]]:
            self._search_one(cluster)
            self._searched[cluster] = self.merged
            self._searches += 1
        return self._neighbours[cluster], self._gaps[cluster]

    def is_due(self) -> bool:
        """Whether enough single searches have passed for a report of progress."""
        if due := self._searches >= self._searches_a_step:
            self._searches = 0
        return due

    @abstractmethod
    def start(self) -> Work[None]:
        """Finds every row's neighbour."""

    @abstractmethod
    def _search_one(self, cluster: int) -> None:
        """Brings one cluster's neighbour up to date."""

    @abstractmethod
    def live(self) -> Indices:
        """The remaining clusters, after `start` or a round."""

    @abstractmethod
    def tidy(self) -> Work[None]:
        """Reports progress, and closes up the holes that merges leave, once there are many."""

    @abstractmethod
    def _apply_round(self, kept: Indices, gone: Indices) -> Work[bool]: ...

    @abstractmethod
    def _apply_one(self, kept: int, gone: int) -> None: ...
