"""Which new rows are unlike any that were clustered. The method of clustering plays no part.

This is conformal anomaly detection: a new row is unfamiliar if it lies farther from the old rows than nearly
all of those lie from the others. Few ordinary rows are therefore marked, whatever the table or the distance.
"""

import math

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.metrics.dataset import Dataset
from covey.prepare.encoded import Encoded
from covey.randomness import Random
from covey.work import Work

# The share of ordinary rows that may be marked. It is well under 5%, since it is estimated from a sample.
_FALSE_ALARMS = 0.02
# With fewer rows than this, even the most remote of them is a poor guide, and the limit is widened.
_ENOUGH_ROWS = 100
# Old rows stand for a long table in a sample, which keeps some of each cluster however small.
_SAMPLE, _ROWS_A_CLUSTER = 2000, 20
_FOLDS = 10
# An ordinary row may pass a column's record by a little: this share of its range.
_RANGE_MARGIN = 0.5


def far_from_rows(data: Dataset, labels: Ints, new: Floats) -> Work[Flags]:
    """By the distance that was clustered, from each of `new` to its nearest row of `data`."""
    seen = data.take(_sample(data.matrix, labels))
    rows, gaps = np.arange(len(seen), dtype=np.int64), [np.zeros(1)]
    for fold in range(min(_FOLDS, len(seen)) if len(seen) > 1 else 0):
        held_out = rows % _FOLDS == fold
        gaps.append((yield from seen.nearest(seen.matrix[held_out], rows[~held_out]))[1])
    limit, far = _limit(np.concatenate(gaps)), np.ones(len(new), bool)
    # Most rows are near one of the first few, and need not be compared with the rest.
    for block in np.split(rows, [_SAMPLE // 10]):
        if len(block) and far.any():
            far[far] = (yield from seen.nearest(new[far], block))[1] > limit
    return far


def far_from_ranges(old: Encoded, new: Encoded) -> Flags:
    """By the columns' own values, for what ranks, limits on wild values and Gower's ranges would hide."""
    given = {column.name: column.numbers for column in new.table.columns}
    usual, beyond = np.zeros(len(old.rows)), np.zeros(len(new.rows))
    for column in old.table.columns:
        own = given.get(column.name)
        if column.role == "feature" and column.numbers is not None and own is not None:
            values = column.numbers[old.rows]
            ranked = np.sort(np.nan_to_num(values, nan=np.fmin.reduce(values)))
            usual = np.fmax(usual, _overshoot(values, ranked[1], ranked[-2]))
            beyond = np.fmax(beyond, _overshoot(own[new.rows], ranked[0], ranked[-1]))
    return beyond > max(_limit(usual, _FALSE_ALARMS / 4), _RANGE_MARGIN)


def _overshoot(values: Floats, low: float, high: float) -> Floats:
    """How far each lies outside the range, in widths of that range."""
    return np.asarray(np.fmax(low - values, values - high) / (high - low if high > low else np.nan))


def _limit(scores: Floats, share: float = _FALSE_ALARMS) -> float:
    scores = np.sort(scores[np.isfinite(scores)])
    rank = min(math.ceil((len(scores) + 1) * (1 - share)), len(scores))
    return float(scores[rank - 1]) * max(1, math.sqrt(math.sqrt(_ENOUGH_ROWS / len(scores))))


def _sample(matrix: Floats, labels: Ints) -> Ints:
    """In random order. A repeated row counts once, or every row would seem to have a twin."""
    order = Random(0).permutation(len(labels))
    chosen = np.arange(len(order)) < _SAMPLE
    for label in np.unique(labels)[: _SAMPLE // _ROWS_A_CLUSTER]:
        chosen[np.flatnonzero(labels[order] == label)[:_ROWS_A_CLUSTER]] = True
    distinct = {matrix[row].tobytes(): row for row in order[chosen].tolist()}
    return np.array(list(distinct.values()), np.int64)
