"""An order of rows and columns that follows from their values, so that the file's order decides nothing."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from covey.arrays import Ints
from covey.chunks import STAGE, in_parts
from covey.metrics.dataset import Dataset
from covey.work import Work, as_part

# Scaling rounds a little differently in another order. So values are kept to this many bits of their column's
# range, and are put in order by fewer, since one bit's difference there would change the whole order.
_KEPT_BITS, _ORDERING_BITS = 36, 20
# Below this, the power of two that scales a column would overflow.
_LEAST_EXPONENT = -980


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


def in_canonical_order(data: Dataset) -> Work[Ordered]:
    """The same Dataset, bit for bit, whatever order its rows and columns came in.

    Columns are hashed by their values, rows by theirs, and columns again by the rows that hold them
    (colour refinement, after Weisfeiler and Leman, 1968).
    """
    if data.keeps_order:
        return Ordered(data, *(np.arange(size, dtype=np.int64) for size in data.matrix.shape))
    matrix = data.matrix
    spans = np.nan_to_num(np.fmax.reduce(matrix) / 2 - np.fmin.reduce(matrix) / 2)
    # Ranges are often a power of two, give or take a rounding, which must not change the exponent.
    exponents = np.frexp(1.37 * (spans.max(keepdims=True) if data.metric.precomputed else spans))[1]
    coarse, fine = (
        np.ldexp(1.0, bits - exponents.clip(_LEAST_EXPONENT)) for bits in (_ORDERING_BITS, _KEPT_BITS)
    )
    cells, row_keys = np.empty(matrix.shape, np.uint64), np.empty(len(matrix), np.uint64)
    sums, column_keys = np.zeros((2, matrix.shape[1]), np.uint64)

    def hash_cells(part: slice) -> None:
        cells[part] = _mixed((np.rint(matrix[part] * coarse) + 0.0).view(np.uint64))
        sums[:] += cells[part].sum(axis=0)

    def hash_lines(part: slice) -> None:
        row_keys[part] = _mixed(cells[part] + sums).sum(axis=1)
        column_keys[:] += _mixed(cells[part] + row_keys[part, None]).sum(axis=0)

    def gather(part: slice) -> None:
        own = matrix[rows[part]]
        ordered[part] = np.where(spans > 0, np.rint(own * fine) / fine, own)[:, columns]

    for step in hash_cells, hash_lines:
        yield from as_part(in_parts(len(matrix), len(sums), step), STAGE, 1, 1)
    rows, columns = (np.argsort(keys, kind="stable").astype(np.int64) for keys in (row_keys, column_keys))
    counts = None if data.counts is None else data.counts[rows]
    if data.metric.precomputed:
        return Ordered(data.take(rows, counts), rows, rows)
    ordered = cells.view(np.float64)
    yield from as_part(in_parts(len(matrix), len(sums), gather), STAGE, 1, 1)
    # All else follows the columns and then the rows, without another copy of the matrix.
    rest = replace(data, matrix=matrix[:0]).with_columns(columns)
    rest = replace(rest, matrix=matrix[:, :0]).take(rows, counts)
    return Ordered(replace(rest, matrix=ordered), rows, columns)


def _mixed(keys: NDArray[np.uint64]) -> NDArray[np.uint64]:
    """MurmurHash3's mixing step, in place."""
    keys ^= keys >> np.uint64(33)
    keys *= np.uint64(0xFF51AFD7ED558CCD)
    keys ^= keys >> np.uint64(33)
    return keys
