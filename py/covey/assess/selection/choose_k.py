"""How many clusters? Tries each k, and suggests the most that gaps keep apart, by the verdict's own test."""

from dataclasses import dataclass, replace

import numpy as np

from covey.algorithms.base import Algorithm, Model
from covey.arrays import Floats, Ints, distinct_rows
from covey.assess.sample import Sample, draw_sample
from covey.assess.scores.internal import SCORED_ROWS, silhouettes
from covey.assess.separation.gaps import find_gaps
from covey.assess.separation.sample import DensitySample, density_sample
from covey.assess.stability.bootstrap import Bootstrap
from covey.assess.stability.branches import runs_of
from covey.errors import CoveyError
from covey.metrics.dataset import Dataset
from covey.prepare.prepare import Prepared
from covey.reprs import Brief
from covey.work import Progress, Work, as_part

STAGE = "Trying each number of clusters"
_USUAL, _MOST = 10, 30
_RESAMPLES = 10
# A k follows the gaps if its clusters form this many groups for each of them.
_CLEAN_SHARE = 0.75
_FULL_EFFORT_ROWS = 3000
_ROWS_A_STEP = 250


@dataclass(frozen=True)
class Trial:
    k: int
    spread: float
    """The share of the sum of squares that is left within the clusters. The elbow is in this."""
    silhouette: float | None
    stability: float | None
    """The clusters' mean."""
    groups: int
    """How many sets of clusters are parted from each other by gaps."""
    has_gap: bool


@dataclass(frozen=True)
class Sweep(Brief):
    k: int
    """The suggestion. Where no k follows the gaps, the one with the best silhouette."""
    natural: bool
    label: str
    sentence: str
    trials: list[Trial]
    notes: list[str]


def suggest_k(
    prepared: Prepared, model: Model | None = None, tested: DensitySample | None = None
) -> Work[Sweep]:
    """If `model` has a tree with a level cut, it is that tree whose cuts are tried."""
    prepared = replace(prepared, recipe=prepared.recipe.changed({"k": 1}))
    algorithm, tree = prepared.recipe.method, model and model.dendrogram
    tested = tested or (yield from as_part(density_sample(prepared), STAGE, 0, 0))
    data, joins = (yield from as_part(Sample(prepared, tested.points).compact(), STAGE, 0, 0)), None
    if tree and tree.cut_height is not None:
        joins = (yield from as_part(runs_of(tree.linkage), STAGE, 0, 0)).joins(tested.points)
    scored, resampled = (
        draw_sample(prepared, most, among=tested.points)
        for most in (SCORED_ROWS, algorithm.resampled_rows // 2)
    )
    distances = yield from as_part(scored.dataset.distances(), STAGE, 0, 0)
    whole = yield from _within_squares(distances, np.zeros(len(scored), np.int64))
    most = distinct_rows(np.nan_to_num(data.matrix), min(_MOST, max(2, len(data) // 2)))
    trials, last = [Trial(1, 1.0, None, None, 1, False)], min(most, _USUAL)
    while (k := len(trials) + 1) <= last:
        done = (k - 2) / last
        try:
            fitting = _fit(algorithm.with_k(k), data, joins, len(prepared.rows) - k)
            fitted = yield from as_part(fitting, STAGE, done, done)
        except CoveyError:  # The algorithm cannot make this many clusters of the sample.
            break
        own, again = (fitted.labels[tested.points.searchsorted(part.points)] for part in (scored, resampled))
        gaps = yield from as_part(find_gaps(tested, fitted.labels, k), STAGE, done, done)
        widths = yield from as_part(silhouettes(distances, own), STAGE, done, done)
        stability = yield from as_part(
            _stability(resampled, replace(fitted, labels=again), k), STAGE, done, done
        )
        spread = (yield from as_part(_within_squares(distances, own), STAGE, done, done)) / (whole or 1)
        groups = max(1, len(gaps.groups))
        # Go on for as long as more clusters still find more groups.
        if groups > max(trial.groups for trial in trials):
            last = min(most, max(last, k + 3))
        trials.append(Trial(k, spread, float(np.nanmean(widths)), stability, groups, gaps.found))
        yield Progress(STAGE, done)
    drawn = scored.note("Each score") if len(scored) < len(tested) else []
    return _suggestion(trials, [*tested.notes, *drawn])


def _suggestion(trials: list[Trial], notes: list[str]) -> Sweep:
    if len(trials) == 1:
        return Sweep(1, False, "No natural groups", "All the rows are alike.", trials, notes)
    richest = max(trials, key=lambda trial: trial.groups)
    at_most = f"At k = {richest.k}, the clusters form {richest.groups} groups with gaps between them."
    if clean := [trial for trial in trials if trial.has_gap and trial.groups >= _CLEAN_SHARE * trial.k]:
        best = max(clean, key=lambda trial: trial.groups)
        why = f"its clusters form {best.groups} groups with gaps between them"
        if best.groups == best.k:
            why = "it is the largest k at which gaps part all the clusters"
        sentence = f"k = {best.k} is suggested: {why}."
        if richest.groups > best.groups:
            sentence += f" {at_most}"
        return Sweep(best.k, True, f"k = {best.k}", sentence, trials, notes)
    k = max(trials[1:], key=lambda trial: trial.silhouette or 0).k
    finding = f"No natural groups: no gap parts the clusters for any k up to {len(trials)}."
    if richest.has_gap:
        finding = f"No k makes this method follow the gaps, though another method may. {at_most}"
    fallback = f"For a split anyway, k = {k} has the tightest clusters (the best silhouette)."
    return Sweep(k, False, "No k follows a gap", f"{finding} {fallback}", trials, notes)


def _fit(algorithm: Algorithm, data: Dataset, joins: tuple[Ints, Ints] | None, merges: int) -> Work[Model]:
    """`joins` are those of the rows in the whole table's tree, of which the first `merges` are kept."""
    if joins is None:
        return (
            yield from algorithm.fit(data) if len(data) <= _FULL_EFFORT_ROWS else algorithm.refit(data, 0)
        )
    (order, between), labels = joins, np.zeros(len(data), np.int64)
    labels[order[1:]] = np.cumsum(between >= merges)
    return Model(algorithm=algorithm, labels=labels)


def _stability(sample: Sample, own: Model, k: int) -> Work[float | None]:
    bootstrap = Bootstrap(sample, own, k)
    for _ in range(_RESAMPLES):
        yield from bootstrap.resample()
    known = [value for value in bootstrap.stability if value is not None]
    return sum(known) / len(known) if known else None


def _within_squares(distances: Floats, labels: Ints) -> Work[float]:
    """The sum of squares about each cluster's centre, which the distances give without coordinates."""
    sizes, total = np.bincount((labels + 1).astype(np.intp))[labels + 1], 0.0
    for start in range(0, len(labels), _ROWS_A_STEP):
        part = slice(start, start + _ROWS_A_STEP)
        within = np.square(distances[part]) * (labels[part, None] == labels)
        total += float((within.sum(axis=1) / sizes[part]).sum())
        yield Progress(STAGE, 0)
    return total / 2
