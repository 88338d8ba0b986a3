"""The matrix of all distances. A condensed one lists the pairs (0, 1), (0, 2), ... (1, 2), ..."""

import math

import numpy as np

from covey import limits
from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.kernels.distances import Points
from covey.kernels.loader import loops
from covey.kernels.threads import in_steps
from covey.metrics.points import MEASURING
from covey.work import Progress, Work

# Any machine holds a matrix this small, and asking for the limit would slow many small trees.
_ALWAYS_FITS = 2_000
# More rows than this are written to too many places at once for the cache.
_MOST_ROWS_A_STEP = 64
_ROOM_BELOW = 2_000_000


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
