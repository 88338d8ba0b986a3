"""Checks rows against a metric, and turns them into what its formula measures."""

from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from covey.arrays import Floats
from covey.errors import CoveyError
from covey.kernels.distances import Formula, Points
from covey.metrics.motifs import with_motifs
from covey.metrics.registry import Metric
from covey.work import Progress, Work

MEASURING = "Measuring distances"
# Squares of numbers within these sizes, even summed over a huge table, neither overflow nor vanish.
_SMALLEST, _LARGEST = 1e-120, 1e120
_BLOCK_CELLS = 200_000

RowNamer = Callable[[int], str]


def by_position(row: int) -> str:
    return f"row {row} (counting from 0)"


def points_for(
    rows: Floats,
    metric: Metric,
    categorical: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    name_row: RowNamer = by_position,
    new: int = 0,
) -> Work[Points]:
    """`rows`, as from `as_matrix`, ready to measure. Only Gower and Jaccard take `weights`.

    The first `new` rows are measured on the scales of the others.
    """
    if categorical is not None and np.any(categorical) and not metric.mixed:
        raise CoveyError(f"Categories cannot be measured by {metric.title}. Use Gower distance.")
    if weights is not None and not metric.weighted:
        raise CoveyError(f"Under {metric.title}, multiply the columns by their weights instead.")
    column_weights = _per_column(weights, rows, "weights", 1.0)
    if not (column_weights.any() and (column_weights >= 0).all() and column_weights.sum() < np.inf):
        raise CoveyError("Weights must be finite and not negative, and at least one must be above 0.")

    has_blanks = bool(np.isnan(rows.min()))
    if metric.angular:
        rows = yield from _directions(rows, metric, has_blanks, name_row)
        return Points(rows, metric.formula if has_blanks else Formula.SQUARES, column_weights, has_blanks)
    if metric.mixed:
        rows = _by_range(rows, _per_column(categorical, rows, "categorical", 0.0), new)
    elif metric.binary:
        _check_binary(rows, name_row)
    else:
        check_magnitude(max(np.fmax.reduce(rows, axis=None), -np.fmin.reduce(rows, axis=None)))
    if metric.in_time:
        if has_blanks:
            raise CoveyError("Motif distance needs a value at every time. Fill or interpolate the blanks.")
        rows = yield from with_motifs(rows, MEASURING, new)
        column_weights = np.ones(rows.shape[1])
    return Points(rows, metric.formula, column_weights, has_blanks)


def no_distance(name_row: RowNamer, row: int, other: int) -> CoveyError:
    return CoveyError(
        f"There is no distance between {name_row(row)} and {name_row(other)}: the columns that "
        "both have are too few to compare them. Fill the blanks, or leave one of the two out."
    )


def check_magnitude(largest: float) -> None:
    if largest > _LARGEST or 0 < largest < _SMALLEST:
        raise CoveyError(
            f"The largest number is about {largest:.0e} in size, and its square cannot be computed. "
            "Scale the data first."
        )


def _per_column(values: ArrayLike | None, rows: Floats, name: str, default: float) -> Floats:
    found = np.full(rows.shape[1], default) if values is None else np.asarray(values)
    if found.shape != rows.shape[1:] or found.dtype.kind not in "biuf":
        raise CoveyError(f"`{name}` must have one number for each of the {rows.shape[1]} columns.")
    return found.astype(np.float64)


def _check_binary(rows: Floats, name_row: RowNamer) -> None:
    other = (rows != 0) & (rows != 1) & ~np.isnan(rows)
    if other.any():
        row, column = divmod(int(other.argmax()), rows.shape[1])
        raise CoveyError(
            f"Jaccard distance needs columns of 0 and 1, but {name_row(row)} has {rows[row, column]:g} "
            f"in column {column}. Leave that column out, or use Gower distance."
        )


def _by_range(rows: Floats, categorical: Floats, new: int) -> Floats:
    """Numbers from 0 to 1, and categories as whole codes, so that a difference capped at 1 suits both."""
    lows = np.fmin.reduce(rows[new:], axis=0) / 2  # Halved, since a range may be too large for a float.
    ranges = np.fmax.reduce(rows[new:], axis=0) / 2 - lows
    # Clipping a new row takes the same off its distance to each old one.
    scaled: Floats = (rows / 2 - lows).clip(0, ranges) / np.where(ranges > 0, ranges, 1)
    for column in np.flatnonzero(categorical):
        codes = np.unique(rows[:, column], return_inverse=True)[1]
        scaled[:, column] = np.where(np.isnan(rows[:, column]), np.nan, codes)
    return scaled


def _directions(rows: Floats, metric: Metric, has_blanks: bool, name_row: RowNamer) -> Work[Floats]:
    """Rows of squared length 1/2, whose squared Euclidean distance is then one minus their cosine.

    With blanks that depends on the columns a pair shares, so the rest is left to the pair's formula.
    """
    directions = np.empty_like(rows)
    step = max(1, _BLOCK_CELLS // rows.shape[1])
    for first in range(0, len(rows), step):
        yield Progress(MEASURING, 0)
        block = rows[first : first + step]
        lows, highs = np.fmin.reduce(block, axis=1), np.fmax.reduce(block, axis=1)
        largest = np.maximum(highs, -lows)
        usable = highs > lows if metric.centred else largest > 0
        if not usable.all():
            fault = (
                "is flat, so it has no correlation" if metric.centred else "is all zeros, so it has no angle"
            )
            raise CoveyError(
                f"Under {metric.title}, {name_row(first + int(usable.argmin()))} {fault} with any other row. "
                "Leave it out, or use Euclidean distance."
            )
        # A power of two brings any row near 1 with no rounding.
        block = _ranks(block) if metric.ranked else np.ldexp(block, -np.frexp(largest)[1][:, None])
        if not has_blanks:
            if metric.centred:
                block -= block[:, :1].copy()  # Exact for a row that is nearly flat, whose mean would not be.
                block -= _row_sums(block) / block.shape[1]
            block /= np.sqrt(2 * _row_sums(block * block))
        directions[first : first + step] = block
    return directions


def _row_sums(rows: Floats) -> Floats:
    """Added in order, since `sum` may round differently in another NumPy."""
    return rows.cumsum(axis=1)[:, -1:]


def _ranks(rows: Floats) -> Floats:
    """Each value's rank in its row, from 0. Ties share their mean rank, and blanks stay blank."""
    order = np.argsort(rows, axis=1)
    rising = np.take_along_axis(rows, order, axis=1)
    begins_run = np.ones(rows.shape, dtype=np.bool_)
    begins_run[:, 1:] = rising[:, 1:] != rising[:, :-1]
    firsts = np.flatnonzero(begins_run)
    lengths = np.diff(firsts, append=rows.size)
    shared = np.repeat(firsts % rows.shape[1] + (lengths - 1) / 2, lengths)
    ranks = np.empty_like(rows)
    np.put_along_axis(ranks, order, shared.reshape(rows.shape), axis=1)
    ranks[np.isnan(rows)] = np.nan
    return ranks
