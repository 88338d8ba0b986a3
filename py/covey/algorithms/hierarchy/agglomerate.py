"""The order of the merges, whichever way the clusters' distances are kept."""

import heapq

from covey.algorithms.hierarchy.clusters import ActiveClusters
from covey.neighbours.merges import BUILDING, Merges
from covey.work import Work, as_part


def agglomerate(clusters: ActiveClusters) -> Work[Merges]:
    yield from as_part(clusters.start(), BUILDING, 0, 0.2)
    merge = _merge_reciprocal if clusters.reducible else _merge_greedily
    yield from as_part(merge(clusters), BUILDING, 0.2, 1)
    return clusters.merges()


def _merge_reciprocal(clusters: ActiveClusters) -> Work[None]:
    """Merges clusters that are each other's nearest neighbours, which is exact for a reducible method.

    Rounds merge all such pairs at once, so Python's share of the work is small (Sumengen and others,
    arXiv 2105.11653). They stall where many clusters share one neighbour or the gaps widen along a
    line. A nearest-neighbour chain then finishes, with a few searches a merge whatever the input.
    """
    neighbours = clusters.neighbours
    rounds_pay = True
    while rounds_pay and clusters.remaining > 1:
        live = clusters.live()
        theirs = neighbours.take(live)
        mutual = (neighbours.take(theirs) == live) & (live < theirs)
        rounds_pay = yield from clusters.merge_round(live[mutual], theirs[mutual])
    chain: list[int] = []
    while clusters.remaining > 1:
        if clusters.is_due():
            yield from clusters.tidy()
        # Row 0 names its cluster to the end, so a chain can always start there.
        tip = chain.pop() if chain else 0
        if clusters.gone[tip]:
            continue
        neighbour, gap = clusters.nearest(tip)
        # Gaps fall strictly along the chain, so ties cannot send it in a circle.
        if clusters.nearest(neighbour)[1] < gap:
            chain += tip, neighbour
        else:
            clusters.merge_one(tip, neighbour, gap)


def _merge_greedily(clusters: ActiveClusters) -> Work[None]:
    """Merges the closest pair, again and again: for centroid and median linkage, which are not reducible.

    A heap holds each cluster's gap as last searched (after Müllner, arXiv 1109.2378). Of any two
    clusters, the one searched later has a gap no larger than their distance. So when the least gap
    turns out to be still true, it is the closest pair. Typically quadratic or better; cubic at worst.
    """
    keys = clusters.gaps.tolist()
    heap = list(zip(keys, range(clusters.count), strict=True))
    yield clusters.progress()
    heapq.heapify(heap)
    while heap:
        if clusters.is_due():
            yield from clusters.tidy()
        least, cluster = heapq.heappop(heap)
        # A cluster that absorbs many would otherwise go on with all its old entries, at quadratic cost.
        if least != keys[cluster] or clusters.gone[cluster]:
            continue
        neighbour, gap = clusters.nearest(cluster)
        if gap <= least:
            cluster = clusters.merge_one(cluster, neighbour, gap)
            if clusters.remaining == 1:
                return
            # The union may be nearer to something than any gap in the heap, so it is searched at once.
            gap = clusters.nearest(cluster)[1]
        keys[cluster] = gap
        heapq.heappush(heap, (gap, cluster))
