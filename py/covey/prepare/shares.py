"""Each feature's share of the distance between two rows, on average."""

from collections.abc import Sequence

import numpy as np

from covey.arrays import Floats
from covey.chunks import in_parts
from covey.kernels.distances import Formula
from covey.prepare.draft import Feature
from covey.prepare.geometry import directions
from covey.prepare.numerics import mean_and_sd
from covey.prepare.recipe.recipe import Recipe
from covey.randomness import Random
from covey.work import Work, finish

_PAIRS = 20_000
_SAMPLED_CELLS = 2_000_000


def shares_of_distance(matrix: Floats, features: Sequence[Feature], recipe: Recipe) -> Work[Floats]:
    """Exact for Euclidean distance, of whose square it is a share. Otherwise from pairs of rows."""
    rows, width = matrix.shape
    parts, metric = np.zeros(width), recipe.distance
    if metric.sum_of_squares:
        yield from in_parts(
            width, rows, lambda part: np.copyto(parts[part], mean_and_sd(matrix[:, part].T)[1] ** 2)
        )
    else:
        count = min(_PAIRS, max(100, _SAMPLED_CELLS // width))
        few = rows * (rows - 1) // 2 <= count
        first, second = (
            np.triu_indices(rows, 1) if few else Random(0).integers(rows, 2 * count).reshape(2, -1)
        )
        coded = np.array([feature.coded for feature in features])

        def add(part: slice) -> None:
            ends = [matrix[first[part]], matrix[second[part]]]
            if metric.angular:
                ends = [finish(directions(end, metric)) for end in ends]
            gaps = np.nan_to_num(abs(ends[0] - ends[1]))
            gaps[:, coded] = gaps[:, coded] > 0
            if metric.formula == Formula.CHEBYSHEV:
                gaps *= gaps == gaps.max(axis=1, keepdims=True)
            parts[:] += (gaps * gaps if metric.angular else gaps).sum(0)

        yield from in_parts(len(first), 4 * width, add)
        if metric.weighted:
            ranges = np.fmax.reduce(matrix) - np.fmin.reduce(matrix)
            weights = [(recipe.weights or {}).get(feature.column, 1) for feature in features]
            parts *= weights / np.where(coded | ~(ranges > 0), 1, ranges)
    parts = np.nan_to_num(parts)
    return parts / (parts.sum() or 1)
