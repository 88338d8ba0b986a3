"""How a seeded fit shares out its effort among starts, groups and the search."""

from collections.abc import Callable

import numpy as np

from covey.algorithms.kmeans.budget import pass_cost
from covey.algorithms.kmeans.initialisation import plus_plus, random_rows
from covey.algorithms.kmeans.partition import Partition
from covey.algorithms.kmeans.regroup import find_groups, regroup
from covey.algorithms.kmeans.search import Solution, descend, room_for, search
from covey.arrays import Floats
from covey.randomness import Random
from covey.work import Work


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
