"""A few Euclidean coordinates for rows under any metric, free of the gaps that rounding makes."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from covey.arrays import Flags, Floats
from covey.kernels.valleys import MOST_AXES, multiply
from covey.metrics.dataset import Dataset
from covey.metrics.points import MEASURING
from covey.randomness import Random
from covey.work import Progress, Work, as_part

# Over this many columns, the steps of each wash out in any direction that mixes them.
MOST_UNTIED = 200
_MOST_LEVELS = 20
_POWER_STEPS = 3
_CELLS_A_STEP = 1_000_000


def embed(data: Dataset, random: Random) -> Work[Floats]:
    """At most `MOST_AXES` coordinates a row, whose straight-line distances follow the metric.

    Tied values are spread over their rounding step. Wider tables and given distances are reduced
    to their leading principal axes. Nothing here depends on the platform.
    """
    metric, rows = data.metric, data.matrix
    if metric.precomputed:
        squared = rows * rows / -2
        return (yield from _leading_axes(lambda block: _product(squared, block), len(rows), random))
    rows = _filled(rows, random)
    if metric.mixed:
        rows = _gower_axes(replace(data, matrix=rows))
    elif metric.ranked or (metric.angular and rows.shape[1] > MOST_UNTIED):
        rows = (yield from as_part(replace(data, matrix=rows).points(), MEASURING, 0, 0)).rows
    traits = np.maximum(1, np.count_nonzero(rows, axis=1))[:, None]
    if rows.shape[1] <= MOST_UNTIED:
        rows = yield from untied(rows, random)
        if metric.angular and not metric.ranked:
            rows = (yield from as_part(replace(data, matrix=rows).points(), MEASURING, 0, 0)).rows
    if metric.binary:
        # Ochiai's distance, which ranks neighbours nearly as Jaccard's does.
        rows = rows * np.sqrt((1 if data.column_weights is None else data.column_weights) / traits)
    rows = _centred(rows)
    rows = np.ldexp(rows, -np.frexp(abs(rows).max())[1])
    if rows.shape[1] <= MOST_AXES:
        return np.ascontiguousarray(rows)
    columns = np.ascontiguousarray(rows.T)

    def gram(block: Floats) -> Work[Floats]:
        return (yield from _product(rows, (yield from _product(columns, block))))

    return (yield from _leading_axes(gram, len(rows), random))


def untied(rows: Floats, random: Random) -> Work[Floats]:
    """Each tied value moved at random within its rounding step, which reaches halfway to its neighbours."""
    moved, reaches = rows.copy(), 1 + _is_level(rows)
    for column, values in enumerate(rows.T):
        distinct, index, counts = np.unique(values, return_inverse=True, return_counts=True)
        yield Progress(MEASURING, 0)
        if not 1 < len(distinct) < len(values):
            continue
        steps = np.diff(distinct)
        if len(steps) > 1:
            # A step far wider than those beside it is a real gap, not rounding.
            beside = np.maximum(np.append(0, steps[:-1]), np.append(steps[1:], 0))
            steps = np.minimum(steps, 2 * beside)
        down, up = np.append(steps[0], steps)[index], np.append(steps, steps[-1])[index]
        shifts = (random.uniform(len(values)) * (down + up) - down) / 2
        moved[:, column] += np.where(counts[index] > 1, shifts * reaches[column], 0)
    return moved


def _is_level(rows: Floats) -> Flags:
    """Which columns are a category's levels. Two levels lie √2 steps apart, so need more spreading."""
    high = rows > rows.min(axis=0)
    two_valued = (high == (rows == rows.max(axis=0))).all(axis=0)
    exclusive = two_valued[1:] & two_valued[:-1] & ~(high[:, 1:] & high[:, :-1]).any(axis=0)
    levels: Flags = np.append(exclusive, False) | np.append(False, exclusive)
    return levels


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


def _gower_axes(data: Dataset) -> Floats:
    blocks = []
    for column, values in enumerate(data.matrix.T):
        if data.categorical is not None and data.categorical[column]:
            codes, counts = np.unique(values, return_counts=True)
            block = (values[:, None] == codes[np.argsort(-counts, kind="stable")[:_MOST_LEVELS]]) / np.sqrt(2)
        else:
            block = (values[:, None] - values.min()) / (np.ptp(values) or 1)
        blocks.append(block if data.column_weights is None else block * np.sqrt(data.column_weights[column]))
    return np.hstack(blocks)


def _centred(block: Floats) -> Floats:
    return block - multiply(np.ones((1, len(block))), block) / len(block)


def _product(matrix: Floats, block: Floats) -> Work[Floats]:
    parts, step = [], max(1, _CELLS_A_STEP // matrix.shape[1])
    for first in range(0, len(matrix), step):
        parts.append(multiply(matrix[first : first + step], block))
        yield Progress(MEASURING, 0)
    return np.vstack(parts)


def _leading_axes(gram: Callable[[Floats], Work[Floats]], count: int, random: Random) -> Work[Floats]:
    """Coordinates whose inner products approach those that `gram` multiplies by: subspace iteration.

    Each step is a Nyström approximation, found by Gram-Schmidt under those inner products.
    """
    axes = random.uniform(count * MOST_AXES).reshape(count, MOST_AXES)
    for _ in range(_POWER_STEPS):
        basis = _centred(axes)
        images = _centred((yield from gram(basis)))
        inner = multiply(basis.T, images)
        lines, least = np.ascontiguousarray(images.T), 1e-11 * abs(inner.diagonal())
        for axis in range(MOST_AXES):
            # Distances that no points could have give some axes a negative length.
            scale = 1 / np.sqrt(inner[axis, axis]) if inner[axis, axis] > least[axis] else 0
            lines[axis] *= scale
            shares = inner[axis, axis + 1 :] * scale
            lines[axis + 1 :] -= shares[:, None] * lines[axis]
            inner[axis + 1 :, axis + 1 :] -= shares[:, None] * shares
        axes = np.ascontiguousarray(lines.T)
    return axes
