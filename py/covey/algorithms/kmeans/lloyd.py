"""Lloyd's two steps one at a time, exactly as a fit from given centroids takes them."""

import numpy as np

from covey.algorithms.kmeans.budget import Meter
from covey.algorithms.kmeans.partition import Partition
from covey.arrays import Floats, Ints
from covey.work import finish


def nearest(X: Floats, centroids: Floats) -> tuple[Ints, Floats]:
    """The assign step: each row's nearest centroid (the first, in a tie) and its squared distance."""
    partition = Partition(np.ascontiguousarray(X, np.float64), len(centroids), Meter())
    if len(X):
        finish(partition.place(centroids))
    return partition.labels.astype(np.int64), partition.errors


def update(X: Floats, labels: Ints, centroids: Floats) -> tuple[Floats, Ints]:
    """The update step: each cluster's mean, and the labels. An empty cluster takes the worst-served row."""
    partition = Partition(np.ascontiguousarray(X, np.float64), len(centroids), Meter())
    partition.adopt(centroids, labels)
    finish(partition.recentre())
    return partition.centroids, partition.labels.astype(np.int64)
