"""Distances that the user brings, as a square or a condensed matrix."""

import math

import numpy as np
from numpy.typing import ArrayLike

from covey.arrays import Floats, as_floats
from covey.errors import CoveyError
from covey.kernels.distances import Formula, Points
from covey.metrics.condensed import pair_at, row_starts, rows_of
from covey.metrics.points import MEASURING, RowNamer, check_magnitude
from covey.work import Progress, Work

# What rounding leaves in a matrix computed elsewhere, relative to its largest distance.
_ROUNDING = 1e-7
_BLOCK_CELLS = 2_000_000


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
