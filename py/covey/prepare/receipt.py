"""What was left out, filled and scaled, and how much say each column has in the distance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from covey.arrays import Floats
from covey.kernels.distances import Formula
from covey.prepare.draft import Draft, Feature, row_names
from covey.prepare.geometry import directions
from covey.prepare.numerics import mean_and_sd, measured
from covey.prepare.plan import Plan
from covey.prepare.recipe.recipe import Recipe
from covey.randomness import Random
from covey.reprs import Brief
from covey.wording import EXAMPLES
from covey.work import Work, finish, in_parts

_PAIRS, _SAMPLED_CELLS = 20_000, 2_000_000


@dataclass(frozen=True, slots=True)
class ColumnLine:
    name: str
    filled: int
    logged: bool
    weight: float
    share: float
    """Of the distance between two rows, on average. The shares add up to 1."""
    limited: int = 0
    """How many wild values it had."""


@dataclass(frozen=True)
class LeftOutLine:
    reason: str
    count: int
    examples: Sequence[str]


@dataclass(frozen=True)
class Receipt(Brief):
    features: Sequence[ColumnLine]
    """One for each column, so one for a whole category."""
    left_out: Sequence[LeftOutLine]
    steps: Sequence[str]
    """What was done, in order."""
    gist: Sequence[str] = ()
    """The same in a few phrases, for the line above the figure."""


def write_receipt(plan: Plan, draft: Draft, matrix: Floats, recipe: Recipe) -> Work[Receipt]:
    """`draft` has been through `plan`."""
    left_out = [
        LeftOutLine(group.reason, len(group.rows), row_names(draft.table, group.rows[:EXAMPLES]))
        for group in draft.left_out
    ]
    words = [step.describe(draft) for step in plan.steps]
    steps = [sentence for each in words for sentence in each.sentences]
    gist = list(dict.fromkeys(each.phrase for each in words if each.phrase))
    if not draft.features:
        return Receipt([], left_out, steps, gist)
    starts, weights = draft.column_starts, recipe.weights or {}
    shares = np.add.reduceat((yield from _shares_of_distance(matrix, draft.features, recipe)), starts)
    filled_rows = np.flatnonzero(draft.filled)
    lines, limited = [], {name: len(rows) for name, rows in draft.wild}
    for start, share in zip(starts.tolist(), shares.tolist(), strict=True):
        name, logged = draft.features[start].column, draft.features[start].log
        filled = int(np.count_nonzero(draft.table.named[name].blank[filled_rows])) if len(filled_rows) else 0
        lines.append(ColumnLine(name, filled, logged, weights.get(name, 1.0), share, limited.get(name, 0)))
    return Receipt(lines, left_out, steps, gist)


def _shares_of_distance(matrix: Floats, features: Sequence[Feature], recipe: Recipe) -> Work[Floats]:
    """Exact for Euclidean distance, of whose square it is a share. Otherwise from pairs of rows."""
    rows, width = matrix.shape
    parts, metric = np.zeros(width), recipe.distance
    if metric.sum_of_squares:
        parts = yield from measured(matrix.T, lambda lines: mean_and_sd(lines)[1] ** 2)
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
