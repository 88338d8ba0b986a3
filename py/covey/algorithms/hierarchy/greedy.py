"""Merges the closest pair, again and again: for centroid and median linkage, which are not reducible.

A heap holds each cluster's gap as last searched (after Müllner, arXiv 1109.2378). Of any two
clusters, the one searched later has a gap no larger than their distance. So when the least gap
turns out to be still true, it is the closest pair. Typically quadratic or better; cubic at worst.
"""

import heapq

from covey.algorithms.hierarchy.clusters import ActiveClusters
from covey.algorithms.hierarchy.stepwise import Stepwise
from covey.work import Work


def merge_greedily(clusters: ActiveClusters) -> Work[None]:
    steps = Stepwise(clusters)
    keys = clusters.gaps.tolist()
    heap = list(zip(keys, range(clusters.count), strict=True))
    yield clusters.progress()
    heapq.heapify(heap)
    while heap:
        if steps.is_due():
            yield from clusters.tidy()
        least, cluster = heapq.heappop(heap)
        # A cluster that absorbs many would otherwise go on with all its old entries, at quadratic cost.
        if least != keys[cluster] or steps.is_gone(cluster):
            continue
        neighbour, gap = steps.nearest(cluster)
        if gap <= least:
            cluster = steps.merge(cluster, neighbour, gap)
            if clusters.remaining == 1:
                return
            # The union may be nearer to something than any gap in the heap, so it is searched at once.
            gap = steps.nearest(cluster)[1]
        keys[cluster] = gap
        heapq.heappush(heap, (gap, cluster))
