"""Merges communities until exactly k are left."""

import heapq

import numpy as np

from covey.algorithms.graph.leiden import GROUPING, WeightedGraph
from covey.arrays import Ints, follow
from covey.work import Progress, Work


def merge_linked(network: WeightedGraph, k: int) -> Work[Ints]:
    """Each node's group, named by one of its nodes. More than `k` are left only if no edge joins them.

    The pair that merges next is the one that modularity would join first as the resolution fell: that
    with the most weight between them, over the product of their strengths.
    """
    graph, strengths = network.graph, network.strengths.tolist()
    links: list[dict[int, float]] = [{} for _ in strengths]
    edges = zip(graph.sources.tolist(), graph.targets.tolist(), graph.weights.tolist(), strict=True)
    for a, b, weight in edges:
        if a < b and weight > 0:
            links[a][b] = links[b][a] = weight

    def entry(a: int, b: int) -> tuple[float, int, int]:
        return -links[a][b] / (strengths[a] * strengths[b]), a, b

    heap = sorted(entry(a, b) for a, linked in enumerate(links) for b in linked if a < b)
    parents, left = np.arange(graph.count), graph.count
    while heap and left > k:
        _, a, b = popped = heapq.heappop(heap)
        if b not in links[a] or popped != entry(a, b):
            continue
        parents[b], left = a, left - 1
        strengths[a] += strengths[b]
        for other, weight in links[b].items():
            del links[other][b]
            if other != a:
                links[a][other] = links[other][a] = links[a].get(other, 0) + weight
        links[b] = {}
        for other in links[a]:
            heapq.heappush(heap, entry(a, other))
        yield Progress(GROUPING, 0)
    return follow(parents).astype(np.int64)
