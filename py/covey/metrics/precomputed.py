"""Distances that the user brings, as a square or a condensed matrix."""

import numpy as np
from numpy.typing import ArrayLike

from covey.arrays import Floats, as_floats
from covey.errors import CoveyError
from covey.metrics.condensed import pair_at, row_starts, rows_of
from covey.metrics.points import MEASURING, RowNamer, by_position, check_magnitude
from covey.work import Progress, Work

# What rounding leaves in a matrix computed elsewhere, relative to its largest distance.
_ROUNDING = 1e-7
_BLOCK_CELLS = 2_000_000


def as_given(values: ArrayLike) -> tuple[Floats, int]:
    """`values` as an array that is square or of a condensed length, and the number of rows it describes."""
    given = as_floats(values)
    if given.ndim == 2 and 0 < len(given) == given.shape[1]:
        return given, len(given)
    if given.ndim == 1 and (count := rows_of(given)) * (count - 1) // 2 == len(given):
        return given, count
    raise CoveyError(
        f"An array of shape {given.shape} is not a distance matrix. "
        "Give a square matrix, or the n(n - 1)/2 distances above its diagonal."
    )


def condense(given: Floats, count: int, name_row: RowNamer = by_position) -> Work[Floats]:
    """A checked, condensed copy of what `as_given` returned."""
    matrix = np.empty(count * (count - 1) // 2)
    starts = row_starts(count)
    step = max(1, _BLOCK_CELLS // count)
    largest = 0.0
    for first in range(0, count - 1, step):
        yield Progress(MEASURING, first / count)
        stop = min(first + step, count - 1)
        begin, end = int(starts[first]) + first + 1, int(starts[stop]) + stop + 1
        block = matrix[begin:end]
        if given.ndim == 1:
            block[:] = given[begin:end]
        else:
            block[:] = given[first:stop][np.arange(first, stop)[:, None] < np.arange(count)]
        slack = _ROUNDING * np.abs(block[np.isfinite(block)]).max(initial=largest)
        usable = np.isfinite(block) & (block >= -slack)
        if not usable.all():
            row, other = pair_at(begin + int(usable.argmin()), count)
            raise CoveyError(
                f"The distance between {name_row(row)} and {name_row(other)} is {block[usable.argmin()]:g}. "
                "Every distance must be a finite number that is not negative."
            )
        largest = np.maximum(block, 0, out=block).max(initial=largest)
    check_magnitude(largest)
    if given.ndim == 2:
        yield from _check_square(given, _ROUNDING * largest, step, name_row)
    return matrix


def _check_square(given: Floats, slack: float, step: int, name_row: RowNamer) -> Work[None]:
    zero = np.abs(given.diagonal()) <= slack
    if not zero.all():
        row = int(zero.argmin())
        raise CoveyError(
            f"The distance from {name_row(row)} to itself is {given[row, row]:g}, not 0. "
            "If these are similarities, turn them into distances first."
        )
    for first in range(0, len(given), step):
        yield Progress(MEASURING, 1)
        alike = np.abs(given[first : first + step] - given[:, first : first + step].T) <= slack
        if not alike.all():
            row, other = divmod(first * len(given) + int(alike.argmin()), len(given))
            raise CoveyError(
                f"The distance from {name_row(row)} to {name_row(other)} is {given[row, other]:g}, "
                f"but back it is {given[other, row]:g}. Make the matrix symmetric."
            )
