"""The distinct rows of a table. Methods that count neighbours work on these, each weighed by its copies."""

from dataclasses import dataclass, replace

import numpy as np

from covey.algorithms.base import too_few_rows
from covey.algorithms.hierarchy.duplicates import find_copies
from covey.algorithms.hierarchy.merges import Merges
from covey.arrays import Floats, Ints, follow
from covey.kernels.distances import Points
from covey.neighbours.nearest import FINDING, Space, row_count
from covey.work import Work, as_part


@dataclass(frozen=True, eq=False)
class Distinct:
    space: Space
    originals: Ints
    """Where each distinct row first stands in the table."""
    inverse: Ints
    """Which distinct row each of the table's rows is."""
    sizes: Floats
    """The total weight of each one's copies."""
    copies: Merges
    """Merges that join the copies."""


def distinct_space(space: Space, weights: Ints | Floats | None = None) -> Work[Distinct]:
    # Under given distances, two rows are identical when they are equally far from every row.
    rows = space.rows if isinstance(space, Points) else space
    originals, _, copies = yield from as_part(find_copies(rows), FINDING, 0, 0)
    parents = np.arange(len(rows))
    parents[copies.pairs[:, 1]] = copies.pairs[:, 0]
    inverse = originals.searchsorted(follow(parents)).astype(np.int64)
    sizes = np.bincount(inverse, weights).astype(np.float64)
    return Distinct(subspace(space, originals), originals, inverse, sizes, copies)


def subspace(space: Space, rows: Ints) -> Space:
    if np.array_equal(rows, np.arange(row_count(space))):
        return space
    return replace(space, rows=space.rows[rows]) if isinstance(space, Points) else space[np.ix_(rows, rows)]


def check_enough(distinct: int, k: int | None) -> None:
    if k is not None and k > distinct:
        raise too_few_rows(distinct, k)
