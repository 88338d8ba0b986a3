"""The readings that a table's structure allows: a network, series, events or items."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from covey.arrays import Floats
from covey.prepare.numerics import tally
from covey.prepare.propose.points.structure import (
    FEWEST_LEVELS,
    LEAST_COVERED,
    SLIPS,
    Key,
    Structure,
    is_named,
)
from covey.prepare.steps.points.clock import days_of
from covey.prepare.steps.points.gathering import COUNT, is_whole, ratio, size_of
from covey.prepare.steps.points.items import LONGEST_SCALE
from covey.prepare.steps.points.periods import PERIODS
from covey.tables.table import Column

_ENDS = re.compile(r"(source|src|from|target|dst|to|node|vertex) ?(node)? ?(id|\d|a|b)?")
_FEWEST_TIMES, _FEWEST_UNNAMED_TIMES = 3, 5
# A column with fewer values is a category. The less that it looks like an ID, the more it needs.
_FEWEST_PEOPLE, _FEWEST_IDS, _FEWEST_NAMES = 10, 20, 60
# The share of the lines that must have a pair of a subject and a time, or an item, to themselves.
_ALL_DISTINCT = 0.99
# A log says little of each line. With more than this to say, the lines are things in their own right.
_MOST_DETAILS = 2
# The mean squared step from one time to the next, over the variance, is 2 for noise (von Neumann's ratio).
SMOOTH = 1.2


class Gathering(NamedTuple):
    """The Recipe's fields that say what one point is."""

    points: str | None = None
    subject: str | None = None
    time: Sequence[str] | None = None
    across: str | None = None
    amount: str | None = None
    fold: str | None = None


Finding = tuple[Gathering, bool]
"""A possible reading, and whether it is likelier than a point for each row."""


def findings(table: Structure, subject: Key | None = None) -> Iterator[Finding]:
    """For this subject or for any, the more particular readings first."""
    yield from _networks(table)
    for find in (_series, _ratings, _events, _items):
        for each in [subject] if subject else table.keys:
            yield from find(table, each)


def _series(table: Structure, subject: Key) -> Iterator[Finding]:
    if subject.size < FEWEST_LEVELS or len(subject.lines) < 0.9 * _FEWEST_TIMES * subject.count:
        return
    times = [[clock] for clock in table.clocks] + ([table.clocks] if len(table.clocks) > 1 else [])
    could_be = subject.is_subject and subject.count >= _FEWEST_PEOPLE
    if could_be and len(subject.lines) >= _FEWEST_UNNAMED_TIMES * subject.count:
        times += [[c] for c in table.columns if c not in table.clocks and _rises(subject, c)]
    for time in times:
        measures = [c for c in table.measures if c is not subject.column and c not in time]
        if subject.column in time or not measures or _is_calendar(time[0], subject.column):
            continue
        if subject.pairs(clock := table.clock(*time)) < _ALL_DISTINCT * len(subject.lines):
            continue
        how = Gathering(series_form(subject, clock), subject.name, tuple(column.name for column in time))
        if time[0] in table.clocks and subject.is_dense(clock):
            yield how, True
        elif could_be and _is_smooth(subject, clock, measures):
            yield how, subject.is_id or len({*subject.details} - {*time}) <= _MOST_DETAILS


def series_form(subject: Key, clock: Floats) -> str:
    """Series that start together and end apart, or that hardly overlap, go by their own lengths."""
    first, last = subject.extent(clock[subject.lines])
    first, last = first[first < last], last[first < last]
    if len(first):
        whole = last.max() - first.min()
        start_together = np.mean(first - first.min() <= 0.05 * whole) > 0.8
        if np.median(last - first) < (0.9 if start_together else 0.3) * whole:
            return "stretched"
    return "series" if subject.is_dense(clock) else "resampled"


def _events(table: Structure, subject: Key) -> Iterator[Finding]:
    # An invoice has one date, whereas a customer has many.
    dates = (date for date in table.dates if not subject.fixes(table.clock(date), SLIPS))
    if subject.is_subject and (date := next(dates, None)):
        yield Gathering("events", subject.name, (date.name,)), _is_log(subject, len(subject.details))


def _items(table: Structure, subject: Key) -> Iterator[Finding]:
    for item in table.keys if subject.is_subject and subject.size >= _FEWEST_PEOPLE else ():
        # An invoice's number is no item.
        is_item = item.is_subject and not item.fixes(subject.column, SLIPS)
        if is_item and subject.pairs(item.column.levels()[1]) >= 2 * subject.count:
            details = len({*subject.details} - {item.column})
            how = Gathering("items", subject.name, None, item.name, amount_of(subject, item.column))
            yield how, details < _MOST_DETAILS + subject.is_who and _is_log(subject, details)


