"""The scatter plot's coordinates: two features, or a projection."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from covey.algorithms.kmeans.partition import nearest
from covey.analysis.cache import Cache
from covey.analysis.figures.display import Display
from covey.analysis.figures.places import geographic, is_places
from covey.analysis.figures.plane import clearer_columns
from covey.analysis.figures.shading import Shading, chosen_shading
from covey.analysis.figures.values import Axis, feature_axis, scaled_values
from covey.analysis.result import Result
from covey.arrays import Floats, Ints
from covey.assess.describe.measures import MOST_TOPICS
from covey.prepare.geometry import coordinates, without_blanks
from covey.prepare.prepare import Prepared
from covey.projections.linear import STAGE, Plane, classical_scaling, principal_components
from covey.wording import counted, quoted
from covey.work import Work, in_parts

# Below this, a projection hides more than it shows, and the figure says so.
_LOW_EXPLAINED_VARIANCE = 0.5
# How much of its Gaussian an ellipse holds. The scatter's legend says so.
ELLIPSE_SHARE = 0.95
# Later components are noise, and finding them takes long.
_MOST_COMPONENTS = 50
# With a larger share in another cluster's cell, the cells mislead and the rings hide the points.
_MOST_MISPLACED = 0.2
# More arrows than this cannot be told apart.
_MOST_LOADINGS = 10
# More names than this would cover the points.
_MOST_NAMES = 40
_ANCHOR_SAMPLE = 300


@dataclass(frozen=True)
class Loading:
    """A feature's covariance with each of the two components, once those are standardised."""

    feature: str
    x: float
    y: float


@dataclass(frozen=True, kw_only=True)
class Scatter:
    """Each point's place on two axes, and what is drawn with them."""

    x: Floats
    y: Floats
    axes: Sequence[Axis]
    scales: Literal["equal", "fitted", "none"] = "equal"
    """A unit is as long on both axes; or each is fitted to its data; or distances are not to scale."""
    centroids: Floats | None = None
    """k x 2."""
    ellipses: Floats | None = None
    """k x 5, for a mixture: each centre's x and y, two radii, and the first one's angle in degrees."""
    anchors: Floats | None = None
    """k x 2: where to write each cluster's name."""
    misplaced: Ints = field(default_factory=lambda: np.empty(0, np.int64))
    """The points that lie in another cluster's Voronoi cell in this projection."""
    cells: bool = True
    """Whether cells or ellipses are drawn, unless the user says otherwise."""
    loadings: Sequence[Loading] = ()
    """The largest, if they were asked for."""
    shading: Shading | None = None
    """What to colour by, in place of the clusters."""
    choices: Sequence[str] = ()
    """The columns that can be an axis."""
    components: int = 0
    """How many principal components can be."""
    notes: Sequence[str] = ()


def scatter(result: Result, cache: Cache, display: Display) -> Work[Scatter]:
    """By default, the features if there are at most two, and otherwise the `first_plane`."""
    shading, notes = yield from chosen_shading(result.prepared, display.get("colour"))
    if is_places(result.prepared):
        points, axes = geographic(result.prepared)
        figure = Scatter(x=points[:, 0], y=points[:, 1], axes=axes, anchors=name_anchors(points, result))
    else:
        figure = yield from _on_features(result, cache, display)
    return replace(figure, shading=shading, notes=[*figure.notes, *notes])


def _on_features(result: Result, cache: Cache, display: Display) -> Work[Scatter]:
    prepared, axes, notes = result.prepared, display.get("axes"), []
    features = {feature.column: index for index, feature in enumerate(prepared.features) if feature.numeric}
    if axes and (missing := [name for name in axes if name not in features]):
        notes.append(
            f"{quoted(missing[0])} is not among the numbers that were clustered, so it is not an axis."
        )
        axes = None
    is_flat = 0 < len(features) == len(prepared.features) <= 2
    available = (
        0 if is_flat else max(2, min(_MOST_COMPONENTS, len(prepared.rows) - 1, prepared.matrix.shape[1]))
    )
    chosen = [features[name] for name in axes or (features if is_flat else ())]
    if not (chosen or display.get("components") or display.get("loadings")):
        _, chosen = yield from first_plane(result, cache)
    if chosen:
        figure = _on_columns(result, chosen)
        # Where two columns in one unit are all there is, equal scales show the distances that were clustered.
        if not is_flat or len({axis.factor for axis in figure.axes if axis.column}) > 1:
            figure = replace(figure, scales="fitted")
    else:
        pair = display.get("components") or (1, 2)
        if min(pair) < 1 or max(pair) > available:
            notes.append(f"There are {available} components to choose from, so these are the first two.")
            pair = (1, 2)
        figure = yield from _on_components(result, cache, pair, with_loadings=bool(display.get("loadings")))

    if figure.centroids is not None:
        points = np.column_stack([figure.x, figure.y])
        misplaced = yield from _misplaced(points, figure.centroids, result.labels)
        figure = replace(figure, misplaced=misplaced, cells=len(misplaced) <= _MOST_MISPLACED * len(points))
    return replace(figure, choices=list(features), components=available, notes=[*notes, *figure.notes])


def first_plane(result: Result, cache: Cache) -> Work[tuple[Floats, list[int]]]:
    """The points on the first two components; or on two features that are clearer, with their indices."""
    points = (yield from projected(result, cache)).points
    # Centroids and their cells are drawn on axes that hold still while k is moved.
    pair = (yield from clearer_columns(result, points)) if result.model.centres is None else []
    return without_blanks(result.prepared.matrix[:, pair]) if pair else points, pair


