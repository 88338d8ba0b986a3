"""The oracle for trees with ties, where many answers are right: was each merge a closest pair?"""

import numpy as np
from scipy.cluster.hierarchy import is_valid_linkage
from scipy.spatial.distance import squareform

ON_SQUARES = ("ward", "centroid", "median")


def joined(method, to_a, to_b, between, a, b, k):
    """Lance and Williams' distance from the union of a and b to clusters of sizes k."""
    return {
        "single": lambda: np.minimum(to_a, to_b),
        "complete": lambda: np.maximum(to_a, to_b),
        "average": lambda: (a * to_a + b * to_b) / (a + b),
        "weighted": lambda: (to_a + to_b) / 2,
        "ward": lambda: ((a + k) * to_a + (b + k) * to_b - k * between) / (a + b + k),
        "centroid": lambda: (a * to_a + b * to_b) / (a + b) - a * b * between / (a + b) ** 2,
        "median": lambda: (to_a + to_b) / 2 - between / 4,
    }[method]()


def assert_each_merge_is_a_closest_pair(tree, condensed, method):
    assert is_valid_linkage(tree)
    power = 2 if method in ON_SQUARES else 1
    apart = squareform(condensed) ** power
    slack = 1e-12 * apart.max()
    np.fill_diagonal(apart, np.inf)
    slots, sizes = list(range(len(apart))), np.ones(len(apart))
    for left, right, height, size in tree:
        a, b = slots[int(left)], slots[int(right)]
        assert abs(height**power - apart[a, b]) <= slack
        assert apart[a, b] <= apart.min() + slack
        apart[a] = apart[:, a] = joined(method, apart[a], apart[b], apart[a, b], sizes[a], sizes[b], sizes)
        apart[b] = apart[:, b] = apart[a, a] = np.inf
        sizes[a] += sizes[b]
        assert size == sizes[a]
        slots.append(a)
