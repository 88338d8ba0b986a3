"""How many clusters? Tries each k, and suggests the most that gaps keep apart."""

from dataclasses import dataclass, replace

import numpy as np

from covey.algorithms.base import Algorithm, Model
from covey.arrays import Floats, Ints, distinct_rows
from covey.assess.sample import Sample, draw_sample
from covey.assess.scores.internal import SCORED_ROWS, silhouettes
from covey.assess.separation.adjacency import survey
from covey.assess.separation.gaps import ENOUGH_ROWS, LEVEL, find_gaps
from covey.assess.stability.bootstrap import Bootstrap
from covey.assess.stability.branches import runs_of
from covey.assess.verdict import doubts
from covey.errors import CoveyError
from covey.prepare.prepare import Prepared
from covey.work import Progress, Work, as_part

STAGE = "Trying each number of clusters"
_USUAL, _MOST = 10, 30
_RESAMPLES = 10
_SPLITS = 3
_CLEAN_SHARE = 0.75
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
class Sweep:
    k: int
    """The suggestion. Without natural groups, the k with the best silhouette."""
    natural: bool
    label: str
    sentence: str
    trials: list[Trial]
    notes: list[str]


def suggest_k(prepared: Prepared, model: Model | None = None) -> Work[Sweep]:
    """If `model` has a tree with a level cut, it is that tree whose cuts are tried."""
    prepared = replace(prepared, recipe=prepared.recipe.changed({"k": 1}))
    algorithm, tree = prepared.recipe.method, model and model.dendrogram
    sample = draw_sample(prepared, SCORED_ROWS)
    yield Progress(STAGE, 0)
    runs = (
        (yield from as_part(runs_of(tree.linkage), STAGE, 0, 0))
        if tree and tree.cut_height is not None
        else None
    )
    joins = runs.joins(sample.points) if runs else None
    ground = yield from as_part(survey(sample), STAGE, 0, 0)
    distances = yield from as_part(sample.dataset.distances(), STAGE, 0, 0)
    resampled = draw_sample(prepared, Algorithm.resampled_rows)
    among = np.searchsorted(sample.points, resampled.points)
    most = distinct_rows(np.nan_to_num(sample.dataset.matrix), min(_MOST, max(2, len(sample) // 2)))
    trials = [Trial(1, 1.0, None, None, 1, False)]
    whole = yield from _scatter(distances, np.zeros(len(sample), np.int64))
    last, tried = min(most, _USUAL), {}
    while (k := len(trials) + 1) <= last:
        done = (k - 2) / last
        try:
            fitted = yield from as_part(_fit(algorithm.with_k(k), sample, joins, k), STAGE, done, done)
        except CoveyError:  # The algorithm cannot make this many clusters of the sample.
            last = k - 1
            break
        own = fitted.labels
        # The best of many tries is a likelier fluke than one, so each must pass a stricter test.
        gaps = yield from as_part(find_gaps(ground, own, k, LEVEL / 2, _SPLITS), STAGE, done, done)
        widths = yield from as_part(silhouettes(distances, own), STAGE, done, done)
        stability = yield from as_part(
            _stability(resampled, replace(fitted, labels=own[among]), k), STAGE, done, done
        )
        spread = (yield from as_part(_scatter(distances, own), STAGE, done, done)) / (whole or 1)
        groups = len(gaps.groups)
        trials.append(Trial(k, spread, float(np.nanmean(widths)), stability, groups, gaps.found))
        tried[k] = own, gaps
        # Go on for as long as more clusters still find more groups.
        if groups > max(trial.groups for trial in trials[:-1]) or (gaps.found and _best(trials).k == k):
            last = min(most, max(last, k + 3))
        yield Progress(STAGE, done)

    notes = sample.note("The sweep")
    if not tried:
        return Sweep(1, False, "No natural groups", "All the rows are alike.", trials, notes)
    if any(trial.has_gap for trial in trials):
        k, sentence = _natural(trials, len(sample))
        return Sweep(k, True, f"k = {k}", sentence, trials, notes)
    k = _best(trials).k
    own, gaps = tried[k]
    hint, obstacle = yield from as_part(doubts(ground, own, gaps, k), STAGE, 1, 1)
    fallback = f"If you need a split anyway, k = {k} has the tightest clusters (the best silhouette)."
    if hint or obstacle or gaps.has("category"):
        label, finding = (
            "No k can be suggested",
            f"No k can be suggested: none up to {last} was shown to follow a gap.",
        )
    else:
        label, finding = (
            "No natural groups at any k",
            f"No natural groups: no gap was found for any k up to {last}.",
        )
    return Sweep(k, False, label, f"{finding} {fallback}", trials, notes)


def _natural(trials: list[Trial], rows: int) -> tuple[int, str]:
    """The k that finds the most groups without cutting many up, or a larger one with tighter clusters."""
    # Where the clusters get too small for gaps to show, a lack of them is nothing against a k.
    tightest = _best([trial for trial in trials if trial.has_gap or rows < ENOUGH_ROWS * trial.k])
    clean = [trial for trial in trials if trial.groups >= _CLEAN_SHARE * trial.k]
    chosen = max(clean, key=lambda trial: (trial.groups, trial.silhouette or 0, -trial.k))
    if tightest.k > chosen.k:
        chosen, why = tightest, "the table has gaps, and this k has the tightest clusters"
    elif chosen.groups == chosen.k:
        why = "it is the largest k at which gaps part all the clusters"
    else:
        why = f"its clusters form {chosen.groups} groups with gaps between them"
    richest = max(trials, key=lambda trial: trial.groups)
    more = f" At k = {richest.k}, the clusters form {richest.groups} groups with gaps between them."
    return chosen.k, f"k = {chosen.k} is suggested: {why}." + more * (richest.groups > chosen.k)


def _best(trials: list[Trial]) -> Trial:
    return max(trials, key=lambda trial: -2 if trial.silhouette is None else trial.silhouette)


def _fit(algorithm: Algorithm, sample: Sample, joins: tuple[Ints, Ints] | None, k: int) -> Work[Model]:
    """A Model of the sample. `joins` are those of its points in the whole tree, which is not cut itself."""
    if joins is None:
        return (yield from algorithm.fit(sample.dataset))
    (order, between), labels = joins, np.zeros(len(sample), np.int64)
    labels[order[1:]] = np.cumsum(between >= len(sample.prepared.rows) - k)
    return Model(algorithm=algorithm, labels=labels)


def _stability(sample: Sample, own: Model, k: int) -> Work[float]:
    bootstrap = Bootstrap(sample, own, k)
    for _ in range(_RESAMPLES):
        yield from bootstrap.resample()
    return float(np.mean([value for value in bootstrap.stability if value is not None]))


def _scatter(distances: Floats, labels: Ints) -> Work[float]:
    """The sum of squares about each cluster's centre, which the distances give without coordinates."""
    sizes, total = np.bincount((labels + 1).astype(np.intp))[labels + 1], 0.0
    for start in range(0, len(labels), _ROWS_A_STEP):
        part = slice(start, start + _ROWS_A_STEP)
        within = np.square(distances[part]) * (labels[part, None] == labels)
        total += float((within.sum(axis=1) / sizes[part]).sum())
        yield Progress(STAGE, 0)
    return total / 2
