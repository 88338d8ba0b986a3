"""NN-descent (Dong, Charikar and Li, 2011): a neighbour's neighbour is likely to be a neighbour.

Its work grows little faster than the rows, in any number of columns. It misses most where the rows
really fill many dimensions, and where the nearest rows are then hardly nearer than the rest.
"""

from collections.abc import Iterator

import numpy as np

from covey.arrays import Floats, Indices
from covey.kernels.distances import Points
from covey.kernels.loader import LANES, loops
from covey.kernels.threads import in_steps
from covey.randomness import Random
from covey.work import Progress, Work, as_part

_STAGE = "Refining neighbours"
# Shorter lists leave too few paths between rows, and the descent stalls.
_SHORTEST_LIST = 20
# It has converged when a round changes less than this share of the entries.
_SETTLED = 0.01
_MOST_ROUNDS = 20
# Keeping a distance costs about as much as measuring this many columns.
_OFFER_CELLS = 40


def list_length(k: int) -> int:
    return max(k, _SHORTEST_LIST)


def descent_cost(k: int) -> int:
    """The work for each row, as the number of distances that an exact search measures in that time."""
    return 15 * list_length(k) ** 2


def descend(points: Points, indices: Indices, distances: Floats, random: Random) -> Work[None]:
    """Fills the empty lists `indices` and `distances` with nearly the nearest rows."""
    count, k = indices.shape
    room = 3 * k // 2
    panels = np.zeros((2 * room // LANES + 1, points.rows.shape[1], LANES))
    members = np.zeros(2 * room, dtype=np.int32)
    step = max(1, points.cells_a_step // (room * room * (points.rows.shape[1] + _OFFER_CELLS)))

    def join(candidates: Indices, counts: Indices) -> Iterator[int]:
        run = points.bind(loops.nearest_join, candidates, counts, members, panels, indices, distances)
        for first in range(0, len(counts), step):
            yield run(first, min(first + step, len(counts)))

    # Two random divisions into sets fill the lists, and leave every row some path to every other.
    for _ in range(2):
        sets = np.resize(random.permutation(count), (count // (2 * room) + 1, 2, room)).astype(np.int32)
        for half in sets, sets[:, ::-1].copy():
            for _ in join(half, np.full((len(sets), 2), [room, 0], dtype=np.int32)):
                yield Progress(_STAGE, 0)

    before = np.full_like(indices, -1)
    candidates, counts = np.zeros((count, 2, room), dtype=np.int32), np.zeros((count, 2), dtype=np.int32)
    list_candidates = loops.nearest_candidates.bind(indices, before, candidates, counts)
    for turn in range(_MOST_ROUNDS):
        counts.fill(0)
        done = 1 - 0.7**turn
        yield from as_part(in_steps(list_candidates, count, 8 * step, _STAGE), _STAGE, done, done)
        before[:] = indices
        changes = 0
        for part, changed in enumerate(join(candidates, counts)):
            changes += changed
            yield Progress(_STAGE, done + 0.3 * (1 - done) * part * step / count)
        if changes < _SETTLED * indices.size:
            return
