"""How likely it is that a row's numbers match a statistic of other rows by mere coincidence."""

import warnings
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from covey.arrays import Flags, Floats


def _count(parts: Floats) -> Floats:
    counts: Floats = np.sum(~np.isnan(parts), axis=0, dtype=np.float64)
    return counts


STATISTICS: dict[str, Callable[[Floats], Floats]] = {
    "sum": lambda parts: np.nansum(parts, axis=0),
    "mean": lambda parts: np.nanmean(parts, axis=0),
    "median": lambda parts: np.nanmedian(parts, axis=0),
    "sd": lambda parts: np.nanstd(parts, axis=0, ddof=1),
    "population sd": lambda parts: np.nanstd(parts, axis=0),
    "standard error": lambda parts: np.nanstd(parts, axis=0, ddof=1) / np.sqrt(_count(parts)),
    "variance": lambda parts: np.nanvar(parts, axis=0, ddof=1),
    "min": lambda parts: np.nanmin(parts, axis=0),
    "max": lambda parts: np.nanmax(parts, axis=0),
    "count": _count,
}

_STEPS = np.array([float(f"1e{power}") for power in range(6, -10, -1)])
# Sums that were taken in single precision are off by this much.
_RELATIVE_ERROR = 1e-6
# A total may hold a ratio or a price beside its sums, but each such column makes a coincidence likelier.
_UNMATCHED_FACTOR = 3
# Columns are seldom independent, so many weak matches must not add up to a strong one.
_WEAKEST_MATCH = 0.1


class Coincidence(NamedTuple):
    chance: float
    """Roughly, the probability that an ordinary row would match as closely."""
    is_complete: bool
    """Whether all of the row's numbers match, to within rounding."""


def match(row: Floats, parts: Floats, statistics: Iterable[str]) -> Coincidence:
    """How well each number of `row` is one of these statistics of its column in `parts`. Blanks are NaN."""
    sample = parts[:: max(1, len(parts) // 200)]
    known = ~np.isnan(row) & ~np.isnan(sample).all(axis=0)
    if not known.any():
        return Coincidence(1, is_complete=False)
    steps = np.fmin.reduce(_resolution(sample), axis=0)
    rounding = np.minimum(_resolution(row), 1) / 2 + _RELATIVE_ERROR * np.abs(row)
    chances, matched = np.ones(len(row)), np.zeros(len(row), np.bool_)
    with warnings.catch_warnings(action="ignore"):  # One value has no deviation, and NaN matches nothing.
        for name in statistics:
            error = np.abs(row - STATISTICS[name](parts))
            if name == "sum":
                # Published figures are rounded one by one: three standard deviations of that error.
                tolerance = rounding + 0.87 * np.sqrt(len(parts)) * np.minimum(steps, 1)
                scale = np.abs(row)
            else:  # People cut these short as often as they round them.
                tolerance, scale = rounding * (1 if name == "mean" else 1.9), 2 * np.nanstd(sample, axis=0)
            is_close: Flags = error <= tolerance
            chance = (2 * error + np.minimum(steps, _resolution(row))) / scale
            chances = np.fmin(chances, np.where(is_close & (row != 0) & (chance < _WEAKEST_MATCH), chance, 1))
            matched |= is_close
    chance = np.prod(np.where(matched, chances, _UNMATCHED_FACTOR)[known])
    return Coincidence(min(float(chance), 1), bool(matched[known].all()))


def _resolution(values: Floats) -> Floats:
    """The largest power of ten that divides each value: 0.01 for 5.31, and 100 for 1200."""
    multiples = np.nan_to_num(values)[..., None] / _STEPS
    divides = np.abs(multiples - np.rint(multiples)) <= 1e-13 * np.abs(multiples)
    divides[..., -1] = True
    steps: Floats = _STEPS[divides.argmax(axis=-1)]
    return steps
