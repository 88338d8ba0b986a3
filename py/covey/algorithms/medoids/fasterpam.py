"""FasterPAM: swaps a medoid for another row whenever that lowers the total distance to the medoids.

Schubert and Rousseeuw, "Fast and eager k-medoids clustering", Information Systems 101 (2021). One pass over a
candidate's distances prices its swap with each of the k medoids. It finds a local optimum, in quadratic time.

Distances come as whole numbers, so that their sums are exact in any order, and every platform swaps alike.
"""

from collections.abc import Callable

import numpy as np

from covey.arrays import Floats, Indices, Ints
from covey.kernels.loader import loops
from covey.randomness import Random
from covey.work import Progress, Work

STAGE = "Choosing the medoids"
_BLOCK_CELLS = 32_000

Measure = Callable[[Ints], Floats]
"""From some rows to a new array of their distances from every row."""


def seeded_medoids(measure: Measure, weights: Floats, k: int, random: Random) -> Ints:
    """As k-means++: each is drawn in proportion to its distance from those before."""
    medoids = random.weighted(weights, 1)
    nearest = measure(medoids)[0]
    while len(medoids) < k:
        odds = nearest * weights
        if not odds.any():  # Rows that differ can be at no distance, as under a correlation.
            odds = np.isin(np.arange(len(weights)), medoids, invert=True) * weights
        medoids = np.append(medoids, random.weighted(odds, 1))
        nearest = np.minimum(nearest, measure(medoids[-1:])[0])
    return medoids


def faster_pam(
    measure: Measure, weights: Floats, medoids: Ints, candidates: Ints
) -> Work[tuple[Ints, float]]:
    """Medoids that no swap with one of `candidates` improves, and their loss."""
    held = measure(medoids)
    loss, assignment = _assign(held, weights)
    medoids, step = medoids.copy(), max(1, _BLOCK_CELLS // len(weights))
    blocks = [candidates[first : first + step] for first in range(0, len(candidates), step)]
    turn = quiet = 0
    while quiet < len(blocks):
        rows = blocks[turn % len(blocks)]
        distances, losses = measure(rows), np.zeros((len(rows), len(medoids)))
        loops.price_swaps(distances, weights, *assignment, losses)
        row, medoid = divmod(int(losses.argmin()), len(medoids))
        if losses[row, medoid] < loss:
            medoids[medoid], held[medoid], quiet = rows[row], distances[row], 0
            loss, assignment = _assign(held, weights)
        else:
            quiet += 1
        turn += 1
        if turn % 32 == 0:
            yield Progress(STAGE, quiet / len(blocks))
    return medoids, loss


def _assign(distances: Floats, weights: Floats) -> tuple[float, tuple[Indices, Floats, Floats]]:
    """The loss; and each row's nearest medoid, and its distances to that and to the second nearest."""
    labels, nearest, others = distances.argmin(axis=0), distances.min(axis=0), distances.copy()
    others[labels, np.arange(len(labels))] = np.inf
    return float((nearest * weights).sum()), (labels.astype(np.int32), nearest, others.min(axis=0))
