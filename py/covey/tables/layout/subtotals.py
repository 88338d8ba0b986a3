"""Rows that are the sums or means of the rows just above them, found by their numbers alone."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats
from covey.tables.infer.numbers import STAGE
from covey.tables.layout.coincidence import STATISTICS, match, sum_tolerance
from covey.work import Progress, Work

# The most chance of a coincidence that is accepted...
UNLIKELY = 1e-3
"""...where totals are expected: at an end of the table, or after each of its sections."""
VERY_UNLIKELY = 1e-7
"""...anywhere else, since a table has many rows for a coincidence to strike."""
_POSSIBLE = 0.05
"""...for one subtotal among several, which bear each other out."""
FEWEST_PARTS = 3
"""In any steadily rising table, such as 10, 20, 30, the third row is the sum of the first two."""
# So many rows are searched for a better subtotal than a weak one, and for means, which are dear to check.
_NEARBY_ROWS = 4096
_NEARBY_SECTIONS = 256
# The sums of so many rows stay in the processor's cache.
_BLOCK_ROWS = 16_384
# Lets a total that is written with fewer digits than its parts through to the exact check.
_RELATIVE_SLACK = 1e-3
END_ROWS = 12
"""As many rows of statistics as people put under a table."""


class _Section(NamedTuple):
    start: int
    stop: int
    """Its rows end here, and its totals begin."""
    end: int
    chance: float


def find_subtotals(values: Floats, steps: Floats) -> Work[list[int]]:
    """`values` are rows by columns, and `steps` their `column_resolution`."""
    low, high = np.array([(np.fmin.reduce(column), np.fmax.reduce(column)) for column in values.T]).T
    # Where numbers have one sign, a running sum that has passed the largest can equal no later row.
    reach = np.where(low * high < 0, np.inf, 2 * np.maximum(-low, high))
    totals = yield from _totals_of_sections(values, steps, reach, 0)
    if not totals and (values[0] == high).any():  # A grand total may come first.
        return (yield from _totals_of_sections(values, steps, reach, 1))
    return totals


def _totals_of_sections(values: Floats, steps: Floats, reach: Floats, start: int) -> Work[list[int]]:
    """Cuts the rows from `start` into sections that each end in their totals, and gives those totals."""
    sections: list[_Section] = []
    sums = np.zeros((len(values) // 2 + 2, values.shape[1]))  # Of all sections before each.
    chance = 1.0
    while found := (yield from _next_total(values, steps, reach, start, chance < VERY_UNLIKELY**2)):
        stop, count = found[0], len(sections) + 1
        parts, end = values[start:stop], stop + 1
        sums[count] = sums[count - 1] + np.nansum(parts, axis=0)
        # Other statistics are dear to work out, and come after every section or only at the foot.
        has_more = sections[-1].end > sections[-1].stop + 1 if sections else len(parts) < _NEARBY_ROWS
        while end < len(values) and (
            _sums_sections(values[end], sums[: count + 1], steps)
            or ((has_more or len(values) - end < END_ROWS) and _is_statistic(values[end], parts, steps))
        ):
            end += 1
        sections.append(_Section(start, stop, end, found[1]))
        start, chance = end, chance * found[1]

    if start < len(values):  # They do not cover the table, so the last few may be coincidences.
        while sections and sections[-1].chance > UNLIKELY:
            sections.pop()
    chance = float(np.prod([section.chance for section in sections]))
    is_series = len(sections) == 1 and sections[0].stop - sections[0].start < FEWEST_PARTS
    if is_series or chance > (UNLIKELY if start == len(values) else VERY_UNLIKELY):
        return []
    return [row for section in sections for row in range(section.stop, section.end)]


def _next_total(
    values: Floats, steps: Floats, reach: Floats, start: int, is_expected: bool
) -> Work[tuple[int, float] | None]:
    """The row that best sums up those from `start` to itself, and its chance of being a coincidence."""
    size, best, tried = 64, (start, 1.0), set[int]()
    while start + 1 < len(values):
        yield Progress(STAGE, 0)
        window = values[start : start + size]
        row, estimate, sums = _closest_running_sum(window, steps)
        if is_expected and estimate < UNLIKELY:
            return start + row + 1, estimate
        first_mean = 2 if size <= _NEARBY_ROWS else len(values) - start - END_ROWS
        for stop in sorted({row + 1, closest_mean(window, steps, first_mean)} - tried):
            tried.add(stop)
            if stop > 1:
                chance = chance_of_total(window[stop], window[:stop], steps)
                # A mean, or a sum that wanders about zero, had as many chances to be met as there were rows.
                is_largest = (np.abs(window[stop]) > np.fmax.reduce(np.abs(window[:stop]))).any()
                chance *= 1 if is_largest or start + stop + 1 == len(values) else stop
                best = (start + stop, chance) if chance < best[1] else best
        if best[1] < VERY_UNLIKELY or (best[1] < _POSSIBLE and size >= _NEARBY_ROWS):
            return best
        if start + size >= len(values) or (size >= _NEARBY_ROWS and not (np.abs(sums) < reach).any()):
            break
        size *= 8
    if best[1] < _POSSIBLE:
        return best
    # A section of one row has that row again as its total, which alone is no evidence.
    is_repeat = start + 1 < len(values) and np.array_equal(values[start], values[start + 1], equal_nan=True)
    return (start + 1, 1.0) if is_repeat else None


def _closest_running_sum(window: Floats, steps: Floats) -> tuple[int, float, Floats]:
    """`closest_sum` of the rows after the first and the sums above each, and the last of those sums."""
    best, last = (-1, 1.0), np.zeros(window.shape[1])
    for start in range(0, len(window) - 1, _BLOCK_ROWS):
        block = window[start : start + _BLOCK_ROWS + 1]
        sums = np.nancumsum(block[:-1], axis=0) + last
        row, estimate = closest_sum(block[1:], sums, len(window), steps)
        if row >= 0 and (best[0] < 0 or estimate < best[1]):
            best = start + row, estimate
        last = sums[-1]
    return *best, last


def closest_sum(rows: Floats, sums: Floats, terms: int, steps: Floats) -> tuple[int, float]:
    """Which of `rows` is closest to its own row of `sums`, or -1, and a quick estimate of its chance."""
    errors = np.abs(rows - sums)
    is_close = errors <= sum_tolerance(terms, steps) + np.minimum(steps, 1) / 2 + _RELATIVE_SLACK * np.abs(
        rows
    )
    close = np.flatnonzero((is_close & (rows != 0)).any(axis=1))
    if not len(close):
        return -1, 1
    chances = (2 * errors[close] + steps) / np.maximum(np.abs(rows[close]), steps)
    estimates = np.where(is_close[close], np.minimum(chances, 1), 1).prod(axis=1)
    return int(close[estimates.argmin()]), float(estimates.min())


def closest_mean(values: Floats, steps: Floats, first: int) -> int:
    """Which row from `first` on is closest to the mean of those above it, or -1 if none is close."""
    if first >= len(values):
        return -1
    above, rest = [column[~np.isnan(column)] for column in values[: first - 1].T], values[first - 1 : -1]
    sums = [column.sum() for column in above] + np.nancumsum(rest, axis=0)
    counts = [len(column) for column in above] + np.cumsum(~np.isnan(rest), axis=0)
    errors = np.abs(values[first:] - sums / np.maximum(counts, 1))
    is_close = np.fmax.reduce(errors - _RELATIVE_SLACK * np.abs(values[first:]), axis=1) <= 0.5
    closeness = np.where(is_close, np.fmax.reduce(errors / steps, axis=1), np.inf)
    return first + int(closeness.argmin()) if is_close.any() else -1


def chance_of_total(row: Floats, parts: Floats, steps: Floats) -> float:
    """An ordinary row is far likelier to lie near the mean than near the sum, so all its numbers must."""
    as_mean = match(row, parts, steps, ["mean"])
    mean_chance = 10 * as_mean.chance if as_mean.share == 1 else 1
    as_sum = match(row, parts, steps, ["sum"])
    if as_sum.chance < 1 and as_sum.share < 1:  # Sums of some columns, and means of others.
        return min(mean_chance, match(row, parts, steps, ["sum", "mean"]).chance)
    return min(mean_chance, as_sum.chance)


def _is_statistic(row: Floats, parts: Floats, steps: Floats) -> bool:
    """Whether the row after a total is another statistic of the same rows."""
    if len(parts) < FEWEST_PARTS:
        return False
    matches = (match(row, parts, steps, [name]) for name in STATISTICS)
    return any(found.share == 1 and found.chance < UNLIKELY for found in matches)


def _sums_sections(row: Floats, sums: Floats, steps: Floats) -> bool:
    """Whether the row after a subtotal is the total of the last few sections, or of all."""
    totals = sums[-1] - np.concatenate([sums[:1], sums[-_NEARBY_SECTIONS:-1]])
    return closest_sum(np.broadcast_to(row, totals.shape), totals, len(sums), steps)[1] < UNLIKELY
