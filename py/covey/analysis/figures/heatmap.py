"""The heatmap's values, colour scale, column tree and annotation strips."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from covey.analysis.cache import Cache
from covey.analysis.figures.column_tree import STAGE, ColumnCut, column_tree, cut_columns
from covey.analysis.figures.dendrogram import drawn_linkage
from covey.analysis.figures.display import Display
from covey.analysis.figures.scatter import projected
from covey.analysis.figures.shading import LevelShading, Strips, shading_of, strips_for
from covey.analysis.figures.values import cell_values, numeric_features, scaled_unit
from covey.analysis.result import Result
from covey.arrays import Flags, Floats, Ints
from covey.prepare.draft import row_names
from covey.prepare.prepare import Prepared
from covey.prepare.propose.registry import kind_of
from covey.work import Progress, Work, as_part

# The colour scale comes from an evenly spaced sample, which bounds its cost.
_COLOUR_SAMPLE = 100_000


@dataclass(frozen=True)
class Heatmap:
    values: NDArray[np.float32]
    """Points x columns, in their own order, not the trees'. NaN where the cell was blank."""
    unit: str
    """What the numbers are, such as "z-score by row"."""
    domain: tuple[float, float]
    """The ends of the colour scale, which diverges from 0 if `centred`."""
    centred: bool
    columns: Sequence[str]
    categorical: Flags
    """For each column, whether it is a category. Its values are then indices into `levels`."""
    levels: Sequence[str]
    column_linkage: Floats | None
    """Over the first columns, which are those of numbers. None if all are in the file's order."""
    column_cut: ColumnCut | None
    row_order: Ints | None
    """The points from top to bottom, when there is no tree to give the order."""
    strips: Strips
    notes: Sequence[str]


def heatmap(result: Result, cache: Cache, display: Display) -> Work[Heatmap]:
    prepared, linkage, cut = result.prepared, None, None
    notes: list[str] = []
    if prepared.features:
        # To ask for a cut is to ask for the tree.
        usual = "file" if kind_of(result.recipe).ordered and "column_k" not in display else "tree"
        if display.get("column_order", usual) == "tree":
            linkage, notes = yield from column_tree(result, cache)
        if linkage is not None and (k := display.get("column_k", 1)) > 1:
            cut = yield from cut_columns(linkage, k)
        numbers = yield from cell_values(prepared, numeric_features(prepared), STAGE)
        names, categorical = _columns(prepared, numbers_first=linkage is not None)
        values, levels = yield from _with_categories(prepared, numbers, names, categorical)
    else:
        values = numbers = prepared.matrix.astype(np.float32)
        names, categorical, levels = row_names(prepared.table, prepared.rows), np.zeros(len(values), bool), []
        linkage = yield from drawn_linkage(result, cache)
    shown = yield from strips_for(prepared, names, display.get("strips"))
    domain, centred = _domain(numbers, prepared)
    order = (yield from _row_order(result, cache)) if result.linkage is None else None
    return Heatmap(
        values=values,
        unit=scaled_unit(prepared) if prepared.features else "distance",
        domain=domain,
        centred=centred,
        columns=names,
        categorical=categorical,
        levels=levels,
        column_linkage=linkage,
        column_cut=cut,
        row_order=order,
        strips=shown,
        notes=[*notes, *shown.notes],
    )


def _row_order(result: Result, cache: Cache) -> Work[Ints]:
    """By cluster, and within one along the first principal component, so that like rows lie together."""
    plane = yield from projected(result, cache)
    scores = plane.points[:, 0]
    # A stable sort of small integers is a radix sort, quick at a million rows. Noise wraps to last.
    steps = ((scores - scores.min()) / (np.ptp(scores) or 1) * np.iinfo(np.uint16).max).astype(np.uint16)
    order = np.argsort(steps, kind="stable")
    yield Progress(STAGE, 1)
    labels = result.labels.astype(np.min_scalar_type(len(result.sizes)))
    return order[np.argsort(labels[order], kind="stable")]


def _columns(prepared: Prepared, *, numbers_first: bool) -> tuple[list[str], Flags]:
    """The clustered columns, and which are categories, however many features each of those became."""
    categorical = {f.column: not f.numeric for f in prepared.features if f.part is None}
    names = sorted(categorical, key=categorical.__getitem__) if numbers_first else list(categorical)
    return names, np.array([categorical[name] for name in names])


def _with_categories(
    prepared: Prepared, numbers: NDArray[np.float32], names: list[str], categorical: Flags
) -> Work[tuple[NDArray[np.float32], list[str]]]:
    """A level that several columns have, such as "Yes", is one level, and so has one colour."""
    if not categorical.any():
        return numbers, []
    values, levels = np.empty((len(numbers), len(names)), np.float32), dict[str, int]()
    values[:, ~categorical] = numbers
    for index in np.flatnonzero(categorical).tolist():
        shading = yield from as_part(
            shading_of(prepared.table.named[names[index]], prepared.rows), STAGE, 1, 1
        )
        assert isinstance(shading, LevelShading)
        codes = [levels.setdefault(level, len(levels)) for level in shading.levels]
        values[:, index] = np.array([*codes, np.nan])[shading.codes]
    return values, list(levels)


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
