"""How many clusters? The rule's choice among one method's candidates, with the usual curves beside it."""

from dataclasses import dataclass

import numpy as np

from covey.algorithms.base import Algorithm, Candidate
from covey.assess.judge.rule import choose, options_of
from covey.assess.judge.survey import Survey
from covey.assess.sample import COMPARED_ROWS, centres
from covey.assess.scores.internal import silhouettes
from covey.assess.separation.gaps import find_gaps
from covey.reprs import Brief
from covey.work import Work, as_part

STAGE = "Trying each number of clusters"


@dataclass(frozen=True)
class Trial:
    k: int
    agreement: float
    """With the other methods."""
    groups: int
    """How many sets of clusters are parted from each other by gaps."""
    spread: float
    """The share of the sum of squares that is left within the clusters. The elbow is in this."""
    silhouette: float | None


@dataclass(frozen=True)
class Sweep(Brief):
    k: int
    """The suggestion."""
    natural: bool
    """Whether gaps part its clusters."""
    sentence: str
    trials: list[Trial]


def suggest_k(survey: Survey, algorithm: Algorithm) -> Work[Sweep]:
    options = yield from as_part(options_of(survey, algorithm), STAGE, 0, 0)
    if not options:
        return Sweep(1, False, "All the rows are alike.", [])
    best = choose(survey, options)
    shown = {each.k: each for each in sorted(options, key=survey.score) if each.k <= max(15, 2 * best.k)}
    trials = yield from _trials(survey, sorted((shown | {best.k: best}).values(), key=lambda each: each.k))
    trial = next(each for each in trials if each.k == best.k)
    if trial.groups == 1:
        split = f"For a split anyway, other methods agree most with k = {best.k}."
        return Sweep(best.k, False, f"No natural groups were found by this method. {split}", trials)
    is_whole = trial.groups == best.k
    why = "gaps part all its clusters" if is_whole else f"its clusters form {trial.groups} groups"
    return Sweep(best.k, True, f"k = {best.k} is suggested: {why}.", trials)


def _trials(survey: Survey, candidates: list[Candidate]) -> Work[list[Trial]]:
    sample, trials = survey.sample, list[Trial]()
    axes, scored = sample.axes.matrix, np.arange(min(len(sample), COMPARED_ROWS), dtype=np.int64)
    distances = yield from as_part(sample.data.take(scored).distances(), STAGE, 0, 0)
    for candidate in candidates:
        labels, done = survey.labels(candidate), len(trials) / len(candidates)
        gaps = yield from as_part(find_gaps(sample, labels), STAGE, done, done)
        widths = yield from as_part(silhouettes(distances, labels[scored]), STAGE, done, done)
        spread = np.square(axes - centres(axes, labels, candidate.k)[labels]).sum() / np.square(axes).sum()
        silhouette = None if np.isnan(widths).all() else float(np.nanmean(widths))
        agreement = survey.agreement(candidate)
        trials.append(Trial(candidate.k, agreement, max(1, len(gaps.groups)), float(spread), silhouette))
    return trials
