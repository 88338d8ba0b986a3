"""Arithmetic that rounds alike on every platform."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from covey.arrays import Flags, Floats, extremes
from covey.kernels.loader import loops
from covey.work import Work, in_parts


def measured(lines: np.ndarray, measure: Callable[[Floats], ArrayLike]) -> Work[np.ndarray]:
    """`measure`, which gives one or more numbers for each line, taken on a few lines at a time."""
    found = [] if len(lines) else [measure(lines)]
    yield from in_parts(len(lines), lines.shape[1], lambda part: found.append(measure(lines[part])))
    return np.concatenate(found, axis=-1)


def total(values: Floats, axis: int) -> Floats:
    """The sum, added in order. `np.sum` picks its order from the memory layout."""
    return np.asarray(np.cumsum(values, axis=axis).take(-1, axis=axis) if values.size else values.sum(axis))


def tally(codes: np.ndarray, levels: int = 0) -> np.ndarray:
    """How often each code occurs, but for the -1 of a blank."""
    return np.bincount((codes + 1).astype(np.intp), minlength=levels + 1)[1:]


def mean_and_sd(lines: Floats) -> tuple[Floats, Floats]:
    """Each line's mean and population SD, skipping NaN. The SD of a constant line is exactly 0."""
    means, sds = np.empty((2, len(lines)))
    lines = np.ascontiguousarray(lines, np.float64)
    loops.means_and_sds(lines, *extremes(lines), means, sds)
    return means, sds


def are_two_valued(lines: Floats) -> Flags:
    """Whether each line takes just two values, besides NaN."""
    low, high = extremes(lines)
    return np.asarray((high > low) & ~((lines > low[:, None]) & (lines < high[:, None])).any(axis=1))


def quantiles(lines: Floats, *shares: float) -> list[Floats]:
    """Each line's quantiles, interpolated as in NumPy and R, skipping NaN."""
    last = np.maximum(0, lines.shape[1] - np.count_nonzero(np.isnan(lines), axis=1) - 1)
    places = last[:, None] * np.array(shares)
    below, above = np.floor(places).astype(np.intp), np.ceil(places).astype(np.intp)
    ranked = np.partition(lines, np.union1d(below, above), axis=1)
    low, high = (np.take_along_axis(ranked, index, axis=1) for index in (below, above))
    return list((low + (high - low) * (places - below)).T)


def sine_and_cosine(degrees: Floats) -> tuple[Floats, Floats]:
    """By their series, for the same reason."""
    angle = (degrees - 360 * np.rint(degrees / 360)) * (np.pi / 180)
    squared, sine, cosine = angle * angle, np.ones_like(angle), np.ones_like(angle)
    for even in range(30, 0, -2):
        sine = 1 - sine * squared / (even * (even + 1))
        cosine = 1 - cosine * squared / (even * (even - 1))
    return angle * sine, cosine


def unit_rows(rows: Floats) -> Floats:
    """Rows of zeros stay so."""
    lengths = np.sqrt(total(rows * rows, 1))
    return np.asarray(rows / np.where(lengths > 0, lengths, 1)[:, None])
