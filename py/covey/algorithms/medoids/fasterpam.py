"""FasterPAM: swaps a medoid for another row whenever that lowers the total distance to the medoids.

Schubert and Rousseeuw, "Fast and eager k-medoids clustering", Information Systems 101 (2021). One pass over a
candidate's distances prices its swap with each of the k medoids. It finds a local optimum, in quadratic time.

Distances come as whole numbers, so that their sums are exact in any order, and every platform swaps alike.
"""

from collections.abc import Callable

import numpy as np

from covey.arrays import Floats, Ints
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
    assignment = _Assignment(measure(medoids), weights)
    medoids, step = medoids.copy(), max(1, _BLOCK_CELLS // len(weights))
    blocks = [candidates[first : first + step] for first in range(0, len(candidates), step)]
    turn = quiet = 0
    while quiet < len(blocks):
        rows = blocks[turn % len(blocks)]
        distances = measure(rows)
        losses = assignment.losses_after_swaps(distances)
        row, medoid = divmod(int(losses.argmin()), len(medoids))
        if losses[row, medoid] < assignment.loss:
            medoids[medoid], assignment.distances[medoid], quiet = rows[row], distances[row], 0
            assignment = _Assignment(assignment.distances, weights)
        else:
            quiet += 1
        turn += 1
        if turn % 32 == 0:
            yield Progress(STAGE, quiet / len(blocks))
    return medoids, assignment.loss


class _Assignment:
    """Each row's distance to its nearest medoid and to its second, with the rows sorted by cluster."""

    def __init__(self, distances: Floats, weights: Floats) -> None:
        self.distances = distances
        labels = distances.argmin(axis=0)
        self._order = np.argsort(labels, kind="stable")
        others = distances.copy()
        others[labels, np.arange(len(labels))] = np.inf
        self._nearest, self._second = distances.min(axis=0)[self._order], others.min(axis=0)[self._order]
        self._weights = weights[self._order] if (weights != 1).any() else None
        sizes = np.bincount(labels, minlength=len(distances))
        self._filled, self._starts = sizes > 0, (sizes.cumsum() - sizes)[sizes > 0]
        self.loss = float((self._nearest * weights[self._order]).sum())

    def losses_after_swaps(self, candidates: Floats) -> Floats:
        """Candidates by medoids: the loss if the one took the place of the other."""
        orphaned = candidates.take(self._order, axis=1)
        kept = np.minimum(orphaned, self._nearest)
        np.minimum(orphaned, self._second, out=orphaned)
        if self._weights is not None:
            kept *= self._weights
            orphaned *= self._weights
        if_kept, if_swapped = (np.add.reduceat(costs, self._starts, axis=1) for costs in (kept, orphaned))
        losses: Floats = if_kept.sum(axis=1, keepdims=True) + np.zeros(len(self.distances))
        losses[:, self._filled] += if_swapped - if_kept
        return losses
