"""One merge at a time, searching for a cluster's neighbour only when it is needed and out of date."""

from covey.algorithms.hierarchy.clusters import ActiveClusters

_NEVER = -1


class Stepwise:
    def __init__(self, clusters: ActiveClusters) -> None:
        """All of `clusters` must know their neighbours."""
        self.clusters = clusters
        # Times are counts of merges.
        self._changed = [0] * clusters.count
        self._searched = [0] * clusters.count
        self._gone = bytearray(clusters.count)
        # An item at a time, views of memory are read faster than arrays.
        self._neighbours, self._gaps = clusters.neighbours.data, clusters.gaps.data
        self._searches = 0

    def is_gone(self, cluster: int) -> bool:
        return bool(self._gone[cluster])

    def is_due(self) -> bool:
        """Whether it is time to report progress."""
        due = self._searches >= self.clusters.searches_a_step
        if due:
            self._searches = 0
        return due

    def nearest(self, cluster: int) -> tuple[int, float]:
        """The neighbour of `cluster`, and the gap to it."""
        if self._searched[cluster] < self._changed[self._neighbours[cluster]]:
            self.clusters.search_one(cluster)
            self._searched[cluster] = self.clusters.merged
            self._searches += 1
        return self._neighbours[cluster], self._gaps[cluster]

    def merge(self, a: int, b: int, height: float) -> int:
        """Merges two clusters, and returns the union."""
        kept, gone = (a, b) if a < b else (b, a)
        self.clusters.merge_one(kept, gone, height)
        self._changed[kept] = self._changed[gone] = self.clusters.merged
        self._searched[kept] = _NEVER
        self._gone[gone] = True
        self._searches += 1
        return kept
