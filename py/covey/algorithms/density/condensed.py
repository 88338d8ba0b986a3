"""The condensed tree of HDBSCAN*, and two ways to pick clusters from it.

Going down the hierarchy, a branch lighter than the smallest cluster only falls out of its parent. Only
a merge of two heavy branches is a split. Density is 1 / height, which the papers call lambda.
"""

from typing import NamedTuple

import numpy as np

from covey.algorithms.base import check_enough
from covey.algorithms.hierarchy.walk import Nodes, children_of, first_positions, node_sizes, parents_of
from covey.arrays import Flags, Floats, Ints, follow
from covey.labels import NOISE, renumbered
from covey.work import Progress, Work

SELECTING = "Picking the clusters"
_CLUSTERS_A_STEP = 20_000


class Hierarchy(NamedTuple):
    linkage: Floats
    core_distances: Floats
    joins_copies: Flags
    """For each merge, whether it is between identical rows."""


def select_clusters(
    hierarchy: Hierarchy, min_cluster_size: int, k: int | None = None, weights: Ints | Floats | None = None
) -> Work[tuple[Ints, bool]]:
    """Labels, and whether they are the most stable clusters, as they are if there are `k` of those."""
    count = len(hierarchy.core_distances)
    check_enough(count - int(hierarchy.joins_copies.sum()), k)
    tree = _CondensedTree(hierarchy, np.ones(count) if weights is None else weights.astype(np.float64))
    yield from tree.condense(min_cluster_size)
    clusters = yield from tree.most_stable()
    if k is None or k == len(clusters):
        return renumbered(tree.labels(clusters)), True
    return renumbered(tree.labels((yield from tree.most_prominent(k)))), False


def node_clusters(tree: Floats, labels: Ints) -> Ints:
    """For each node, the cluster that all its rows are in, or -1."""
    firsts, in_order = first_positions(tree), np.empty_like(labels)
    in_order[firsts[: len(labels)]] = labels
    runs = np.cumsum(np.diff(in_order, prepend=NOISE) != 0)
    return np.where(runs[firsts] == runs[firsts + node_sizes(tree) - 1], in_order[firsts], NOISE)


class _CondensedTree:
    """Arrays over the nodes of a linkage matrix. They are ready once `condense` has run to its end."""

    def __init__(self, hierarchy: Hierarchy, weights: Floats) -> None:
        tree, cores, joins_copies = hierarchy
        self._tree, self._row_weights, self._joins_copies = tree, weights, joins_copies
        self._count = len(cores)
        self._heights = np.concatenate([cores, tree[:, 2]])
        self._children, self._parents = children_of(tree), parents_of(tree)
        self._nodes = np.arange(len(self._parents))

    def condense(self, min_cluster_size: int) -> Work[None]:
        yield Progress(SELECTING, 0)
        self._firsts, self._leaf_counts = first_positions(self._tree), node_sizes(self._tree)
        yield Progress(SELECTING, 0.3)
        self._weights = self._sum_under(self._row_weights)
        heavy = self._weights >= min_cluster_size
        # Identical rows are never parted.
        heavy[self._children[self._joins_copies]] = False
        heavy[-1] = True
        self._splits = np.flatnonzero(heavy[self._children].all(axis=1))
        # Each row falls out at the lowest heavy node above it.
        self._exits = follow(np.where(heavy, self._nodes, self._parents))[: self._count]
        yield Progress(SELECTING, 0.5)

    def most_stable(self) -> Work[Nodes]:
        """The clusters, none within another, with the greatest total stability (excess of mass).

        The root is never one, so there are none if nothing splits.
        """
        pairs = self._children[self._splits]
        tops = np.append(pairs.ravel(), self._nodes[-1])
        numbers = np.full(len(self._nodes), -1)
        numbers[tops] = np.arange(len(tops))
        clusters = numbers[follow(np.where(numbers >= 0, self._nodes, self._parents))]
        yield Progress(SELECTING, 0.7)
        # Copies are infinitely dense. A finite stand-in keeps their differences defined.
        densities = 1 / np.maximum(self._heights, 1e-12 * self._heights[self._heights > 0].min(initial=1))
        births = np.append(densities[self._splits + self._count].repeat(2), 0)
        leaving = np.concatenate([self._exits, self._splits + self._count])
        weights = np.concatenate([self._row_weights, self._weights[self._splits + self._count]])
        lives = densities[leaving] - births[clusters[leaving]]
        stabilities = np.bincount(clusters[leaving], lives * weights, len(tops)).tolist()

        kept = np.ones(len(tops), dtype=np.bool_)
        for split, parent in enumerate(clusters[self._splits + self._count].tolist()):
            below = stabilities[2 * split] + stabilities[2 * split + 1]
            if below > stabilities[parent]:
                stabilities[parent], kept[parent] = below, False
            if split % _CLUSTERS_A_STEP == 0:
                yield Progress(SELECTING, 0.8)
        return self._outermost(tops[:-1][kept[:-1]])

    def most_prominent(self, k: int) -> Work[Nodes]:
        """The `k` clusters left by the splits whose lesser side has the most excess mass.

        A branch's excess mass counts each row by the share of its density that stands above the split
        (Stuetzle and Nugent, 2010). If there are too few splits, the largest light branches make up k.
        """
        children, levels = self._children, self._tree[:, 2:3]
        depths = self._sum_under(self._row_weights * self._heights[self._exits])[children]
        masses = np.maximum(self._weights[children] - depths / np.where(levels > 0, levels, np.inf), 0)
        is_split = np.zeros(len(children), dtype=np.bool_)
        is_split[self._splits] = True
        masses = np.where(is_split[:, None], masses, self._weights[children])
        lesser, merges = masses.argmin(axis=1), np.arange(len(children))
        yield Progress(SELECTING, 0.7)
        ranked = np.lexsort((merges, masses.min(axis=1), is_split, ~self._joins_copies))[::-1][: k - 1]
        yield Progress(SELECTING, 0.8)
        # Each chosen branch, and the root, is marked at the row that its greater side leads down to.
        peaks = follow(np.concatenate([self._nodes[: self._count], children[merges, 1 - lesser]]))
        marks = np.zeros(self._count)
        marks[peaks[np.append(children[ranked, lesser[ranked]], -1)]] = 1
        return self._outermost(np.flatnonzero(self._sum_under(marks) == 1))

    def labels(self, clusters: Nodes) -> Ints:
        """For each row, the place in `clusters` of the node above it, or -1."""
        steps = np.zeros(self._count + 1, dtype=np.int64)
        steps[self._firsts[clusters]] = np.arange(1, len(clusters) + 1)
        steps[self._firsts[clusters] + self._leaf_counts[clusters]] -= np.arange(1, len(clusters) + 1)
        labels: Ints = steps.cumsum()[self._firsts[: self._count]] - 1
        return labels

    def _sum_under(self, values: Floats) -> Floats:
        """For each node, the sum over its rows, which lie side by side in the order of the leaves."""
        running = np.zeros(self._count + 1)
        running[self._firsts[: self._count] + 1] = values
        running = running.cumsum()
        sums: Floats = running[self._firsts + self._leaf_counts] - running[self._firsts]
        return sums

    def _outermost(self, nodes: Nodes) -> Nodes:
        """Those of the `nodes` that lie under no other."""
        nodes = nodes[np.lexsort((-nodes, self._firsts[nodes]))]
        reached = np.maximum.accumulate(np.append(0, self._firsts[nodes] + self._leaf_counts[nodes]))
        outermost: Nodes = nodes[self._firsts[nodes] >= reached[:-1]]
        return outermost
