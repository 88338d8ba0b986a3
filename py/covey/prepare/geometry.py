"""Points whose straight-line distances follow a metric, so that a figure shows what the tree saw."""

from collections.abc import Sequence

import numpy as np

from covey.arrays import Floats
from covey.metrics.points import points_for
from covey.metrics.registry import Metric
from covey.prepare.draft import Feature
from covey.prepare.recipe.recipe import Recipe
from covey.work import Progress, Work

_LEVELS_SHOWN = 20


def coordinates(matrix: Floats, features: Sequence[Feature], recipe: Recipe) -> Work[Floats]:
    """With no blanks: one that the distance skips is put at a mean."""
    metric, weights = recipe.distance, recipe.weights or {}
    if metric.angular or metric.in_time:
        return (yield from directions(matrix, metric))
    if not metric.mixed:
        return without_blanks(matrix) if recipe.blanks == "pairwise" else matrix
    columns = []
    for feature, values in zip(features, matrix.T, strict=True):
        yield Progress("Laying out the points", 0)
        columns.append(without_blanks(_gower_axes(values, feature)) * weights.get(feature.column, 1) ** 0.5)
    return np.hstack(columns)


def directions(rows: Floats, metric: Metric) -> Work[Floats]:
    """For a metric that compares only the rows' shapes, each at the same length."""
    return (yield from points_for(np.ascontiguousarray(without_blanks(rows.T).T), metric)).rows


def without_blanks(matrix: Floats) -> Floats:
    blank = np.isnan(matrix)
    if not blank.any():
        return matrix
    return np.where(blank, np.nansum(matrix, axis=0) / np.maximum(1, (~blank).sum(axis=0)), matrix)


def _gower_axes(values: Floats, feature: Feature) -> Floats:
    if not feature.coded:
        low, high = np.fmin.reduce(values), np.fmax.reduce(values)
        scaled: Floats = (values[:, None] - low) / (high - low or 1)
        return scaled
    codes, counts = np.unique(values[~np.isnan(values)], return_counts=True)
    common = codes[np.argsort(-counts, kind="stable")[:_LEVELS_SHOWN]]
    return np.where(np.isnan(values)[:, None], np.nan, (values[:, None] == common) / 2**0.5)
