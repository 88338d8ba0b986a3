"""The minimum spanning tree of the rows, in linear memory.

Borůvka's algorithm on a k-d tree wins with many rows in few columns or in groups. Prim's measures
each pair exactly once, in any metric, and wins everywhere else.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints, follow
from covey.kernels.distances import Formula, Points
from covey.kernels.loader import LANES, loops
from covey.neighbours.kd_tree import GROUP, SPREAD, KdTree, with_extras
from covey.neighbours.nearest import Space, check_comparable, row_count
from covey.work import Progress, Work

SPANNING = "Building the tree"
_PRIM_CELLS = 10_000_000
_WORTH_A_TRY = 10_000
# All of Borůvka's rounds take about this many times the work of the first.
_ROUNDS = 8


class Edges(NamedTuple):
    pairs: Ints
    """(n - 1) x 2 rows, in no particular order."""
    lengths: Floats


def spanning_tree(space: Space, cores: Floats | None = None) -> Work[Edges]:
    """The shortest set of edges that connects the rows.

    Parameters
    ----------
    space : Points, or a square matrix of distances
        Set many identical rows aside first: they tie, which makes the search quadratic.
    cores : array of n, optional
        Core distances. Edges are then measured by mutual reachability: the greatest of the distance
        between two rows and their two core distances.
    """
    count = row_count(space)
    cores = np.zeros(count) if cores is None else np.ascontiguousarray(cores)
    if not isinstance(space, Points):
        return (yield from _prim(space, cores))
    if space.formula == Formula.EUCLIDEAN:
        pairs, squares = yield from spanning_tree(replace(space, formula=Formula.SQUARES), cores * cores)
        return Edges(pairs, np.sqrt(squares))
    # Borůvka's rounds each search again, which pays only where the tree prunes most rows.
    prunes = count > 400 * 1.5 ** min(space.rows.shape[1], 30)
    if (prunes or count > _WORTH_A_TRY) and space.formula == Formula.SQUARES and not space.has_blanks:
        # In more columns it may still prune, if the rows fall into groups. It gets the work of Prim's.
        allowance = np.inf if prunes else count * count / (2 * LANES)
        if edges := (yield from _boruvka(space.rows, cores, allowance)):
            return edges
    return (yield from _prim(space, cores))


def _prim(space: Space, cores: Floats) -> Work[Edges]:
    count = len(cores)
    links = np.repeat(np.arange(count, dtype=np.int64), 2).reshape(count, 2)
    gaps = np.full(count, np.inf)
    if isinstance(space, Points):
        relax, cells = space.relaxer(links, gaps, cores), space.rows.size
    else:
        relax, cells = _given_relaxer(space, links, gaps, cores), 20 * count
    step = max(1, _PRIM_CELLS // cells)
    nearest = 0
    for last in range(count - 1, 0, -1):
        if last % step == 0:
            yield Progress(SPANNING, 1 - (last / count) ** 2)
        nearest = relax(nearest, last)
    # Rows filled the slots from the end as they joined, and the first joined by no edge.
    edges = Edges(links[-2::-1], gaps[-2::-1])
    check_comparable(edges.lengths)
    return edges


def _given_relaxer(square: Floats, links: Ints, gaps: Floats, cores: Floats) -> Callable[[int, int], int]:
    """`Points.relaxer`, for distances that need only be looked up."""

    def relax(joined: int, last: int) -> int:
        links[[joined, last]], gaps[[joined, last]] = links[[last, joined]], gaps[[last, joined]]
        row, outside = links[last, 0], links[:last, 0]
        reach = np.maximum(square[row, outside], np.maximum(cores[outside], cores[row]))
        nearer = np.flatnonzero(reach < gaps[:last])
        gaps[nearer], links[nearer, 1] = reach[nearer], row
        return int(gaps[:last].argmin())

    return relax


def _boruvka(coordinates: Floats, cores: Floats, allowance: float) -> Work[Edges | None]:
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
    rounds: list[Edges] = []
    remaining, done = count, 0.0
    stint, visits = int(min(tree.visits_a_step, allowance / 200)), 0
    while remaining > 1:
        for _ in tree.refit() if rounds else tree.build():
            yield Progress(SPANNING, done)
        # A round leaves about a quarter of the groups.
        share = (1 - done) / (remaining.bit_length() // 2)
        gaps[:] = np.finfo(np.float64).max
        first = 0
        while first < count:
            first, visits = find(stint, first, count), visits + stint
            # The head start keeps a few hard rows from deciding.
            if visits > allowance * (1 if rounds else (first / count + 0.1) / _ROUNDS):
                return None
            yield Progress(SPANNING, done + share * first / count)
        done += share

        own = np.arange(remaining)
        targets = groups[neighbours[:remaining]]
        # The rule for ties allows no circle but two groups that choose each other. One of those stays put.
        moves = (targets[targets] != own) | (targets < own)
        pairs = np.column_stack([sources[:remaining], neighbours[:remaining]])
        rounds.append(Edges(pairs[moves].astype(np.int64), gaps[:remaining][moves]))
        groups = (np.cumsum(~moves) - 1)[follow(np.where(moves, targets, own))][groups]
        rows[:, GROUP] = groups
        remaining -= int(moves.sum())
    return Edges(*map(np.concatenate, zip(*rounds, strict=True)))
