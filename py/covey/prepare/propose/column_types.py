"""The type of each column that could be a feature."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from covey.prepare.propose.evidence.statistics import Statistics
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.steps.encoders.answers import FEWEST_ROWS, is_mark
from covey.prepare.steps.encoders.cycles import HOURS, coordinates_of, phases_of
from covey.prepare.steps.encoders.scales import scale_of, tally_of
from covey.tables.infer.roles import CATEGORICAL
from covey.tables.programs import heading_words
from covey.tables.table import Column
from covey.work import Work

# A category with more levels, or with few rows to each, says who or where more than what sort.
_MOST_LEVELS, _ROWS_A_LEVEL = 20, 3
_HIGHEST_RATING, FEWEST_QUESTIONS = 10, 3

_MOST_CODES = 12
_CATEGORY = re.compile(
    r"(.* )?(region|channel|type|gender|sex|group|status|category|zone|department|dept|branch|brand|race"
    r"|ethnicity|marriage|marital|occupation|religion|origin|country|state|city|site|batch|treatment|colou?r"
    r"|method|mode|season|weekday|segment|district|team|location|condition)"
)

# Each period, with the headings that hint at it.
_PERIODS = {
    HOURS: re.compile(r"(?!.*\bper )(.* )?(hour|hr|stunde|heure|hora)( of( the)? day)?|time of day"),
    7: re.compile(r"(.* )?(weekday|day of( the)? week|dayofweek|dow|wday|wochentag)"),
    12: re.compile(r"(?!.*\bper )(.* )?(month|mnth|monat|mois|mes)( of( the)? year)?"),
    360: re.compile(r"(.* )?(direction|dir|bearing|azimuth|heading|aspect|hue)( (deg|degrees))?"),
    366: re.compile(r"day of( the)? year|dayofyear|doy|yday"),
}
# With no hint, hours and degrees show by filling their range to both ends, where an amount would thin out.
_UNMISTAKABLE, _LEAST_AT_AN_END = (HOURS, 360), 0.02
# The share of steps backwards: a half in a shuffled column, and one a day in a log.
_OUT_OF_ORDER = 0.25


@dataclass
class ColumnTypes:
    """Each is a list of names, and no column is in two."""

    amounts: list[str] = field(default_factory=list)
    ratings: list[str] = field(default_factory=list)
    """Ordered answers in numbers."""
    answers: list[str] = field(default_factory=list)
    """Ordered answers in words."""
    flags: list[str] = field(default_factory=list)
    categories: list[str] = field(default_factory=list)
    codes: list[str] = field(default_factory=list)
    """Categories written as numbers."""
    one_hot: list[list[str]] = field(default_factory=list)
    """Sets of flags, each of which is one category."""
    cycles: dict[str, float] = field(default_factory=dict)
    """With their periods."""
    position: list[str] = field(default_factory=list)
    levels: dict[str, list[str]] = field(default_factory=dict)
    """For the `answers` that are on no known scale, their order."""

    def order(self, levels: dict[str, list[str]]) -> None:
        """Takes these categories for answers."""
        self.levels, self.answers = levels, [*self.answers, *levels]
        self.categories = [name for name in self.categories if name not in levels]

    @property
    def labels(self) -> list[list[str]]:
        """The columns of each unordered variable."""
        return [*([name] for name in (*self.flags, *self.categories, *self.codes)), *self.one_hot]


def column_types(stats: Statistics, recipe: Recipe) -> Work[ColumnTypes]:
    types, ticks = ColumnTypes(), dict[str, np.ndarray]()
    lines = {name: line for line, name in enumerate(stats.names)}
    ratings, codes = _ratings(stats), set(code_columns(stats))
    types.position = [column.name for column in coordinates_of(stats.table)]
    cycles = _numeric_cycles(stats)
    for column in stats.table.columns:
        name, line = column.name, lines.get(column.name)
        if line is None:
            yield from _add_words(types, column, recipe)
        elif stats.low[line] == stats.high[line]:
            types.flags += [name] if (yield from is_mark(column)) else []
        elif column.role != "feature" or name in types.position:
            continue
        elif name in codes and stats.distinct[line] == 2:
            types.flags.append(name)
            if stats.low[line] == 0 and stats.high[line] == 1:
                ticks[name] = stats.values[line] == 1
        elif name in cycles:
            types.cycles[name] = cycles[name]
        elif name in ratings:
            types.ratings.append(name)
        else:
            (types.codes if name in codes else types.amounts).append(name)
    types.one_hot = _one_hot_sets(list(ticks), list(ticks.values()))
    in_sets = {name for each in types.one_hot for name in each}
    types.flags = [name for name in types.flags if name not in in_sets]
    return types


def _add_words(types: ColumnTypes, column: Column, recipe: Recipe) -> Work[None]:
    is_feature, is_free = column.role == "feature", recipe.columns is None and column.name != recipe.truth
    if column.numbers is not None or not (is_feature or is_free):
        return
    if column.kind == "date":
        if _is_time_of_day(column) and 2 * column.missing <= len(column.cells):
            types.cycles[column.name] = HOURS
        return
    if not is_feature and (column.role != "describe" or column.aside not in (None, *CATEGORICAL)):
        return
    if (yield from is_mark(column)):
        types.flags.append(column.name)
    elif len(tally := tally_of(column)) < 2 or 2 * column.missing > len(column.cells):
        return
    elif column.order:
        types.answers.append(column.name)
    elif scale := scale_of(tally):
        (types.flags if scale.is_ticks else types.answers).append(column.name)
    elif is_feature or len(tally) <= min(_MOST_LEVELS, len(column.cells) / _ROWS_A_LEVEL):
        types.categories.append(column.name)


def _ratings(stats: Statistics) -> set[str]:
    """Whole numbers on a short scale, which several columns share from end to end."""
    short = stats.whole & (stats.high <= _HIGHEST_RATING) & (stats.low >= -5) & (stats.high - stats.low > 1)
    ends = Counter(zip(stats.low[short].tolist(), stats.high[short].tolist(), strict=True))
    shared = [end for end, count in ends.items() if count >= FEWEST_QUESTIONS]
    # Nobody may have given some question the lowest rating, or the highest.
    inside = np.zeros(len(short), bool)
    for low, high in shared:
        inside |= (stats.low >= low) & (stats.high <= high)
    is_battery = np.count_nonzero(short & inside) >= 0.75 * np.count_nonzero(short)
    return set(stats.where(short if is_battery else short & inside).names)


def code_columns(stats: Statistics) -> list[str]:
    """Those that hold just 0 and 1, or 1 and 2, or a few whole numbers under the name of a category."""
    if len(stats.rows) < FEWEST_ROWS:
        return []
    flags = (stats.high - stats.low == 1) & ((stats.low == 0) | (stats.low == 1))
    few = (stats.distinct <= min(_MOST_CODES, len(stats.rows) / 4)) & (stats.low >= 0) & (stats.high < 100)
    return [
        stats.names[line]
        for line in np.flatnonzero(stats.whole & few & (stats.high > stats.low)).tolist()
        if flags[line] or _CATEGORY.fullmatch(heading_words(stats.names[line]))
    ]


def _one_hot_sets(names: list[str], ticks: list[np.ndarray]) -> list[list[str]]:
    """The runs of columns in which no row has two ticks, so that together they are one category."""
    sets, start = [], 0
    while start < len(names):
        stop, taken = start + 1, ticks[start].copy()
        while stop < len(names) and not (taken & ticks[stop]).any():
            taken |= ticks[stop]
            stop += 1
        # Rare ticks miss each other by chance. A set has a tick in every row, unless its first level was
        # dropped, and then its names show it.
        stems = {re.split(r"[_.:= ]", name)[0] for name in names[start:stop]}
        if stop - start > 1 and (taken.all() or (len(stems) == 1 and taken.mean() > 0.25)):
            sets.append(names[start:stop])
            start = stop
        else:
            start += 1
    return sets


def _numeric_cycles(stats: Statistics) -> dict[str, float]:
    """The period of each column of numbers that is a cycle."""
    hinted, shown = dict[str, float](), dict[str, float]()
    for period, heading in _PERIODS.items():
        fits = (stats.low >= 0) & (stats.high <= period) & (stats.high - stats.low > period / 2)
        for line in np.flatnonzero(fits).tolist():
            name, turns = stats.names[line], stats.values[line] / period
            ends = min(np.count_nonzero(turns < 1 / 12), np.count_nonzero(turns >= 11 / 12))
            is_full = stats.low[line] < period / 48 and 23 / 24 * period <= stats.high[line] < period
            if heading.fullmatch(heading_words(name)):
                hinted[name] = period
            elif period in _UNMISTAKABLE and is_full and ends > max(2, _LEAST_AT_AN_END * len(turns)):
                shown[name] = period
    # Several such columns are scores with one ceiling.
    return hinted | (shown if len(shown) <= 2 else {})


def _is_time_of_day(column: Column) -> bool:
    """Times that run down a log as its rows' names are only its order."""
    if ":" not in "".join(column.cells.sample(20)) or (hours := phases_of(column)) is None:
        return False
    return column.role != "label" or bool(np.mean(np.diff(hours) < 0) > _OUT_OF_ORDER)
