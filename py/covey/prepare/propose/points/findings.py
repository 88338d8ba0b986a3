"""The readings that a table's structure allows: a network, series, events or items."""

import re
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from covey.arrays import Floats
from covey.prepare.propose.points.structure import (
    FEWEST_LEVELS,
    LEAST_COVERED,
    Structure,
    is_named,
    is_who,
    is_whole,
    size_of,
)
from covey.prepare.steps.points.clock import clock_of, days_of
from covey.prepare.steps.points.gathering import COUNT, Groups, ratio
from covey.prepare.steps.points.items import LONGEST_SCALE
from covey.prepare.steps.points.periods import PERIODS
from covey.tables.distinct import distinct
from covey.tables.table import Column

_ENDS = re.compile(r"(source|src|from|target|dst|to|node|vertex) ?(node)? ?(id|\d|a|b)?")
_FEWEST_TIMES, _FEWEST_UNNAMED_TIMES = 3, 5
# A column with fewer values is a category. The less that it looks like an ID, the more it needs.
_FEWEST_PEOPLE, _FEWEST_IDS, _FEWEST_NAMES = 10, 20, 60
_FEWEST_ITEMS = 8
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


def findings(table: Structure, subject: Column | None = None) -> Iterator[Finding]:
    """For this subject or for any, the more particular readings first."""
    yield from _networks(table)
    for find in (_series, _ratings, _events, _items):
        for each in [subject] if subject else table.keys:
            yield from find(table, each)


def _series(table: Structure, subject: Column) -> Iterator[Finding]:
    if size_of(subject) < FEWEST_LEVELS or (table.is_measure(subject) and not table.clocks):
        return
    groups, clocks = table.by(subject), table.clocks
    times = [[clock] for clock in clocks] + ([clocks] if len(clocks) > 1 else [])
    could_be = table.is_subject(subject) and groups.count >= _FEWEST_PEOPLE
    if could_be and len(groups.lines) >= _FEWEST_UNNAMED_TIMES * groups.count:
        numbers = (c for c in table.columns if c.numbers is not None and c not in clocks)
        times += [[c] for c in numbers if _rises(groups, np.asarray(c.numbers)[groups.lines])]
    for time in times if len(groups.lines) >= 0.9 * _FEWEST_TIMES * groups.count else ():
        measures = [c for c in table.measures if c is not subject and c not in time]
        if (
            subject in time
            or not measures
            or _is_calendar(subject, time[0])
            or _is_calendar(time[0], subject)
        ):
            continue
        clock = table.clock(subject, time)
        if table.pairs(subject, clock) < _ALL_DISTINCT * len(clock):
            continue
        how = Gathering(series_form(table, subject, clock), subject.name, tuple(c.name for c in time))
        if time[0] in clocks and table.is_dense(subject, clock):
            yield how, True
        elif could_be and _is_smooth(groups, clock, measures):
            is_narrow = len(table.details(subject, *time)) <= _MOST_DETAILS
            yield how, table.is_id(subject) or (is_narrow and subject.numbers is None)


def series_form(table: Structure, subject: Column, clock: Floats) -> str:
    """Series that start together and end apart, or that hardly overlap, go by their own lengths."""
    first, last = table.by(subject).extent(clock)
    first, last = first[first < last], last[first < last]
    if len(first):
        whole = last.max() - first.min()
        start_together = np.mean(first - first.min() <= 0.05 * whole) > 0.8
        if np.median(last - first) < (0.9 if start_together else 0.3) * whole:
            return "stretched"
    return "series" if table.is_dense(subject, clock) else "resampled"


def _events(table: Structure, subject: Column) -> Iterator[Finding]:
    if table.is_subject(subject):
        # An invoice has one date, whereas a customer has many.
        for date in [c for c in table.dates if not table.by(subject).fixes(clock_of([c]), 0.02)][:1]:
            yield Gathering("events", subject.name, (date.name,)), _is_log(table, subject)


def _items(table: Structure, subject: Column) -> Iterator[Finding]:
    for item in table.keys if table.is_subject(subject) and size_of(subject) >= _FEWEST_PEOPLE else ():
        # An invoice's number is no item.
        if item is not subject and table.is_subject(item) and not table.by(item).fixes(subject, 0.02):
            groups = table.by(subject)
            if table.pairs(subject, item.levels()[1][groups.lines]) >= 2 * groups.count:
                is_plain = len(table.details(subject, item)) < _MOST_DETAILS + is_who(subject)
                is_likely = is_plain and size_of(item) >= _FEWEST_ITEMS and _is_log(table, subject, item)
                yield (
                    Gathering("items", subject.name, None, item.name, amount_of(table, subject, item)),
                    is_likely,
                )


