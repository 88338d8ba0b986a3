"""Where EM starts, and the search over k and the form of the covariances."""

from collections.abc import Sequence
from functools import partial
from typing import Any

import numpy as np

from covey.algorithms.kmeans.fit import fit_kmeans
from covey.algorithms.kmeans.initialisation import plus_plus
from covey.algorithms.kmeans.partition import nearest
from covey.algorithms.mixture.em import Rows, Run
from covey.algorithms.mixture.gaussians import is_correlated
from covey.arrays import Floats, Ints, distinct_rows
from covey.kernels.arithmetic import multiply
from covey.randomness import Random, starts_for
from covey.work import Work

MOST_CLUSTERS = 30
# Every start takes a few steps, and only the most likely go on (Biernacki, Celeux and Govaert, 2003).
_TRIAL_STEPS = 8
_SEARCH_STEPS = 60
# In log likelihood for each row. One parameter costs more than this in BIC, up to 40,000 rows.
_SEARCH_TOLERANCE = 1e-4
# A form is given up after this many values of k that did not better its score.
_PATIENCE = 3
_RANDOM_STARTS = 10
# A form gets as many starts as can take a step in this many cells, and is regrouped only if it gets all.
_STARTS_CELLS = 60_000_000


def rank(run: Run, criterion: str) -> tuple[bool, float]:
    return run.is_degenerate(), run.score(criterion)


def search(
    rows: Rows,
    forms: Sequence[str],
    k: int | None,
    criterion: str,
    seed: int,
    thorough: bool,
    start: Ints | None,
) -> Work[Run]:
    order = partial(rank, criterion=criterion)
    finalists = [] if k else (yield from sweep(rows, forms, criterion, seed))
    if k or thorough:
        # These runs owe nothing to the sweep but k, so that asking for that k repeats them.
        k, finalists = k or min(finalists, key=order).k, []
        starts = [(yield from kmeans_labels(rows.points, k, seed, thorough))]
        starts += [] if start is None else [start]
        if k > 1 and any(map(is_correlated, forms)):
            starts.append((yield from _sphered_labels(rows, k, seed, thorough)) if rows.X.size else starts[0])
        wanted = len(starts) + (_RANDOM_STARTS if thorough and k > 1 else 0)
        affordable = {form: max(3, _STARTS_CELLS // (len(rows.X) * rows.cells(form, k))) for form in forms}
        starts += yield from random_starts(
            rows.points, k, seed, min(wanted, max(affordable.values())) - len(starts)
        )
        for form, count in affordable.items():
            run = yield from best_run(rows, form, k, starts[:count])
            finalists.append((yield from regrouped(run)) if thorough and count >= wanted else run)
    return min(finalists, key=order)


def sweep(rows: Rows, forms: Sequence[str], criterion: str, seed: int) -> Work[list[Run]]:
    """The best run found for each form and each k from 1, for as long as a larger k promises more."""
    runs: dict[str, list[Run]] = {form: [] for form in forms}
    for k in range(1, distinct_rows(rows.points, MOST_CLUSTERS) + 1):
        hopeful = [
            form for form in forms if not is_past_its_best([rank(run, criterion) for run in runs[form]])
        ]
        if not hopeful:
            break
        labels = yield from kmeans_labels(rows.points, k, seed)
        for form in hopeful:
            starts = [labels, _split_worst(runs[form][-1])] if k > 1 else [labels]
            runs[form].append((yield from best_run(rows, form, k, starts)))
    return [run for form in forms for run in runs[form]]


def is_past_its_best(scores: Sequence[Any]) -> bool:
    """`scores` are for each k so far, and lower is better."""
    return bool(scores) and len(scores) - 1 - scores.index(min(scores)) >= _PATIENCE


def kmeans_labels(X: Floats, k: int, seed: int, thorough: bool = False) -> Work[Ints]:
    restarts, steps = (10, 50) if thorough else (starts_for(len(X)) // 2 + 1, 20)
    # Rows that differ only in how their blanks were filled are one row here.
    k = distinct_rows(X, k)
    return (yield from fit_kmeans(X, k, seed=seed, effort="quick", restarts=restarts, max_steps=steps)).labels


def _sphered_labels(rows: Rows, k: int, seed: int, thorough: bool) -> Work[Ints]:
    """With equal spread in every direction, so that k-means can see groups that lie side by side."""
    run = rows.run("full", 1)
    yield from run.start(np.zeros(len(rows.X), np.int64))
    sphered = multiply(rows.X, np.tril(run.gaussians.whiteners[0]).T)
    points = np.hstack([sphered, rows.points[:, rows.X.shape[1] :]])
    return (yield from kmeans_labels(points, k, seed, thorough))


def random_starts(X: Floats, k: int, seed: int, count: int) -> Work[list[Ints]]:
    """Rows by their nearest k-means++ seed: more varied than k-means, which cuts across long clusters."""
    random, starts = Random(seed, 1), []
    for _ in range(count):
        starts.append(nearest(X, (yield from plus_plus(X, distinct_rows(X, k), random)))[0])
    return starts


def best_run(rows: Rows, form: str, k: int, starts: Sequence[Ints]) -> Work[Run]:
    """Successive halving: the more likely half of the runs go on, until one is left."""
    distinct: dict[bytes, Run] = {}
    for labels in starts:
        if (key := labels.tobytes()) not in distinct:
            distinct[key] = rows.run(form, k)
            yield from distinct[key].start(labels)
    runs = [distinct[labels.tobytes()] for labels in starts]
    while len(runs) > 1:
        for run in dict.fromkeys(runs):
            yield from run.advance(0 if run.converged else _TRIAL_STEPS, _SEARCH_TOLERANCE)
        runs = sorted(runs, key=lambda run: rank(run, "bic"))[: (len(runs) + 1) // 2]
    yield from runs[0].advance(0 if runs[0].converged else _SEARCH_STEPS, _SEARCH_TOLERANCE)
    return runs[0]


def regrouped(run: Run) -> Work[Run]:
    """Drops each of the smallest components in turn and splits another, while that is more likely.

    EM cannot move a component across empty space by itself (Ueda, Nakano, Ghahramani and Hinton, 2000).
    """
    for _ in range(run.k if run.k > 2 else 0):
        starts = []
        for dropped in np.argsort(run.sizes, kind="stable")[:3]:
            fewer = Run(run.rows, run.gaussians.taking(np.delete(np.arange(run.k), dropped)))
            yield from fewer.start()
            yield from fewer.advance(2, _SEARCH_TOLERANCE)
            starts += [_split_worst(fewer, place) for place in range(min(3, fewer.k))]
        other = yield from best_run(run.rows, run.gaussians.form, run.k, starts)
        degenerate, score = rank(run, "bic")
        if rank(other, "bic") >= (degenerate, score - 2 * _SEARCH_TOLERANCE * run.rows.total):
            break
        run = other
    return run


def _split_worst(run: Run, place: int = 0) -> Ints:
    """The run's labels, with its most scattered cluster (or the next) halved along its widest column."""
    X, labels = run.rows.points, run.labels()
    steps = X - run.centres[labels]
    squares = steps * steps
    worst = np.argsort(-np.bincount(labels, squares.cumsum(axis=1)[:, -1], run.k), kind="stable")[place]
    members = np.flatnonzero(labels == worst)
    if len(members):
        column = squares[members].cumsum(axis=0)[-1].argmax()
        labels[members[steps[members, column] > 0]] = run.k
    return labels
