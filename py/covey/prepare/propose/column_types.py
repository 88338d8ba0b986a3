"""The type of each column that could be a feature."""

from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from covey.prepare.propose.evidence.circles import coordinates_of, is_time_of_day, numeric_cycles
from covey.prepare.propose.evidence.codes import code_columns, one_hot_sets
from covey.prepare.propose.evidence.statistics import Statistics
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.steps.encoders.answers import is_mark
from covey.prepare.steps.encoders.cycles import HOURS
from covey.prepare.steps.encoders.scales import is_ticks, scale_of, tally_of
from covey.tables.infer.roles import CATEGORIES
from covey.tables.table import Column
from covey.work import Work

# A category with more levels, or with few rows to each, says who or where more than what sort.
_MOST_LEVELS, _ROWS_A_LEVEL = 20, 3
_HIGHEST_RATING, FEWEST_QUESTIONS = 10, 3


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
    cycles = numeric_cycles(stats)
    for column in stats.table.columns:
        name, line = column.name, lines.get(column.name)
        if line is None:
            yield from _add_words(types, column, recipe)
        elif stats.low[line] == stats.high[line]:
            types.flags += [name] if is_mark(np.asarray(column.numbers)) else []
        elif column.role != "feature" or name in types.position:
            continue
        elif name in codes and stats.distinct[line] == 2:
            types.flags.append(name)
            if stats.low[line] == 0 and stats.high[line] == 1:
                ticks[name] = stats.values[line] == 1
        elif name in cycles:
            types.cycles[name] = cycles[name]
        else:
            (types.ratings if name in ratings else types.codes if name in codes else types.amounts).append(
                name
            )
    types.one_hot = one_hot_sets(list(ticks), list(ticks.values()))
    in_sets = {name for each in types.one_hot for name in each}
    types.flags = [name for name in types.flags if name not in in_sets]
    return types


def _add_words(types: ColumnTypes, column: Column, recipe: Recipe) -> Work[None]:
    is_feature, is_free = column.role == "feature", recipe.columns is None and column.name != recipe.truth
    if column.numbers is not None or not (is_feature or is_free):
        return
    if column.kind == "date":
        if is_time_of_day(column) and 2 * column.missing <= len(column.cells):
            types.cycles[column.name] = HOURS
        return
    if not is_feature and (column.role != "describe" or column.aside not in (None, CATEGORIES)):
        return
    yield from column.find_levels()
    tally = tally_of(column)
    if len(tally) == 1 and column.missing:
        types.flags.append(column.name)
    elif len(tally) < 2 or 2 * column.missing > len(column.cells):
        return
    elif column.order:
        types.answers.append(column.name)
    elif scale := scale_of(tally):
        (types.flags if is_ticks(scale) else types.answers).append(column.name)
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