def _ratings(table: Structure, subject: Column) -> Iterator[Finding]:
    """Where each item gets a mark and, unlike a purchase, only once, what they chose says more than when."""
    for how, is_likely in _items(table, subject):
        if is_likely and how.amount != COUNT and size_of(table.named[str(how.amount)]) <= LONGEST_SCALE:
            groups = table.by(subject)
            items = table.named[str(how.across)].levels()[1][groups.lines]
            alike = (np.bincount((items + 1).astype(np.intp)) ** 2.0).sum() / len(items) ** 2
            by_chance = alike * (groups.sizes * (groups.sizes - 1) // 2).sum()
            if len(items) - table.pairs(subject, items) + 1 < by_chance / 20:
                yield how, True


def _is_log(table: Structure, subject: Column, *besides: Column) -> bool:
    """The less that the subject looks like an ID, the barer the table must be."""
    if table.names_its_lines:
        return False
    if is_who(subject):
        return size_of(subject) >= _FEWEST_PEOPLE
    details = table.details(subject, *besides)
    if table.is_id(subject):
        fewest = _FEWEST_NAMES if subject in table.measures else _FEWEST_IDS
        amounts = sum(column in table.measures for column in details)
        return size_of(subject) >= fewest and amounts <= _MOST_DETAILS and len(details) <= 2 * _MOST_DETAILS
    leads = subject is next(column for column in table.columns if column not in table.dates)
    return leads and size_of(subject) >= _FEWEST_NAMES and len(details) < _MOST_DETAILS


def amount_of(table: Structure, subject: Column, item: Column) -> str:
    """The first column of numbers; or else, where each pair occurs once, an answer such as a vote."""
    details, lines = table.details(subject, item), table.by(subject).lines
    amounts = [column for column in details if column in table.measures]
    if not amounts and table.pairs(subject, item.levels()[1][lines]) >= _ALL_DISTINCT * len(lines):
        amounts = [c for c in details if size_of(c) <= FEWEST_LEVELS and not table.by(item).fixes(c)]
    return amounts[0].name if amounts else COUNT


def _networks(table: Structure) -> Iterator[Finding]:
    for ends in pairwise(table.columns[:4]):
        says_so = all(is_named(end, _ENDS) for end in ends)
        if not all(is_whole(end) and end not in table.clocks for end in ends) or not (
            says_so or ends[0] in table.keys
        ):
            continue
        one, other = (set(end.levels()[0]) for end in ends)
        if len(one | other) < _FEWEST_PEOPLE or 3 * len(one & other) < min(len(one), len(other)):
            continue
        if says_so or _are_nodes(*ends, len(one | other)):
            others = [c for c in table.columns if c not in ends and c.role in ("feature", "describe")]
            weights = [column for column in others if column in table.measures]
            usable = [c.name for c in weights[:1] if np.fmin.reduce(np.asarray(c.numbers)) >= 0]
            is_likely = len(weights) <= 1 and len(others) <= 1 + _MOST_DETAILS * says_so
            yield Gathering("network", ends[0].name, None, ends[1].name, [*usable, COUNT][0]), is_likely


def _are_nodes(source: Column, target: Column, count: int) -> bool:
    """Two like answers often agree, whereas a link seldom joins a node to itself."""
    if source.numbers is None or target.numbers is None:
        some = slice(None, None, 1 + len(source.cells) // 2000)
        return bool(np.mean(np.equal(source.texts(some), target.texts(some))) < 0.5 / count)
    # Numbers are more often measurements. Nodes are numbered without gaps, and their links listed in order.
    one, other = source.numbers, target.numbers
    last = max(np.fmax.reduce(one), np.fmax.reduce(other))
    is_listed = (np.diff(one) >= 0).all() and len(distinct(one * (last + 1) + other)[0]) == len(one)
    return bool(is_listed and 0.9 * last <= count <= last + 1 and not (one == other).any())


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


def _rises(groups: Groups, values: Floats) -> bool:
    """Whether each subject's values rise down the file, from much the same start, as a time would."""
    order = np.argsort(groups.places[:5000], kind="stable")
    steps = np.diff(values[order])[np.diff(groups.places[order]) == 0]
    if not len(steps) or not (steps > 0).all():
        return False
    first, last = groups.extent(values)
    return bool(np.nanmax(first) < np.nanmedian(last))


def _is_smooth(groups: Groups, clock: Floats, measures: Sequence[Column]) -> bool:
    """Whether most of the measures stay near their last value, unlike the sizes of purchases."""
    order, ratios = np.lexsort((clock, groups.places)), []
    for measure in measures[:10]:
        values = np.asarray(measure.numbers)[groups.lines[order]]
        own, values = groups.places[order][~np.isnan(values)], values[~np.isnan(values)]
        steps = np.cumsum(np.diff(values)[np.diff(own) == 0] ** 2)
        if steps.any():
            means = ratio(np.bincount(own, values), np.bincount(own))
            ratios.append(steps[-1] / np.cumsum((values - means[own]) ** 2)[-1])
    return bool(ratios) and bool(np.median(ratios) < SMOOTH)


def _is_calendar(coarse: Column, fine: Column) -> bool:
    """Whether the two are the month and its day, or the year and a part of it: one series, not many."""
    if coarse.numbers is None or fine.numbers is None or np.fmin.reduce(fine.numbers) != 1:
        return False
    low, high, last = np.nanmin(coarse.numbers), np.nanmax(coarse.numbers), np.nanmax(fine.numbers)
    are_years = 1600 < low < high < 2100
    return bool((high <= 12 and last == 31) or (are_years and last in (4, 12, 52, 53, 365, 366)))
