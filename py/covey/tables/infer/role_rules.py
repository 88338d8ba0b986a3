"""Why a column of numbers is no feature: rules in order, of which the first that applies decides."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from covey.arrays import Floats
from covey.tables.infer import headings
from covey.tables.infer.summary import Summary
from covey.tables.programs import P_VALUE, find_added, find_program
from covey.tables.table import SPARSE as SPARSE
from covey.tables.table import Column, Role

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
# Answers on a scale of 1 to 7 may happen to come in order.
_SHORTEST_RUN = 8


class TableFacts:
    """What the rules know of the whole table, from its columns and their `heading_words`."""

    def __init__(self, columns: Sequence[Column], words: Sequence[str]) -> None:
        numeric = [name for column, name in zip(columns, words, strict=True) if column.numbers is not None]
        self.columns, self.numeric_count = columns, len(numeric)
        self.has_date_parts = len({"year", "quarter", "month", "day"}.intersection(words)) > 1
        self.has_chromosome = not headings.CHROMOSOME.isdisjoint(words)
        self.program = find_program(words, "".join(columns[0].texts(slice(1))))
        self.added = find_added(words)

    def is_bookkeeping(self, name: str) -> bool:
        return bool(self.program and self.program.statistics and re.fullmatch(self.program.statistics, name))


class Facts:
    """What the rules know of one column of numbers."""

    def __init__(
        self, numbers: Floats, summary: Summary, name: str, place: int, table: TableFacts, *, is_misread: bool
    ) -> None:
        self.name, self.is_first, self.table = name, place == 0, table
        filled, self.low, self.high, self.is_whole = summary
        self.values = values = numbers if filled == len(numbers) else numbers[~np.isnan(numbers)]
        self.is_sparse = filled * 2 < len(numbers)
        self.is_misread = is_misread
        """Whether its blanks are mostly numbers with another unit or decimal mark."""
        self.is_natural = self.is_whole and self.low >= 0
        self.counts_up = (
            self.is_natural
            and self.high - self.low == len(numbers) - 1
            and bool((np.diff(values) == 1).all())
        )

    def is_named(self, pattern: re.Pattern[str]) -> bool:
        return bool(pattern.fullmatch(self.name))


@dataclass(frozen=True)
class RoleRule:
    applies: Callable[[Facts], bool]
    role: Role
    reason: str | None
    """Completes "It ..."."""


def _is_position(column: Facts) -> bool:
    return column.table.has_chromosome and column.name in headings.CHROMOSOME | headings.POSITION


def _is_estimate(column: Facts) -> bool:
    program = column.table.program
    return bool(program and program.estimates and re.fullmatch(program.estimates, column.name))


def _is_p_value(column: Facts) -> bool:
    return 0 <= column.low <= column.high <= 1 and column.is_named(P_VALUE)


def _is_earlier_cluster(column: Facts) -> bool:
    return column.low == 1 and column.is_whole and bool(re.fullmatch(r"cluster \d", column.name))


def _is_named_class(column: Facts) -> bool:
    """ "Middle class" may be a share of people."""
    if not column.is_named(headings.CLASS):
        return False
    return not (re.search(r"\b(of|per|in|to)\b", column.name) or (" " in column.name and not column.is_whole))


def _is_packed_date(column: Facts) -> bool:
    """Such as 20240301."""
    if column.low < 19_000_101 or column.high > 21_001_231:
        return False
    some = column.values[:500]
    is_valid = np.isin(some // 100 % 100, range(1, 13)) & np.isin(some % 100, range(1, 32))
    return bool(is_valid.all()) and (len(some) >= 5 or column.is_named(headings.TIME))


def _is_serial_date(column: Facts) -> bool:
    """Spreadsheets count days since 1900, and computers seconds or milliseconds since 1970."""
    if column.low < 10_000:
        return False
    is_date = headings.DATE.search(column.name)
    spans = [(4e8, 4e9), (4e11, 4e12)] if is_date or column.is_named(headings.TIME) else []
    if is_date:
        spans.append((10_000, 60_000))
    elif column.is_named(headings.EVENT):
        spans += [(32_000, 50_000), (9e8, 2.2e9)]
    return any(start <= column.low and column.high <= stop for start, stop in spans)


def _is_date_part(column: Facts) -> bool:
    is_year = column.name in headings.YEAR and 1000 <= column.low <= column.high <= 2200
    is_part = column.table.has_date_parts and column.name in ("quarter", "month", "day") and column.high <= 31
    return is_year or is_part


def _is_postcode(column: Facts) -> bool:
    return column.is_named(headings.POSTCODE) and column.high >= (
        100_000 if column.name.endswith("phone") else 1000
    )


def _is_named_id(column: Facts) -> bool:
    if column.name in headings.PERSON and column.high > 1:
        return True
    return column.is_named(headings.ID) and not re.search(r"\b(of|per)\b", column.name)


def _is_coded_class(column: Facts) -> bool:
    return column.is_named(headings.CLASS_IF_FEW) and column.high <= 10 and len(column.values) >= 30


def _is_named_counter(column: Facts) -> bool:
    is_named = column.is_named(headings.ID_IF_DISTINCT) and (
        column.name != "column 1" or len(column.values) >= 10
    )
    return is_named and column.counts_up


def _is_distinct_id(column: Facts) -> bool:
    if not column.is_named(headings.ID_IF_DISTINCT) or column.name == "column 1":
        return False
    return column.name.startswith("unnamed") or (column.is_first and _distinct_share(column) == 1)


def _is_counter(column: Facts) -> bool:
    if not column.counts_up or len(column.values) < (8 if column.low <= 1 else 20):
        return False
    # R calls its row numbers X when it reads its own file back.
    from_r = column.name == "x" and column.low == 1 and column.is_first and column.table.numeric_count > 3
    return from_r or (not column.is_named(headings.MEASURE) and (column.low <= 1 or column.is_first))


def _is_counter_with_gaps(column: Facts) -> bool:
    """What is left of a counter after some rows were removed."""
    is_dense = (
        column.is_first and len(column.values) >= 30 and column.high - column.low < 3 * len(column.values)
    )
    return is_dense and not column.is_named(headings.MEASURE) and bool((np.diff(column.values) > 0).all())


def _is_serial_number(column: Facts) -> bool:
    """Numbers that rise evenly, never collide where amounts would, or are long and lead the table."""
    count, span, some = len(column.values), column.high - column.low, column.values[:2000]
    are_years = column.low >= 1500 and column.high <= 2200
    if count < (10 if column.low >= 1000 else 50) or are_years or column.is_named(headings.MEASURE):
        return False
    if column.name == "column 1" and _leads_with_no_header(column):
        return True
    rising, steps = np.sort(some), np.diff(some)
    if not np.diff(rising).all():
        return False
    step = np.median(steps)
    is_even = column.low >= 1000 and (steps > 0).all() and (steps == step).mean() > 0.8 and step % 10 != 0
    # Amounts would have half as many pairs that are equal as pairs that are 1 apart: 10 here.
    is_packed = np.count_nonzero(np.diff(np.sort(column.values)) == 1) > 20
    # Kolmogorov's distance from a uniform spread, which chance passes once in a thousand times.
    distance = np.abs((rising - column.low) / span - np.linspace(0, 1, len(some))).max()
    is_drawn = count >= 50 and distance < 2 / np.sqrt(len(some)) and (some % 10 == 0).mean() < 0.3
    is_serial = is_even or is_packed or (is_drawn and column.is_first and column.high > 1e7)
    return bool(is_serial) and _distinct_share(column) == 1


def _leads_with_no_header(column: Facts) -> bool:
    if column.low < 1000 or np.median(column.values) < 100_000 or (column.values % 10 == 0).mean() > 0.5:
        return False
    others = [other.numbers for other in column.table.columns[1:50] if other.numbers is not None]
    is_apart = all(np.fmax.reduce(np.abs(numbers)) < column.low for numbers in others) and len(others) > 1
    return _distinct_share(column) > 0.9 and bool((np.diff(column.values) > 0).mean() > 0.9 or is_apart)


def _restarts(column: Facts) -> bool:
    """A counter within each subject or page. It may be a time, so it still describes."""
    if column.high - column.low < _SHORTEST_RUN - 1 or column.is_named(headings.MEASURE):
        return False
    some = column.values[:2000]
    goes_on, starts_again = np.diff(some) == 1, some[1:] == column.low
    is_long = goes_on.mean() >= 1 - 1 / _SHORTEST_RUN
    return bool(is_long and starts_again.any() and (goes_on | starts_again).all())


def _is_time_axis(column: Facts) -> bool:
    """Such as 1965, 1965.25, 1965.5. Clusters of it would only cut the series into lengths."""
    if column.name not in ("t", "time", "date", "year", "period") or len(column.values) < _SHORTEST_RUN:
        return False
    steps = np.diff(column.values)
    return bool(steps.min() > max(0, 0.8 * steps.max()))


def _numbers_blocks(column: Facts) -> bool:
    """Such as 2, 2, 1, 1, 1, 3 for the members of each family: every number from 1, each in one stretch."""
    if column.low != 1 or column.high <= _SHORTEST_RUN + 1 or column.is_named(headings.MEASURE):
        return False
    stretches = 1 + np.count_nonzero(np.diff(column.values))
    if not 0.8 * column.high < stretches <= min(column.high, len(column.values) - 1):
        return False
    # A table is often sorted by a count, with the largest first.
    return bool(stretches == len(np.unique(column.values)) and np.diff(column.values).max() > 0)


def _distinct_share(column: Facts) -> float:
    return len(np.unique(column.values)) / len(column.values)


RULES = (
    RoleRule(_is_position, "ignore", POSITION),
    RoleRule(lambda column: column.table.is_bookkeeping(column.name), "ignore", BOOKKEEPING),
    RoleRule(lambda column: column.is_sparse and column.is_misread, "feature", None),
    RoleRule(lambda column: column.is_sparse, "ignore", SPARSE),
    RoleRule(_is_estimate, "describe", ESTIMATE),
    RoleRule(_is_p_value, "ignore", BOOKKEEPING),
    RoleRule(lambda column: column.name in column.table.added, "ignore", RESULT),
    RoleRule(_is_earlier_cluster, "describe", CLASS),
    RoleRule(lambda column: column.name == "rownames", "ignore", ID),
    RoleRule(_is_named_class, "describe", CLASS),
    RoleRule(_is_packed_date, "describe", DATE),
    RoleRule(_is_serial_date, "describe", DATE),
    RoleRule(_is_time_axis, "describe", TIME_AXIS),
    RoleRule(lambda column: not column.is_natural, "feature", None),
    # From here on the numbers are whole, and none is negative.
    RoleRule(_is_date_part, "describe", DATE),
    RoleRule(_is_postcode, "ignore", POSTCODE),
    RoleRule(_is_named_id, "ignore", ID),
    RoleRule(_is_coded_class, "describe", CLASS),
    RoleRule(_is_named_counter, "ignore", COUNTER),
    RoleRule(_is_distinct_id, "ignore", ID),
    RoleRule(_is_counter, "ignore", COUNTER),
    RoleRule(_is_counter_with_gaps, "ignore", ID),
    RoleRule(_is_serial_number, "ignore", SERIAL),
    RoleRule(_restarts, "describe", RESTARTS),
    RoleRule(_numbers_blocks, "ignore", BLOCKS),
    RoleRule(lambda column: True, "feature", None),
)
