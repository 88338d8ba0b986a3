"""In a table with more groups than clusters, the question is which groups share a cluster.

No single row gains by leaving its group, so a descent cannot answer it. Here each group becomes one
heavy row, and those move among the clusters by threshold accepting (Dueck and Scheuer, 1990).
"""

from typing import NamedTuple

import numpy as np

from covey.algorithms.kmeans.budget import CALL, Meter, distances
from covey.algorithms.kmeans.initialisation import far_rows
from covey.algorithms.kmeans.partition import Partition
from covey.algorithms.kmeans.search import Solution, descend
from covey.arrays import Floats, total
from covey.kernels.loader import loops
from covey.randomness import Random
from covey.work import Work

_LEAST_GAIN = 0.02
"""What a seed must gain to stand for a group, over the mean cluster's part of the objective."""
_MISSES = 4
_MOST_CYCLES = 6
# Each sweep's most slack, over the mean group's part of the objective. The last few only descend.
_SCHEDULE = np.maximum(np.arange(80, -3, -1), 0) / 80


class Seeding(NamedTuple):
    seeds: Floats
    cycles: int
    """How many the budget affords."""


def find_groups(X: Floats, best: Solution, work: float, random: Random, meter: Meter) -> Work[Seeding | None]:
    """Adds seeds until a new one gains too little. None unless there are over k, and they beat `best`."""
    (rows, columns), k = X.shape, len(best.centroids)
    a_group = distances(k * len(_SCHEDULE), columns)
    most = min(4 * k + 50, int(work / (distances(4 * rows, columns) + a_group)))
    if most <= k:
        return None
    errors, seeds, misses = np.full(rows, np.inf), [0], 0
    loops.kmeans_cover(X, errors, 0)
    objective = total(errors)
    while len(seeds) < most and misses < _MISSES:
        lowered = errors.copy()
        seed = yield from far_rows(X, lowered, 1, 2, random, meter)
        left = total(lowered)
        if objective - left > _LEAST_GAIN * best.objective / k:
            errors, objective, seeds, misses = lowered, left, seeds + seed, 0
        else:
            misses += 1
    if len(seeds) <= k or objective > best.objective:
        return None
    return Seeding(X[seeds], min(_MOST_CYCLES, int(work / (a_group * len(seeds)))))


def regroup(
    partition: Partition, groups: Seeding, best: Solution, random: Random, max_steps: int
) -> Work[Solution]:
    """The better of `best` and the best sharing out of the groups that it finds."""
    fine = Partition(partition.X, len(groups.seeds), partition.meter)
    yield from fine.place(groups.seeds)
    yield from fine.hartigan(2)
    coarse = Partition(fine.centroids, len(best.centroids), partition.meter)
    yield from coarse.place(best.centroids)
    weights = np.bincount(fine.labels).astype(np.float64)
    yield from partition.place(
        (yield from _threshold_accepting(coarse, weights, groups.cycles, random)), best.labels
    )
    return min(best, (yield from descend(partition, max_steps)), key=lambda found: found.objective)


def _threshold_accepting(start: Partition, weights: Floats, cycles: int, random: Random) -> Work[Floats]:
    """The best centroids met while the weighted rows move with ever less slack, again and again."""
    (count, columns), labels = start.X.shape, start.labels
    sizes, centroids, slack = np.bincount(labels, weights, start.k), start.centroids, np.empty(count)
    loops.kmeans_sum(start.X * weights[:, None], labels, centroids)
    centroids /= np.maximum(sizes, 1)[:, None]
    shift = loops.kmeans_shift.bind(start.X, weights, slack, labels, centroids, sizes)
    thresholds = _SCHEDULE[:, None] * (total(start.errors * weights) / count)
    best, least, change = centroids.copy(), 0.0, 0.0
    for _ in range(cycles):
        for drawn in random.uniform(len(thresholds) * count).reshape(-1, count) * thresholds:
            slack[:] = drawn
            change += shift()
            if change < least:
                best, least = centroids.copy(), change
            yield from start.meter.charge(CALL + distances(count * start.k, columns))
    return best
