"""Arithmetic that rounds alike on every platform, as NumPy's does not: logarithms, and valleys.c."""

import numpy as np

from covey.arrays import Floats
from covey.kernels.loader import loops

_LN2 = 0.6931471805599453
MOST_AXES = 32


def log2(values: Floats | float) -> Floats:
    """Exact at powers of two. NaN stays, and nothing counts as less than 1e-307."""
    out = np.empty(np.shape(values))
    loops.logarithms(np.ascontiguousarray(values, np.float64).ravel(), out.reshape(-1))
    return out


def log(values: Floats | float) -> Floats:
    return log2(values) * _LN2


def multiply(a: Floats, b: Floats) -> Floats:
    """The matrix product, added in order."""
    out = np.zeros((len(a), b.shape[1]))
    loops.multiply(np.ascontiguousarray(a), np.ascontiguousarray(b), out)
    return out


def discriminant(rows: Floats, split: int, folds: int) -> Floats:
    """Cross-fitted places on Fisher's line from the rows before `split`, near -1/2, to the rest, near 1/2."""
    count, width = rows.shape
    assert width <= MOST_AXES
    places = np.empty(count)
    loops.discriminant(
        rows, places, np.zeros((folds + 1, width, width)), np.zeros((folds + 1, 2, width)), split
    )
    return places
