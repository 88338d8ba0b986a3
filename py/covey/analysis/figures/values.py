"""The clustered numbers as figures show them, and how to read them in the table's units."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from covey.arrays import Floats
from covey.prepare.draft import Feature
from covey.prepare.prepare import Prepared
from covey.work import Work, in_parts


@dataclass(frozen=True)
class Axis:
    """A coordinate c reads `offset + factor * c` in the table's units."""

    title: str
    column: str | None = None
    """The column shown, if the axis is one."""
    component: int | None = None
    """The principal component shown, from 1, if the axis is one."""
    offset: float = 0.0
    factor: float = 1.0
    log_shift: float | None = None
    """If this is given, the axis is logarithmic: what it reads is log₂(value + log_shift)."""


def numeric_features(prepared: Prepared) -> list[int]:
    return [index for index, feature in enumerate(prepared.features) if feature.numeric]


def feature_axis(prepared: Prepared, feature: Feature, title: str) -> Axis:
    """For the feature's column of `prepared.matrix`."""
    axis = Axis(title, feature.column, offset=feature.offset, factor=feature.factor / feature.weight)
    if prepared.recipe.scale == "rank":
        return replace(axis, title=f"{title}, percentile")
    if prepared.recipe.row_z:
        return replace(axis, title=f"{title}, z-score by row")
    return replace(axis, title=f"{title} (log scale)", log_shift=feature.shift) if feature.log else axis


def scaled_values(prepared: Prepared, features: list[int], step: int = 1) -> Floats:
    """The matrix without its weights, which say how much a column counts and not what it holds."""
    values = prepared.matrix[::step, features] / [prepared.features[index].weight for index in features]
    if prepared.recipe.distance.mixed:
        values -= np.fmin.reduce(values)
        values /= np.fmax(np.fmax.reduce(values), 1e-300)
    return values


def cell_values(prepared: Prepared, features: list[int], stage: str) -> Work[NDArray[np.float32]]:
    """`scaled_values`, with NaN where the table's cell is blank."""
    values = np.empty((len(prepared.rows), len(features)), np.float32)

    def copy(part: slice) -> None:
        blank = np.array(
            [prepared.table.named[prepared.features[index].column].blank for index in features[part]]
        )
        values[:, part] = np.where(blank[:, prepared.rows].T, np.nan, scaled_values(prepared, features[part]))

    yield from in_parts(len(features), prepared.table.row_count + 50, copy, stage)
    return values


def scaled_unit(prepared: Prepared) -> str:
    """What `scaled_values` are."""
    recipe = prepared.recipe
    if recipe.distance.mixed or recipe.scale == "range":
        return "share of the column's range"
    of = "variable" if prepared.shaped.variables else "column"
    units = {"z": f"z-score by {of}", "robust": f"IQRs from the {of}'s median", "rank": "z-score of the rank"}
    units["typed"] = "distance from the column's mean"
    if recipe.scale in units:
        return units[recipe.scale]
    if recipe.row_z:
        return "z-score by row"
    logged = [feature.log for feature in prepared.features if feature.numeric]
    return "log₂ of the value" if all(logged) else "value, or its log₂" if any(logged) else "value"
