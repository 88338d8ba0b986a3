"""Logarithms that round alike on every platform, as NumPy's do not."""

import numpy as np

from covey.arrays import Floats
from covey.kernels.loader import loops

_LN2 = 0.6931471805599453


def log2(values: Floats | float) -> Floats:
    """Exact at powers of two. NaN stays, and nothing counts as less than 1e-307."""
    out = np.empty(np.shape(values))
    loops.logarithms(np.ascontiguousarray(values, np.float64).ravel(), out.reshape(-1))
    return out


def log(values: Floats | float) -> Floats:
    return log2(values) * _LN2
