"""n rows lie in n - 1 dimensions, however many columns they have, and k-means needs only their distances."""

import numpy as np

from covey.arrays import Floats
from covey.kernels.arithmetic import multiply
from covey.metrics.condensed import measure_square
from covey.neighbours.nearest import euclidean
from covey.work import Progress, Work

# Beyond this many rows, measuring every pair costs more than a search saves.
_MOST_ROWS = 1500
# What is left of a squared length below this share of it is rounding error.
_ROUNDING = 1e-13


def is_wide(X: Floats) -> bool:
    """Whether `in_own_span` repays its cost."""
    return len(X) <= _MOST_ROWS and X.shape[1] >= 2 * len(X)


def in_own_span(X: Floats) -> Work[Floats]:
    """Rows with fewer columns than rows, at the same distances but for rounding.

    They are the pivoted Cholesky factor of the inner products about the most central row.
    """
    count = len(X)
    squares = yield from measure_square(euclidean(X).squared())
    lengths = squares[np.partition(squares, count // 2)[:, count // 2].argmin()]
    axes, left, rank = np.zeros((count, count)), lengths.copy(), 0
    while (left := np.where(left > _ROUNDING * lengths, left, 0)).any():
        pivot = left.argmax()
        inner = (lengths + lengths[pivot] - squares[pivot]) / 2
        if rank:
            inner -= multiply(axes[None, :rank, pivot], axes[:rank])[0]
        axes[rank] = inner / np.sqrt(left[pivot])
        left -= axes[rank] * axes[rank]
        left[pivot] = 0
        rank += 1
        yield Progress("Finding clusters", 0)
    return np.ascontiguousarray(axes[: max(1, rank)].T)
