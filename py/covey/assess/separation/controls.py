"""Controls for distances that compare the rows' shapes, which can dig valleys in one cloud.

Scaling each row to one length sends skewed columns to the corners of a sphere, and a long cloud to its
two poles. So a valley there counts only if it also shows before the rows are scaled, or is stronger than
any in a null table with no groups: one that keeps each column's distribution, and the correlations
between the columns' ranks (a Gaussian copula).
"""

from dataclasses import dataclass

import numpy as np

from covey.algorithms.kmeans.fit import fit_kmeans
from covey.arrays import Floats, Ints, distinct_rows
from covey.assess.separation.valleys import find_valleys
from covey.metrics.dataset import Dataset
from covey.metrics.embedding import MOST_UNTIED, untied
from covey.metrics.registry import METRICS
from covey.neighbours.landscape import Landscape, estimate_landscape
from covey.prepare.geometry import without_blanks
from covey.prepare.prepare import Prepared
from covey.randomness import Random
from covey.work import Work

_STREAM = 705
# A signed sum of this many rows is near enough to Gaussian, and has their correlations.
_SUMMED_ROWS = 12
# Fewer columns have so few orders that each is a heap of its own.
_RANKED_COLUMNS = 6
_NULL_KS = (2, 4, 8)
# Two null tables differ in their strongest valley by about this much.
_NULL_MARGIN = 1.5
_STRONGEST = 1e9


@dataclass(frozen=True, eq=False)
class Controls:
    unscaled: Landscape
    """The rows before each was scaled to one length."""
    allowance: float
    """The strength that the null table's valleys call for."""

    def discounted(self, strength: float, unscaled_strength: float) -> float:
        return max(min(strength, unscaled_strength), min(strength, _STRONGEST) - self.allowance)


def compared_shapes(prepared: Prepared, points: Ints) -> Work[Dataset | None]:
    """The rows before they are scaled, with the angular distance that then applies. None if there is none."""
    if not prepared.recipe.row_z:
        return prepared.dataset.take(points) if prepared.recipe.distance.angular else None
    numeric = [feature.numeric for feature in prepared.features]
    return Dataset(
        np.ascontiguousarray((yield from prepared.levels())[points][:, numeric]), METRICS["pearson"]
    )


def controls_for(shapes: Dataset) -> Work[Controls]:
    metric, values = shapes.metric, without_blanks(shapes.matrix)
    # Centring mixes the columns, after which their rounding steps could no longer be found.
    unscaled = (
        (yield from untied(values, Random(0, _STREAM, 1))) if values.shape[1] <= MOST_UNTIED else values
    )
    if metric.centred:
        unscaled = unscaled - unscaled.cumsum(axis=1)[:, -1:] / values.shape[1]
    null = _copula_sample(values, Random(0, _STREAM))
    null = null[np.ptp(null, axis=1) > 0 if metric.centred else null.any(axis=1)]
    strongest = np.inf
    if len(null) > 1 and not (metric.ranked and values.shape[1] < _RANKED_COLUMNS):
        strongest = yield from _strongest_valley(Dataset(null, metric))
    allowance = max(0.0, strongest + _NULL_MARGIN)
    return Controls((yield from estimate_landscape(Dataset(np.ascontiguousarray(unscaled)))), allowance)


def _copula_sample(values: Floats, random: Random) -> Floats:
    count = len(values)
    # Ties go at random, or the rows' order in the file would pass for a correlation.
    shuffled = values[random.permutation(count)]
    ranks = np.argsort(np.argsort(shuffled, axis=0, kind="stable"), axis=0) - (count - 1) / 2
    sums = np.zeros(values.shape)
    for _ in range(_SUMMED_ROWS):
        sums += ranks[random.permutation(count)] * (2 * random.integers(2, count) - 1)[:, None]
    places = np.argsort(np.argsort(sums, axis=0, kind="stable"), axis=0)
    return np.take_along_axis(np.sort(values, axis=0), places, axis=0)


def _strongest_valley(data: Dataset) -> Work[float]:
    landscape, strongest = (yield from estimate_landscape(data)), -np.inf
    for k in _NULL_KS:
        if distinct_rows(landscape.points, k) == k:
            fit = yield from fit_kmeans(landscape.points, k, effort="quick")
            valleys = yield from find_valleys(landscape, fit.labels)
            strongest = max([strongest, *(border.strength for border in valleys.borders)])
    return strongest