def projected(result: Result, cache: Cache, components: int = 2, *, as_map: bool = False) -> Work[Plane]:
    """The points on their principal components, or on the map that starts from those."""
    prepared, seed = result.prepared, result.recipe.seed

    def project() -> Work[Plane]:
        if as_map and prepared.text_map:
            return Plane(np.column_stack(prepared.text_map.places), np.empty(0))
        points = prepared.matrix
        if prepared.features:
            points = yield from coordinates(prepared.dataset)
        linear = classical_scaling if prepared.dataset.metric.precomputed else principal_components
        plane = yield from linear(points, components)
        if not as_map:
            return plane
        from covey.projections.umap import embed

        space = yield from prepared.dataset.points()
        return Plane((yield from embed(space, plane.points, seed=seed)), np.empty(0))

    return cache.get(
        "plane", (result.key, as_map, components, seed), len(prepared.rows) * components, project
    )


def name_anchors(points: Floats, result: Result) -> Floats | None:
    """Each cluster's medoid in the picture. Its mean could lie in the void between two of its islands."""
    if len(result.sizes) > (MOST_TOPICS if result.prepared.texts else _MOST_NAMES):
        return None
    anchors = np.empty((len(result.sizes), 2))
    for cluster in range(len(anchors)):
        own = points[result.labels == cluster]
        some = own[:: -(-len(own) // _ANCHOR_SAMPLE)]
        anchors[cluster] = some[np.linalg.norm(some[:, None] - some, axis=2).sum(axis=1).argmin()]
    return anchors


def _on_components(
    result: Result, cache: Cache, pair: Sequence[int], *, with_loadings: bool
) -> Work[Scatter]:
    prepared, centres = result.prepared, result.model.centres
    title = "Principal coordinate" if prepared.dataset.metric.precomputed else "Principal component"
    plane = (yield from projected(result, cache, max(2, *pair))).pair(pair[0] - 1, pair[1] - 1)
    gaussians, notes = result.model.gaussians_along(plane.loadings), []
    if (held := plane.shares.sum()) < _LOW_EXPLAINED_VARIANCE:
        notes.append(
            f"These two axes hold only {held:.0%} of the variation, "
            "so clusters that overlap here may lie apart."
        )
    return Scatter(
        x=plane.points[:, 0],
        y=plane.points[:, 1],
        axes=[
            Axis(f"{title} {component} ({share:.0%})", component=component)
            for component, share in zip(pair, plane.shares, strict=True)
        ],
        centroids=None if centres is None else plane.place(centres),
        # Principal components are measured from the mean row.
        ellipses=_ellipses(gaussians[0] - plane.mean @ plane.loadings, gaussians[1]) if gaussians else None,
        loadings=(yield from _loadings(prepared, plane.points)) if with_loadings else (),
        notes=notes,
    )


def _loadings(prepared: Prepared, scores: Floats) -> Work[list[Loading]]:
    """From the scores, so that every distance has them. Under Euclidean distance they are PCA's own."""
    features = [
        index for index, feature in enumerate(prepared.features) if not feature.coded and feature.part is None
    ]
    standard = (scores - scores.mean(axis=0)) / np.maximum(scores.std(axis=0), 1e-300) / len(scores)
    found = np.empty((len(features), 2))

    def measure(part: slice) -> None:
        weights = [[prepared.features[index].weight] for index in features[part]]
        found[part] = without_blanks(scaled_values(prepared, features[part])).T @ standard * weights

    yield from in_parts(len(features), len(scores), measure, STAGE)
    lengths = np.hypot(*found.T)
    largest = np.argsort(-lengths, kind="stable")[: min(_MOST_LOADINGS, np.count_nonzero(lengths))].tolist()
    return [Loading(prepared.features[features[each]].name, *found[each].tolist()) for each in largest]


def _on_columns(result: Result, chosen: list[int]) -> Scatter:
    prepared, centres = result.prepared, result.model.centres
    given, features = prepared.matrix[:, chosen], [prepared.features[index] for index in chosen]
    blanks, points = int(np.count_nonzero(np.isnan(given))), _pad_to_2d(without_blanks(given))
    axes = [*(feature_axis(prepared, feature, feature.column) for feature in features), Axis("")][:2]
    if prepared.recipe.distance.mixed:
        # Gower distance measures each column by its range.
        spans = [float(span) or 1 for span in np.ptp(points, axis=0)]
        points, axes = points / spans, [replace(a, factor=span) for a, span in zip(axes, spans, strict=True)]
    directions = _pad_to_2d(np.equal.outer(np.arange(len(prepared.features)), chosen) * 1.0)
    gaussians = result.model.gaussians_along(directions)
    notes = [f"A blank is drawn at its column's mean ({counted(blanks, 'blank')} here)."] if blanks else []
    limited = {line.name: line.limited for line in prepared.receipt.features}
    if wild := sum(limited[feature.column] for feature in features):
        notes.append(f"A wild value is drawn at its column's limit ({counted(wild, 'value')} here).")
    return Scatter(
        x=points[:, 0],
        y=points[:, 1],
        axes=axes,
        centroids=None if centres is None else _pad_to_2d(centres[:, chosen]),
        ellipses=_ellipses(*gaussians) if gaussians else None,
        notes=notes,
    )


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
