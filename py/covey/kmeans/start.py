"""Where the centroids start. X must have at least k distinct rows."""

import numpy as np

from covey.arrays import Floats
from covey.kmeans.lloyd import nearest, objective
from covey.randomness import Random
from covey.work import Progress, Work


def random_rows(X: Floats, k: int, random: Random) -> Floats:
    """k distinct rows, drawn at random."""
    chosen: dict[bytes, int] = {}
    for row in random.permutation(len(X)):
        chosen.setdefault((X[row] + 0.0).tobytes(), row)
        if len(chosen) == k:
            break
    return X[list(chosen.values())]


def plus_plus(X: Floats, k: int, random: Random) -> Work[Floats]:
    """Greedy k-means++: each next centroid is the best of a few rows drawn by their squared distance."""
    chosen = [random.integers(len(X), 1)[0]]
    errors = nearest(X, X[chosen])[1]
    while len(chosen) < k:
        rows = random.weighted(errors, 2 + k.bit_length() * 2 // 3)
        trials = [np.minimum(errors, nearest(X, X[row, None])[1]) for row in rows]
        best = int(np.argmin([objective(trial) for trial in trials]))
        errors = trials[best]
        chosen.append(rows[best])
        yield Progress("Choosing starting centroids", len(chosen) / k)
    return X[chosen]
