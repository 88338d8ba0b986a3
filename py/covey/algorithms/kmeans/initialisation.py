"""Where centroids start."""

import numpy as np

from covey.algorithms.kmeans.budget import CALL, Meter, distances
from covey.arrays import Floats
from covey.kernels.loader import loops
from covey.randomness import Random
from covey.work import Work


def random_rows(X: Floats, k: int, random: Random) -> Floats:
    """k rows drawn at random, all different if X has that many."""
    chosen: dict[bytes, int] = {}
    for row in map(int, random.permutation(len(X))):
        # Adding zero makes -0.0 the same as 0.0.
        chosen.setdefault((X[row] + 0.0).tobytes(), row)
        if len(chosen) == k:
            break
    return X.take(np.resize(list(chosen.values()), k), axis=0)


def plus_plus(X: Floats, k: int, random: Random, meter: Meter | None = None) -> Work[Floats]:
    """Greedy k-means++ (Arthur and Vassilvitskii, 2007)."""
    X = np.ascontiguousarray(X)
    first = int(random.integers(len(X), 1)[0])
    errors = np.full(len(X), np.inf)
    loops.kmeans_cover(X, errors, first)
    draws = 2 + int(k).bit_length() * 2 // 3
    return X[[first, *(yield from far_rows(X, errors, k - 1, draws, random, meter or Meter()))]]


def far_rows(
    X: Floats, errors: Floats, count: int, draws: int, random: Random, meter: Meter
) -> Work[list[int]]:
    """Rows to make centroids of, given each row's squared distance to those there are, which is lowered.

    Each is the most useful of a few `draws`, which favour the badly served.
    """
    chances = random.uniform(count * draws).reshape(count, draws)
    seed, chosen = loops.kmeans_seed.bind(X, errors, np.empty((draws, len(X))), chances), []
    for turn in range(count):
        chosen.append(seed(turn))
        yield from meter.charge((draws + 1) * (CALL + distances(len(X), X.shape[1])))
    return chosen
