"""Points whose straight-line distances follow a metric, so that a figure shows what the tree saw."""

import numpy as np

from covey.arrays import Floats
from covey.metrics.dataset import Dataset
from covey.metrics.embedding import gower_axes
from covey.metrics.points import points_for
from covey.metrics.registry import Metric
from covey.work import Work


def coordinates(data: Dataset) -> Work[Floats]:
    """With no blanks: one that the distance skips is put at a mean."""
    if data.metric.angular or data.metric.in_time:
        return (yield from directions(data.matrix, data.metric))
    return without_blanks(gower_axes(data).matrix if data.metric.mixed else data.matrix)


def directions(rows: Floats, metric: Metric) -> Work[Floats]:
    """For a metric that compares only the rows' shapes, each at the same length."""
    return (yield from points_for(np.ascontiguousarray(without_blanks(rows.T).T), metric)).rows


def without_blanks(matrix: Floats) -> Floats:
    blank = np.isnan(matrix)
    if not blank.any():
        return matrix
    return np.where(blank, np.nansum(matrix, axis=0) / np.maximum(1, (~blank).sum(axis=0)), matrix)
