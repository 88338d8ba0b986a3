"""The distinct rows of a table. Methods that count neighbours work on these, each weighed by its copies."""

from dataclasses import dataclass

import numpy as np

from covey.arrays import Floats, Ints
from covey.kernels.distances import Points
from covey.metrics.condensed import measure_square
from covey.neighbours.merges import Merges
from covey.neighbours.nearest import FINDING
from covey.work import Progress, Work, as_part

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_BLOCK_CELLS = 500_000
# In a wide table, so many columns usually show that no two rows are alike.
_FIRST_COLUMNS = 32


@dataclass(frozen=True, eq=False)
class Distinct:
    points: Points
    originals: Ints
    """Where each distinct row first stands in the table."""
    inverse: Ints
    """Which distinct row each of the table's rows is."""
    sizes: Floats
    """The total weight of each one's copies."""
    copies: Ints
    """Pairs of rows, whose merges join the copies."""

    def after_copies(self, merges: Merges, heights: Floats | float = 0) -> Merges:
        """Merges of the table's rows: first of the copies, at `heights`, and then these of the distinct."""
        pairs = np.concatenate([self.copies, self.originals[merges.pairs]])
        return Merges(pairs, np.append(np.zeros(len(self.copies)) + heights, merges.heights))


def distinct_points(points: Points, weights: Ints | Floats | None = None) -> Work[Distinct]:
    # Under given distances, two rows are identical when they are equally far from every row.
    rows = (yield from as_part(measure_square(points), FINDING, 0, 0)) if points.are_given else points.rows
    hashes = np.zeros(len(rows), dtype=np.uint64)
    for done, column in enumerate(rows.T, 1):
        hashes ^= (column + 0.0).view(np.uint64)  # Adding 0 turns -0 into 0.
        hashes ^= hashes >> np.uint64(32)
        hashes *= _MIXER
        yield Progress(FINDING, 0)
        if done == _FIRST_COLUMNS and np.diff(np.sort(hashes)).all():
            break
    order = np.argsort(hashes, kind="stable").astype(np.int64)
    yield Progress(FINDING, 0)
    # A collision can only hide a copy, which then merges at height 0 like any other close row.
    suspects = np.flatnonzero(np.diff(hashes[order]) == 0)
    is_copy = np.zeros(len(rows), dtype=np.bool_)
    step = max(1, _BLOCK_CELLS // rows.shape[1])
    for first in range(0, len(suspects), step):
        block = suspects[first : first + step]
        is_copy[block + 1] = (rows[order[block]] == rows[order[block + 1]]).all(axis=1)
        yield Progress(FINDING, 0)
    firsts = np.flatnonzero(~is_copy)[np.cumsum(~is_copy) - 1]
    leaders = np.empty_like(order)
    leaders[order] = order[firsts]
    is_original = leaders == np.arange(len(rows))
    originals = np.flatnonzero(is_original).astype(np.int64)
    inverse = is_original.cumsum(dtype=np.int64)[leaders] - 1

    # Copies pair off like a knockout draw, so that a thousand of them make a branch only ten deep.
    positions = np.flatnonzero(is_copy)
    ranks = positions - firsts[positions]
    reaches = ranks & -ranks
    pairs = np.column_stack([order[positions - reaches], order[positions]])
    kept = points.take(originals) if len(pairs) else points
    sizes = np.bincount(inverse, weights).astype(np.float64)
    return Distinct(kept, originals, inverse, sizes, pairs[np.argsort(reaches, kind="stable")])
