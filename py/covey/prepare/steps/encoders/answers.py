"""Worded answers are scored in the order of their scale, and ticks as 0 and 1."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np

from covey.prepare.draft import Draft
from covey.prepare.steps.base import Step, Words
from covey.prepare.steps.encoders.scales import Scale, is_ticks, scale_of
from covey.wording import counted, quoted_list
from covey.work import Work


@dataclass(frozen=True, eq=False)
class Answers(Step):
    categories: Sequence[str] = ()
    """The columns that stay categories, whatever their words."""
    ticked: Sequence[str] = ()
    """The columns of one mark and blanks."""
    scores: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    """For each worded column, the score of every answer that was given on its scale, in any column."""
    is_spent = True

    def fit(self, draft: Draft) -> Work[Self | None]:
        scales, given, ticked = dict[str, Scale](), dict[Scale, dict[str, int]](), []
        for column in draft.table.columns:
            if column.role != "feature" or column.name in self.categories:
                continue
            answers, codes = yield from column.find_levels()
            tally = dict(zip(answers, np.bincount((codes + 1).astype(np.intp))[1:].tolist(), strict=True))
            if len(answers) == 1 and column.missing:
                ticked.append(column.name)
            elif column.numbers is None and (scale := scale_of(tally)):
                scales[column.name] = scale
                given.setdefault(scale, {}).update(_steps(scale, answers))
        scores = {scale: _scored(scale, steps) for scale, steps in given.items()}
        fitted = replace(self, ticked=ticked, scores={name: scores[scale] for name, scale in scales.items()})
        return fitted if ticked or scales else None

    def apply(self, draft: Draft) -> Work[None]:
        scored, unplaced = [], dict[str, None]()
        for column in draft.table.columns:
            if column.name in self.ticked:
                numbers = np.where((yield from column.find_blank()), 0.0, 1.0)
            elif scores := self.scores.get(column.name):
                answers, codes = yield from column.find_levels()
                scores = _with_new(scores, answers) if draft.is_new else scores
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


def _steps(scale: Scale, answers: Sequence[str]) -> dict[str, int]:
    return {answer: step for answer in answers if (step := scale.step_of(answer)) is not None}


def _scored(scale: Scale, steps: Mapping[str, int]) -> dict[str, float]:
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
