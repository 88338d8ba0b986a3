"""An order of rows and columns that follows from their values, so that the file's order decides nothing."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from covey.arrays import Ints
from covey.kernels.loader import loops
from covey.kernels.threads import in_steps
from covey.metrics.dataset import Dataset
from covey.work import PREPARING, Work, as_part

# Scaling rounds a little differently in another order. So values are kept to this many bits of their column's
# range, and are put in order by fewer, since one bit's difference there would change the whole order.
_KEPT_BITS, _ORDERING_BITS = 36, 20
# Below this, the power of two that scales a column would overflow.
_LEAST_EXPONENT = -980
_CELLS_A_STEP = 2_000_000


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
    matrix = np.ascontiguousarray(data.matrix, np.float64)
    spans = np.nan_to_num(np.fmax.reduce(matrix) / 2 - np.fmin.reduce(matrix) / 2)
    # Ranges are often a power of two, give or take a rounding, which must not change the exponent.
    exponents = np.frexp(1.37 * (np.full_like(spans, spans.max()) if data.metric.precomputed else spans))[1]
    coarse, fine = (
        np.ldexp(1.0, bits - exponents.clip(_LEAST_EXPONENT)) for bits in (_ORDERING_BITS, _KEPT_BITS)
    )
    row_keys = np.empty(len(matrix), np.uint64)
    cells, sums, column_keys = np.zeros((3, len(spans)), np.uint64)
    step = max(1, _CELLS_A_STEP // len(spans))
    hash_lines = loops.hash_lines.bind(matrix, coarse, cells, sums, row_keys, column_keys)
    for turn in range(3):
        yield from as_part(
            in_steps(partial(hash_lines, turn > 0), len(matrix), step, PREPARING), PREPARING, 1, 1
        )
        if turn and len(np.unique(sums)) == len(sums):
            break
        # Columns that hold the same values are told apart by their rows, and then rows by them.
        if turn == 1:
            sums += column_keys
    if data.sources is not None:  # Identical columns go by the others that encode the same variable.
        np.add.at(of_source := np.zeros(data.sources.max() + 1, np.uint64), data.sources, column_keys)
        column_keys += 2 * of_source[data.sources]
    column_keys *= np.uint64(not data.metric.in_time)  # Times keep their order.
    rows, columns = (np.argsort(keys, kind="stable").astype(np.int64) for keys in (row_keys, column_keys))
    counts = None if data.counts is None else data.counts[rows]
    if data.metric.precomputed:
        return Ordered(data.take(rows, counts), rows, rows)
    ordered = np.empty_like(matrix)
    gather = loops.gather_rounded.bind(matrix, fine * (spans > 0), rows, columns, ordered)
    yield from as_part(in_steps(gather, len(matrix), step, PREPARING), PREPARING, 1, 1)
    # All else follows the columns and then the rows, without another copy of the matrix.
    rest = replace(data, matrix=matrix[:0]).with_columns(columns)
    rest = replace(rest, matrix=matrix[:, :0]).take(rows, counts)
    return Ordered(replace(rest, matrix=ordered), rows, columns)
