"""Array types, and the check that every public array function starts with."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from covey.errors import CoveyError

Floats = NDArray[np.float64]
# Always 64 bits: `np.intp` has 32 in the browser, where condensed indices would overflow.
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]


def as_matrix(values: ArrayLike, *, allow_blanks: bool = False) -> Floats:
    """`values` as a C-ordered (rows, columns) matrix of finite numbers. A flat list is one column.

    The result may share memory with `values`, so callers must not write to it.
    """
    try:
        matrix = np.asarray(values, dtype=np.float64, order="C")
    except (TypeError, ValueError) as error:
        raise CoveyError(f"The data must be rows of numbers, all of one length ({error}).") from error
    if matrix.ndim == 1:
        matrix = matrix.reshape(-1, 1)
    if matrix.ndim != 2:
        raise CoveyError(f"The data must be rows by columns, but it has {matrix.ndim} dimensions.")
    if matrix.size == 0:
        raise CoveyError(
            f"The data has no {'columns' if len(matrix) else 'rows'}: there is nothing to cluster."
        )
    unusable = np.isinf(matrix) if allow_blanks else ~np.isfinite(matrix)
    if unusable.any():
        row, column = np.argwhere(unusable)[0]
        raise CoveyError(
            f"Row {row}, column {column} (counting from 0) holds {matrix[row, column]}. "
            "Replace it with a finite number, or leave the row out."
        )
    return matrix
