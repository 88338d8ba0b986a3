"""Surveys, and other tables that are mostly ratings, ticks and categories."""

import re
from collections import Counter
from dataclasses import dataclass, field

import numpy as np

from covey.prepare.draft import Shaped
from covey.prepare.propose.base import Choices, Kind
from covey.prepare.propose.evidence.amounts import are_tallies
from covey.prepare.propose.evidence.codes import FEWEST_ROWS, code_columns, one_hot_sets
from covey.prepare.propose.evidence.statistics import Statistics
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.steps.encoders.scales import is_no_answer, scale_of
from covey.tables.infer.roles import CATEGORIES
from covey.tables.programs import heading_words
from covey.tables.table import Column, tidy

_MOST_LEVELS, _HIGHEST_RATING, _FEWEST_QUESTIONS = 12, 10, 3
# Who answered, or what became of them, describes the groups that the answers make.
_BACKGROUND = re.compile(
    r"((what is |what s )?your |respondent |household |annual |highest )*"
    r"(age|gender|sex|senior citizen|marital|education|income|race|ethnicity|occupation|employment|region"
    r"|country|location|nationality|language|alter|geschlecht|edad|sexo)"
    r"( (group|range|band|status|level|.* region))?"
    r"|how old are you|(.* )?(class|label|cluster|target|churn|outcome|segment|consent)|finished|status"
)
_QUESTION = re.compile(r"\?|^[Qq]\d|(\S+ ){5}")


@dataclass
class _Sorts:
    """The names of the columns, by what they hold."""

    ordered: list[str] = field(default_factory=list)
    """Ratings, worded scales and ticks."""
    categories: list[str] = field(default_factory=list)
    coded: list[str] = field(default_factory=list)
    """Categories written as numbers."""
    measures: list[str] = field(default_factory=list)
    background: list[str] = field(default_factory=list)
    one_hot: list[list[str]] = field(default_factory=list)
    flags: int = 0
    """How many of the `questions` are numbers that are just 0 or 1."""

    @property
    def questions(self) -> int:
        return len(self.ordered) - sum(map(len, self.one_hot))

    @property
    def unordered(self) -> int:
        return len(self.categories) + len(self.coded) + len(self.one_hot)

    @property
    def lead(self) -> float:
        """How many times the answers outnumber the measurements.

        Nearly every table of measurements has some flags and categories beside them, so those count for less.
        So does a measurement that says who answered, such as an age.
        """
        answers = self.questions - self.flags / 4 + self.unordered / 2
        return answers / max(0.1, sum(0.5 if _is_background(name) else 1 for name in self.measures))


class Survey(Kind):
    name = "survey"
    title = "a survey"
    help = "Ratings, ticks and categories. Worded answers keep their order, and each question counts once."
    aside = "the answers make up most of the table"
    figure = "heatmap"

    def recognises(self, stats: Statistics, recipe: Recipe) -> bool:
        sorts = _sort(stats, recipe)
        if recipe.columns is not None:
            # Features that were chosen by hand are a survey if none of them is a measurement.
            return not sorts.measures and sorts.questions > 0 and len(stats.rows) >= FEWEST_ROWS
        if recipe.transpose and sorts.questions < _FEWEST_QUESTIONS:
            return False
        if not stats.features.varying.names:
            return sorts.questions + sorts.unordered > 0
        if len(stats.rows) < FEWEST_ROWS:
            return False
        if are_tallies(stats.features) and len(sorts.ordered) <= len(stats.features.names):
            return False
        return sorts.lead > 1 and sorts.questions + sorts.unordered >= _FEWEST_QUESTIONS - (
            not sorts.measures
        )

    def could_be(self, stats: Statistics, recipe: Recipe) -> bool:
        sorts = _sort(stats, recipe)
        return sorts.lead > 0.5 and sorts.questions + sorts.unordered >= _FEWEST_QUESTIONS

    def arrange(self, stats: Statistics, recipe: Recipe) -> Choices:
        sorts = _sort(stats, recipe)
        answers = [*sorts.ordered, *sorts.categories, *sorts.coded]
        # Beside a battery of questions, a few categories say who answered or where, unless they ask too.
        if sorts.questions >= max(_FEWEST_QUESTIONS, 2 * sorts.unordered):
            answers = [name for name in sorts.ordered if not any(name in each for each in sorts.one_hot)]
            answers += filter(_QUESTION.search, sorts.categories)
        if recipe.transpose:
            answers = sorts.ordered
        if not answers:
            return {}
        others = [column.name for column in stats.table.columns if column.role == "feature"]
        roles = dict.fromkeys(others, "describe") | dict.fromkeys(answers, "feature")
        # Two rows differ in two columns of a set, and that must count as one difference.
        weights = {name: 0.7071 for each in sorts.one_hot for name in each if name in answers}
        coded = [name for name in sorts.coded if name in answers]
        return {"roles": roles, "weights": weights or None, "categories": coded or None}

    def propose(self, stats: Statistics, recipe: Recipe, shaped: Shaped) -> Choices:
        # Z-scores would blow up an answer that few gave, until those few were a cluster.
        return {"scale": "none" if recipe.transpose else "range"}


