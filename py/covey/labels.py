"""Labels: each row's cluster, from 0, or `NOISE`.

Noise is no cluster. It has no size, number, name or silhouette, and is drawn in grey. A row that turns
to noise is lost to its cluster's Jaccard similarity. In the adjusted Rand index noise is one more class,
so that a result cannot score well by calling its hard rows noise.
"""

import numpy as np

from covey.arrays import Ints

NOISE = -1
NOISE_REASON = "noise"


def cluster_count(labels: Ints) -> int:
    return int(labels.max(initial=NOISE)) + 1


def cluster_sizes(labels: Ints, count: int = 0) -> Ints:
    """How many rows each cluster has, for at least `count` clusters."""
    return np.bincount((labels + 1).astype(np.intp), minlength=count + 1)[1:].astype(np.int64)


def size_order(labels: Ints) -> Ints:
    """The clusters that have rows, by falling size, with ties by first row."""
    sizes = cluster_sizes(labels)
    first_rows = np.full(len(sizes) + 1, len(labels))
    np.minimum.at(first_rows, labels, np.arange(len(labels)))
    return np.lexsort((first_rows[:-1], -sizes))[: np.count_nonzero(sizes)].astype(np.int64)


def renumbered(labels: Ints, order: Ints | None = None) -> Ints:
    """With cluster `order[0]` as 0, and so on; by default in `size_order`. Any other becomes noise."""
    order = size_order(labels) if order is None else order
    numbers = np.full(max(cluster_count(labels), cluster_count(order)) + 1, NOISE, np.int64)
    numbers[order] = np.arange(len(order))
    return numbers[labels]
