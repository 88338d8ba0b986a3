"""Merges clusters that are each other's nearest neighbours, which is exact for a reducible method.

Rounds merge all such pairs at once, so Python's share of the work is small (Sumengen and others,
arXiv 2105.11653). They stall where many clusters share one neighbour or the gaps widen along a
line. A nearest-neighbour chain then finishes, with a few searches a merge whatever the input.
"""

from covey.algorithms.hierarchy.clusters import ActiveClusters
from covey.algorithms.hierarchy.stepwise import Stepwise
from covey.work import Work


def merge_reciprocal(clusters: ActiveClusters) -> Work[None]:
    neighbours = clusters.neighbours
    rounds_pay = True
    while rounds_pay and clusters.remaining > 1:
        live = clusters.live()
        theirs = neighbours.take(live)
        mutual = (neighbours.take(theirs) == live) & (live < theirs)
        rounds_pay = yield from clusters.merge_round(live[mutual], theirs[mutual])
    yield from _chain(Stepwise(clusters))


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
