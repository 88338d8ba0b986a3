"""k-means at many values of k in one pass, from the most clusters to the fewest.

Each level starts from the one above, merged by Ward's criterion (as in Fränti and Virmajoki's iterative
shrinking, 2006). A start with too many centroids misses no group, so this comes nearer the best clusters
than fresh starts do, for less work.
"""

from collections.abc import Callable, Sequence

import numpy as np

from covey.algorithms.base import check_enough
from covey.algorithms.hierarchy.build import build_tree
from covey.algorithms.hierarchy.cut import cut_tree
from covey.algorithms.kmeans.budget import Meter
from covey.algorithms.kmeans.fit import MAX_STEPS, best_start
from covey.algorithms.kmeans.partition import Partition
from covey.algorithms.kmeans.search import Solution, descend
from covey.arrays import Floats, Ints, distinct_rows
from covey.labels import renumbered
from covey.metrics.dataset import Dataset
from covey.randomness import Random, starts_for
from covey.work import Work


def kmeans_ladder(points_for: Callable[[int], Floats], ks: Sequence[int]) -> Work[list[Ints]]:
    """Labels for each of the rising `ks`. `points_for(k)` gives the rows, as they are to be cut into k."""
    if not ks:
        return []
    points, meter, random = points_for(ks[-1]), Meter(), Random(0)
    most = distinct_rows(points, 3 * ks[-1] // 2 + 1)
    check_enough(most, ks[-1])
    levels = {k: Partition(points_for(k), most, meter) for k in reversed(ks)}
    best: dict[int, Solution] = {}
    for _ in range(max(2, starts_for(len(points)) // 3)):
        found = yield from best_start(levels[ks[-1]], most, "k-means++", 1, random, MAX_STEPS)
        for k, partition in levels.items():
            found = yield from _merged(partition, renumbered(found.labels.astype(np.int64)), k)
            best[k] = min(best.get(k, found), found, key=lambda each: each.objective)
    return [renumbered(best[k].labels.astype(np.int64)) for k in ks]


def _merged(partition: Partition, labels: Ints, k: int) -> Work[Solution]:
    """Where a descent leads once the clusters of `labels` are merged into k."""
    if (count := labels.max() + 1) > k:
        partition.adopt(partition.X[:count], labels)
        yield from partition.recentre()
        sizes = np.bincount(partition.labels).astype(np.int64)
        tree = yield from build_tree(Dataset(partition.centroids, counts=sizes))
        labels = (yield from cut_tree(tree, k)).labels[labels]
    partition.adopt(partition.X[:k], labels)
    yield from partition.recentre()
    yield from partition.place(partition.centroids)
    return (yield from descend(partition, MAX_STEPS, tolerance=1e-3))
