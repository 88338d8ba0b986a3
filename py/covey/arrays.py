"""Array types, and the check that every public array function starts with."""

import sys

import numpy as np
from numpy.typing import ArrayLike, NDArray

from covey.errors import CoveyError

Floats = NDArray[np.float64]
# Always 64 bits: `np.intp` has 32 in the browser, where condensed indices would overflow.
Ints = NDArray[np.int64]
Flags = NDArray[np.bool_]
# What the loops number rows with.
Indices = NDArray[np.int32]


def as_matrix(values: ArrayLike, *, allow_blanks: bool = False) -> Floats:
    """`values` as a C-ordered (rows, columns) matrix of finite numbers. A flat list is one column.

    The result may share memory with `values`, so callers must not write to it.
    """
    matrix = np.asarray(as_floats(values), order="C")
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
        raise _bad_cell(row, column, str(matrix[row, column]))
    return matrix


def as_floats(values: ArrayLike) -> Floats:
    """`values` as real numbers in any shape, with NaN where they are masked."""
    if hasattr(values, "toarray"):
        raise CoveyError("The data is a sparse matrix. Make it dense with .toarray().")
    if hasattr(type(values), "collect"):
        raise CoveyError("The data is a lazy frame. Give what its .collect() returns.")
    try:
        cells = np.asarray(values)
    except ValueError as error:
        raise CoveyError(f"The data must be rows of numbers, all of one length ({error}).") from error
    if cells.dtype.kind in "cmM":
        raise CoveyError(f"The data holds {cells.dtype} values. Turn them into real numbers first.")
    try:
        numbers = cells.astype(np.float64, copy=False)
    except (TypeError, ValueError, OverflowError) as error:
        for place, cell in np.ndenumerate(cells) if cells.ndim in (1, 2) else ():
            try:
                float(np.nan if cell is None else cell)
            except (TypeError, ValueError, OverflowError):
                raise _bad_cell(place[0], sum(place[1:]), repr(str(cell)[:40])) from error
        raise CoveyError(f"The data must be rows of numbers ({error}).") from error
    # Asking `np.ma` would import it, which slows the page's first result.
    if isinstance(values, np.ndarray) and hasattr(values, "mask"):
        return np.where(values.mask, np.nan, numbers)
    return numbers


def whole_number(name: str, value: object, least: int) -> int:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise CoveyError(f"{name} must be a whole number, {least} or more, not {value!r}.")
    return int(value)


def ascending(values: Floats) -> Floats:
    """`np.sort`. NumPy's usual method is its fastest natively, and three times slower in WebAssembly."""
    return np.sort(values, kind="stable" if sys.platform == "emscripten" else None)


def total(values: Floats) -> float:
    """A sum taken in order, so that every platform rounds it alike."""
    return float(values.cumsum()[-1]) if values.size else 0.0


def extremes(lines: Floats) -> tuple[Floats, Floats]:
    """Each line's least and greatest value, skipping NaN."""
    low, high = lines.min(axis=1, initial=np.inf), lines.max(axis=1, initial=-np.inf)
    if (unknown := ~(low <= high)).any():  # To skip is five times slower in WebAssembly.
        low[unknown] = np.fmin.reduce(some := lines[unknown], axis=1, initial=np.nan)
        high[unknown] = np.fmax.reduce(some, axis=1, initial=np.nan)
    return low, high


def follow(pointers: NDArray[np.intp]) -> NDArray[np.intp]:
    """Where each chain of `pointers` ends, at an entry that points to itself."""
    while not np.array_equal(further := pointers.take(pointers), pointers):
        pointers = further
    return pointers


def distinct_rows(X: Floats, enough: int) -> int:
    """How many different rows X has, counting no further than `enough`."""
    seen: set[bytes] = set()
    first, count = 0, 2 * enough
    while first < len(X) and len(seen) < enough:
        # Adding zero makes -0.0 the same as 0.0, and `fmin` makes every blank the same.
        block = np.fmin(X[first : first + count] + 0.0, np.inf, order="C")
        seen.update(block.view(f"V{block[0].nbytes}").ravel().tolist())
        first, count = first + count, min(4 * count, 65_536)
    return min(len(seen), enough)


def _bad_cell(row: int, column: int, content: str) -> CoveyError:
    return CoveyError(
        f"Row {row}, column {column} (counting from 0) holds {content}. "
        "Replace it with a finite number, or leave its row or column out."
    )
