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
_FEWEST_TO_CORRELATE = 4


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
    """The step between the values that each column can take, such as 0.01 or 5, judged by a sample."""
    steps = np.ones(values.shape[1])
    for place, column in enumerate(values[:: max(1, len(values) // 200)].T):
        column = column[np.abs(column) > 0]
        if len(column):
            own = resolution(column)
            steps[place] = step = np.sort(own)[len(own) // 4]  # A mean may have more digits than the rest.
            multiples = np.rint(column[own >= step] / step)
            if len(multiples) > 8 and np.abs(multiples).max() < 2**53:
                steps[place] *= max(1, np.gcd.reduce(np.diff(multiples.astype(np.int64))))
    return steps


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
    offsets = (row - np.nanmin(parts, axis=0)) / steps
    window = np.where(np.abs(offsets - np.rint(offsets)) < 1e-6, steps, np.minimum(steps, own_steps))
    chances, matched = np.ones(len(row)), np.zeros(len(row), np.bool_)
    with warnings.catch_warnings(action="ignore"):  # One value has no deviation, and NaN matches nothing.
        spread, ties = 2 * np.nanstd(parts, axis=0), (parts == row).mean(axis=0)
        for name in statistics:
            error = np.abs(row - STATISTICS[name](parts))
            # People cut other statistics short as often as they round them.
            tolerance, scale = rounding * (1 if name in ("sum", "mean", "min", "max") else 1.9), spread
            if name == "sum":
                tolerance = rounding + sum_tolerance(len(parts), steps)
                # To be the largest row, and exactly as large as many together, is rarer still.
                is_rare = (error < steps / 2) & (np.abs(row) > np.nanmax(np.abs(parts), axis=0))
                scale = np.maximum(np.abs(row), spread / 2) * np.where(is_rare, len(parts) - 1, 1)
            is_close: Flags = error <= tolerance
            chance = np.maximum((2 * error + window) / scale, ties)
            chances = np.fmin(chances, np.where(is_close & (row != 0) & (chance < _WEAKEST_MATCH), chance, 1))
            matched |= is_close
        if np.count_nonzero(chances < 1) > 1 and len(parts) >= _FEWEST_TO_CORRELATE:
            chances = np.fmin(chances / _unexplained(parts, chances), 1)
    chance = np.prod(np.where(matched, chances, _UNMATCHED_FACTOR))
    return Match(min(float(chance), 1), float(matched.mean()))


def _unexplained(parts: Floats, chances: Floats) -> Floats:
    """The share of each column's spread that no better-matched column explains: only that is new evidence."""
    sample = parts[:: max(1, len(parts) // 100)]
    scores = np.nan_to_num((sample - np.nanmean(sample, axis=0)) / np.nanstd(sample, axis=0))
    correlations = (scores[:, :, None] * scores[:, None, :]).mean(axis=0)
    ranks = chances.argsort(kind="stable").argsort()
    shares: Floats = np.sqrt(
        np.maximum(1 - np.where(ranks[:, None] > ranks, correlations**2, 0).max(axis=1), 0)
    )
    return shares
