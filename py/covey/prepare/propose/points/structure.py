"""The columns of a table that could say who, when and what. Values decide, and headings are only hints."""

import re
from functools import cache, cached_property, partial
from itertools import takewhile

import numpy as np

from covey.arrays import Floats
from covey.prepare.steps.points.clock import clock_of, is_date
from covey.prepare.steps.points.gathering import Groups, is_whole, repeats, size_of
from covey.tables.cells import distinct
from covey.tables.infer import headings, role_rules
from covey.tables.programs import heading_words
from covey.tables.table import Column, Table

_TIME = re.compile(
    r"(.* )?(year|yr|quarter|month|week|wk|days?|date|hour|time|timepoint|timestamp|period|visit|wave"
    r"|jahr|monat|datum|année|annee|mois|año|mes|fecha)( (no|number|point|id))?|t"
)
_WHO = re.compile(
    r"(customer|cust|client|cliente|kunden?|user|member|household|account|buyer|shopper|donor|guest|visitor"
    r"|subscriber|patient|employee|student|person|voter|e ?mail)"
    r"( unique)? ?(id|no|nr|num|number|nummer|key|name)?"
)
_CODE = re.compile(r"\S*[\d@]\S*|\w+ \d+")
_MOST_COLUMNS, _SAMPLED_LINES, _SAMPLED_SUBJECTS = 100, 30_000, 1000
# Each pair of keys is tried, and a survey has a hundred.
_MOST_KEYS = 8
FEWEST_LEVELS = 5
# With fewer lines a value, an ID that repeats marks duplicates rather than a log.
_LEAST_LINES = 1.05
# Of all the pairs of a subject and a time, the share that must have a line for the times to be shared.
LEAST_COVERED = 0.5
# The share of lines that may differ from the rest of their invoice.
SLIPS = 0.02


class Structure:
    def __init__(self, table: Table) -> None:
        self.table, self.columns, self.named = table, table.columns[:_MOST_COLUMNS], table.named
        self.dates = [column for column in self.columns if is_date(column)]
        self.clocks = [c for c in self.columns if c in self.dates or is_named(c, _TIME)]
        self.measures = [c for c in table.columns if c.role == "feature" and c.numbers is not None]
        self.key, self.clock = cache(partial(Key, self)), cache(lambda *time: clock_of(time))

    @cached_property
    def keys(self) -> list["Key"]:
        """The columns of names or whole numbers that repeat, with the likeliest subject first."""
        whole = (c for c in self.columns if c not in self.clocks and c.role != "picture" and is_whole(c))
        keys = [self.key(column) for column in whole if self.repeats(column)]
        # An invoice has one date and one customer, but many products.
        dated = (key for key in keys for date in self.dates[:1] if key.fixes(self.clock(date), SLIPS))
        invoice = max(dated, key=lambda key: key.size, default=None)

        def rank(key: Key) -> tuple[bool, ...]:
            is_product = invoice is not None and not invoice.fixes(key.column, SLIPS)
            is_few, is_numeric = key.size < FEWEST_LEVELS, key.column.numbers is not None
            return not key.is_who, is_few, not key.is_subject, is_product, is_numeric

        return sorted(keys, key=rank)[:_MOST_KEYS]

    def repeats(self, column: Column) -> bool:
        return repeats(column) and 1 < size_of(column) <= (len(column.cells) - column.missing) / _LEAST_LINES

    @cached_property
    def names_its_lines(self) -> bool:
        """Whether each line is already one person or one message."""
        messages = (c for c in self.columns if c.is_free_text and 2 * size_of(c) > self.table.row_count)
        people = [column for column in self.columns if is_named(column, _WHO)]
        return any(messages) or (bool(people) and not any(map(self.repeats, people)))

    def timeline(self) -> list[Column]:
        """The first date, with the time of day or the hour if that has a column of its own."""
        hours = [column for column in self.dates if np.fmax.reduce(clock_of([column])) <= 1]
        dates = [column for column in self.dates if column not in hours][:1]
        if not dates or (clock_of(dates) % 1 > 0).any():
            return dates
        hours += (c for c in self.clocks if c.numbers is not None and heading_words(c.name) == "hour")
        return dates + hours[:1]


class Key(Groups):
    """The lines by a column that may say whose each is. In a long log, those of a sample of its values."""

    def __init__(self, structure: Structure, column: Column) -> None:
        levels, codes = column.levels()
        step = 1 + min(len(codes) // _SAMPLED_LINES, len(levels) // _SAMPLED_SUBJECTS)
        places = np.full(len(levels) + 1, -1, np.int64)
        places[:-1:step] = np.arange(count := len(places[:-1:step]))
        super().__init__(structure.table, places[codes], count)
        self.structure, self.column, self.name, self.size = structure, column, column.name, len(levels)
        self.is_who = is_named(column, _WHO)
        self.is_id = self._is_id()
        self.is_subject = self.size >= FEWEST_LEVELS and (self.is_id or column.numbers is None)

    def _is_id(self) -> bool:
        """By its heading; as codes with digits; or as numbers that lead the table, and are long or run on."""
        column, table = self.column, self.structure
        if self.is_who or column.aside == role_rules.ID or is_named(column, headings.ID):
            return True
        if column.numbers is None:
            return all(map(_CODE.fullmatch, column.levels()[0][:20]))
        before = takewhile(lambda other: other is not column, table.columns)
        if not all(c in table.clocks or (c.role != "feature" and not table.repeats(c)) for c in before):
            return False
        low, high = np.nanmin(column.numbers), np.nanmax(column.numbers)
        runs_on = self.size > 0.9 * (high - low) and (low == 1 or low >= 100)
        is_free = column.role == "feature" or column.aside == role_rules.BLOCKS
        return is_free and bool(runs_on or low >= 1000) and not is_named(column, headings.MEASURE)

    @cached_property
    def details(self) -> list[Column]:
        """What else is said of each line, rather than of its subject."""
        told = (c for c in self.structure.columns if c.role in ("feature", "describe"))
        return [column for column in told if column not in self.structure.dates and not self.fixes(column)]

    def pairs(self, values: np.ndarray) -> int:
        """How many distinct pairs it makes with these values, one for each line of the table."""
        return len(distinct(distinct(values[self.lines])[1] * self.count + self.places)[0])

    def is_dense(self, clock: Floats) -> bool:
        return self.pairs(clock) >= LEAST_COVERED * self.count * len(distinct(clock[self.lines])[0])


def is_named(column: Column, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.fullmatch(heading_words(column.name)))
