"""The heatmap's values, colour scale, column tree and annotation strips."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from covey.algorithms.hierarchy.build import build_tree, default_linkage
from covey.algorithms.hierarchy.linkages import linkage_named
from covey.algorithms.hierarchy.order import arrange
from covey.analysis.cache import Cache
from covey.analysis.figures.dendrogram import drawn_linkage
from covey.analysis.figures.shading import Shading
from covey.analysis.figures.strips import strips_for
from covey.analysis.result import Result
from covey.arrays import Floats, Ints
from covey.chunks import in_parts
from covey.metrics.registry import metric_named
from covey.prepare.draft import row_names
from covey.prepare.geometry import without_blanks
from covey.prepare.prepare import Prepared
from covey.work import Work, as_part

STAGE = "Laying out the heatmap"
# Above this many columns, their tree is built by a linkage that needs no matrix of distances.
_MAX_MATRIX_COLUMNS = 5000
# The column tree and the colour scale come from evenly spaced samples, which bounds their cost.
_MAX_COMPARED_ROWS = 50_000
_COLOUR_SAMPLE = 100_000


@dataclass(frozen=True)
class Heatmap:
    values: NDArray[np.float32]
    """Points x columns, in their own order, not the trees'. NaN where the cell was blank."""
    unit: str
    """What the values are, such as "z-score by row"."""
    domain: tuple[float, float]
    """The ends of the colour scale, which diverges from 0 if `centred`."""
    centred: bool
    columns: Sequence[str]
    column_linkage: Floats | None
    row_order: Ints | None
    """The points from top to bottom, when there is no tree to give the order."""
    row_strips: Sequence[Shading]
    column_strips: Sequence[Shading]
    strip_choices: Sequence[str]
    """The names of the strips that could be shown."""
    notes: Sequence[str]


def heatmap(result: Result, cache: Cache, strips: Sequence[str] | None) -> Work[Heatmap]:
    """`strips` names the annotation strips to show; None lets Covey choose."""
    prepared = result.prepared
    notes: list[str] = []
    if prepared.features:
        # Categories have no size, so they are strips beside the map, unless there is nothing else.
        features = [index for index, feature in enumerate(prepared.features) if feature.numeric]
        features = features or list(range(len(prepared.features)))
        names = [prepared.features[index].name for index in features]
        values = yield from _values(prepared, features)
        linkage, notes = yield from cache.get(
            "column tree", (result.key, *features), len(features), lambda: _column_tree(prepared, features)
        )
    else:
        names, values = row_names(prepared.table, prepared.rows), prepared.matrix.astype(np.float32)
        linkage = yield from drawn_linkage(result, cache)
    shown = yield from strips_for(prepared, names, strips)
    domain, centred = _domain(values, prepared)
    # A stable sort of small integers is a radix sort, quick at a million rows.
    order = np.argsort(
        result.labels.astype(np.min_scalar_type(len(result.sizes))), kind="stable"
    )  # Noise wraps to last.
    return Heatmap(
        values,
        _unit(prepared),
        domain,
        centred,
        names,
        linkage,
        order if result.linkage is None else None,
        shown.rows,
        shown.columns,
        shown.choices,
        [*notes, *shown.notes],
    )


def _scaled(prepared: Prepared, features: list[int], step: int = 1) -> Floats:
    """The matrix without its weights, which say how much a column counts and not what it holds."""
    values = prepared.matrix[::step, features] / [prepared.features[index].weight for index in features]
    if prepared.recipe.distance.mixed:
        values -= np.fmin.reduce(values)
        values /= np.fmax(np.fmax.reduce(values), 1e-300)
    return values


def _values(prepared: Prepared, features: list[int]) -> Work[NDArray[np.float32]]:
    columns = {column.name: column for column in prepared.table.columns}
    values = np.empty((len(prepared.rows), len(features)), np.float32)

    def copy(part: slice) -> None:
        blank = np.array([columns[prepared.features[index].column].blank for index in features[part]])
        values[:, part] = np.where(blank[:, prepared.rows].T, np.nan, _scaled(prepared, features[part]))

    yield from in_parts(len(features), prepared.table.row_count + 50, copy, STAGE)
    return values


def _column_tree(prepared: Prepared, features: list[int]) -> Work[tuple[Floats | None, list[str]]]:
    """By the rows' own linkage and distance, wherever those make sense for columns."""
    if len(features) < 2:
        return None, []
    step = -(-len(prepared.rows) // _MAX_COMPARED_ROWS)
    columns = np.empty((len(features), len(prepared.rows[::step])))
    yield from in_parts(
        len(columns),
        columns.shape[1],
        lambda part: np.copyto(columns[part], without_blanks(_scaled(prepared, features[part], step)).T),
        STAGE,
    )
    recipe = prepared.recipe
    method, metric = recipe.linkage or default_linkage(recipe.distance), recipe.distance.name
    has_constant_column = recipe.distance.angular and not np.ptp(columns, axis=1).all()
    # A skipped blank stands at its column's mean here, which is neither 0 nor 1.
    fractional = recipe.distance.binary and (columns % 1).any()
    if recipe.distance.mixed or has_constant_column or fractional:
        metric = "euclidean"
    if len(features) > _MAX_MATRIX_COLUMNS:
        method, metric = ("average", metric) if metric_named(metric).angular else ("ward", "euclidean")
    linkage = yield from as_part(build_tree(columns, method, metric), STAGE, 0, 0.8)
    linkage = yield from as_part(arrange(linkage, columns, metric), STAGE, 0.8, 1)
    if (method, metric, step) == (recipe.linkage, recipe.metric, 1):
        return linkage, []
    sampling = f", over one row in {step}" if step > 1 else ""
    return linkage, [
        f"The tree of the columns: {linkage_named(method).title} and {metric_named(metric).title}{sampling}."
    ]


def _unit(prepared: Prepared) -> str:
    recipe = prepared.recipe
    if not prepared.features:
        return "distance"
    if not any(feature.numeric for feature in prepared.features):
        return "level of the category"
    if recipe.distance.mixed or recipe.scale == "range":
        return "share of the column's range"
    if recipe.scale != "none":
        return "z-score by column" if recipe.scale == "z" else "IQRs from the column's median"
    if recipe.row_z:
        return "z-score by row"
    return "log₂ of the value" if recipe.log is True else "value"


def _domain(values: NDArray[np.float32], prepared: Prepared) -> tuple[tuple[float, float], bool]:
    """The scale leaves out the most extreme 1% of cells, so that one outlier does not wash out the rest."""
    sample = values[:: max(1, values.size // _COLOUR_SAMPLE)]
    sample = sample[np.isfinite(sample)]
    if not sample.size:
        return (0, 1), False
    low, high = np.quantile(sample, [0.005, 0.995]).tolist()
    if low == high:
        low, high = float(sample.min()), float(sample.max())
    if low < 0 < high or prepared.recipe.scale in ("z", "robust"):
        limit = max(-low, high) or 1
        return _nice_domain(-limit, limit), True
    return _nice_domain(low, high if high > low else low + 1), False


def _nice_domain(low: float, high: float) -> tuple[float, float]:
    """Ends that read well on a legend, such as ±2 or ±2.5."""
    digits = math.ceil(-math.log10((high - low) / 2 or 1))
    step = 10.0**-digits / 2
    return round(math.floor(low / step) * step, digits + 1), round(math.ceil(high / step) * step, digits + 1)
