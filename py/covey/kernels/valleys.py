"""The loops of valleys.c."""

import numpy as np

from covey.arrays import Floats
from covey.kernels.loader import Kernel

MOST_AXES = 32

walk = Kernel(
    "walk",
    *("i32 starts[bounds]", "i32 targets[edges]", "f64 lengths[edges]", "out f64 best[n]"),
    *("out f64 heap[room,2]", "bool inside[n]", "i32 seeds[count]", "f64 costs[count]", "out f64 out[limit]"),
    returns="size",
)
_multiply = Kernel("multiply", "f64 a[n,m]", "f64 b[m,d]", "out f64 out[n,d]")
_discriminant = Kernel(
    "discriminant",
    *("f64 rows[n,d]", "out f64 places[n]", "out f64 squares[slots,d,d]", "out f64 sums[slots,2,d]"),
    "size split < n",
)


def multiply(a: Floats, b: Floats) -> Floats:
    """The matrix product, added in order."""
    out = np.zeros((len(a), b.shape[1]))
    _multiply(np.ascontiguousarray(a), np.ascontiguousarray(b), out)
    return out


def discriminant(rows: Floats, split: int, folds: int) -> Floats:
    """Cross-fitted places on Fisher's line from the rows before `split`, near -1/2, to the rest, near 1/2."""
    count, width = rows.shape
    assert width <= MOST_AXES
    places = np.empty(count)
    _discriminant(rows, places, np.zeros((folds + 1, width, width)), np.zeros((folds + 1, 2, width)), split)
    return places
