"""The Leiden algorithm (Traag, Waltman and van Eck, 2019), for modularity with a resolution.

Nodes move to the best community; each community is refined into well-connected parts; the parts
become the nodes of a smaller graph; and so on. The refinement takes the best part rather than a
random one, since the order of the nodes is already random.
"""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from covey.arrays import Floats, Indices
from covey.kernels.loader import loops
from covey.neighbours.graph import Graph
from covey.randomness import Random
from covey.work import Progress, Work

GROUPING = "Finding communities"
_EDGES_A_STEP = 1_000_000
# Each iteration starts from the last one's communities. They stop at this gain in modularity.
_SETTLED = 1e-4
_MOST_ITERATIONS, _QUICK_ITERATIONS = 10, 2
# A small graph has starts until they add up to this many edges: one start's luck counts for most there.
_RESTART_EDGES, _MOST_STARTS = 200_000, 8


@dataclass(frozen=True, eq=False)
class WeightedGraph:
    graph: Graph
    """Without loops."""
    strengths: Floats
    """The weight of each node's edges, loops included."""

    @property
    def arrays(self) -> tuple[Indices, Indices, Floats]:
        return self.graph.starts, self.graph.targets, self.graph.weights

    @property
    def total(self) -> float:
        return _total(self.strengths) or 1.0

    def stints(self, count: int) -> Iterator[tuple[int, int]]:
        """Divides `count` equal shares of the edges into steps."""
        step = max(1, count * _EDGES_A_STEP // (len(self.graph.targets) + 1))
        return ((first, min(first + step, count)) for first in range(0, count, step))

    def tally(self) -> tuple[Floats, Indices]:
        return np.full(len(self.graph), -1.0), np.empty(len(self.graph), dtype=np.int32)


def leiden(
    network: WeightedGraph, resolution: float, random: Random, *, quick: bool = False
) -> Work[tuple[Indices, float]]:
    """Each node's community, from 0, and the modularity of those communities."""
    starts = min(_MOST_STARTS, max(1, _RESTART_EDGES // (len(network.graph.targets) + 1)))
    found = []
    for _ in range(1 if quick else starts):
        communities, quality = np.arange(len(network.graph), dtype=np.int32), -np.inf
        for _ in range(_QUICK_ITERATIONS if quick else _MOST_ITERATIONS):
            before = quality
            communities, quality = yield from _iterate(network, communities, resolution, random)
            if quality - before < _SETTLED:
                break
        found.append((communities, quality))
    return max(found, key=lambda each: each[1])


def aggregate(network: WeightedGraph, parts: Indices) -> Work[WeightedGraph]:
    """The network whose nodes are the `parts`, which are numbered from 0 with no gaps."""
    sizes = np.bincount(parts)
    members = np.argsort(parts, kind="stable").astype(np.int32)
    member_starts = np.concatenate([[0], np.cumsum(sizes)]).astype(np.int32)
    starts, targets, weights = np.zeros_like(member_starts), *map(np.empty_like, network.arrays[1:])
    run = loops.graph_aggregate.bind(
        *network.arrays, *network.tally(), parts, members, member_starts, starts, targets, weights
    )
    for stint in network.stints(len(sizes)):
        run(*stint)
        yield Progress(GROUPING, 0)
    graph = Graph(starts, targets[: starts[-1]].copy(), weights[: starts[-1]].copy())
    return WeightedGraph(graph, np.bincount(parts, network.strengths).astype(np.float64))


def _iterate(
    network: WeightedGraph, communities: Indices, resolution: float, random: Random
) -> Work[tuple[Indices, float]]:
    total = network.total
    nodes = np.arange(len(communities), dtype=np.int32)
    while True:
        order = random.permutation(len(communities)).astype(np.int32)
        communities = _compact((yield from _move(network, communities, order, resolution / total)))
        if communities.max() + 1 == len(communities):
            break
        parts = _compact((yield from _refine(network, communities, order, resolution / total)))
        if parts.max() + 1 == len(parts):
            parts = communities
        network = yield from aggregate(network, parts)
        merged = np.empty(len(network.graph), dtype=np.int32)
        merged[parts] = communities
        nodes, communities = parts[nodes], merged
    # Each community is now one node, so every edge that is left lies between two.
    shares = network.strengths / total
    return nodes, 1 - _total(network.graph.weights) / total - resolution * _total(shares * shares)


def _move(network: WeightedGraph, communities: Indices, order: Indices, rate: float) -> Work[Indices]:
    count, communities = len(order), communities.copy()
    sizes = np.bincount(communities, minlength=count).astype(np.int32)
    unused = np.flatnonzero(sizes == 0)
    vacant = np.zeros(count, dtype=np.int32)
    vacant[: len(unused)] = unused
    run = loops.leiden_move.bind(
        *(*network.arrays, network.strengths, *network.tally(), communities),
        *(np.bincount(communities, network.strengths, count), sizes, vacant),
        *(order.copy(), np.ones(count, dtype=np.bool_), np.array([0, count, len(unused)], dtype=np.int32)),
    )
    yield Progress(GROUPING, 0)
    while run(rate, _EDGES_A_STEP):
        yield Progress(GROUPING, 0)
    return communities


def _refine(network: WeightedGraph, communities: Indices, order: Indices, rate: float) -> Work[Indices]:
    count = len(order)
    parts, cuts = np.arange(count, dtype=np.int32), np.zeros(count)
    measure = loops.leiden_inner.bind(*network.arrays, communities, cuts)
    for stint in network.stints(count):
        measure(*stint)
        yield Progress(GROUPING, 0)
    run = loops.leiden_refine.bind(
        *(*network.arrays, network.strengths, *network.tally(), communities),
        *(np.bincount(communities, network.strengths, count), order, parts),
        *(network.strengths.copy(), cuts, np.zeros(count, dtype=np.bool_)),
    )
    for stint in network.stints(count):
        run(rate, *stint)
        yield Progress(GROUPING, 0)
    return parts


def _compact(labels: Indices) -> Indices:
    numbers: Indices = np.cumsum(np.bincount(labels) > 0, dtype=np.int32) - np.int32(1)
    return numbers[labels]


def _total(values: Floats) -> float:
    return float(values.cumsum()[-1]) if len(values) else 0.0
