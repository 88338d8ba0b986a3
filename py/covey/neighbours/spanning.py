"""The minimum spanning tree of the rows, in linear memory.

Borůvka's algorithm on a k-d tree wins with many rows in few columns or in groups. Prim's measures
each pair exactly once, in any metric, and wins everywhere else.
"""

import numpy as np

from covey.arrays import Floats, follow
from covey.kernels.distances import Formula, Points
from covey.kernels.loader import LANES, loops
from covey.kernels.threads import in_steps
from covey.neighbours.kd_tree import GROUP, SPREAD, KdTree, with_extras
from covey.neighbours.merges import BUILDING, Merges
from covey.neighbours.nearest import check_comparable
from covey.work import Progress, Work, as_part

_PRIM_CELLS = 10_000_000
_WORTH_A_TRY = 10_000
# All of Borůvka's rounds take about this many times the work of the first.
_ROUNDS = 8


def spanning_tree(points: Points, cores: Floats | None = None) -> Work[Merges]:
    """The shortest set of edges that connects the rows, in no particular order.

    Set many identical rows aside first: they tie, which makes the search quadratic. With core distances,
    an edge's length is its mutual reachability: the greatest of its ends' distance and their two `cores`.
    """
    count = len(points)
    cores = np.zeros(count) if cores is None else np.ascontiguousarray(cores)
    if points.formula == Formula.EUCLIDEAN:
        pairs, squares = yield from spanning_tree(points.squared(), cores * cores)
        return Merges(pairs, np.sqrt(squares))
    # Borůvka's rounds each search again, which pays only where the tree prunes most rows.
    prunes = count > 400 * 1.5 ** min(points.rows.shape[1], 30)
    if (prunes or count > _WORTH_A_TRY) and points.formula == Formula.SQUARES and not points.has_blanks:
        # In more columns it may still prune, if the rows fall into groups. It gets the work of Prim's.
        allowance = np.inf if prunes else count * count / (2 * LANES)
        if edges := (yield from _boruvka(points.rows, cores, allowance)):
            return edges
    return (yield from _prim(points, cores))


def _prim(points: Points, cores: Floats) -> Work[Merges]:
    count = len(cores)
    links = np.repeat(np.arange(count, dtype=np.int64), 2).reshape(count, 2)
    gaps = np.full(count, np.inf)
    join = points.bind(loops.prim, points.panels(), links, gaps, cores)
    for report in in_steps(join, count - 1, max(1, _PRIM_CELLS // points.rows.size), BUILDING):
        yield Progress(BUILDING, 1 - (1 - report.fraction) ** 2)
    # Rows filled the slots from the end as they joined, and the first joined by no edge.
    edges = Merges(links[-2::-1], gaps[-2::-1])
    check_comparable(edges.heights)
    return edges


def _boruvka(coordinates: Floats, cores: Floats, allowance: float) -> Work[Merges | None]:
    """Each round joins every group of rows to its nearest other group. All lengths are squared.

    Gives up once it has visited more of the k-d tree's nodes than `allowance`, or is on course to.
    """
    count = len(coordinates)
    rows = with_extras(coordinates)
    rows[:, SPREAD] = cores
    tree = KdTree(rows, np.arange(count, dtype=np.int32))
    neighbours, sources = np.zeros((2, count), dtype=np.int32)
    gaps = np.empty(count)
    find = loops.search_reach.bind(*tree.arrays, neighbours, sources, gaps)
    groups = np.arange(count)
    rounds: list[Merges] = []
    remaining, done = count, 0.0
    stint, visits = int(min(tree.visits_a_step, allowance / 200)), 0
    while remaining > 1:
        yield from as_part(tree.refit() if rounds else tree.build(), BUILDING, done, done)
        # A round leaves about a quarter of the groups.
        share = (1 - done) / (remaining.bit_length() // 2)
        gaps[:] = np.finfo(np.float64).max
        first = 0
        while first < count:
            first, visits = find(stint, first, count), visits + stint
            # The head start keeps a few hard rows from deciding.
            if visits > allowance * (1 if rounds else (first / count + 0.1) / _ROUNDS):
                return None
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
