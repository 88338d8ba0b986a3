"""The entry point of graph clustering: rows to neighbour graph to communities."""

import heapq
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from covey.algorithms.base import check_enough
from covey.algorithms.graph.leiden import GROUPING, WeightedGraph, aggregate, leiden
from covey.algorithms.hierarchy.cut import cut_tree
from covey.arrays import Floats, Ints, follow
from covey.kernels.arithmetic import MOST_AXES
from covey.kernels.distances import Points
from covey.labels import renumbered
from covey.metrics.dataset import Dataset
from covey.metrics.graph import Graph
from covey.neighbours.distinct import Distinct, distinct_points
from covey.neighbours.graph import neighbour_graph
from covey.neighbours.nearest import NEIGHBOURS, nearest_neighbours
from covey.neighbours.sample import reduce_columns
from covey.neighbours.spanning import spanning_tree
from covey.randomness import Random
from covey.work import Progress, Work, stretch

# One start's luck would tip Auto's choice, so a small graph has starts until they add up to this many edges.
_QUICK_EDGES, _MOST_STARTS = 70_000, 6


class GraphFit(NamedTuple):
    labels: Ints
    """From 0, by falling size."""
    modularity: float
    """Of `labels`, at resolution 1."""
    recall: float | None
    """Of the neighbours, if they were approximate."""
    adjusted: bool
    """Whether the communities had to be split or merged to make k."""
    axes: int
    """On how many principal axes the neighbours were found, or 0."""


def fit_graph(
    data: Dataset,
    k: int | None = None,
    neighbours: int = NEIGHBOURS,
    resolution: float = 1.0,
    seed: int = 0,
    quick: bool = False,
) -> Work[GraphFit]:
    """The communities of the network that was given, or else of each row's links to its `neighbours`.

    Given `k`, the resolution is doubled until there are that many, and they are then merged.
    With `quick` it takes one short run, where a small graph would get several.
    """
    for space in (yield from reduce_columns(data, k)), data:
        points, nodes, recall = (yield from space.points()), np.arange(len(data), dtype=np.int64), None
        if links := data.links:
            network = _weighed(links, np.ones(links.count), 0)
        else:
            distinct = yield from distinct_points(points, data.counts)
            points, nodes = distinct.points, distinct.inverse
            network, recall = yield from _neighbour_network(distinct, neighbours, seed)
        check_enough(len(points), k)
        work = _communities(network, points, k, resolution, Random(seed, 1), quick)
        labels, modularity, found = yield from stretch(work, 0, 1, GROUPING)
        if space is data or found <= MOST_AXES:  # More groups than axes may differ along others too.
            break
    adjusted, axes = k not in (None, found), 0 if space is data else space.matrix.shape[1]
    return GraphFit(renumbered(labels[nodes]), modularity, recall, adjusted, axes)


def at_resolutions(points: Points, neighbours: int, resolutions: Sequence[float]) -> Work[list[Ints]]:
    """The communities of one graph at each of `resolutions`, quickly."""
    distinct, found = (yield from distinct_points(points)), []
    network, _ = yield from _neighbour_network(distinct, neighbours, 0)
    starts, nodes = min(_MOST_STARTS, _QUICK_EDGES // (len(network.graph.targets) + 1)), distinct.inverse
    for resolution in reversed(resolutions):
        communities = yield from leiden(network, resolution, Random(0, 1), quick=max(1, starts))
        found.append(renumbered(communities.astype(np.int64)[nodes]))
        if not starts:  # A large graph only merges the communities that it has.
            network, nodes = (yield from aggregate(network, communities)), communities[nodes].astype(np.int64)
    return found[::-1]


def _neighbour_network(
    distinct: Distinct, neighbours: int, seed: int
) -> Work[tuple[WeightedGraph, float | None]]:
    near = yield from nearest_neighbours(distinct.points, neighbours, exact=False, seed=seed)
    return _weighed((yield from neighbour_graph(near)), distinct.sizes, neighbours), near.recall


def _weighed(graph: Graph, sizes: Floats, neighbours: int) -> WeightedGraph:
    """Each copy of a row has that row's edges. It is joined to its fellows by up to a row's weight."""
    sources = graph.sources
    loops = sizes * np.clip(sizes - 1, 0, int(neighbours).bit_length())
    if (sizes != 1).any():
        graph = replace(graph, weights=graph.weights * (sizes[sources] + sizes[graph.targets]) / 2)
    return WeightedGraph(graph, loops + np.bincount(sources, graph.weights, len(sizes)))


def _communities(
    network: WeightedGraph, points: Points, k: int | None, resolution: float, random: Random, quick: bool
) -> Work[tuple[Ints, float, int]]:
    """Their labels and modularity, and how many there were before they were made k."""
    communities = yield from leiden(network, resolution, random, quick=quick)
    found = int(communities.max()) + 1
    while k is not None and communities.max() + 1 < k:
        resolution = max(2 * resolution, 0.1)
        communities = yield from leiden(network, resolution, random, quick=quick)
    labels = communities.astype(np.int64)
    if k is not None:
        groups = yield from merge_linked((yield from aggregate(network, communities)), k)
        labels = yield from _merge_islands(points, renumbered(groups[communities]), network, k)
    between = (yield from aggregate(network, labels.astype(np.int32))).graph.weights
    shares = np.bincount(labels, network.strengths) / network.total
    return labels, float(1 - np.append(between / network.total, shares * shares).cumsum()[-1]), found


def _merge_islands(points: Points, labels: Ints, network: WeightedGraph, k: int) -> Work[Ints]:
    """Groups that no edge joins merge by single linkage between their best-connected rows."""
    if labels.max() + 1 == k:
        return labels
    by_strength = np.argsort(-network.strengths, kind="stable")
    hubs = by_strength[np.unique(labels[by_strength], return_index=True)[1]]
    tree = (yield from spanning_tree(points.take(hubs))).by_height().as_linkage()
    return (yield from cut_tree(tree, k)).labels[labels]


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
