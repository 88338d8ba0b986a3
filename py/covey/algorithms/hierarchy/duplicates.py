"""Identical rows merge first, at height 0. Setting them aside leaves fewer rows, and fewer ties."""

from typing import NamedTuple

import numpy as np

from covey.algorithms.hierarchy.merges import BUILDING, Merges
from covey.arrays import Floats, Ints
from covey.work import Progress, Work

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_BLOCK_CELLS = 500_000
# In a wide table, so many columns usually show that no two rows are alike.
_FIRST_COLUMNS = 32


class Copies(NamedTuple):
    originals: Ints
    """The first of each set of identical rows, rising."""
    sizes: Floats
    merges: Merges


def find_copies(rows: Floats) -> Work[Copies]:
    hashes = np.zeros(len(rows), dtype=np.uint64)
    for done, column in enumerate(rows.T, 1):
        hashes ^= (column + 0.0).view(np.uint64)  # Adding 0 turns -0 into 0.
        hashes ^= hashes >> np.uint64(32)
        hashes *= _MIXER
        yield Progress(BUILDING, 0)
        if done == _FIRST_COLUMNS and np.diff(np.sort(hashes)).all():
            break
    order = np.argsort(hashes, kind="stable").astype(np.int64)
    yield Progress(BUILDING, 0)
    # A collision can only hide a copy, which then merges at height 0 like any other close row.
    suspects = np.flatnonzero(np.diff(hashes[order]) == 0)
    is_copy = np.zeros(len(rows), dtype=np.bool_)
    step = max(1, _BLOCK_CELLS // rows.shape[1])
    for first in range(0, len(suspects), step):
        block = suspects[first : first + step]
        is_copy[block + 1] = (rows[order[block]] == rows[order[block + 1]]).all(axis=1)
        yield Progress(BUILDING, 0)
    firsts = np.flatnonzero(~is_copy)
    sizes = np.zeros(len(rows))
    sizes[order[firsts]] = np.diff(firsts, append=len(rows))
    originals = np.flatnonzero(sizes).astype(np.int64)

    # Copies pair off like a knockout draw, so that a thousand of them make a branch only ten deep.
    positions = np.flatnonzero(is_copy)
    ranks = positions - firsts[np.cumsum(~is_copy)[positions] - 1]
    reaches = ranks & -ranks
    pairs = np.column_stack([order[positions - reaches], order[positions]])[
        np.argsort(reaches, kind="stable")
    ]
    return Copies(originals, sizes[originals], Merges(pairs, np.zeros(len(pairs))))
