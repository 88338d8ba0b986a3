"""The entry point of k-means: checks the request, shares out the effort, and settles the answer."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from covey.algorithms.base import check_enough
from covey.algorithms.kmeans.budget import Meter, pass_cost
from covey.algorithms.kmeans.initialisation import plus_plus, random_rows
from covey.algorithms.kmeans.partition import Partition
from covey.algorithms.kmeans.regroup import find_groups, regroup
from covey.algorithms.kmeans.search import Solution, descend, room_for, search
from covey.algorithms.kmeans.span import in_own_span, is_wide
from covey.arrays import Floats, Ints, as_matrix, distinct_rows, whole_number
from covey.errors import CoveyError
from covey.labels import renumbered, size_order
from covey.randomness import Random
from covey.reprs import Brief
from covey.work import Work, as_part, finish

Effort = Literal["best", "quick"]

MAX_STEPS = 1000
LARGEST = 1e140


@dataclass(frozen=True, eq=False)
class KMeansFit(Brief):
    labels: Ints
    """Each row's nearest centroid, from 0."""
    centroids: Floats
    inertia: float
    """The objective: the sum of squared distances from the rows to their centroids."""
    converged: bool
    """Whether each centroid is also the mean of its rows."""
    steps: int
    """The steps of the last descent."""


def kmeans(
    X: ArrayLike,
    k: int,
    *,
    seed: int = 0,
    init: str | ArrayLike = "k-means++",
    max_steps: int = MAX_STEPS,
    restarts: int | None = None,
    effort: Effort = "best",
) -> KMeansFit:
    """Divide rows into `k` non-empty clusters, each about its mean.

    Parameters
    ----------
    X : array-like of shape (n_rows, n_columns)
        Used unscaled.
    k : int
        The number of clusters.
    seed : int, default=0
        The same seed gives the same clusters on every platform.
    init : {"k-means++", "random"} or array-like of shape (k, n_columns), default="k-means++"
        From given centroids it takes plain Lloyd's steps, and keeps their order. Otherwise clusters
        are numbered by falling size.
    max_steps : int, optional
        The most steps of any one descent.
    restarts : int, optional
        How many seeded starts to take the best of.
    effort : {"best", "quick"}, default="best"
        "best" goes on from the best start by local search.

    Returns
    -------
    KMeansFit
        With `labels`, `centroids`, `inertia`, `converged` and `steps`.

    References
    ----------
    Arthur and Vassilvitskii, "k-means++: the advantages of careful seeding", SODA 2007.

    Examples
    --------
    >>> import covey
    >>> covey.kmeans([0, 2, 10, 12], 2).labels
    array([0, 0, 1, 1])
    """
    return finish(
        fit_kmeans(X, k, seed=seed, init=init, max_steps=max_steps, restarts=restarts, effort=effort)
    )


def fit_kmeans(
    X: ArrayLike,
    k: int,
    *,
    seed: int = 0,
    init: str | ArrayLike = "k-means++",
    max_steps: int = MAX_STEPS,
    restarts: int | None = None,
    effort: Effort = "best",
) -> Work[KMeansFit]:
    """`kmeans`, reporting its progress."""
    X = _bounded(as_matrix(X))
    k, max_steps = whole_number("k", k, 1), whole_number("max_steps", max_steps, 0)
    distinct = distinct_rows(X, k + 1)
    check_enough(distinct, k)
    meter = Meter(5 * pass_cost(X, k) + search_work(X, k) / 2)
    yield from meter.charge(8 * X.size)
    if not isinstance(init, str):
        partition = Partition(X, k, meter)
        yield from partition.place(_given(init, k, X.shape[1]))
        return (yield from _finished(partition, *(yield from partition.lloyd(max_steps))))
    if init not in ("k-means++", "random"):
        raise CoveyError(f'init must be "k-means++", "random" or centroids, not {init!r}.')
    if effort not in ("best", "quick"):
        raise CoveyError(f'effort must be "best" or "quick", not {effort!r}.')
    restarts = (3 if effort == "quick" else 1) if restarts is None else whole_number("restarts", restarts, 1)
    random = Random(seed)
    partition = Partition(X, room_for(k), meter)
    start = partial(best_start, k=k, init=init, restarts=restarts, random=random, max_steps=max_steps)
    searches = effort == "best" and 1 < k < distinct
    if searches and is_wide(X):
        span = yield from as_part(in_own_span(X), "Finding clusters", 0, 0)
        best = yield from best_found(Partition(span, room_for(k), meter), k, start, random, max_steps)
        partition.adopt(X[:k], best.labels)
        yield from partition.recentre()
        best = replace(best, centroids=partition.centroids.copy())
    elif searches:
        best = yield from best_found(partition, k, start, random, max_steps)
    else:
        best = yield from start(partition)
    return (yield from _polished(partition, best, max_steps))


