"""Readings over time, as one row a subject or a period, with a column for each variable at each time."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal, Self

import numpy as np

from covey import limits
from covey.arrays import Floats
from covey.errors import CoveyError
from covey.prepare.draft import Draft
from covey.prepare.numerics import tally
from covey.prepare.steps.base import Words
from covey.prepare.steps.points.clock import clock_of, days_of, is_date, moments_of, titles_of
from covey.prepare.steps.points.gathering import Gather, Groups, Numerals, derived, ratio
from covey.prepare.steps.points.periods import folded, period_columns, slots_of
from covey.tables.infer.spelling import usual_spellings
from covey.tables.table import Column, distinct_names
from covey.wording import counted, flag, quoted, quoted_list, were
from covey.work import PREPARING, Progress, Work

_FEWEST_STEPS, _MOST_STEPS = 3, 100
# With fewer readings about a time of the grid, a line between its neighbours is nearer the truth.
_ENOUGH_TO_AVERAGE = 3


class Panel(Gather):
    subject: str | None
    """None if each period is a point."""
    time: Sequence[str]
    points: Literal["series", "resampled", "stretched"] = "series"
    """Whether the times are those in the table, an even grid, or even parts of each series' own length."""
    fold: str | None = None
    times: Sequence[str] = ()
    measures: Sequence[str] = ()
    grid: Sequence[float] = ()
    """Where each of `times` lies on the clock or within the period, unless they are the table's own."""

    def fit(self, draft: Draft) -> Work[Self]:
        keys, time = [*filter(None, [self.subject]), *self.time], draft.columns(self.time)
        for column in draft.columns(keys):
            yield from column.find_levels()
        measures = [column.name for column in draft.numeric_columns if column.name not in keys]
        if not measures or any(column.blank.all() for column in time):
            raise CoveyError(
                f"A series needs {quoted_list(keys)} filled in, and a column of numbers beside them."
            )
        if self.fold:
            grid, times = slots_of(self._days(time), self.fold)
        elif self.points == "series":
            grid, times = [], moments_of(time)[0]
        else:
            clock, sizes = clock_of(time), self._groups(draft).sizes
            count = int(np.clip(np.median(sizes), _FEWEST_STEPS, _MOST_STEPS))
            start, stop = (0, 100) if self.points == "stretched" else (np.nanmin(clock), np.nanmax(clock))
            grid = (start + (stop - start) * np.arange(count) / (count - 1)).tolist()
            times = [f"at {at:.0f}%" for at in grid] if self.points == "stretched" else titles_of(grid, time)
        return replace(self, times=times, measures=measures, grid=grid)

    def apply(self, draft: Draft) -> Work[None]:
        keys = [*filter(None, [self.subject]), *self.time]
        for column in draft.columns(keys):
            yield from column.find_levels()
        time, measures, groups = draft.columns(self.time), draft.columns(self.measures), self._groups(draft)
        if groups.count * len(self.times) * len(measures) > limits.current().cells:
            remedy = f"Resample the series{flag('--points resampled')}."
            raise CoveyError(f"{groups.count:,} series of {len(self.times):,} times do not fit. {remedy}")
        if self.subject:
            columns = [groups.label(*draft.columns([self.subject]))]
        else:
            columns = period_columns(self._days(time)[groups.firsts], str(self.fold))
        columns += self.carried(groups, [*keys, *self.measures])
        places = self._places(time, groups)
        if self.points == "stretched":
            first, last = groups.extent(clock_of(time)[groups.lines])
            unit = "days" if is_date(time[0]) else time[0].name
            columns.append(derived(f"Length ({unit})", last - first, is_feature=False))
        wanted = [f"{measure.name} {title}" for measure in measures for title in self.times]
        headings = iter(distinct_names([*(column.name for column in columns), *wanted])[len(columns) :])
        variables, has_time = {}, np.zeros((len(self.times), groups.count), bool)
        for measure in measures:
            measure.check()
            for means in self._by_time(measure, groups, places, has_time):
                yield Progress(PREPARING, 0)
                name = next(headings)
                exact = Column(name, Numerals(means, "."), "number", "feature", means)
                columns.append(derived(name, means) if self.grid else exact)
                variables[name] = measure.name

        known = ~np.isnan(places)
        pairs = (places * groups.count + groups.places)[known]
        if not self.grid and (again := len(pairs) - len(np.unique(pairs))):
            draft.notes.append(f"In {counted(again, 'row')} a subject and a time came again: a mean is used.")
        if timeless := int(np.count_nonzero(~known)):
            draft.notes.append(f"{were(timeless, 'row')} not used, for lack of a known time.")
        used, period = [*keys, *self.measures], {} if self.subject else {"noun": self.fold}
        yield from self.finish(draft, groups, used, columns, variables=variables, **period)
        filled = has_time.sum(axis=0)
        is_partial = (2 * filled < np.median(filled)) & (not self.subject)
        yield from draft.leave_out(is_partial[draft.rows], "is less than half recorded")
        yield from draft.leave_out(((filled == 1) & (len(self.times) > 2))[draft.rows], "has only one time")

    def _days(self, time: Sequence[Column]) -> Floats:
        if (days := days_of(time)) is None:
            raise CoveyError(f"To be folded, {quoted(time[0].name)} must hold dates, like 2024-03-31 18:00.")
        return days

    def _groups(self, draft: Draft) -> Groups:
        if self.subject:
            return Groups.by(draft.table, _respelt(draft.columns([self.subject])[0]))
        starts = folded(self._days(draft.columns(self.time)), str(self.fold))[0]
        periods = np.unique(starts[~np.isnan(starts)])
        owners = np.where(np.isnan(starts), -1, periods.searchsorted(starts))
        return Groups(draft.table, owners.astype(np.int64), len(periods))

    def _places(self, time: Sequence[Column], groups: Groups) -> Floats:
        """Where each line lies among `times`, or NaN. Only resampling puts a line between two of them."""
        if self.fold:
            within = folded(self._days(time), self.fold)[1][groups.lines]
            return np.where(np.isnan(within), np.nan, np.searchsorted(self.grid[1:], within, "right"))
        if not self.grid:
            (own, steps), places = moments_of(time), {title: place for place, title in enumerate(self.times)}
            return np.array([*(places.get(title, np.nan) for title in own), np.nan])[steps[groups.lines]]
        clock, start, stop = clock_of(time)[groups.lines], np.array(self.grid[0]), np.array(self.grid[-1])
        if self.points == "stretched":
            start, stop = (end[groups.places] for end in groups.extent(clock))
        along: Floats = np.clip((clock - start) / np.where(stop > start, stop - start, 1), 0, 1)
        return along * (len(self.grid) - 1)

    def _by_time(self, measure: Column, groups: Groups, places: Floats, has_time: np.ndarray) -> Floats:
        """Times by points: the mean of the nearest readings. Marks `has_time` where there are any."""
        numbers = np.asarray(measure.numbers)[groups.lines]
        known = ~np.isnan(numbers + places)
        numbers, places, owners = numbers[known], places[known], groups.places[known]
        cells = np.rint(places).astype(np.intp) * groups.count + owners
        counts = np.bincount(cells, minlength=has_time.size).reshape(has_time.shape)
        means = ratio(np.bincount(cells, numbers, counts.size).reshape(counts.shape), counts)
        has_time |= counts > 0
        if self.points == "series" or not known.any():
            return means
        between = _interpolated(numbers, places, owners, counts.shape)
        return np.where(counts >= _ENOUGH_TO_AVERAGE, means, between)

    def describe(self, draft: Draft) -> Words:
        whose = quoted(self.subject) if self.subject else self.fold
        how = {
            "series": f", averaged by the time of the {self.fold}" if self.fold else "",
            "resampled": f", resampled to {len(self.times)} even times",
            "stretched": f", resampled to {len(self.times)} even parts of its own length",
        }[self.points]
        sentence = (
            f"The rows were gathered into one series for each {whose}, over {quoted_list(self.time)}{how}; a "
            "variable was scaled over all its times together, and each row got its series' cluster."
        )
        return Words([sentence], f"one for each {whose}{how if self.subject else ''}")


def _interpolated(numbers: Floats, places: Floats, owners: np.ndarray, shape: tuple[int, ...]) -> Floats:
    """Times by subjects, level beyond each one's ends. Laid end to end, they take one interpolation."""
    steps, count = shape
    along = owners * (steps + 1.0) + places
    order = np.argsort(along, kind="stable")
    along, starts = along[order], np.arange(count + 1) * (steps + 1.0)
    edges = along.searchsorted(starts)
    first, last = along.take(edges[:-1], mode="clip"), along[edges[1:] - 1]
    wanted = np.clip(starts[:-1] + np.arange(steps)[:, None], first, last)
    return np.where(np.diff(edges) > 0, np.interp(wanted, along, numbers[order]), np.nan)


def _respelt(subject: Column) -> Column:
    """Two spellings are one subject, unless together they have more rows than any other has."""
    names, codes = subject.levels()
    sizes, usual, totals = tally(codes), usual_spellings(names), Counter[str]()
    for name, size in zip(names, sizes.tolist(), strict=True):
        totals[usual[name]] += size
    most = sizes.max(initial=0)
    return subject.with_levels_as({name: first for name, first in usual.items() if totals[first] <= most})