def _ratings(table: Structure, subject: Key) -> Iterator[Finding]:
    """Where each item gets a mark and, unlike a purchase, only once, what they chose says more than when."""
    for how, is_likely in _items(table, subject):
        if is_likely and how.amount != COUNT and size_of(table.named[str(how.amount)]) <= LONGEST_SCALE:
            items, lines = table.named[str(how.across)].levels()[1], len(subject.lines)
            alike = (tally(items[subject.lines]) ** 2.0).sum() / lines**2
            by_chance = alike * (subject.sizes * (subject.sizes - 1) // 2).sum()
            if lines - subject.pairs(items) + 1 < by_chance / 20:
                yield how, True


def _is_log(subject: Key, details: int) -> bool:
    """The less that the subject looks like an ID, the more values it needs, and the barer the table."""
    table = subject.structure
    if table.names_its_lines:
        return False
    if subject.is_who:
        return subject.size >= _FEWEST_PEOPLE
    if subject.is_id:
        return subject.size >= _FEWEST_IDS and details <= _MOST_DETAILS
    leads = subject.column is next(column for column in table.columns if column not in table.dates)
    return leads and subject.size >= _FEWEST_NAMES and details < _MOST_DETAILS


def amount_of(subject: Key, item: Column) -> str:
    """The first column of numbers; or else, where each pair occurs once, an answer such as a vote."""
    details = [column for column in subject.details if column is not item]
    amounts = [column for column in details if column in subject.structure.measures]
    if not amounts and subject.pairs(item.levels()[1]) >= _ALL_DISTINCT * len(subject.lines):
        amounts = [
            c for c in details if size_of(c) <= FEWEST_LEVELS and not subject.structure.key(item).fixes(c)
        ]
    return amounts[0].name if amounts else COUNT


def _networks(table: Structure) -> Iterator[Finding]:
    for ends in pairwise(table.columns[:4]):
        says_so = all(is_named(end, _ENDS) for end in ends)
        if not all(is_whole(end) and end not in table.clocks for end in ends):
            continue
        if (says_so or table.repeats(ends[0])) and _are_nodes(table.key(ends[0]), ends[1], says_so):
            others = [c for c in table.columns if c not in ends and c.role in ("feature", "describe")]
            weights = [column for column in others if column in table.measures]
            usable = [c.name for c in weights[:1] if np.fmin.reduce(np.asarray(c.numbers)) >= 0]
            is_likely = len(weights) <= 1 and len(others) <= 1 + _MOST_DETAILS * says_so
            yield Gathering("network", ends[0].name, None, ends[1].name, [*usable, COUNT][0]), is_likely


def _are_nodes(source: Key, target: Column, says_so: bool) -> bool:
    """Whether they share their names. Like answers often agree; a link seldom joins a node to itself."""
    one, other = set(source.column.levels()[0]), set(target.levels()[0])
    count, some = len(one | other), slice(None, None, 1 + len(target.cells) // 2000)
    if count < _FEWEST_PEOPLE or 3 * len(one & other) < min(len(one), len(other)):
        return False
    if says_so or np.mean(np.equal(source.column.texts(some), target.texts(some))) >= 0.2 / count:
        return says_so
    if (numbers := source.column.numbers) is None or target.numbers is None:
        return True
    # Numbers are more often measurements. Nodes are numbered without gaps, and their links listed in order.
    is_listed = (np.diff(numbers) >= 0).all() and source.pairs(target.numbers) == len(source.lines)
    return bool(is_listed and 0.9 * np.nanmax([numbers, target.numbers]) <= count)


def folds(table: Structure, subject: str | None) -> Iterator[Gathering]:
    """The periods that an even series has several of, with several readings in each."""
    time = table.timeline()
    if not time or not {*table.measures} - {*time} or (days := days_of(time)) is None:
        return
    moments = np.unique(days[~np.isnan(days)])
    if len(moments) < (2 if subject else max(2, 0.9 * len(days))):
        return
    step, span = np.median(np.diff(moments)), moments[-1] - moments[0]
    if len(moments) * step > LEAST_COVERED * span and np.mean(np.diff(moments) < 1.2 * step) > 0.7:
        for name, length in PERIODS.items():
            if _FEWEST_TIMES * step < length < span / (FEWEST_LEVELS - 1):
                yield Gathering("series", subject, tuple(column.name for column in time), fold=name)


def _rises(subject: Key, column: Column) -> bool:
    """Whether each subject's values rise down the file, from much the same start, as a time would."""
    if column.numbers is None:
        return False
    order, values = np.argsort(subject.places[:5000], kind="stable"), column.numbers[subject.lines]
    if not (np.diff(values[order])[np.diff(subject.places[order]) == 0] > 0).all():
        return False
    first, last = subject.extent(values)
    return bool(np.nanmax(first) < np.nanmedian(last))


def _is_smooth(subject: Key, clock: Floats, measures: Sequence[Column]) -> bool:
    """Whether most of the measures stay near their last value, unlike the sizes of purchases."""
    order, ratios = np.lexsort((clock[subject.lines], subject.places)), []
    for measure in measures[:10]:
        values = np.asarray(measure.numbers)[subject.lines[order]]
        own, values = subject.places[order][~np.isnan(values)], values[~np.isnan(values)]
        steps = np.cumsum(np.diff(values)[np.diff(own) == 0] ** 2)
        if steps.any():
            means = ratio(np.bincount(own, values), np.bincount(own))
            ratios.append(steps[-1] / np.cumsum((values - means[own]) ** 2)[-1])
    return bool(ratios) and bool(np.median(ratios) < SMOOTH)


def _is_calendar(time: Column, subject: Column) -> bool:
    """Whether the subjects are the parts of a day, a month or a year: one series, not many."""
    if time.numbers is None or subject.numbers is None:
        return False
    latest = np.nanmax(time.numbers)
    span = float(np.nanmin(subject.numbers)), float(np.nanmax(subject.numbers))
    of_year = latest > 1600 and span in ((1, 12), (1, 52), (1, 53), (1, 365), (1, 366))
    return bool(of_year or (latest <= 12 and span == (1, 31)) or (latest in (365, 366) and span == (0, 23)))