def _polished(partition: Partition, best: Solution, max_steps: int) -> Work[KMeansFit]:
    """`best` taken to convergence, with its clusters numbered by falling size, ties by first row."""
    yield from partition.place(best.centroids, best.labels)
    steps = yield from partition.hartigan(max_steps)
    # Hartigan's steps keep running sums. Summing afresh makes the answer depend on the labels alone.
    yield from partition.recentre()
    converged = yield from partition.place(partition.centroids)
    if not converged:
        more, converged = yield from partition.lloyd(max_steps - steps)
        steps += more
    labels = partition.labels.astype(np.int64)
    order = size_order(labels)
    order = np.append(order, np.flatnonzero(np.bincount(partition.labels, minlength=partition.k) == 0))
    partition.adopt(partition.centroids[order], renumbered(labels, order))
    return (yield from _finished(partition, steps, converged))


def _finished(partition: Partition, steps: int, converged: bool) -> Work[KMeansFit]:
    """The fit, with every label naming the nearest centroid and no cluster empty."""
    converged &= yield from partition.place(partition.centroids)
    while not (sizes := np.bincount(partition.labels, minlength=partition.k)).all():
        if not partition.objective:
            raise CoveyError("The rows differ too little to be told apart. Scale the columns, or lower k.")
        partition.centroids[sizes.argmin()] = partition.X[partition.errors.argmax()]
        yield from partition.place(partition.centroids)
        converged = False
    labels = partition.labels.astype(np.int64)
    return KMeansFit(labels, partition.centroids.copy(), partition.objective, bool(converged), steps)


def _bounded(values: Floats) -> Floats:
    if max(values.max(), -values.min()) > LARGEST:
        raise CoveyError(f"Numbers beyond {LARGEST:g} are too large to square and add. Scale the columns.")
    return values


def _given(init: ArrayLike, k: int, columns: int) -> Floats:
    centroids = _bounded(as_matrix(init))
    if centroids.shape != (k, columns):
        rows, width = centroids.shape
        raise CoveyError(f"init must hold {k} centroids of {columns} columns, not {rows} of {width}.")
    return centroids


def search_work(X: Floats, k: int) -> float:
    """It grows with k for a small table, and buys a few dozen trials on a larger one."""
    return max(2e7 * min(k, 150), min(150 * pass_cost(X, k), 4e9))


def best_start(
    partition: Partition, k: int, init: str, restarts: int, random: Random, max_steps: int
) -> Work[Solution]:
    X, best = partition.X, None
    for _ in range(restarts):
        start = (
            random_rows(X, k, random)
            if init == "random"
            else (yield from plus_plus(X, k, random, partition.meter))
        )
        yield from partition.place(start)
        found = yield from descend(partition, max_steps, tolerance=1e-3)
        if best is None or found.objective < best.objective:
            best = found
    assert best is not None
    return best


def best_found(
    whole: Partition, k: int, start: Callable[[Partition], Work[Solution]], random: Random, max_steps: int
) -> Work[Solution]:
    """The best solution that the default effort finds, going on from `start`."""
    X, meter, sample = whole.X, whole.meter, whole
    # A sample shows where the centroids belong nearly as well as a long table does.
    enough = max(25_000, 250 * k)
    if len(X) > 2 * enough:
        sample = Partition(X[random.integers(len(X), enough)], room_for(k), meter)
    work = search_work(sample.X, k)

    best = yield from start(sample)
    groups = yield from find_groups(sample.X, best, work, random, meter)
    if groups:
        best = yield from regroup(sample, groups, best, random, max_steps)
    best = yield from search(sample, best, random, work, max_steps)
    if sample is whole:
        return best

    yield from whole.place(best.centroids)
    representative = _is_representative(best, whole)
    best = yield from descend(whole, max_steps)
    if groups:
        best = yield from regroup(whole, groups, best, random, max_steps)
    # With no work to spend, the search goes on only while it finds real faults.
    return best if representative else (yield from search(whole, best, random, 1, max_steps))


def _is_representative(sampled: Solution, whole: Partition) -> bool:
    """Whether each cluster is as large and as tight in the whole table as the sample made it look.

    It is not if the sample missed a small, far group, or made too much of one.
    """
    k = whole.k
    sizes, seen = np.bincount(whole.labels, minlength=k), np.bincount(sampled.labels, minlength=k)
    if seen.min() < 100:
        return False
    predicted = np.bincount(sampled.labels, sampled.errors, k) * sizes / seen
    deviations = np.abs(np.bincount(whole.labels, whole.errors, k) - predicted)
    return bool(deviations.max() < 0.05 * whole.objective / k)
