"""An order of rows and columns that follows from their values, so that the file's order decides nothing."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from covey.arrays import Floats, Ints
from covey.metrics.dataset import Dataset

# Scaling rounds a little differently in another order. So values are kept to this many bits of their column's
# range, and are put in order by fewer, since one bit's difference there would change the whole order.
_KEPT_BITS, _ORDERING_BITS = 36, 20


@dataclass(frozen=True, eq=False)
class Ordered:
    data: Dataset
    rows: Ints
    columns: Ints
    """Where each of the rows and columns of `data` stood before."""

    def in_own_order(self, values: Ints) -> Ints:
        """One value for each row of `data`, back in the order that the rows came in."""
        restored = np.empty_like(values)
        restored[self.rows] = values
        return restored


def in_canonical_order(data: Dataset) -> Ordered:
    """The same Dataset, bit for bit, whatever order its rows and columns came in.

    Columns are hashed by their values, rows by theirs, and columns again by the rows that hold them
    (colour refinement, after Weisfeiler and Leman, 1968).
    """
    matrix = data.matrix
    spans = np.nan_to_num(np.fmax.reduce(matrix) / 2 - np.fmin.reduce(matrix) / 2)
    # Ranges are often a power of two, give or take a rounding, which must not change the exponent.
    exponents = np.frexp(1.37 * (spans.max(keepdims=True) if data.metric.precomputed else spans))[1]
    cells = _mixed((np.rint(np.ldexp(matrix, _ORDERING_BITS - exponents)) + 0.0).view(np.uint64))
    row_keys = _mixed(cells + cells.sum(axis=0)).sum(axis=1)
    rows = np.argsort(row_keys, kind="stable").astype(np.int64)
    taken = data.take(rows, None if data.counts is None else data.counts[rows])
    if data.metric.precomputed:
        return Ordered(taken, rows, rows)
    columns = np.argsort(_mixed(cells + row_keys[:, None]).sum(axis=0), kind="stable").astype(np.int64)
    rounded = np.where(spans > 0, _rounded(taken.matrix, _KEPT_BITS - exponents), taken.matrix)
    return Ordered(replace(taken, matrix=rounded).with_columns(columns), rows, columns)


def _rounded(matrix: Floats, bits: NDArray[np.int32]) -> Floats:
    rounded: Floats = np.ldexp(np.rint(np.ldexp(matrix, bits)), -bits)
    return rounded


def _mixed(keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """MurmurHash3's mixing step."""
    keys = (keys ^ (keys >> np.uint64(33))) * np.uint64(0xFF51AFD7ED558CCD)
    return keys ^ (keys >> np.uint64(33))
