"""The search for a lower objective than a descent reaches by itself.

A descent only nudges centroids, so it cannot take one from where it is wasted to where it is
needed. Each trial here makes a bolder change, descends, and is kept if it comes out lower:

- A breath adds centroids among badly served rows and then removes the least useful, as in
  Fritzke's breathing k-means (2020). It mends clusters that were merged or split.
- A perturbation moves every centroid a little. It mends borders, which matters where there are no gaps.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from covey.algorithms.kmeans.budget import CALL
from covey.algorithms.kmeans.initialisation import far_rows
from covey.algorithms.kmeans.partition import Partition
from covey.arrays import Floats
from covey.randomness import Random
from covey.work import Work

# These are shares of the mean cluster's part of the objective.
_TOLERANCE = 2e-5
"""A step that gains less ends a trial's descent."""
_REAL_GAIN = 0.02
"""A trial that gains more has mended a real fault, and there may be others."""
_ACCEPTANCE = 0.1
"""Early on, the search goes on from a trial that is up to this much worse, to leave a rut."""
# Clusters this far apart leave the search nothing to find, so it stops after this many fruitless trials.
_FAR_APART, _FAILURES_IF_APART = 3, 10


@dataclass(frozen=True)
class Solution:
    objective: float
    centroids: Floats
    labels: NDArray[np.int32]
    errors: Floats


def room_for(k: int) -> int:
    """The most centroids that a search for k holds at once."""
    return k + max(3, k // 10)


def descend(partition: Partition, max_steps: int, tolerance: float = _TOLERANCE) -> Work[Solution]:
    """Where Hartigan's steps lead from the centroids just placed."""
    yield from partition.hartigan(max_steps, tolerance * partition.objective / partition.k)
    return (yield from _measured(partition))


def search(
    partition: Partition, best: Solution, random: Random, work: float, max_steps: int
) -> Work[Solution]:
    """The best solution found from `best`. After so much `work` it goes on only while it mends real faults.

    It stops sooner after many trials in a row that found nothing better.
    """
    meter, k = partition.meter, len(best.centroids)
    most = min(k - 1, len(partition.X) - k, room_for(k) - k)
    current, end, failures, improving = best, meter.spent + work, 0, 2
    # With many clusters there are many faults, so the first breaths are deep.
    depth = min(most, k // 10)
    while (improving or meter.spent < end) and failures < k * (k + 6) and best.objective and most:
        kind, size, acceptance = random.uniform(3).tolist()
        if depth > 1:
            yield from _breathe(partition, current, depth, random, keep_new=False)
        elif kind < 0.3 and not improving:
            yield from _perturb(partition, current, random)
        else:
            count = 1 + int(size * min(most, 3, k / 2))
            yield from _breathe(partition, current, count, random, keep_new=kind > 0.65 and not improving)
        share = current.objective / k
        target = current.objective + _ACCEPTANCE * share * acceptance * max(0, end - meter.spent) / work
        yield from partition.hartigan(max_steps, _TOLERANCE * share, target)
        yield from meter.charge(10 * CALL)
        before = best.objective
        if partition.objective < target:
            current = yield from _measured(partition)
            best = min(best, current, key=lambda solution: solution.objective)
        gain = before - best.objective
        failures = 0 if gain > _TOLERANCE * share else failures + 1
        if failures == _FAILURES_IF_APART and _are_far_apart(best):
            break
        if gain > _REAL_GAIN * share:
            improving = 2
        elif depth > 1:
            depth = depth * 2 // 3
        else:
            improving = max(0, improving - 1)
    return best


def _are_far_apart(solution: Solution) -> bool:
    """Whether merging any two clusters would cost many times what splitting any one could gain."""
    centroids, k = solution.centroids, len(solution.centroids)
    sizes = np.maximum(1, np.bincount(solution.labels, minlength=k))
    least = _FAR_APART * np.bincount(solution.labels, solution.errors, k).max()
    for one in range(1, k):
        squares = np.square(centroids[:one] - centroids[one]).cumsum(axis=1)[:, -1]
        if (squares * sizes[:one] * sizes[one] / (sizes[:one] + sizes[one])).min() <= least:
            return False
    return True


def _measured(partition: Partition) -> Work[Solution]:
    yield from partition.place(partition.centroids)
    arrays = partition.centroids, partition.labels, partition.errors
    return Solution(partition.objective, arrays[0].copy(), arrays[1].copy(), arrays[2].copy())


def _perturb(partition: Partition, start: Solution, random: Random) -> Work[None]:
    k, columns = start.centroids.shape
    sizes = np.maximum(1, np.bincount(start.labels, minlength=k))
    spreads = np.sqrt(np.bincount(start.labels, start.errors, k) / sizes / columns)
    noise = 2 * random.uniform(k * columns).reshape(k, columns) - 1
    yield from partition.place(start.centroids + noise * spreads[:, None], start.labels)


def _breathe(
    partition: Partition, start: Solution, count: int, random: Random, *, keep_new: bool
) -> Work[None]:
    """Adds `count` centroids and removes as many. With `keep_new`, it cannot just undo itself."""
    X, k = partition.X, len(start.centroids)
    rows = yield from far_rows(X, start.errors.copy(), count, 2, random, partition.meter)
    yield from partition.place(np.concatenate([start.centroids, X[rows]]), start.labels)
    yield from partition.hartigan(3)
    yield from partition.place(partition.centroids)

    utilities = np.bincount(partition.labels, partition.runners_up - partition.errors, k + count)
    losses = utilities * (1 + random.uniform(k + count) / 2)
    kept = np.ones(k + count, np.bool_)
    for _ in range(count):
        least = np.flatnonzero(kept[: k if keep_new else None])
        least = least[losses[least].argmin()]
        kept[least] = False
        # Two close centroids each look useless only because of the other.
        gaps = np.square(partition.centroids - partition.centroids[least]).cumsum(axis=1)[:, -1]
        losses[np.where(kept, gaps, np.inf).argmin()] = np.inf
    yield from partition.place(partition.centroids[kept], (kept.cumsum() - 1).take(partition.labels))
