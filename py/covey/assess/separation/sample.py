"""The rows that are tested for gaps, with their density. One sample serves every labelling of a table."""

from dataclasses import dataclass, replace

import numpy as np

from covey.algorithms.density.peaks import find_peaks, least_size, natural_groups
from covey.arrays import Flags, Ints
from covey.assess.separation.controls import Controls, compared_shapes, controls_for
from covey.assess.separation.line import line_strength
from covey.assess.separation.valleys import STAGE, strength, strength_in
from covey.metrics.dataset import Dataset
from covey.neighbours.landscape import Landscape, estimate_landscape, sampled_rows, without_copies
from covey.prepare.prepare import Prepared
from covey.randomness import Random
from covey.work import Work, as_part

# A column of up to this many values is coarse. It parts two sets of rows if its values overlap this little.
_COARSE, _OVERLAP = 4, 0.15


@dataclass(frozen=True, eq=False)
class DensitySample:
    points: Ints
    """Rising indices into the prepared matrix."""
    landscape: Landscape
    peaks: Ints
    """Each point's group, as the density alone has them."""
    controls: Controls | None
    coarse: dict[int, Ints]
    """The level codes of each axis that is a column of only a few values."""
    notes: list[str]
    is_as_prepared: bool
    """Whether the landscape is that of the very matrix that is clustered."""

    def __len__(self) -> int:
        return len(self.points)

    def strength(self, first: Flags, second: Flags, edges: Ints) -> float:
        """That of the valley between two sets of points, less what the distance or a coarse column digs."""
        landscape = self.landscape
        level = strength(landscape, first, second, edges)
        if level > 0 and self.controls:
            level = self.controls.discounted(level, strength_in(self.controls.unscaled, first, second))
        for axis, codes in self.coarse.items() if level > 0 else ():
            shares = [np.bincount(codes[side], minlength=_COARSE) / side.sum() for side in (first, second)]
            if np.minimum(*shares).sum() < _OVERLAP:
                # The step from one value to the next parts the two, so the other columns must show the gap.
                others = replace(landscape, points=np.delete(landscape.points, axis, axis=1))
                return min(level, line_strength(others, first, second, edges[:0]))
        return level


def density_sample(prepared: Prepared, points: Ints | None = None, peaks: bool = True) -> Work[DensitySample]:
    """Of `points`, or else of the same rows as Auto looks at. Without `peaks`, there is one group."""
    whole, notes = prepared.dataset, []
    if points is None:
        points = sampled_rows(whole)
        if len(points) < len(whole):
            notes.append(f"The gap test uses {len(points):,} of the {len(whole):,} rows, drawn at random.")
    if prepared.features and len(kept := without_copies(whole.matrix[points])) < len(points):
        points = points[kept]
        notes.append("The gap test counts each repeated row once.")
    if len(points) == 1:  # A landscape takes two rows.
        points = points.repeat(2)
    plain, shapes = whole.take(points), (yield from as_part(compared_shapes(prepared, points), STAGE, 0, 0))
    data = _without_artefacts(prepared, points, plain, shapes)
    landscape = yield from as_part(estimate_landscape(data), STAGE, 0, 0.3)
    groups = np.zeros(len(points), np.int64)
    if peaks:
        found = yield from as_part(find_peaks(landscape), STAGE, 0.3, 0.6)
        groups = natural_groups(landscape, found, least_size(len(points)))
    controls = (yield from as_part(controls_for(shapes), STAGE, 0.6, 1)) if shapes else None
    coarse = {} if shapes else _coarse_axes(prepared, points, landscape)
    return DensitySample(points, landscape, groups, controls, coarse, notes, data.matrix is plain.matrix)


def _coarse_axes(prepared: Prepared, points: Ints, landscape: Landscape) -> dict[int, Ints]:
    if not 1 < landscape.points.shape[1] == len(prepared.features):
        return {}
    columns = (np.unique(values, return_inverse=True) for values in prepared.matrix[points].T)
    return {axis: codes for axis, (levels, codes) in enumerate(columns) if len(levels) <= _COARSE}


def _without_artefacts(prepared: Prepared, points: Ints, data: Dataset, shapes: Dataset | None) -> Dataset:
    """One median in every blank would pile up into a peak, and one rank for many ties would leave a gap."""
    rows, recipe = prepared.rows[points], prepared.recipe
    if shapes and recipe.row_z and shapes.matrix.shape == data.matrix.shape and not recipe.weights:
        # Z-scoring a row hides its rounding steps, and Pearson's distance has the same geometry.
        return shapes
    numeric, matrix = np.array([feature.numeric for feature in prepared.features], bool), data.matrix
    if recipe.scale == "rank":
        order = Random(0).permutation(len(matrix) * matrix.shape[1]).reshape(matrix.shape)
        ranks = np.argsort(np.lexsort((order, matrix), axis=0), axis=0) / len(matrix)
        spans = np.fmax.reduce(matrix) - np.fmin.reduce(matrix)
        matrix = np.where(numeric & ~np.isnan(matrix), ranks * spans, matrix)
    if recipe.blanks == "fill" and not recipe.row_z and prepared.filled[rows].any():
        columns = {column.name: column for column in prepared.table.columns}
        blank = np.column_stack([columns[feature.column].blank[rows] for feature in prepared.features])
        matrix = np.where(blank & numeric, np.nan, matrix)
    return replace(data, matrix=matrix)
