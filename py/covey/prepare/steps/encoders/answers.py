"""Worded answers are scored in the order of their scale, and ticks as 0 and 1."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import Self

import numpy as np

from covey.arrays import Floats
from covey.errors import CoveyError
from covey.prepare.draft import Draft
from covey.prepare.steps.base import Step, Words
from covey.prepare.steps.encoders.scales import AnswerScale, is_ticks, scale_of, tally_of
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
        scales, given, ticked = dict[str, AnswerScale](), dict[AnswerScale, dict[str, int]](), []
        ordered = {}
        for column in draft.table.columns:
            name = column.name
            if column.role != "feature" or (
                name not in self.levels and (name in self.categories or not self.by_scale)
            ):
                continue
            if column.numbers is not None and name not in self.levels:
                ticked += [name] if is_mark(column.numbers) else []
                continue
            answers, _ = yield from column.find_levels()
            if order := self.levels.get(name) or column.order:
                ordered[name] = _in_order(column, order)
            elif len(answers) == 1 and column.missing:
                ticked.append(name)
            elif scale := scale_of(tally_of(column)):
                scales[name] = scale
                given.setdefault(scale, {}).update(_steps(scale, answers))
        scores = {scale: _scored(scale, steps) for scale, steps in given.items()}
        for steps in dict.fromkeys(tuple(self.levels[name]) for name in ordered if name in self.levels):
            names = [name for name in ordered if tuple(self.levels.get(name, ())) == steps]
            draft.notes.append(
                f"In {quoted_list(names)}, low is {quoted(steps[0])} and high is {quoted(steps[-1])}."
            )
        by_column = {name: scores[scale] for name, scale in scales.items()} | ordered
        return replace(self, ticked=ticked, scores=by_column) if ticked or by_column else None

    def apply(self, draft: Draft) -> Work[None]:
        scored, unplaced = [], dict[str, None]()
        for column in draft.table.columns:
            if column.name in self.ticked:
                numbers = np.where((yield from column.find_blank()), 0.0, 1.0)
            elif scores := self.scores.get(column.name):
                answers, codes = yield from column.find_levels()
                scores = (
                    _with_new(scores, answers) if draft.is_new and column.name not in self.levels else scores
                )
                unplaced |= dict.fromkeys(answer for answer in answers if answer not in scores)
                numbers = np.array([*(scores.get(answer, np.nan) for answer in answers), np.nan])[codes]
            else:
                continue
            scored.append(replace(column, kind="number", numbers=numbers, fault=None))
        draft.derive(scored)
        if self.ticked:
            draft.notes.append(
                f"In {counted(len(self.ticked), 'column')} of ticks, a blank counts as not ticked."
            )
        if unplaced:
            draft.notes.append(
                f"An answer that is on no scale counts as a blank: {quoted_list(list(unplaced))}."
            )

    def describe(self, draft: Draft) -> Words:
        are_ticks = all(set(scores.values()) <= {0, 1} for scores in self.scores.values())
        return Words(
            [
                f"The worded answers in {counted(len(self.scores) + len(self.ticked), 'column')} were scored "
                "in the order of their scale, one point a step, and ticks as 0 and 1."
            ],
            "ticks as 0 and 1" if are_ticks else "worded answers in their order",
        )


def is_mark(numbers: Floats) -> bool:
    """Whether these are ticks: one small whole number, and blanks. A few rows cannot show that."""
    low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
    return bool(
        len(numbers) >= FEWEST_ROWS and low == high and low in range(1, 100) and np.isnan(numbers).any()
    )


def scores_of(column: Column, order: Sequence[str]) -> dict[str, float]:
    """For one column in the `order` given, or its own, or on a known scale."""
    if order or column.order:
        return _in_order(column, order or column.order)
    scale = scale_of(tally_of(column))
    return _scored(scale, _steps(scale, column.levels()[0])) if scale else {}


def _in_order(column: Column, order: Sequence[str]) -> dict[str, float]:
    answers = column.levels()[0]
    if answers and set(order).isdisjoint(answers):
        raise CoveyError(
            f"{quoted(column.name)} has none of the levels {quoted_list(order)}. It holds "
            f"{quoted_list(answers)}: list those, lowest first."
        )
    return {level: float(step) for step, level in enumerate(order, 1)}


def _steps(scale: AnswerScale, answers: Sequence[str]) -> dict[str, int]:
    return {answer: step for answer in answers if (step := scale.step_of(answer)) is not None}


def _scored(scale: AnswerScale, steps: Mapping[str, int]) -> dict[str, float]:
    """The steps that the survey offered count 1, 2, 3 and so on, and ticks 0 and 1."""
    if not scale.steps or is_ticks(scale):
        return {answer: float(step) for answer, step in steps.items()}
    offered = sorted({*scale.middle, *steps.values()})
    return {answer: offered.index(step) + 1.0 for answer, step in steps.items()}


def _with_new(scores: Mapping[str, float], answers: Sequence[str]) -> Mapping[str, float]:
    """An answer that nobody gave before falls between its neighbours on the scale."""
    if all(answer in scores for answer in answers) or not (scale := scale_of(Counter(list(scores)))):
        return scores
    new = _steps(scale, answers)
    if not scale.steps or is_ticks(scale):
        return _scored(scale, new) | dict(scores)
    known = sorted({step: scores[answer] for answer, step in _steps(scale, list(scores)).items()}.items())
    steps, values = zip(*known, strict=True)
    return {answer: float(np.interp(step, steps, values)) for answer, step in new.items()} | dict(scores)
