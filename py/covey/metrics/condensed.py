"""Where things are in a condensed matrix, which lists the pairs (0, 1), (0, 2), ... (1, 2), ..."""

import math

import numpy as np

from covey.arrays import Floats, Ints


def row_starts(count: int) -> Ints:
    """The distance between the rows i < j is at `row_starts(count)[i] + j`."""
    rows = np.arange(count, dtype=np.int64)
    return rows * (2 * count - rows - 3) // 2 - 1


def rows_of(condensed: Floats) -> int:
    return (1 + math.isqrt(1 + 8 * len(condensed))) // 2


def pair_at(position: int, count: int) -> tuple[int, int]:
    starts = row_starts(count)
    row = int(np.searchsorted(starts + np.arange(count), position)) - 1
    return row, position - int(starts[row])


def look_up(condensed: Floats, starts: Ints, rows: Ints, others: Ints) -> Floats:
    """The distances between `rows` and `others`, which broadcast. A row's own is arbitrary."""
    found: Floats = condensed[starts[np.minimum(rows, others)] + np.maximum(rows, others)]
    return found
