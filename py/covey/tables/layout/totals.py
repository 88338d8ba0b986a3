"""Rows that sum up others. The numbers decide: a name like "Total" only makes less evidence enough."""

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.tables.grid import Grid
from covey.tables.infer.column_types import find_decimal
from covey.tables.infer.numbers import STAGE, is_word, plain_numbers, read_numbers
from covey.tables.layout.coincidence import column_resolution, match
from covey.tables.layout.subtotals import (
    END_ROWS,
    FEWEST_PARTS,
    UNLIKELY,
    VERY_UNLIKELY,
    chance_of_total,
    closest_mean,
    closest_sum,
    find_subtotals,
)
from covey.tables.layout.vocabulary import statistics_named
from covey.work import Work, as_part

# In a longer table fewer columns are added up, and names are read only near the ends.
_LONG_TABLE = 20_000
# The most chance of a coincidence for a row that is named like a total, or has no name among rows that do.
_UNLIKELY_IF_NAMED = 0.02


def find_totals(grid: Grid, body: Ints, numeric: list[int], decimal: str | None) -> Work[Flags]:
    """Which rows of `body` are sums, means or other statistics of other rows."""
    found = np.zeros(len(body), np.bool_)
    if len(body) < 3 or not numeric:
        return found
    values = yield from as_part(_numbers(grid, body, numeric, decimal), STAGE, 0, 0)
    steps = column_resolution(values)
    rows, rest = np.arange(len(body)), values
    for step in (1, -1):  # Totals may also head their sections.
        if totals := (yield from find_subtotals(rest[::step], steps)):
            found[rows[::step][totals]] = True
            rows, rest = np.flatnonzero(~found), values[~found]
    found[rows[_total_of_all(rest, steps)]] = True
    return found | _named_statistics(values, steps, _statistics_named(grid, body, numeric), found)


def _numbers(grid: Grid, body: Ints, numeric: list[int], decimal: str | None) -> Work[Floats]:
    sample = grid.cells[body[:: max(1, len(body) // 200)]]
    decimal = decimal or find_decimal([sample[:, column] for column in numeric[:12]]) or "."
    columns = numeric[:12]
    if len(body) > _LONG_TABLE:  # Plain numbers are read many times faster than those like $1,200.
        plain = [c for c in columns if np.isnan(plain_numbers(sample[:, c], decimal)).mean() < 0.5]
        columns = plain[-4:] if len(plain) > 1 else numeric[-2:]
    values = np.empty((len(body), len(columns)), order="F")
    for place, column in enumerate(columns):
        values[:, place], _ = yield from read_numbers(grid.cells[body, column], decimal)
    values[np.abs(values) > 1e150] = np.nan  # Their squares would overflow.
    return values


def _total_of_all(values: Floats, steps: Floats) -> list[int]:
    """The sum of all other rows, like "World" among the countries, or their mean at the foot."""
    last = len(values) - 1
    if last < FEWEST_PARTS:
        return []
    sums = np.array([np.nansum(column) for column in values.T])
    # A total is half of the sum that includes it.
    halves = np.unique(
        [np.argmin(np.fmin(np.abs(c - s / 2), np.inf)) for c, s in zip(values.T, sums, strict=True)]
    )
    closest, _ = closest_sum(values[halves], sums - values[halves], last, steps)
    for row in {int(halves[closest]) if closest >= 0 else -1, closest_mean(values, steps, last)} - {-1}:
        chance = chance_of_total(values[row], np.delete(values, row, axis=0), steps)
        if chance < (UNLIKELY if row in (0, last) else VERY_UNLIKELY):
            return [row]
    return []


def _statistics_named(grid: Grid, body: Ints, numeric: list[int]) -> dict[int, tuple[str, ...]]:
    """For each row that is named like a statistic, those that it may be. One with no name may be a sum."""
    rows = np.arange(len(body))
    rows = rows if len(body) <= _LONG_TABLE else np.concatenate([rows[:END_ROWS], rows[-END_ROWS:]])
    leading = grid.cells[body[rows], :3]
    columns = [leading[:, column].texts() for column in range(leading.starts.shape[1])]
    names = {text: statistics_named(text) for column in columns for text in set(column)}
    named = {
        row: names[text]
        for texts in columns
        for row, text in zip(rows.tolist(), texts, strict=True)
        if names[text]
    }
    if 0 not in numeric and is_word(columns[0][len(rows) // 2]):
        unnamed = rows[leading.lengths[:, [c not in numeric for c in range(len(columns))]].sum(axis=1) == 0]
        named |= dict.fromkeys(unnamed.tolist(), ("sum",))
    return named


def _named_statistics(
    values: Floats, steps: Floats, named: dict[int, tuple[str, ...]], found: Flags
) -> Flags:
    """Which of the `named` rows are what they say, of the section above or of the whole table."""
    agrees, is_apart = found.copy(), found.copy()
    is_apart[list(named)] = True
    data, ends = np.flatnonzero(~is_apart), np.flatnonzero(is_apart)
    if not named or len(data) < 2 or len(named) > len(data) + END_ROWS:
        return agrees
    whole = values[data]
    for row, statistics in named.items():
        stop = int(np.searchsorted(data, row))
        earlier = ends[: np.searchsorted(ends, data[max(stop - 1, 0)])]
        section = whole[np.searchsorted(data, earlier[-1]) if len(earlier) else 0 : stop]
        is_at_end = stop in (0, len(data))
        for parts in (section, whole) if is_at_end else (section,):
            if not agrees[row] and len(parts):
                chance, share = match(values[row], parts, steps, statistics)
                is_expected = is_at_end or statistics[0] == "sum"
                agrees[row] = chance < _UNLIKELY_IF_NAMED or (is_expected and share == 1)
    # A name that is on many rows, as "Average" may be among ratings, is a statistic's only if most agree.
    for statistics in set(named.values()):
        alike = [row for row in named if named[row] == statistics]
        if len(alike) > 2 and agrees[alike].mean() <= 0.5:
            agrees[alike] = found[alike]
    return agrees
