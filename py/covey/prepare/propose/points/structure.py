"""The columns of a table that could say who, when and what. Values decide, and headings are only hints."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import takewhile

import numpy as np

from covey.arrays import Floats
from covey.prepare.steps.points.clock import clock_of, is_date
from covey.prepare.steps.points.gathering import Groups, never_repeats
from covey.tables.distinct import distinct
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


class Structure:
    def __init__(self, table: Table) -> None:
        self.table, self.columns = table, table.columns[:_MOST_COLUMNS]
        self.named = {column.name: column for column in table.columns}
        self.dates = [column for column in self.columns if is_date(column)]
        self.clocks = [c for c in self.columns if c in self.dates or is_named(c, _TIME)]
        self.measures = [c for c in table.columns if c.role == "feature" and c.numbers is not None]
        self.by, self._varying, self._clock = cache(self._by), cache(self._find_varying), cache(clock_of)

    def _by(self, key: Column) -> Groups:
        """In a long log, a sample of the subjects, each with all its lines."""
        levels, codes = key.levels()
        step = 1 + min(len(codes) // _SAMPLED_LINES, len(levels) // _SAMPLED_SUBJECTS)
        places = np.full(len(levels) + 1, -1, np.int64)
        places[:-1:step] = np.arange(count := len(places[:-1:step]))
        return Groups(self.table, places[codes], count)

    def clock(self, subject: Column, time: Sequence[Column]) -> Floats:
        """For each of the lines of `by(subject)`."""
        return self._clock(tuple(time))[self.by(subject).lines]

    @cached_property
    def keys(self) -> list[Column]:
        """The columns of names or whole numbers that repeat, with the likeliest subject first."""
        keys = [c for c in self.columns if c not in self.clocks and is_whole(c) and self._repeats(c)]
        # An invoice has one date and one customer, but many products.
        dated = (key for key in keys for date in self.dates[:1] if self.by(key).fixes(clock_of([date]), 0.02))
        invoice = max(dated, key=size_of, default=None)

        def rank(key: Column) -> tuple[bool, ...]:
            is_product = invoice is not None and not self.by(invoice).fixes(key, 0.02)
            is_few = size_of(key) < FEWEST_LEVELS
            return not is_who(key), is_few, self.is_measure(key), is_product, key.numbers is not None

        return sorted(keys, key=rank)[:_MOST_KEYS]

    def _repeats(self, column: Column) -> bool:
        if never_repeats(column):
            return False
        return 1 < size_of(column) <= (self.table.row_count - column.missing) / _LEAST_LINES

    @cached_property
    def names_its_lines(self) -> bool:
        """Whether each line is already one person, one thing with a name, or one message."""
        if any(c.is_free_text and 2 * size_of(c) > self.table.row_count for c in self.columns):
            return True
        named = (c for c in self.columns if is_who(c) or (c.role == "label" and is_named(c, headings.NAME)))
        return not any(map(is_who, self.keys)) and any(not self._repeats(column) for column in named)

    def is_measure(self, column: Column) -> bool:
        """Whole numbers that lead the table may be IDs, if they are long, or run on from 1 or 101, say."""
        if column.numbers is None or _is_called_id(column):
            return False
        before = takewhile(lambda other: other is not column, self.columns)
        leads = all(c in self.clocks or (c.role != "feature" and not self._repeats(c)) for c in before)
        if not leads or column.role != "feature" or is_named(column, headings.MEASURE):
            return True
        return not (_is_run(column) or np.fmin.reduce(column.numbers) >= 1000)

    def is_subject(self, column: Column) -> bool:
        return not self.is_measure(column) and size_of(column) >= FEWEST_LEVELS

    def is_id(self, column: Column) -> bool:
        """By its heading, as codes with digits, or as a run of numbers."""
        if _is_called_id(column):
            return True
        if column.numbers is None:
            return not is_named(column, headings.POSTCODE) and all(
                map(_CODE.fullmatch, column.levels()[0][:20])
            )
        return _is_run(column) and not self.is_measure(column)

    def details(self, subject: Column, *besides: Column) -> list[Column]:
        """What else is said of each line, rather than of its subject."""
        return [column for column in self._varying(subject) if column not in besides]

    def _find_varying(self, subject: Column) -> list[Column]:
        told = (c for c in self.columns if c.role in ("feature", "describe") and c not in self.dates)
        return [column for column in told if not self.by(subject).fixes(column)]

    def pairs(self, subject: Column, values: np.ndarray) -> int:
        """How many distinct pairs the subject makes with these values, one for each line of `by(subject)`."""
        groups = self.by(subject)
        return len(distinct(distinct(values)[1] * groups.count + groups.places)[0])

    def is_dense(self, subject: Column, clock: Floats) -> bool:
        return self.pairs(subject, clock) >= LEAST_COVERED * self.by(subject).count * len(distinct(clock)[0])

    def timeline(self) -> list[Column]:
        """The first date, with the time of day or the hour if that has a column of its own."""
        hours = [column for column in self.dates if np.fmax.reduce(clock_of([column])) <= 1]
        dates = [column for column in self.dates if column not in hours][:1]
        if not dates or (clock_of(dates) % 1 > 0).any():
            return dates
        hours += (c for c in self.clocks if c.numbers is not None and heading_words(c.name) == "hour")
        return dates + hours[:1]


def is_named(column: Column, pattern: re.Pattern[str]) -> bool:
    return bool(pattern.fullmatch(heading_words(column.name)))


def is_who(column: Column) -> bool:
    return is_named(column, _WHO)


def _is_called_id(column: Column) -> bool:
    is_numbered = column.aside in (role_rules.ID, role_rules.BLOCKS)
    return is_who(column) or is_numbered or is_named(column, headings.ID)


def is_whole(column: Column) -> bool:
    """Or else names."""
    return column.role != "picture" and (column.numbers is None or not (column.numbers[:1000] % 1 > 0).any())


def _is_run(column: Column) -> bool:
    low, high = np.fmin.reduce(np.asarray(column.numbers)), np.fmax.reduce(np.asarray(column.numbers))
    return bool(size_of(column) > 0.9 * (high - low) and (low == 1 or low >= 100))


def size_of(column: Column) -> int:
    return len(column.levels()[0])
