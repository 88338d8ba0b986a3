"""The tree of the heatmap's columns, and its cut."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from covey.algorithms.hierarchy.build import build_tree, default_linkage
from covey.algorithms.hierarchy.cut import cut_tree
from covey.algorithms.hierarchy.linkages import linkage_named
from covey.algorithms.hierarchy.order import arrange
from covey.analysis.cache import Cache
from covey.analysis.figures.values import numeric_features, scaled_values
from covey.analysis.result import Result
from covey.arrays import Floats, Ints
from covey.metrics.dataset import Dataset
from covey.metrics.registry import metric_named
from covey.prepare.geometry import without_blanks
from covey.prepare.prepare import Prepared
from covey.tables.formats.a1 import column_letters
from covey.work import Work, as_part, in_parts

STAGE = "Laying out the heatmap"
# Above this many columns, their tree is built by a linkage that needs no matrix of distances.
_MAX_MATRIX_COLUMNS = 5000
# The tree comes from an evenly spaced sample, which bounds its cost.
_MAX_COMPARED_ROWS = 50_000


@dataclass(frozen=True)
class ColumnCut:
    names: Sequence[str]
    """Letters, by falling size, so that none is taken for a cluster of the rows."""
    node_clusters: Ints
    """For each node of the tree, the columns first, its index in `names`, or -1 above the cut."""


def column_tree(result: Result, cache: Cache) -> Work[tuple[Floats | None, list[str]]]:
    """The linkage of the numeric features, if there are two, and notes."""
    prepared = result.prepared
    features = numeric_features(prepared)
    key = result.key, prepared.recipe.linkage
    return cache.get("column tree", key, len(features), lambda: _build(prepared, features))


def cut_columns(linkage: Floats, k: int) -> Work[ColumnCut]:
    """Into `k` clusters, or one for each column if there are fewer."""
    k = min(k, len(linkage) + 1)
    cut = yield from as_part(cut_tree(linkage, k), STAGE, 1, 1)
    return ColumnCut([column_letters(index) for index in range(k)], cut.node_clusters)


def _build(prepared: Prepared, features: list[int]) -> Work[tuple[Floats | None, list[str]]]:
    """By the rows' own linkage and distance, wherever those make sense for columns."""
    if len(features) < 2:
        return None, []
    step = -(-len(prepared.rows) // _MAX_COMPARED_ROWS)
    columns = np.empty((len(features), len(prepared.rows[::step])))
    yield from in_parts(
        len(columns),
        columns.shape[1],
        lambda part: np.copyto(
            columns[part], without_blanks(scaled_values(prepared, features[part], step)).T
        ),
        STAGE,
    )
    recipe = prepared.recipe
    method, metric = recipe.linkage or default_linkage(recipe.distance), recipe.distance.name
    has_constant_column = recipe.distance.angular and not np.ptp(columns, axis=1).all()
    # A skipped blank stands at its column's mean here, which is neither 0 nor 1.
    fractional = recipe.distance.binary and (columns % 1).any()
    if recipe.distance.mixed or recipe.distance.in_time or has_constant_column or fractional:
        metric = "euclidean"
    if len(features) > _MAX_MATRIX_COLUMNS:
        method, metric = ("average", metric) if metric_named(metric).angular else ("ward", "euclidean")
    data = Dataset.of(columns, metric)
    linkage = yield from as_part(build_tree(data, method), STAGE, 0, 0.8)
    linkage = yield from as_part(arrange(linkage, data), STAGE, 0.8, 1)
    if (method, metric, step) == (recipe.linkage, recipe.metric, 1):
        return linkage, []
    sampling = f", over one row in {step}" if step > 1 else ""
    return linkage, [
        f"The tree of the columns: {linkage_named(method).title} and {metric_named(metric).title}{sampling}."
    ]
