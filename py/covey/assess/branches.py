"""A tree's branches as runs of its leaves, which makes comparing two trees a matter of sums."""

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.hierarchy.walk import first_positions

SUPPORTED = 100


def spans(linkage: Floats) -> tuple[Ints, Ints]:
    """Each node's first place in the order of leaves, and how many leaves it has."""
    sizes = np.concatenate([np.ones(len(linkage) + 1), linkage[:, 3]])
    return first_positions(linkage).astype(np.int64), sizes.astype(np.int64)


def joins(linkage: Floats, points: Ints) -> tuple[Ints, Ints]:
    """The order in which the tree has `points`, and the merge that joins each of them to the next."""
    starts, _ = spans(linkage)
    # Two leaves join at the latest of the merges that part neighbours between them.
    parting = np.zeros(len(linkage) + 1, np.int64)
    parting[starts[linkage[:, 1].astype(np.int64)]] = np.arange(len(linkage))
    order = np.argsort(starts[points], kind="stable").astype(np.int64)
    places = starts[points[order]]
    return order, np.maximum.reduceat(parting[: places[-1] + 1], (places[:-1] + 1).astype(np.intp))


def pruned(linkage: Floats, points: Ints) -> tuple[Floats, Ints]:
    """The tree of `points` alone, drawn in the same order, and which of the merges it keeps."""
    order, between = joins(linkage, points)
    count, rows = len(points), []
    # Each branch so far is a run of places. Its node and its other end are kept at both its ends.
    nodes, other_end = order.tolist(), list(range(count))
    for place in np.argsort(between, kind="stable").tolist():
        first, last = other_end[place], other_end[place + 1]
        rows.append([nodes[place], nodes[place + 1], linkage[between[place], 2], last - first + 1])
        nodes[first] = nodes[last] = count + len(rows) - 1
        other_end[first], other_end[last] = last, first
    return np.array(rows, np.float64), np.sort(between)


def top_branches(linkage: Floats, points: Ints) -> Flags:
    """For each of the last `SUPPORTED` merges, which of `points` lie under it."""
    starts, sizes = spans(linkage)
    top = slice(-min(SUPPORTED, len(linkage)), None)
    offsets = starts[points] - starts[top, None]
    under: Flags = (offsets >= 0) & (offsets < sizes[top, None])
    return under


def best_matches(branches: Flags, linkage: Floats, counted: Flags) -> Floats:
    """Each branch's Jaccard with the likest branch of another tree; NaN if it has under two leaves there.

    `branches` has a column for each leaf of that tree, of which only the `counted` ones take part.
    """
    starts, sizes = spans(linkage)
    count = len(counted)
    order = np.empty(count, np.int64)
    order[starts[:count]] = np.arange(count)
    running = np.zeros((count + 1, len(branches) + 1), np.float32)
    np.cumsum(np.vstack([branches & counted, counted]).T[order], axis=0, out=running[1:])
    shared = running[starts[count:] + sizes[count:]] - running[starts[count:]]
    whole = running[-1, :-1]
    best = (shared[:, :-1] / np.maximum(1, whole + shared[:, -1:] - shared[:, :-1])).max(axis=0)
    return np.where(whole >= 2, best, np.nan).astype(np.float64)