def _sort(stats: Statistics, recipe: Recipe) -> _Sorts:
    sorts, ticks = _Sorts(), dict[str, np.ndarray]()
    lines = {name: line for line, name in enumerate(stats.names)}
    ratings, codes = _ratings(stats), set(code_columns(stats))
    for column in stats.table.columns:
        name, line = column.name, lines.get(column.name)
        if line is None:
            if not _may_be_answers(column, recipe):
                continue
            texts = [tidy(text) for text in column.texts(stats.rows[~column.blank[stats.rows]])]
            sort = _sort_of_words(column, Counter(texts), len(stats.rows), sorts)
        elif stats.low[line] == stats.high[line]:
            # One mark and blanks are ticks, but one number that is no mark is just a constant.
            is_mark = stats.filled[line] < len(stats.rows) and stats.low[line] in range(1, 100)
            sort = sorts.ordered if is_mark else None
        elif column.role != "feature":
            sort = None
        elif name in ratings or (name in codes and stats.distinct[line] == 2):
            sort = sorts.ordered
            if stats.low[line] == 0 and stats.high[line] == 1:
                ticks[name] = stats.values[line] == 1
        else:
            sort = sorts.coded if name in codes else sorts.measures
        if sort is not None:
            is_background = sort is not sorts.measures and _is_background(name)
            (sorts.background if is_background else sort).append(name)
    ticks = {name: marks for name, marks in ticks.items() if name not in sorts.background}
    sorts.one_hot = one_hot_sets(list(ticks), list(ticks.values()))
    sorts.flags = len(ticks) - sum(map(len, sorts.one_hot))
    return sorts


def _is_background(name: str) -> bool:
    return bool(_BACKGROUND.fullmatch(heading_words(name)))


def _may_be_answers(column: Column, recipe: Recipe) -> bool:
    if column.numbers is not None or column.kind == "date":
        return False
    is_free = recipe.columns is None and column.name != recipe.truth
    return column.role == "feature" or (
        is_free and column.role == "describe" and column.aside in (None, CATEGORIES)
    )


def _sort_of_words(column: Column, tally: Counter[str], rows: int, sorts: _Sorts) -> list[str] | None:
    if len(tally) == 1:
        return sorts.ordered if tally.total() < rows else None
    if not tally or 2 * tally.total() < rows:
        return None
    if scale_of(tally):
        return sorts.ordered
    few = sum(not is_no_answer(answer) for answer in tally) <= _MOST_LEVELS
    return sorts.categories if few or column.role == "feature" else None


def _ratings(stats: Statistics) -> set[str]:
    """Whole numbers on a short scale, which several columns share from end to end."""
    short = stats.whole & (stats.high <= _HIGHEST_RATING) & (stats.low >= -5) & (stats.high - stats.low > 1)
    ends = Counter(zip(stats.low[short].tolist(), stats.high[short].tolist(), strict=True))
    shared = [end for end, count in ends.items() if count >= _FEWEST_QUESTIONS]
    # Nobody may have given some question the lowest rating, or the highest.
    inside = np.zeros(len(short), bool)
    for low, high in shared:
        inside |= (stats.low >= low) & (stats.high <= high)
    is_battery = np.count_nonzero(short & inside) >= 0.75 * np.count_nonzero(short)
    return set(stats.where(short if is_battery else short & inside).names)
