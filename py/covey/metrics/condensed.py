"""The matrix of all distances, measured here or brought by the user, square or condensed.

A condensed one lists the pairs (0, 1), (0, 2), ... (1, 2), ...
"""

import math

import numpy as np
from numpy.typing import ArrayLike

from covey import limits
from covey.arrays import Floats, Ints, as_floats
from covey.errors import CoveyError
from covey.kernels.distances import Formula, Points
from covey.kernels.loader import loops
from covey.kernels.threads import in_steps
from covey.metrics.points import MEASURING, RowNamer, check_magnitude
from covey.work import Progress, Work

# Any machine holds a matrix this small, and asking for the limit would slow many small trees.
_ALWAYS_FITS = 2_000
# More rows than this are written to too many places at once for the cache.
_MOST_ROWS_A_STEP = 64
_ROOM_BELOW = 2_000_000
# What rounding leaves in a matrix computed elsewhere, relative to its largest distance.
_ROUNDING = 1e-7
_BLOCK_CELLS = 2_000_000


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


def measure_all(points: Points) -> Work[Floats]:
    count, points = len(points), points.packed()
    panels = points.panels()
    # WebAssembly's heap never shrinks. With this much left free below it, no small array settles above
    # the matrix, which would keep the next matrix from taking its place.
    room_below = np.empty(min(count * count // 16, _ROOM_BELOW))
    matrix = np.empty(count * (count - 1) // 2)
    del room_below

    def fill(first: int, stop: int) -> None:
        points.bind(loops.measure_rows, panels, matrix)(first, stop)

    step = min(_MOST_ROWS_A_STEP, max(1, points.cells_a_step // points.rows.size))
    for report in in_steps(fill, count, step, MEASURING, shared=True):
        yield Progress(MEASURING, 1 - (1 - report.fraction) ** 2)
    return matrix


def measure_square(points: Points) -> Work[Floats]:
    flat, count = (yield from measure_all(points)), len(points)
    matrix, start = np.zeros((count, count)), 0
    for row in range(count):
        stop = start + count - 1 - row
        matrix[row, :row], matrix[row, row + 1 :] = matrix[:row, row], flat[start:stop]
        start = stop
        if row % 128 == 0:
            yield Progress(MEASURING, 1)
    return matrix


def matrix_fits(count: int) -> bool:
    return count <= _ALWAYS_FITS or count <= limits.current().matrix_rows


def check_matrix_fits(count: int, remedy: str = "Use fewer rows.") -> None:
    if not matrix_fits(count):
        raise CoveyError(
            f"This needs the distance between every pair of the {count:,} rows at once, which takes "
            f"{4 * count * count / 1e9:,.1f} GB. "
            f"There is room for {limits.current().matrix_rows:,} rows. {remedy}"
        )


def as_given(values: ArrayLike) -> Floats:
    """`values` as an array that is square or of a condensed length."""
    given = as_floats(values)
    if given.ndim == 2 and 0 < len(given) == given.shape[1]:
        return given
    if given.ndim == 1 and math.comb(rows_of(given), 2) == len(given):
        return given
    raise CoveyError(
        f"An array of shape {given.shape} is not a distance matrix. "
        "Give a square matrix, or the n(n - 1)/2 distances above its diagonal."
    )


def given_points(given: Floats, name_row: RowNamer) -> Work[Points]:
    """What `as_given` returned, checked. The loops look the distances up where they lie."""
    flat, is_square, largest = given.ravel(), given.ndim == 2, 0.0
    rows = np.arange(count := len(given) if is_square else rows_of(given), dtype=np.float64)
    for first in range(0, len(flat), _BLOCK_CELLS):
        yield Progress(MEASURING, 0)
        block = flat[first : first + _BLOCK_CELLS]
        largest = np.fmax.reduce(block, initial=largest)
        usable = np.isfinite(block) & (block >= -_ROUNDING * largest)
        if not usable.all():
            place = first + int(usable.argmin())
            row, other = divmod(place, count) if is_square else pair_at(place, count)
            raise CoveyError(
                f"The distance between {name_row(row)} and {name_row(other)} is {flat[place]:g}. "
                "Every distance must be a finite number that is not negative."
            )
    check_magnitude(largest)
    if is_square:
        yield from _check_square(given, _ROUNDING * largest, name_row)
    places = [rows * count, np.zeros(count)] if is_square else [row_starts(count), rows]
    return Points(np.column_stack([rows, *places]), Formula.GIVEN, flat, has_blanks=False)


def _check_square(given: Floats, slack: float, name_row: RowNamer) -> Work[None]:
    zero = np.abs(given.diagonal()) <= slack
    if not zero.all():
        row = int(zero.argmin())
        raise CoveyError(
            f"The distance from {name_row(row)} to itself is {given[row, row]:g}, not 0. "
            "If these are similarities, turn them into distances first."
        )
    step = max(1, _BLOCK_CELLS // len(given))
    for first in range(0, len(given), step):
        yield Progress(MEASURING, 0)
        alike = np.abs(given[first : first + step] - given[:, first : first + step].T) <= slack
        if not alike.all():
            row, other = divmod(first * len(given) + int(alike.argmin()), len(given))
            raise CoveyError(
                f"The distance from {name_row(row)} to {name_row(other)} is {given[row, other]:g}, "
                f"but back it is {given[other, row]:g}. Make the matrix symmetric."
            )
