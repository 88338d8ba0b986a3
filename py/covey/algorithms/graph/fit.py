"""The entry point of graph clustering: rows to neighbour graph to communities."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from covey.algorithms.distinct import check_enough, distinct_space, subspace
from covey.algorithms.graph.leiden import GROUPING, WeightedGraph, aggregate, leiden
from covey.algorithms.graph.merge import merge_linked
from covey.algorithms.hierarchy.cut import cut_tree
from covey.algorithms.hierarchy.merges import Merges, as_linkage
from covey.arrays import Floats, Ints
from covey.chunks import stretch
from covey.labels import renumbered
from covey.metrics.links import Links
from covey.neighbours.graph import Graph, neighbour_graph
from covey.neighbours.nearest import NEIGHBOURS, Space, nearest_neighbours
from covey.neighbours.spanning import spanning_tree
from covey.randomness import Random
from covey.work import Work

# Up to this many rows, one start's luck would tip Auto's choice, and more starts are cheap.
_SHORT = 1_000


@dataclass(frozen=True, eq=False)
class GraphFit:
    labels: Ints
    """From 0, by falling size."""
    modularity: float
    """Of `labels`, at resolution 1."""
    recall: float | None
    """Of the neighbours, if they were approximate."""
    adjusted: bool
    """Whether the communities had to be split or merged to make k."""


def fit_graph(
    space: Space,
    k: int | None = None,
    *,
    neighbours: int = NEIGHBOURS,
    resolution: float = 1.0,
    weights: Ints | Floats | None = None,
    seed: int = 0,
    quick: bool = False,
) -> Work[GraphFit]:
    """The communities of the graph that joins each row to its nearest neighbours.

    Parameters
    ----------
    space : Points, or a square matrix of distances
    k : int, optional
        The number of clusters. The resolution is doubled until there are that many, and they are then merged.
    neighbours : int
        How many each row is joined to. Identical rows count as one.
    resolution : float
        Higher gives more and smaller clusters.
    weights : array of n, optional
        How many times each row counts.
    quick : bool
        Takes one short run, where a small graph would get several.
    """
    distinct = yield from distinct_space(space, weights)
    check_enough(len(distinct.sizes), k)
    near = yield from nearest_neighbours(distinct.space, neighbours, exact=False, seed=seed)
    network = _weighed((yield from neighbour_graph(near)), distinct.sizes, neighbours)
    work = _communities(network, distinct.space, k, resolution, Random(seed, 1), quick)
    labels, modularity, adjusted = yield from stretch(work, 0, 1, GROUPING)
    return GraphFit(renumbered(labels[distinct.inverse]), modularity, near.recall, adjusted)


def at_resolutions(space: Space, neighbours: int, resolutions: Sequence[float]) -> Work[list[Ints]]:
    """The communities of one graph at each of `resolutions`, quickly."""
    distinct = yield from distinct_space(space)
    near = yield from nearest_neighbours(distinct.space, neighbours, exact=False)
    network, found = _weighed((yield from neighbour_graph(near)), distinct.sizes, neighbours), []
    for resolution in resolutions:
        communities, _ = yield from leiden(
            network, resolution, Random(0, 1), quick=len(network.graph) > _SHORT
        )
        found.append(renumbered(communities.astype(np.int64)[distinct.inverse]))
    return found


def fit_links(
    links: Links, space: Space, k: int | None, resolution: float, random: Random, quick: bool
) -> Work[GraphFit]:
    """The communities of a network that was given. `space` only serves to join parts that no link joins."""
    check_enough(links.count, k)
    starts = links.sources.searchsorted(np.arange(links.count + 1)).astype(np.int32)
    network = _weighed(Graph(starts, links.targets, links.weights), np.ones(links.count), 0)
    work = _communities(network, space, k, resolution, random, quick)
    labels, modularity, adjusted = yield from stretch(work, 0, 1, GROUPING)
    return GraphFit(renumbered(labels), modularity, None, adjusted)


def _weighed(graph: Graph, sizes: Floats, neighbours: int) -> WeightedGraph:
    """Each copy of a row has that row's edges. It is joined to its fellows by up to a row's weight."""
    sources = graph.sources()
    loops = sizes * np.clip(sizes - 1, 0, int(neighbours).bit_length())
    if (sizes != 1).any():
        graph = replace(graph, weights=graph.weights * (sizes[sources] + sizes[graph.targets]) / 2)
    return WeightedGraph(graph, loops + np.bincount(sources, graph.weights, len(sizes)))


def _communities(
    network: WeightedGraph, space: Space, k: int | None, resolution: float, random: Random, quick: bool
) -> Work[tuple[Ints, float, bool]]:
    communities, _ = yield from leiden(network, resolution, random, quick=quick)
    adjusted = k is not None and bool(communities.max() + 1 != k)
    while k is not None and communities.max() + 1 < k:
        resolution = max(2 * resolution, 0.1)
        communities, _ = yield from leiden(network, resolution, random, quick=quick)
    labels = communities.astype(np.int64)
    if k is not None:
        groups = yield from merge_linked((yield from aggregate(network, communities)), k)
        labels = yield from _merge_islands(space, renumbered(groups[communities]), network, k)
    between = (yield from aggregate(network, labels.astype(np.int32))).graph.weights
    shares = np.bincount(labels, network.strengths) / network.total
    return labels, float(1 - np.append(between / network.total, shares * shares).cumsum()[-1]), adjusted


def _merge_islands(space: Space, labels: Ints, network: WeightedGraph, k: int) -> Work[Ints]:
    """Groups that no edge joins merge by single linkage between their best-connected rows."""
    if labels.max() + 1 == k:
        return labels
    by_strength = np.argsort(-network.strengths, kind="stable")
    hubs = by_strength[np.unique(labels[by_strength], return_index=True)[1]]
    edges = yield from spanning_tree(subspace(space, hubs))
    tree = yield from as_linkage(Merges(*edges).by_height())
    return (yield from cut_tree(tree, k)).labels[labels]
