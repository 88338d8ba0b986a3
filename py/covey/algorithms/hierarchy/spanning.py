"""Single linkage is a minimum spanning tree, which needs only linear memory.

Borůvka's algorithm on a k-d tree wins with many rows in few columns. Prim's measures each pair
exactly once, in any metric, and wins everywhere else.
"""

import numpy as np

from covey.algorithms.hierarchy.merges import BUILDING, Merges
from covey.algorithms.hierarchy.walk import follow
from covey.arrays import Floats
from covey.kernels.distances import Points
from covey.kernels.neighbours import GROUP, search, with_extras
from covey.neighbours.kd_tree import KdTree
from covey.work import Progress, Work

_PRIM_CELLS = 10_000_000


def prim(points: Points) -> Work[Merges]:
    count = len(points.rows)
    links = np.repeat(np.arange(count, dtype=np.int64), 2).reshape(count, 2)
    gaps = np.full(count, np.inf)
    relax = points.relaxer(links, gaps)
    step = max(1, _PRIM_CELLS // points.rows.size)
    nearest = 0
    for last in range(count - 1, 0, -1):
        if last % step == 0:
            yield Progress(BUILDING, 1 - (last / count) ** 2)
        nearest = relax(nearest, last)
    # Rows filled the slots from the end as they joined, and the first joined by no edge.
    return Merges(links[-2::-1], gaps[-2::-1])


def boruvka(coordinates: Floats) -> Work[Merges]:
    """Each round joins every group of rows to its nearest other group. Heights are squared."""
    count = len(coordinates)
    rows = with_extras(coordinates)
    tree = KdTree(rows, np.arange(count, dtype=np.int32))
    neighbours, sources = np.zeros((2, count), dtype=np.int32)
    gaps = np.empty(count)
    find = search.bind(*tree.arrays, tree.order, neighbours, sources, gaps)
    groups = np.arange(count)
    rounds: list[Merges] = []
    remaining, done = count, 0.0
    while remaining > 1:
        for _ in tree.refit() if rounds else tree.build():
            yield Progress(BUILDING, done)
        # A round leaves about a quarter of the groups.
        share = (1 - done) / (remaining.bit_length() // 2)
        gaps[:] = np.finfo(np.float64).max
        first = 0
        while first < count:
            first = find(False, tree.visits_a_step, first, count)
            yield Progress(BUILDING, done + share * first / count)
        done += share

        own = np.arange(remaining)
        targets = groups[neighbours[:remaining]]
        # The rule for ties allows no circle but two groups that choose each other. One of those stays put.
        moves = (targets[targets] != own) | (targets < own)
        pairs = np.column_stack([sources[:remaining], neighbours[:remaining]])
        rounds.append(Merges(pairs[moves].astype(np.int64), gaps[:remaining][moves]))
        groups = (np.cumsum(~moves) - 1)[follow(np.where(moves, targets, own))][groups]
        rows[:, GROUP] = groups
        remaining -= int(moves.sum())
    return Merges(*map(np.concatenate, zip(*rounds, strict=True)))
