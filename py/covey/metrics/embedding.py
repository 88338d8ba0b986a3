"""A few Euclidean coordinates for rows under any metric, with or without the gaps that ties make.

Tied values are spread out, so that rounding, heaping, floors, zeros and price lists leave no gaps.
"""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from covey.arrays import Floats
from covey.kernels.arithmetic import MOST_AXES, multiply
from covey.kernels.loader import loops
from covey.metrics.dataset import Dataset
from covey.metrics.points import MEASURING
from covey.randomness import Random, starts_for
from covey.work import Progress, Work, as_part

MOST_UNTIED = 200
"""Over this many columns, the steps of each wash out in any direction that mixes them."""
_MOST_LEVELS = 20
# With fewer axes, each is too telling to be shrunk, and rows of one length lose too much.
_BALANCED_FROM = 12
# With fewer, groups that are faint in every column are lost among the axes of noise.
_ROUNDS = 8
_STREAM = 710
_CELLS_A_STEP = 1_000_000
# A heap has this many rows, and this share as many as the commonest value.
_HEAP_ROWS, _OF_COMMONEST = 3, 0.25
# Unless most rows are in heaps, each needs this many times the usual value's rows, or it is a coincidence.
_OF_USUAL = 4
# Heaps that hold less than this share of the rows make no group.
_HEAPED = 0.03


def embed(data: Dataset) -> Work[Floats]:
    """At most `MOST_AXES` coordinates a row, with ties spread out. Nothing here depends on the platform."""
    if data.metric.precomputed:
        return (yield from principal_places(data))
    plain = yield from as_euclidean(data, untie=True)
    return plain.matrix if plain.matrix.shape[1] <= MOST_AXES else (yield from principal_places(plain))


def principal_places(data: Dataset) -> Work[Floats]:
    """The rows on about their leading principal axes: at most `MOST_AXES`, and at least one."""
    if data.metric.precomputed:
        factors = [data.matrix * data.matrix / -2]
    else:
        rows = (yield from as_euclidean(data)).matrix
        factors = [np.ascontiguousarray(rows.T), rows]

    def gram(block: Floats) -> Work[Floats]:
        for factor in factors:
            block = yield from _product(factor, block)
        return block

    axes = yield from leading_axes(gram, len(data), max(_ROUNDS, starts_for(len(data))))
    return np.ascontiguousarray(axes[:, axes.any(axis=0) | (np.arange(MOST_AXES) == 0)])


def as_euclidean(data: Dataset, untie: bool = False) -> Work[Dataset]:
    """Centred rows with no blanks, whose straight-line distances follow the metric, which is not given."""
    metric, random = data.metric, Random(0, _STREAM)
    if untie and data.filled is not None:
        data = replace(data, matrix=np.where(data.filled, np.nan, data.matrix))
    data = replace(data, matrix=_filled(data.matrix, random))
    if metric.mixed:
        data = gower_axes(data)
    elif metric.ranked:
        data = replace(data, matrix=(yield from as_part(data.points(), MEASURING, 0, 0)).rows)
    elif metric.in_time:
        data = Dataset((yield from data.points()).rows)
    rows = data.matrix
    if untie and rows.shape[1] <= MOST_UNTIED:
        rows = yield from _untied(data, random)
    if metric.angular and not metric.ranked:
        rows = (yield from as_part(replace(data, matrix=rows).points(), MEASURING, 0, 0)).rows
    if metric.binary:
        # Ochiai's distance, which ranks neighbours nearly as Jaccard's does.
        traits = np.maximum(1, np.count_nonzero(data.matrix, axis=1))[:, None]
        rows = rows * np.sqrt((1 if data.column_weights is None else data.column_weights) / traits)
    rows = np.ascontiguousarray(rows - centre_of(rows))
    yield Progress(MEASURING, 0)
    return Dataset(np.ldexp(rows, -np.frexp(max(rows.max(), -rows.min()))[1], out=rows), sources=data.sources)


def balanced(principal: Floats) -> Floats:
    """Halfway to equal spread on every axis, so that the first few do not drown the rest."""
    spreads = lengths_of(principal.T)
    if np.count_nonzero(spreads) < _BALANCED_FROM:
        return principal
    return directions(principal / np.sqrt(np.maximum(spreads, 1e-300)))


def centre_of(rows: Floats) -> Floats:
    return multiply(np.ones((1, len(rows))), rows) / len(rows)


def row_sums(rows: Floats) -> Floats:
    return multiply(rows, np.ones((rows.shape[1], 1)))[:, 0]


def lengths_of(rows: Floats) -> Floats:
    return np.sqrt(row_sums(rows * rows))


