"""Surveys, and other tables that are mostly ratings, ticks and categories."""

import re
from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np

from covey.arrays import Floats
from covey.prepare.kinds.base import Choices, Kind, Shaped
from covey.prepare.kinds.evidence.amounts import are_tallies
from covey.prepare.kinds.evidence.codes import FEWEST_ROWS, code_columns, one_hot_sets
from covey.prepare.kinds.evidence.scales import Scale, is_no_answer, is_ticks, scale_of
from covey.prepare.kinds.evidence.statistics import Statistics
from covey.prepare.recipe.recipe import Recipe
from covey.tables.infer.roles import CATEGORIES
from covey.tables.programs import heading_words
from covey.tables.table import Column, Table, tidy
from covey.wording import counted, quoted_list
from covey.work import Work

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
        asked = {*(recipe.columns or ()), *(n for n, r in (recipe.roles or {}).items() if r == "feature")}
        if recipe.columns is not None or not asked.isdisjoint(sorts.measures):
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
        if recipe.distance.binary or recipe.transpose:
            answers = sorts.ordered
        if not answers:
            return {}
        # Gower distance is made for measurements and answers together.
        others = [] if recipe.distance.mixed else [c.name for c in stats.table.columns if c.role == "feature"]
        roles = dict.fromkeys(others, "describe") | dict.fromkeys(answers, "feature")
        # Two rows differ in two columns of a set, and that must count as one difference.
        weight = 0.5 if recipe.distance.weighted else 0.7071
        weights = {name: weight for each in sorts.one_hot for name in each if name in answers}
        coded = [name for name in sorts.coded if name in answers]
        return {"roles": roles, "weights": weights or None, "categories": coded or None}

    def before_transposing(self, table: Table, recipe: Recipe) -> Work[Table]:
        return (yield from self.reshape(Shaped(table, table), replace(recipe, transpose=False), table)).table

    def reshape(self, shaped: Shaped, recipe: Recipe, fitted: Table) -> Work[Shaped]:
        if recipe.transpose:
            return shaped
        known = [c for c in fitted.columns if c.role == "feature" and c.name not in (recipe.categories or ())]
        scales: dict[str, Scale] = {}
        used: dict[Scale, set[int]] = {}
        ticked = set()
        for column in known:
            answers, codes = yield from column.find_levels()
            tally = dict(zip(answers, np.bincount((codes + 1).astype(np.intp))[1:].tolist(), strict=True))
            if len(answers) == 1 and column.missing:
                ticked.add(column.name)
            elif column.numbers is None and (scale := scale_of(tally)):
                scales[column.name] = scale
                steps = (scale.step_of(answer) for answer in answers)
                used.setdefault(scale, set(scale.middle)).update(s for s in steps if s is not None)
        columns, unplaced = [], dict[str, None]()
        for column in shaped.table.columns:
            if column.name in ticked:
                column = _as_numbers(column, np.where((yield from column.find_blank()), 0.0, 1.0))
            elif scale := scales.get(column.name):
                answers, codes = yield from column.find_levels()
                scores = _scores(scale, answers, sorted(used[scale]))
                unplaced |= dict.fromkeys(
                    a for a, score in zip(answers, scores, strict=True) if score != score
                )
                column = _as_numbers(column, np.append(scores, np.nan)[codes])
            columns.append(column)
        notes = list(shaped.notes)
        if ticked:
            notes.append(f"In {counted(len(ticked), 'column')} of ticks, a blank counts as not ticked.")
        if unplaced:
            notes.append(f"An answer that is on no scale counts as a blank: {quoted_list(list(unplaced))}.")
        return replace(shaped, table=replace(shaped.table, columns=columns), notes=notes)

    def propose(self, stats: Statistics, recipe: Recipe, shaped: Shaped) -> Choices:
        if recipe.transpose:
            return {"scale": "none"}
        # Z-scores would blow up an answer that few gave, until those few were a cluster.
        return {} if recipe.distance.weighted or recipe.row_z else {"scale": "range"}

    def steps(self, recipe: Recipe, shaped: Shaped) -> list[str]:
        ticks = [len(column.levels()[0]) <= 2 for column in _worded(shaped)]
        return [] if not ticks else ["ticks as 0 and 1" if all(ticks) else "worded answers in their order"]

    def methods_text(self, recipe: Recipe, shaped: Shaped) -> list[str]:
        if not (worded := _worded(shaped)):
            return []
        return [
            f"The worded answers in {counted(len(worded), 'column')} were scored in the order of their "
            "scale, one point a step, and ticks as 0 and 1."
        ]


def _worded(shaped: Shaped) -> list[Column]:
    pairs = zip(shaped.source.columns, shaped.table.columns, strict=False)
    return [old for old, new in pairs if old.numbers is None and new.numbers is not None]


def _as_numbers(column: Column, numbers: Floats) -> Column:
    return replace(column, kind="number", numbers=numbers, fault=None)


def _scores(scale: Scale, answers: list[str], used: list[int]) -> list[float]:
    """The steps that the survey offered count 1, 2, 3 and so on, and ticks 0 and 1."""
    steps = [np.nan if (step := scale.step_of(answer)) is None else step for answer in answers]
    if not scale.steps or is_ticks(scale):
        return steps
    return list(np.interp(steps, used, np.arange(1.0, len(used) + 1)).tolist())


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
    is_free = recipe.columns is None and column.name not in (*(recipe.roles or ()), recipe.truth)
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
