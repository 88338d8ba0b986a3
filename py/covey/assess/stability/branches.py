"""A tree's branches as runs of its leaves, which makes comparing two trees a matter of sums."""

from dataclasses import dataclass

import numpy as np

from covey.algorithms.hierarchy.walk import first_positions, node_sizes
from covey.arrays import Flags, Floats, Ints

SUPPORTED = 100


@dataclass(frozen=True)
class Runs:
    """Each node's first place in the order of leaves, and how many leaves it has."""

    linkage: Floats
    starts: Ints
    sizes: Ints

    def under(self, nodes: Ints, points: Ints) -> Flags:
        """Nodes by points."""
        offsets = self.starts[points] - self.starts[nodes, None]
        return (offsets >= 0) & (offsets < self.sizes[nodes, None])

    def top_branches(self, points: Ints) -> Flags:
        """For each of `points`, which of the last `SUPPORTED` merges it lies under."""
        count = len(self.starts)
        nodes = np.arange(count - min(SUPPORTED, len(self.linkage)), count, dtype=np.int64)
        return self.under(nodes, points).T.copy()

    def joins(self, points: Ints) -> tuple[Ints, Ints]:
        """The order in which the tree has `points`, and the merge that joins each of them to the next."""
        # Two leaves join at the latest of the merges that part neighbours between them.
        parting = np.zeros(len(self.linkage) + 1, np.int64)
        parting[self.starts[self.linkage[:, 1].astype(np.intp)]] = np.arange(len(self.linkage))
        order = np.argsort(self.starts[points], kind="stable").astype(np.int64)
        places = self.starts[points[order]]
        return order, np.maximum.reduceat(parting[: places[-1] + 1], (places[:-1] + 1).astype(np.intp))


def runs_of(linkage: Floats) -> Runs:
    return Runs(linkage, first_positions(linkage).astype(np.int64), node_sizes(linkage).astype(np.int64))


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


def best_matches(branches: Flags, other: Runs) -> Floats:
    """Each branch's Jaccard with the likest branch of another tree; NaN if it has under two leaves there.

    `branches` has a row for each leaf of that tree, of which there are under 65,536.
    """
    count, width = branches.shape
    counts = np.zeros((count + 1, width + -width % 4), np.uint16)
    counts[other.starts[:count] + 1, :width] = branches
    # No count overflows into the next, so four are summed at once as one wide number.
    running = counts.view(np.uint64).cumsum(axis=0)
    starts, sizes = other.starts[count:], other.sizes[count:]
    shared = (running.take(starts + sizes, axis=0) - running.take(starts, axis=0)).view(np.uint16)
    whole = running[-1].view(np.uint16).astype(np.float32)
    # Jaccard rises with the share of the two sizes' sum, which takes fewer passes to find.
    best = (shared / (whole + sizes.astype(np.float32)[:, None])).max(axis=0).astype(np.float64)
    return np.where(whole >= 2, best / (1 - best), np.nan)[:width]
