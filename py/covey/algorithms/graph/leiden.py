"""The Leiden algorithm (Traag, Waltman and van Eck, 2019), for modularity with a resolution.

Nodes move to the best community; each community is refined into well-connected parts; the parts
become the nodes of a smaller graph; and so on. The refinement takes the best part rather than a
random one, since the order of the nodes is already random.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from covey.arrays import Floats, Indices, total
from covey.kernels.loader import loops
from covey.kernels.threads import in_steps
from covey.metrics.graph import Graph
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
    def arrays(self) -> tuple[Indices, Indices, Floats, Floats]:
        return self.graph.starts, self.graph.targets, self.graph.weights, self.strengths

    @property
    def total(self) -> float:
        return total(self.strengths) or 1.0

    def in_steps(self, do: Callable[[int, int], object], count: int) -> Work[None]:
        """Goes through `count` equal shares of the edges."""
        return in_steps(do, count, max(1, count * _EDGES_A_STEP // (len(self.graph.targets) + 1)), GROUPING)


def leiden(network: WeightedGraph, resolution: float, random: Random, *, quick: int = 0) -> Work[Indices]:
    """Each node's community, from 0. With `quick`, it is the best of so many short runs."""
    starts = min(_MOST_STARTS, max(1, _RESTART_EDGES // (len(network.graph.targets) + 1)))
    found = []
    for _ in range(quick or starts):
        communities, quality = np.arange(network.graph.count, dtype=np.int32), -np.inf
        for _ in range(_QUICK_ITERATIONS if quick else _MOST_ITERATIONS):
            before = quality
            communities, quality = yield from _iterate(network, communities, resolution, random)
            if quality - before < _SETTLED:
                break
        found.append((communities, quality))
    return max(found, key=lambda each: each[1])[0]


def aggregate(network: WeightedGraph, parts: Indices) -> Work[WeightedGraph]:
    """The network whose nodes are the `parts`, which are numbered from 0 with no gaps."""
    count = int(parts.max()) + 1
    starts, targets, weights = np.zeros(count + 1, np.int32), *map(np.empty_like, network.arrays[1:3])
    strengths, lists = np.zeros(count), np.full((3, len(parts)), -1, np.int32)
    gather = loops.graph_aggregate.bind(
        *network.arrays, parts, lists, np.full(count, -1.0), starts, targets, weights, strengths
    )
    yield from network.in_steps(gather, count)
    return WeightedGraph(Graph(starts, targets[: starts[-1]].copy(), weights[: starts[-1]].copy()), strengths)


def _iterate(
    network: WeightedGraph, communities: Indices, resolution: float, random: Random
) -> Work[tuple[Indices, float]]:
    whole = network.total
    nodes = np.arange(len(communities), dtype=np.int32)
    while True:
        order = random.permutation(len(communities)).astype(np.int32)
        communities = yield from _move(network, communities, order, resolution / whole)
        if communities.max() + 1 == len(communities):
            break
        parts = yield from _refine(network, communities, order, resolution / whole)
        if parts.max() + 1 == len(parts):
            parts = communities
        network = yield from aggregate(network, parts)
        merged = np.empty(network.graph.count, dtype=np.int32)
        merged[parts] = communities
        nodes, communities = parts[nodes], merged
    # Each community is now one node, so every edge that is left lies between two.
    shares = network.strengths / whole
    return nodes, 1 - total(network.graph.weights) / whole - resolution * total(shares * shares)


def _move(network: WeightedGraph, communities: Indices, order: Indices, rate: float) -> Work[Indices]:
    communities = communities.copy()
    lists = np.zeros((5, len(order)), np.int32)
    sums = np.zeros((2, len(order)))
    run = loops.leiden_move.bind(*network.arrays, order, communities, lists, sums, np.zeros(3, np.int32))
    while run(rate, _EDGES_A_STEP):
        yield Progress(GROUPING, 0)
    return communities


def _refine(network: WeightedGraph, communities: Indices, order: Indices, rate: float) -> Work[Indices]:
    parts, lists, sums = np.empty_like(order), np.zeros((2, len(order)), np.int32), np.zeros((4, len(order)))
    run = loops.leiden_refine.bind(*network.arrays, order, communities, parts, lists, sums)
    for joining in False, True:
        yield from network.in_steps(partial(run, rate, joining), len(order))
    return parts
