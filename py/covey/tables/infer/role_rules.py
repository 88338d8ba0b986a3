"""Why a column of numbers is no feature."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from covey.arrays import Floats
from covey.tables.infer import headings
from covey.tables.infer.numbers import is_number
from covey.tables.infer.plain import Summary, summarise
from covey.tables.programs import P_VALUE, find_added, find_program, heading_words
from covey.tables.table import SPARSE as SPARSE
from covey.tables.table import Column, Role

# Each completes "It ...".
POSITION = "looks like a place on a chromosome"
RESULT = "looks like part of an earlier result"
ID = "looks like an ID"
SERIAL = "looks like a serial number"
COUNTER = "looks like a row counter"
RESTARTS = "counts up again and again"
TIME_AXIS = "is a time that goes up in even steps"
BLOCKS = "numbers the rows in blocks"
POSTCODE = "looks like a postcode or a phone number"
DATE = "looks like a date"
CLASS = "is named like a known class"
BOOKKEEPING = "is another program's statistic or bookkeeping"
ESTIMATE = "is a statistic that was worked out from the data"
_STILL_DESCRIBE = {ESTIMATE, CLASS, DATE, TIME_AXIS, RESTARTS}
# Answers on a scale of 1 to 7 may happen to come in order.
_SHORTEST_RUN = 8


def role_for(reason: str | None) -> Role:
    return "feature" if reason is None else "describe" if reason in _STILL_DESCRIBE else "ignore"


class RoleRules:
    """Judges each column by its heading's words, its values and the other headings."""

    def __init__(self, columns: Sequence[Column], names_in_file: Sequence[str]) -> None:
        self.columns, self.words = columns, [heading_words(column.name) for column in columns]
        if (any(names_in_file) and not names_in_file[0].strip()) or columns[0].name == "...1":
            self.words[0] = "unnamed 0"  # As pandas, like readr, calls the row numbers that it reads back.
        self.program = find_program(self.words, "".join(columns[0].texts(slice(1))))
        self.added = find_added(self.words)
        self._has_date_parts = len({"year", "quarter", "month", "day"}.intersection(self.words)) > 1
        self._has_chromosome = any(map(headings.CHROMOSOME.fullmatch, self.words))

    def is_bookkeeping(self, name: str) -> bool:
        return bool(self.program and self.program.statistics and re.fullmatch(self.program.statistics, name))

    def reasons(self, place: int, summary: Summary | None = None) -> Iterator[str]:
        """Those against the column of numbers at `place`, of which the first decides."""
        column, name = self.columns[place], self.words[place]
        assert column.numbers is not None
        filled, low, high, is_whole = summary or summarise(column.numbers[None])[0]
        values = column.numbers if filled == len(column.numbers) else column.numbers[~column.blank]
        if self._has_chromosome and headings.POSITION.fullmatch(name):
            yield POSITION
        if self.is_bookkeeping(name):
            yield BOOKKEEPING
        if filled * 2 < len(column.numbers):
            if not _is_misread(column, filled):
                yield SPARSE
            return
        if self.program and self.program.estimates and re.fullmatch(self.program.estimates, name):
            yield ESTIMATE
        if 0 <= low <= high <= 1 and P_VALUE.fullmatch(name):
            yield BOOKKEEPING
        if name in self.added:
            yield RESULT
        if name == "rownames":
            yield ID
        if _is_named_class(name, low, is_whole):
            yield CLASS
        if _is_date(name, values, low, high):
            yield DATE
        if _is_time_axis(name, values):
            yield TIME_AXIS
        if is_whole and low >= 0:
            yield from self._against_natural_numbers(place, values, low, high)

    def _against_natural_numbers(self, place: int, values: Floats, low: float, high: float) -> Iterator[str]:
        name, count, is_first = self.words[place], len(values), place == 0
        is_part = self._has_date_parts and name in ("quarter", "month", "day") and high <= 31
        if is_part or (name in headings.YEAR and 1000 <= low <= high <= 2200):
            yield DATE
        if headings.POSTCODE.fullmatch(name) and high >= (100_000 if name.endswith("phone") else 1000):
            yield POSTCODE
        is_named_id = headings.ID.fullmatch(name) and not re.search(r"\b(of|per)\b", name)
        if is_named_id or (name in headings.PERSON and high > 1):
            yield ID
        if headings.CLASS_IF_FEW.fullmatch(name) and high <= 10 and count >= 30:
            yield CLASS

        counts_up = high - low == len(self.columns[0].cells) - 1 and (np.diff(values) == 1).all()
        may_be_id, has_heading = headings.ID_IF_DISTINCT.fullmatch(name), name != "column 1"
        if may_be_id and counts_up and (has_heading or count >= 10):
            yield COUNTER
        if may_be_id and has_heading and (name.startswith("unnamed") or (is_first and _are_distinct(values))):
            yield ID
        if headings.MEASURE.fullmatch(name):
            # R calls its row numbers X when it reads its own file back.
            is_from_r = name == "x" and is_first and low == 1 and counts_up and count >= 8
            if is_from_r and sum(column.numbers is not None for column in self.columns) > 3:
                yield COUNTER
            return

        if counts_up and (count >= 8 if low <= 1 else is_first and count >= 20):
            yield COUNTER
        if is_first and count >= 30 and high - low < 3 * count and (np.diff(values) > 0).all():
            yield ID  # What is left of a counter after some rows were removed.
        if count >= (10 if low >= 1000 else 50) and not 1500 <= low <= high <= 2200:
            leads = not has_heading and self._leads_with_no_header(values, low)
            if leads or _is_serial_number(values, low, high, is_first):
                yield SERIAL
        if _restarts(values, low, high):
            yield RESTARTS
        if _numbers_blocks(values, low, high):
            yield BLOCKS

    def _leads_with_no_header(self, values: Floats, low: float) -> bool:
        if low < 1000 or np.median(values) < 100_000 or (values % 10 == 0).mean() > 0.5:
            return False
        others = [other.numbers for other in self.columns[1:50] if other.numbers is not None]
        is_apart = all(np.fmax.reduce(np.abs(numbers)) < low for numbers in others) and len(others) > 1
        return len(np.unique(values)) > 0.9 * len(values) and bool(
            (np.diff(values) > 0).mean() > 0.9 or is_apart
        )


