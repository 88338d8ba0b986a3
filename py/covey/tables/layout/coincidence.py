"""How likely it is that a row's numbers match a statistic of other rows by mere coincidence."""

import warnings
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from covey.arrays import Flags, Floats

Statistic = Callable[[Floats], Floats]


def _count(parts: Floats) -> Floats:
    counts: Floats = np.sum(~np.isnan(parts), axis=0, dtype=np.float64)
    return counts


STATISTICS: dict[str, Statistic] = {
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


class Match(NamedTuple):
    chance: float
    """Roughly, the probability that an ordinary row would match as closely."""
    share: float
    """Of the row's numbers, those that match to within rounding."""


def resolution(values: Floats) -> Floats:
    """The largest power of ten that divides each value: 0.01 for 5.31, and 100 for 1200."""
    multiples = values[..., None] / _STEPS
    divides = np.abs(multiples - np.rint(multiples)) <= 1e-13 * np.abs(multiples)
    divides[..., -1] = True
    steps: Floats = _STEPS[divides.argmax(axis=-1)]
    return steps


def column_resolution(values: Floats) -> Floats:
    """How finely each column is written, by the lower quartile of a sample of its values."""
    sample = values[:: max(1, len(values) // 200)]
    steps = [np.sort(resolution(column[np.abs(column) > 0])) for column in sample.T]
    return np.array([found[len(found) // 4] if len(found) else 1.0 for found in steps])


def sum_tolerance(terms: int, steps: Floats) -> Floats:
    """Published figures are rounded one by one: three standard deviations of the error that this leaves."""
    tolerance: Floats = 0.87 * np.sqrt(terms) * np.minimum(steps, 1)
    return tolerance


def match(row: Floats, parts: Floats, steps: Floats, statistics: Iterable[str]) -> Match:
    """How well each number of `row` is one of these statistics of its column in `parts`.

    `steps` is the `column_resolution`. Blanks are NaN.
    """
    known = ~np.isnan(row) & ~np.isnan(parts).all(axis=0)
    if not known.any():
        return Match(1, 0)
    row, parts, steps = row[known], parts[:, known], steps[known]
    own_steps = resolution(row)
    rounding = np.minimum(own_steps, 1) / 2 + _RELATIVE_ERROR * np.abs(row)
    chances, matched = np.ones(len(row)), np.zeros(len(row), np.bool_)
    with warnings.catch_warnings(action="ignore"):  # One value has no deviation, and NaN matches nothing.
        spread, ties = 2 * np.nanstd(parts, axis=0), (parts == row).mean(axis=0)
        for name in statistics:
            error = np.abs(row - STATISTICS[name](parts))
            # People cut other statistics short as often as they round them.
            tolerance, scale = rounding * (1 if name in ("sum", "mean", "min", "max") else 1.9), spread
            if name == "sum":
                tolerance = rounding + sum_tolerance(len(parts), steps)
                # To be exactly as large as many rows together is rarer still.
                scale = np.maximum(np.abs(row), spread / 2) * np.where(error < steps / 2, len(parts) - 1, 1)
            is_close: Flags = error <= tolerance
            chance = np.maximum((2 * error + np.minimum(steps, own_steps)) / scale, ties)
            chances = np.fmin(chances, np.where(is_close & (row != 0) & (chance < _WEAKEST_MATCH), chance, 1))
            matched |= is_close
    chance = np.prod(np.where(matched, chances, _UNMATCHED_FACTOR))
    return Match(min(float(chance), 1), float(matched.mean()))
