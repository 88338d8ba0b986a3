"""A tree's branches as runs of its leaves, which makes comparing two trees a matter of sums."""

from dataclasses import dataclass

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.hierarchy.walk import children_of, node_sizes, parents_of
from covey.work import Progress, Work

SUPPORTED = 100
_STAGE = "Walking the tree"


@dataclass(frozen=True)
class Runs:
    """Each node's first place in the order of leaves, and how many leaves it has."""

    linkage: Floats
    starts: Ints
    sizes: Ints

    def under(self, nodes: Ints, points: Ints) -> Flags:
        """Nodes by points."""
        offsets = self.starts[points] - self.starts[nodes, None]
        inside: Flags = (offsets >= 0) & (offsets < self.sizes[nodes, None])
        return inside

    def top_branches(self, points: Ints) -> Flags:
        """For each of the last `SUPPORTED` merges, which of `points` lie under it."""
        count = len(self.starts)
        return self.under(np.arange(count - min(SUPPORTED, len(self.linkage)), count, dtype=np.int64), points)

    def joins(self, points: Ints) -> tuple[Ints, Ints]:
        """The order in which the tree has `points`, and the merge that joins each of them to the next."""
        # Two leaves join at the latest of the merges that part neighbours between them.
        parting = np.zeros(len(self.linkage) + 1, np.int64)
        parting[self.starts[self.linkage[:, 1].astype(np.intp)]] = np.arange(len(self.linkage))
        order = np.argsort(self.starts[points], kind="stable").astype(np.int64)
        places = self.starts[points[order]]
        return order, np.maximum.reduceat(parting[: places[-1] + 1], (places[:-1] + 1).astype(np.intp))


def runs_of(linkage: Floats) -> Work[Runs]:
    """As `first_positions`, with a pause after each pass: a million leaves take a while."""
    children, sizes = children_of(linkage), node_sizes(linkage)
    starts = np.zeros(len(sizes), np.int64)
    starts[children[:, 1]] = sizes[children[:, 0]]
    yield Progress(_STAGE, 0)
    parents = parents_of(linkage)
    while parents.min() < len(parents) - 1:
        yield Progress(_STAGE, 0)
        starts, parents = starts + starts.take(parents), parents.take(parents)
    yield Progress(_STAGE, 1)
    return Runs(linkage, starts, sizes.astype(np.int64))


def pruned(runs: Runs, points: Ints) -> tuple[Floats, Ints]:
    """The tree of `points` alone, drawn in the same order, and which of the merges it keeps."""
    order, between = runs.joins(points)
    count, rows = len(points), []
    # Each branch so far is a run of places. Its node and its other end are kept at both its ends.
    nodes, other_end = order.tolist(), list(range(count))
    for place in np.argsort(between, kind="stable").tolist():
        first, last = other_end[place], other_end[place + 1]
        rows.append([nodes[place], nodes[place + 1], runs.linkage[between[place], 2], last - first + 1])
        nodes[first] = nodes[last] = count + len(rows) - 1
        other_end[first], other_end[last] = last, first
    return np.array(rows, np.float64), np.sort(between)


def best_matches(branches: Flags, other: Runs, counted: Flags) -> Floats:
    """Each branch's Jaccard with the likest branch of another tree; NaN if it has under two leaves there.

    `branches` has a column for each leaf of that tree, of which only the `counted` ones take part.
    """
    count = len(counted)
    order = np.empty(count, np.int64)
    order[other.starts[:count]] = np.arange(count)
    running = np.zeros((count + 1, len(branches) + 1), np.float32)
    np.cumsum(np.vstack([branches & counted, counted]).T[order], axis=0, out=running[1:])
    shared = running[other.starts[count:] + other.sizes[count:]] - running[other.starts[count:]]
    whole = running[-1, :-1]
    best = (shared[:, :-1] / np.maximum(1, whole + shared[:, -1:] - shared[:, :-1])).max(axis=0)
    return np.where(whole >= 2, best, np.nan).astype(np.float64)
