"""The scatter plot's coordinates: two features, or a projection."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from covey.algorithms.kmeans.lloyd import nearest
from covey.analysis.cache import Cache
from covey.analysis.figures.shading import Shading, shading_of
from covey.analysis.result import Result
from covey.arrays import Floats, Ints
from covey.chunks import in_parts
from covey.prepare.geometry import coordinates, without_blanks
from covey.prepare.prepare import Prepared
from covey.projections.linear import STAGE, Plane
from covey.projections.registry import Projection, default_projection
from covey.wording import counted, quoted
from covey.work import Work, as_part

# Below this, a projection hides more than it shows, and the figure says so.
_LOW_EXPLAINED_VARIANCE = 0.5
# How much of its Gaussian an ellipse holds. The scatter's legend says so.
ELLIPSE_SHARE = 0.95


@dataclass(frozen=True)
class Axis:
    """Coordinates are in the clustered space, so both axes share one scale."""

    title: str
    column: str | None = None
    """The column shown, unless the axis is a principal component."""
    offset: float = 0.0
    factor: float = 1.0
    """A coordinate c reads `offset + factor * c` in the table's units."""


@dataclass(frozen=True)
class Scatter:
    """Each point's place on two axes, and what is drawn with them."""

    x: Floats
    y: Floats
    axes: Sequence[Axis]
    centroids: Floats | None
    """k x 2."""
    ellipses: Floats | None
    """k x 5, for a mixture: each centre's x and y, two radii, and the first one's angle in degrees."""
    misplaced: Ints
    """The points that lie in another cluster's Voronoi cell in this projection."""
    shading: Shading | None
    """What to colour by, in place of the clusters."""
    choices: Sequence[str]
    """The columns that can be an axis."""
    notes: Sequence[str]


def scatter(result: Result, cache: Cache, axes: Sequence[str] | None, colour: str | None) -> Work[Scatter]:
    """`axes` and `colour` name columns. One that the table lacks gives a note and the default."""
    prepared, centres, notes = result.prepared, result.model.centres, []
    features = {feature.column: index for index, feature in enumerate(prepared.features) if feature.numeric}
    if axes and (missing := [name for name in axes if name not in features]):
        notes.append(
            f"{quoted(missing[0])} is not among the numbers that were clustered, so it is not an axis."
        )
        axes = None
    if not axes and 0 < len(features) == len(prepared.features) <= 2:
        axes = list(features)

    if axes:
        chosen = [features[name] for name in axes]
        points, titles, blanks = _columns(prepared, chosen)
        if blanks:
            notes.append(f"A blank is drawn at its column's mean ({counted(blanks, 'blank')} here).")
        centroids = None if centres is None else _pad_to_2d(centres[:, chosen])
        directions = _pad_to_2d(np.equal.outer(np.arange(len(prepared.features)), chosen) * 1.0)
    else:
        projection = default_projection(prepared.recipe.distance.precomputed)
        plane = yield from cache.get(
            "plane",
            (result.key, projection.name),
            len(prepared.rows) * 4,
            lambda: _project(prepared, projection),
        )
        points = plane.points
        titles = [
            Axis(f"{projection.axis_title} {axis} ({share:.0%})")
            for axis, share in enumerate(plane.shares, 1)
        ]
        centroids = None if centres is None else plane.place(centres)
        directions = plane.loadings
        if plane.shares.sum() < _LOW_EXPLAINED_VARIANCE:
            notes.append(
                f"These two axes hold only {plane.shares.sum():.0%} of the variation, "
                "so clusters that overlap here may lie apart."
            )

    ellipses = None
    if gaussians := result.model.gaussians_along(directions):
        # Principal components are measured from the mean row.
        ellipses = _ellipses(
            gaussians[0] - (0 if axes else prepared.matrix.mean(axis=0) @ directions), gaussians[1]
        )
    misplaced = np.empty(0, np.int64)
    if centroids is not None:
        misplaced = yield from _misplaced(points, centroids, result.labels)
    column = next((column for column in prepared.table.columns if column.name == colour), None)
    if colour and not column:
        notes.append(f"The table has no column {quoted(colour)}, so the colours show the clusters.")
    shading = (yield from as_part(shading_of(column, prepared.rows), STAGE, 1, 1)) if column else None
    return Scatter(
        points[:, 0], points[:, 1], titles, centroids, ellipses, misplaced, shading, list(features), notes
    )


def _project(prepared: Prepared, projection: Projection) -> Work[Plane]:
    if projection.from_distances:
        return (yield from projection.project(prepared.matrix))
    points = yield from coordinates(prepared.matrix, prepared.features, prepared.recipe)
    return (yield from projection.project(points))


def _columns(prepared: Prepared, features: list[int]) -> tuple[Floats, list[Axis], int]:
    given, axes = prepared.matrix[:, features], []
    blanks, points = int(np.count_nonzero(np.isnan(given))), without_blanks(given)
    for values, index in zip(points.T, features, strict=True):
        feature = prepared.features[index]
        factor = feature.factor / feature.weight
        if prepared.recipe.distance.mixed:
            factor = float(np.ptp(values)) or 1
            values /= factor
        title = feature.column
        if prepared.recipe.row_z:
            title = f"{title}, z-score by row"
        elif feature.log:
            title = f"log₂({title} + 1)" if prepared.transform.log_shift else f"log₂({title})"
        axes.append(Axis(title, feature.column, feature.offset, factor))
    return _pad_to_2d(points), [*axes, Axis("")][:2], blanks


def _pad_to_2d(points: Floats) -> Floats:
    """A single feature is drawn along a line."""
    return np.pad(points, ((0, 0), (0, 2 - points.shape[1])))


def _ellipses(means: Floats, covariances: Floats) -> Floats:
    variances, directions = np.linalg.eigh(covariances)
    radii = np.sqrt(-2 * np.log(1 - ELLIPSE_SHARE) * variances[:, ::-1].clip(0))
    return np.column_stack([means, radii, np.degrees(np.arctan2(directions[:, 1, 1], directions[:, 0, 1]))])


def _misplaced(points: Floats, centroids: Floats, labels: Ints) -> Work[Ints]:
    wrong = np.empty(len(points), bool)

    def mark(part: slice) -> None:
        own = np.square(points[part] - centroids[labels[part]]).sum(axis=1)
        # A point on the border of its own cell is where it belongs.
        wrong[part] = own > nearest(points[part], centroids)[1] * (1 + 1e-9)

    yield from in_parts(len(points), 2 + len(centroids) // 8, mark, STAGE)
    return np.flatnonzero(wrong)
