"""Rows that sum up others. At an end of the table the numbers decide; elsewhere a name must agree."""

import re
import warnings
from collections.abc import Callable, Iterable, Iterator
from itertools import product
from typing import NamedTuple

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.tables.grid import Grid
from covey.tables.infer.decimal_mark import find_decimal
from covey.tables.infer.numbers import STAGE, is_word, plain_numbers, read_numbers
from covey.tables.layout.vocabulary import statistics_named
from covey.work import Progress, Work, as_part

Named = dict[int, tuple[str, ...]]
"""For each row that is named like a statistic, those that it may be."""

# The most chance of a coincidence that is accepted: with a name, and without.
_UNLIKELY_IF_NAMED, _UNLIKELY = 0.02, 1e-3
# In any steadily rising table, such as 10, 20, 30, the third row is the sum of the first two.
_FEWEST_PARTS = 3
# As many rows of statistics as people put under a table.
_END_ROWS = 12
# In a longer table fewer columns are added up, and all names are read only if its ends suggest subtotals.
_LONG_TABLE = 20_000
_WORD = re.compile(r"[^\W\d_]{2,}")

_STATISTICS: dict[str, Callable[[Floats], Floats]] = {
    "sum": lambda parts: np.nansum(parts, axis=0),
    "mean": lambda parts: np.nanmean(parts, axis=0),
    "median": lambda parts: np.nanmedian(parts, axis=0),
    "sd": lambda parts: np.nanstd(parts, axis=0, ddof=1),
    "population sd": lambda parts: np.nanstd(parts, axis=0),
    "standard error": lambda parts: (
        np.nanstd(parts, axis=0, ddof=1) / np.sqrt(np.sum(~np.isnan(parts), axis=0))
    ),
    "variance": lambda parts: np.nanvar(parts, axis=0, ddof=1),
    "min": lambda parts: np.nanmin(parts, axis=0),
    "max": lambda parts: np.nanmax(parts, axis=0),
    "count": lambda parts: np.sum(~np.isnan(parts), axis=0),
}

_STEPS = np.array([float(f"1e{power}") for power in range(6, -10, -1)])
# Sums that were taken in single precision are off by this much.
_RELATIVE_ERROR = 1e-6
# A total may hold a ratio or a price beside its sums, but each such column makes a coincidence likelier.
_UNMATCHED_FACTOR = 3
# Columns are seldom independent, so many weak matches must not add up to a strong one.
_WEAKEST_MATCH = 0.1


def find_totals(grid: Grid, body: Ints, numeric: list[int], decimal: str | None) -> Work[Flags]:
    """Which rows of `body` are sums, means or other statistics of other rows."""
    found = np.zeros(len(body), np.bool_)
    if len(body) < 3 or not numeric:
        return found
    values = yield from as_part(_numbers(grid, body, numeric, decimal), STAGE, 0, 0)
    named = _named_rows(grid, body, numeric, _outer_subtotal(values))
    found[(yield from _confirmed(values, named))] = True
    if "sum" in named.get(len(body) - 1, ()) and not found.any() and len(body) <= _LONG_TABLE:
        found[_left_out_of_the_total(values)] = True
    rest = np.flatnonzero(~found)
    found[rest[_at_the_ends(values[rest] if found.any() else values)]] = True
    return found


