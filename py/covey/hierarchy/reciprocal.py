"""Merges clusters that are each other's nearest neighbours, which is exact for a reducible method.

Rounds merge all such pairs at once, so Python's share of the work is small (Sumengen and others,
arXiv 2105.11653). They stall where many clusters share one neighbour or the gaps widen along a
line. A nearest-neighbour chain then finishes, with a few searches a merge whatever the input.
"""

import numpy as np

from covey.hierarchy.clusters import Clusters
from covey.hierarchy.stepwise import Stepwise
from covey.kernels.neighbours import Indices
from covey.work import Work

# Costs, counted in searches within a round: of one merge in a chain, and of a round's own upkeep.
_CHAIN_MERGE = 12
_ROUND = 24
_CLUSTERS_A_SEARCH = 100


def merge_reciprocal(clusters: Clusters) -> Work[None]:
    stale = yield from _rounds(clusters)
    if clusters.remaining > 1:
        yield from _chain(Stepwise(clusters, stale))


def _rounds(clusters: Clusters) -> Work[Indices]:
    """Runs for as long as rounds pay, and returns the clusters whose neighbours are out of date."""
    neighbours = clusters.neighbours
    yield from clusters.tidy()
    stale = live = clusters.live()
    while True:
        yield from clusters.search(stale)
        theirs = neighbours[live]
        kept = live[(neighbours[theirs] == live) & (live < theirs)]
        gone = neighbours[kept]
        yield from clusters.merge(kept, gone)
        yield from clusters.tidy()
        changed = np.zeros(clusters.count, dtype=np.bool_)
        changed[kept] = changed[gone] = True
        live = clusters.live()
        stale = live[changed[neighbours[live]]]
        if (
            len(stale) + _ROUND + clusters.count // _CLUSTERS_A_SEARCH > _CHAIN_MERGE * len(kept)
            or len(live) == 1
        ):
            return stale


def _chain(steps: Stepwise) -> Work[None]:
    chain: list[int] = []
    while steps.clusters.remaining > 1:
        if steps.is_due():
            yield from steps.clusters.tidy()
        # Row 0 names its cluster to the end, so a chain can always start there.
        tip = chain.pop() if chain else 0
        if steps.is_gone(tip):
            continue
        neighbour, gap = steps.nearest(tip)
        # Gaps fall strictly along the chain, so ties cannot send it in a circle.
        if steps.nearest(neighbour)[1] < gap:
            chain += tip, neighbour
        else:
            steps.merge(tip, neighbour, gap)
