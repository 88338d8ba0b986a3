"""Worded answers are scored in the order of their scale, and ticks as 0 and 1."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import Self

import numpy as np

from covey.errors import CoveyError
from covey.prepare.draft import Draft
from covey.prepare.steps.base import Step, Words
from covey.prepare.steps.encoders.scales import AnswerScale, scale_of, tally_of
from covey.tables.table import Column
from covey.wording import counted, quoted, quoted_list
from covey.work import Work

# In fewer rows, any measurement may happen to take one value, or two.
FEWEST_ROWS = 12


class Answers(Step):
    categories: Sequence[str] = ()
    """The columns that stay categories, whatever their words."""
    ticked: Sequence[str] = ()
    """The columns of one mark and blanks."""
    scores: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """For each worded column, the score of every answer that was given on its scale, in any column."""
    levels: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """The orders that were given, which come before any scale."""
    by_scale: bool = True
    """Whether the other columns are scored too."""
    is_spent = True

    def fit(self, draft: Draft) -> Work[Self | None]:
        scales, scores, ticked = dict[AnswerScale, list[Column]](), {}, []
        for column in (column for column in draft.table.columns if column.role == "feature"):
            is_free = self.by_scale and column.name not in self.categories
            if column.name in self.levels or (is_free and column.numbers is None and column.order):
                scores[column.name] = scores_of(column, self.levels.get(column.name, ()))
            elif is_free and (yield from is_mark(column)):
                ticked.append(column.name)
            elif is_free and column.numbers is None and (scale := scale_of(tally_of(column))):
                scales.setdefault(scale, []).append(column)
        for scale, columns in scales.items():
            shared = scale.scores_of(answer for column in columns for answer in column.levels()[0])
            scores |= {column.name: shared for column in columns}
        for order in dict.fromkeys(tuple(self.levels[name]) for name in scores if name in self.levels):
            names = quoted_list([name for name in scores if tuple(self.levels.get(name, ())) == order])
            draft.notes.append(f"In {names}, low is {quoted(order[0])} and high is {quoted(order[-1])}.")
        return replace(self, ticked=ticked, scores=scores) if ticked or scores else None

    def apply(self, draft: Draft) -> Work[None]:
        scored, unplaced = [], dict[str, None]()
        for column in draft.table.columns:
            if column.name in self.ticked:
                numbers = np.where((yield from column.find_blank()), 0.0, 1.0)
            elif scores := self.scores.get(column.name):
                answers, codes = yield from column.find_levels()
                if draft.is_new and column.name not in self.levels:
                    scores = _with_new(scores, answers)
                unplaced |= dict.fromkeys(answer for answer in answers if answer not in scores)
                numbers = np.array([*(scores.get(answer, np.nan) for answer in answers), np.nan])[codes]
            else:
                continue
            scored.append(replace(column, kind="number", numbers=numbers, fault=None))
        draft.derive(scored)
        if ticked := len(self.ticked):
            draft.notes.append(f"In {counted(ticked, 'column')} of ticks, a blank counts as not ticked.")
        if strays := quoted_list(list(unplaced)):
            draft.notes.append(f"An answer that is on no scale counts as a blank: {strays}.")

    def describe(self, draft: Draft) -> Words:
        are_ticks = all(set(scores.values()) <= {0, 1} for scores in self.scores.values())
        answers = f"The worded answers in {counted(len(self.scores) + len(self.ticked), 'column')}"
        sentence = f"{answers} were scored in their scale's order, one point a step, and ticks as 0 and 1."
        return Words([sentence], "ticks as 0 and 1" if are_ticks else "worded answers in their order")


def is_mark(column: Column) -> Work[bool]:
    """Whether it holds ticks: blanks, and one word or one small whole number. A few rows cannot show that."""
    if column.numbers is None:
        return len((yield from column.find_levels())[0]) == 1 and column.missing > 0
    low, high = np.fmin.reduce(column.numbers), np.fmax.reduce(column.numbers)
    return bool(
        low == high and low in range(1, 100) and len(column.numbers) >= FEWEST_ROWS and column.missing
    )


def scores_of(column: Column, order: Sequence[str]) -> dict[str, float]:
    """For one column in the `order` given, or its own, or on a known scale."""
    answers, order = column.levels()[0], order or column.order
    if not order:
        scale = scale_of(tally_of(column))
        return scale.scores_of(answers) if scale else {}
    if answers and set(order).isdisjoint(answers):
        raise CoveyError(
            f"{quoted(column.name)} has none of the levels {quoted_list(order)}. It holds "
            f"{quoted_list(answers)}: list those, lowest first."
        )
    return {level: float(step) for step, level in enumerate(order, 1)}


def _with_new(scores: Mapping[str, float], answers: Sequence[str]) -> Mapping[str, float]:
    """An answer that nobody gave before falls between its neighbours on the scale."""
    if all(answer in scores for answer in answers) or not (scale := scale_of(dict.fromkeys(scores, 1))):
        return scores
    if not scale.steps:
        return scale.scores_of(answers) | dict(scores)
    steps, values = zip(*sorted((at, scores[old]) for old, at in scale.steps_of(scores).items()), strict=True)
    between = {new: float(np.interp(at, steps, values)) for new, at in scale.steps_of(answers).items()}
    return between | dict(scores)