def _numbers(grid: Grid, body: Ints, numeric: list[int], decimal: str | None) -> Work[Floats]:
    sample, columns = grid.cells[body[:: max(1, len(body) // 200)]], numeric[:12]
    decimal = decimal or find_decimal([sample[:, column] for column in columns]) or "."
    if len(body) > _LONG_TABLE:  # Plain numbers are read many times faster than those like $1,200.
        plain = [c for c in columns if np.isnan(plain_numbers(sample[:, c], decimal)).mean() < 0.5]
        columns = (plain or numeric)[-2:]
    values = np.empty((len(body), len(columns)), order="F")
    for place, column in enumerate(columns):
        values[:, place], _ = yield from read_numbers(grid.cells[:, column][body], decimal)
    values[np.abs(values) > 1e150] = np.nan  # Their squares would overflow.
    return values


def _left_out_of_the_total(values: Floats) -> list[int]:
    """The last row, named as the total, and the subtotals such as "North" that it does not count."""
    subtotals, running = list[int](), np.zeros(values.shape[1])
    for place, row in enumerate(np.nan_to_num(values[:-1])):
        is_sum = (np.abs(row - running) < 1e-3 * np.abs(row)).mean() > 0.5
        subtotals += [place] if is_sum else []
        running = 0 * running if is_sum else running + row
    is_total = subtotals and _is_total(values[-1], np.delete(values[:-1], subtotals, axis=0), ["sum"])
    return [*subtotals, len(values) - 1] if is_total else []


def _at_the_ends(values: Floats) -> list[int]:
    """The sum of all other rows at the top; or their sum or mean at the foot, and any statistics below it."""
    if len(values) <= _FEWEST_PARTS:
        return []
    if _is_total(values[0], values[1:], ["sum"]):
        return [0]
    for stop in range(len(values) - 1, max(len(values) - 4, _FEWEST_PARTS - 1), -1):
        parts, below = values[:stop], values[stop + 1 :]
        is_total = _is_total(values[stop], parts, ["sum", "mean"])
        if is_total and all(_match(row, parts, _STATISTICS).is_complete for row in below):
            return list(range(stop, len(values)))
    return []


def _is_total(row: Floats, parts: Floats, statistics: list[str]) -> bool:
    """An ordinary row is far likelier to lie near the mean than near the sum, so all its numbers must."""
    found = _match(row, parts, statistics)
    if found.chance >= _UNLIKELY:
        return False
    return _match(row, parts, ["sum"]).chance < 1 or (found.is_complete and found.chance < _UNLIKELY / 10)


def _outer_subtotal(values: Floats) -> int | None:
    """A row near the foot that sums some rows just above it, or one near the top that sums some below."""
    for depth, step in product(range(3), (-1, 1)):
        row, inward = values[::step][depth], values[::step][depth + 1 :][:_LONG_TABLE]
        errors = np.nansum(np.abs(np.nancumsum(inward, axis=0) - row), axis=1)
        count = 1 + int(errors.argmin()) if len(errors) else 0
        if count > 1 and _match(row, inward[:count], ["sum"]).chance < _UNLIKELY_IF_NAMED:
            return range(len(values))[::step][depth]
    return None


def _named_rows(grid: Grid, body: Ints, numeric: list[int], subtotal: int | None) -> Named:
    """A row with no name may be a sum. So may those that share a word with the `subtotal`."""
    rows = np.arange(len(body))
    if len(body) > _LONG_TABLE and subtotal is None:
        rows = np.concatenate([rows[:_END_ROWS], rows[-_END_ROWS:]])
    leading = grid.cells[body[rows], :3]
    named: Named = {}
    for column in range(leading.starts.shape[1]):
        worded = np.flatnonzero(np.isnan(plain_numbers(leading[:, column], ".")))
        texts = dict(zip(rows[worded].tolist(), leading[worded, column].texts(), strict=True))
        words = [] if subtotal is None else _WORD.findall(texts.get(subtotal, ""))
        names = {text: statistics_named(text) for text in set(texts.values())}
        found: list[Named] = [{row: ("sum",) for row, text in texts.items() if w in text} for w in words]
        found = [alike for alike in found if len(alike) > 1]
        found.append({row: names[text] for row, text in texts.items() if names[text]})
        for alike in found:
            if len(alike) <= max(len(body) / 2, len(set(alike.values())) + 1):
                named |= alike  # What most rows are called marks none of them.
    if 0 not in numeric and is_word(grid.texts(body[len(body) // 2])[0]):
        is_text = [column not in numeric for column in range(leading.starts.shape[1])]
        unnamed = rows[leading.lengths[:, is_text].sum(axis=1) == 0]
        named |= dict.fromkeys(unnamed.tolist(), ("sum",))
    return named


def _confirmed(values: Floats, named: Named) -> Work[list[int]]:
    """Those of the `named` rows that are what they say, of the rows next to them or of the whole table."""
    data = np.delete(np.arange(len(values)), list(named))
    if not named or len(data) < 2:
        return []
    whole, agrees = values[data], dict[int, bool]()
    edges = np.unique([0, *np.searchsorted(data, list(named)), len(data)])
    sums = np.concatenate([np.zeros((1, whole.shape[1])), np.nancumsum(whole, axis=0)])[edges]
    for row, statistics in named.items():
        yield Progress(STAGE, 0)
        place = int(np.searchsorted(data, row))
        is_expected = place in (0, len(data)) or statistics[0] == "sum"
        sections = _sections(values[row], int(np.searchsorted(edges, place)), sums)
        matches = (_match(values[row], whole[edges[a] : edges[b]], statistics) for a, b in sections)
        agrees[row] = any(m.chance < _UNLIKELY_IF_NAMED or (is_expected and m.is_complete) for m in matches)
    # A name that is on many rows, as "Average" may be among ratings, is a statistic's only if most agree.
    confirmed = []
    for statistics in set(named.values()):
        alike = [row for row in named if named[row] == statistics]
        right = [row for row in alike if agrees[row]]
        confirmed += right if len(alike) <= 2 or len(right) * 2 > len(alike) else []
    return confirmed


def _sections(row: Floats, edge: int, sums: Floats) -> Iterator[tuple[int, int]]:
    """The edges between which `row`, itself at an `edge`, may sum up. `sums` are of all rows above each."""
    last = len(sums) - 1
    if edge:
        yield edge - 1, edge
    if edge in (0, last) or last <= _END_ROWS:
        yield 0, last
    # A pivot table's totals cover several sections, and may stand above them.
    errors = np.nansum(np.abs(np.abs(sums - sums[edge]) - np.abs(row)), axis=1)
    errors[edge] = np.inf
    other = int(errors.argmin())
    yield min(edge, other), max(edge, other)


class _Coincidence(NamedTuple):
    """How a row's numbers match a statistic of other rows."""

    chance: float
    """Roughly, the probability that an ordinary row would match as closely."""
    is_complete: bool
    """Whether all of the row's numbers match, to within rounding."""


def _match(row: Floats, parts: Floats, statistics: Iterable[str]) -> _Coincidence:
    """How well each number of `row` is one of these statistics of its column in `parts`. Blanks are NaN."""
    sample = parts[:: max(1, len(parts) // 200)]
    known = ~np.isnan(row) & ~np.isnan(sample).all(axis=0)
    if not known.any():
        return _Coincidence(1, is_complete=False)
    steps = np.fmin.reduce(_resolution(sample), axis=0)
    rounding = np.minimum(_resolution(row), 1) / 2 + _RELATIVE_ERROR * np.abs(row)
    chances, matched = np.ones(len(row)), np.zeros(len(row), np.bool_)
    with warnings.catch_warnings(action="ignore"):  # One value has no deviation, and NaN matches nothing.
        for name in statistics:
            error = np.abs(row - _STATISTICS[name](parts))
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
    return _Coincidence(min(float(chance), 1), bool(matched[known].all()))


def _resolution(values: Floats) -> Floats:
    """The largest power of ten that divides each value: 0.01 for 5.31, and 100 for 1200."""
    multiples = np.nan_to_num(values)[..., None] / _STEPS
    divides = np.abs(multiples - np.rint(multiples)) <= 1e-13 * np.abs(multiples)
    divides[..., -1] = True
    steps: Floats = _STEPS[divides.argmax(axis=-1)]
    return steps