def _is_misread(column: Column, filled: int) -> bool:
    """Whether a column only seems blank, for numbers that have another unit or decimal mark."""
    is_full = (filled + len(column.strays)) * 2 >= len(column.cells)
    return is_full and all(map(is_number, column.cells[column.strays].sample(20)))


def _is_named_class(name: str, low: float, is_whole: bool) -> bool:
    """An export's "cluster_2" is one, but "Middle class" may be a share of people."""
    if not headings.CLASS.fullmatch(name):
        return low == 1 and is_whole and bool(re.fullmatch(r"cluster \d", name))
    return not (re.search(r"\b(of|per|in|to)\b", name) or (" " in name and not is_whole))


def _is_date(name: str, values: Floats, low: float, high: float) -> bool:
    """Such as 20240301, a spreadsheet's days since 1900, or seconds or milliseconds since 1970."""
    if low < 10_000:
        return False
    is_date, is_time = headings.DATE.search(name), headings.TIME.fullmatch(name)
    if 19_000_101 <= low <= high <= 21_001_231:
        some = values[:500]
        is_valid = np.isin(some // 100 % 100, range(1, 13)) & np.isin(some % 100, range(1, 32))
        return bool(is_valid.all() and (len(some) >= 5 or is_time))
    spans = [(4e8, 4e9), (4e11, 4e12)] if is_date or is_time else []
    if is_date:
        spans.append((10_000, 60_000))
    elif headings.EVENT.fullmatch(name):
        spans += [(32_000, 50_000), (9e8, 2.2e9)]
    return any(start <= low and high <= stop for start, stop in spans)


def _is_time_axis(name: str, values: Floats) -> bool:
    """Such as 1965, 1965.25, 1965.5. Clusters of it would only cut the series into lengths."""
    if name not in ("t", "time", "date", "year", "period") or len(values) < _SHORTEST_RUN:
        return False
    steps = np.diff(values)
    return bool(steps.min() > max(0, 0.8 * steps.max()))


def _is_serial_number(values: Floats, low: float, high: float, is_first: bool) -> bool:
    """Numbers that rise evenly, never collide where amounts would, or are long and lead the table."""
    if not _are_distinct(some := values[:2000]):
        return False
    steps = np.diff(some)
    step = np.median(steps)
    is_even = low >= 1000 and (steps > 0).all() and (steps == step).mean() > 0.8 and step % 10 != 0
    # Amounts would have half as many pairs that are equal as pairs that are 1 apart: 10 here.
    is_packed = np.count_nonzero(np.diff(np.sort(values)) == 1) > 20
    # Kolmogorov's distance from a uniform spread, which chance passes once in a thousand times.
    distance = np.abs((np.sort(some) - low) / (high - low) - np.linspace(0, 1, len(some))).max()
    is_drawn = len(some) >= 50 and distance < 2 / np.sqrt(len(some)) and (some % 10 == 0).mean() < 0.3
    return bool(is_even or is_packed or (is_drawn and is_first and high > 1e7)) and _are_distinct(values)


def _restarts(values: Floats, low: float, high: float) -> bool:
    """A counter within each subject or page. It may be a time, so it still describes."""
    if high - low < _SHORTEST_RUN - 1:
        return False
    goes_on, starts_again = np.diff(values[:2000]) == 1, values[1:2000] == low
    is_long = goes_on.mean() >= 1 - 1 / _SHORTEST_RUN
    return bool(is_long and starts_again.any() and (goes_on | starts_again).all())


def _numbers_blocks(values: Floats, low: float, high: float) -> bool:
    """Such as 2, 2, 1, 1, 1, 3 for the members of each family: every number from 1, each in one stretch."""
    if low != 1 or high <= _SHORTEST_RUN + 1:
        return False
    stretches = 1 + np.count_nonzero(np.diff(values))
    return bool(0.8 * high < stretches <= min(high, len(values) - 1) and stretches == len(np.unique(values)))


def _are_distinct(values: Floats) -> bool:
    return bool(np.diff(np.sort(values)).all())