def directions(rows: Floats) -> Floats:
    return rows / np.maximum(lengths_of(rows), 1e-300)[:, None]


def _untied(data: Dataset, random: Random) -> Work[Floats]:
    moved = data.matrix.copy()
    for column, values in enumerate(data.matrix.T):
        # Two levels of a category differ in two indicators, and so lie further apart than one step.
        is_level = data.sources is not None and np.count_nonzero(data.sources == data.sources[column]) > 1
        moved[:, column] = blurred(values, tie_widths(values) * np.sqrt(1 + is_level), random)
        yield Progress(MEASURING, 0)
    return moved


def _filled(rows: Floats, random: Random) -> Floats:
    """Each blank takes the value of a random row, since one value for them all would pile up into a peak."""
    blank = np.isnan(rows)
    if not blank.any():
        return rows
    rows = rows.copy()
    for column in np.flatnonzero(blank.any(axis=0)):
        gaps = blank[:, column]
        donors = rows[~gaps, column] if not gaps.all() else np.zeros(1)
        rows[gaps, column] = donors[random.integers(len(donors), int(gaps.sum()))]
    return rows


def gower_axes(data: Dataset) -> Dataset:
    """A blank stays one."""
    blocks = []
    for column, values in enumerate(data.matrix.T):
        if data.categorical is not None and data.categorical[column]:
            codes, counts = np.unique(values[~np.isnan(values)], return_counts=True)
            block = (values[:, None] == codes[np.argsort(-counts, kind="stable")[:_MOST_LEVELS]]) / np.sqrt(2)
            block[np.isnan(values)] = np.nan
        else:
            block = (values[:, None] - np.nanmin(values)) / (np.nanmax(values) - np.nanmin(values) or 1)
        blocks.append(block if data.column_weights is None else block * np.sqrt(data.column_weights[column]))
    widths = [block.shape[1] for block in blocks]
    return Dataset(np.hstack(blocks), sources=np.arange(len(blocks), dtype=np.int64).repeat(widths))


def _product(matrix: Floats, block: Floats) -> Work[Floats]:
    parts, step = [], max(1, _CELLS_A_STEP // matrix.shape[1])
    for first in range(0, len(matrix), step):
        parts.append(multiply(matrix[first : first + step], block))
        yield Progress(MEASURING, 0)
    return np.vstack(parts)


def leading_axes(gram: Callable[[Floats], Work[Floats]], count: int, rounds: int) -> Work[Floats]:
    """Coordinates whose inner products approach those that `gram` multiplies by: subspace iteration.

    Each step is a Nyström approximation, found by Gram-Schmidt under those inner products.
    """
    axes = Random(0, _STREAM, 1).uniform(count * MOST_AXES).reshape(count, MOST_AXES)
    for _ in range(rounds):
        images = yield from gram(basis := axes - centre_of(axes))
        images = images - centre_of(images)
        lines, inner = np.ascontiguousarray(images.T), multiply(basis.T, images)
        loops.orthogonalise(lines, inner, 1e-11 * abs(inner.diagonal()))
        axes = np.ascontiguousarray(lines.T)
    return axes


def tie_widths(values: Floats) -> Floats:
    """How far each value must be blurred to fill the space between its column's heaps."""
    distinct, counts = np.unique(values, return_counts=True)
    is_heap = counts >= max(_HEAP_ROWS, _OF_COMMONEST * counts.max())
    if 2 * counts[is_heap].sum() < len(values):
        is_heap &= counts > _OF_USUAL * len(values) / len(distinct)
    heaps = distinct[is_heap]
    if len(distinct) == 1 or counts[is_heap].sum() < _HEAPED * len(values):
        return np.zeros(len(values))
    if len(heaps) == 1:
        # Zeros or a limit: the step is that to the nearer of the other values.
        others = np.sort(abs(values[values != heaps[0]] - heaps[0]))
        return np.full(len(values), others[len(others) // 10])
    steps = np.diff(heaps)
    # A step far wider than the usual one is a real gap.
    steps = np.minimum(steps, 2 * np.sort(steps)[(len(steps) - 1) // 2])
    widest = np.maximum(np.append(steps[0], steps), np.append(steps, steps[-1]))
    widths: Floats = widest[((heaps[1:] + heaps[:-1]) / 2).searchsorted(values)]
    return widths


def blurred(values: Floats, widths: Floats, random: Random) -> Floats:
    """By a triangular kernel, which joins the counts of neighbouring heaps with straight lines."""
    return values + widths * (random.uniform(len(values)) - random.uniform(len(values)))
