"""Picks the algorithm for a tree. All of them are exact."""

import numpy as np
from numpy.typing import ArrayLike

from covey import limits
from covey.algorithms.hierarchy.agglomerate import agglomerate
from covey.algorithms.hierarchy.centres import CentreClusters
from covey.algorithms.hierarchy.genie import genie
from covey.algorithms.hierarchy.linkages import Linkage, linkage_named
from covey.algorithms.hierarchy.matrix import MatrixClusters
from covey.algorithms.kmeans.partition import nearest, update
from covey.arrays import Floats, Ints, as_floats, as_matrix
from covey.errors import CoveyError
from covey.kernels.distances import Formula, Points
from covey.kernels.loader import LANES
from covey.metrics.condensed import check_matrix_fits, matrix_fits, measure_all, pair_at
from covey.metrics.dataset import Dataset
from covey.metrics.pairwise import came_from_distances
from covey.metrics.points import RowNamer, by_position, no_distance
from covey.metrics.registry import Metric, metric_named
from covey.neighbours.distinct import distinct_points
from covey.neighbours.merges import BUILDING, Merges
from covey.neighbours.spanning import spanning_tree
from covey.work import Progress, Work, as_part, finish

# A k-d tree does not pay below this many rows.
_FEW_ROWS = 400
# A matrix of this many rows stays in the cache, whatever their order.
_CACHED_ROWS = 1_500
# Costs, counted in columns of one distance: of keeping and merging a pair in a matrix, and of a row's
# visit to a node of the k-d tree beyond its columns. A tree takes about this many searches a row.
_PAIR = 80
_VISIT = 10
_SEARCHES = 4
_BLOCK = 4_000_000


def linkage(
    X: ArrayLike,
    method: str | None = None,
    metric: str = "euclidean",
    *,
    categorical: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> Floats:
    """Build the tree of the rows, by exact agglomerative clustering.

    Parameters
    ----------
    X : array-like of shape (n_rows, n_columns)
        Used unscaled. With the metric "precomputed", a square or condensed distance matrix; otherwise, unlike
        in SciPy, a flat `X` is one column. Only Gower distance takes blanks (NaN).
    method : {"single", "complete", "average", "weighted", "ward", "centroid", "median", "genie"}, optional
        By default "ward" for Euclidean distance, and otherwise "average".
    metric : str, default="euclidean"
        As for `distances`, or "precomputed".
    categorical : array-like of bool, optional
        For Gower distance: the columns that hold level codes.
    weights : array-like of shape (n_columns,), optional
        For Gower and Jaccard distance.

    Returns
    -------
    ndarray of shape (n_rows - 1, 4)
        SciPy's linkage matrix: for each merge, its two branches, its height and its number of rows.

    See Also
    --------
    cut : Turns the tree into clusters.

    Examples
    --------
    >>> import covey
    >>> covey.linkage([0, 1, 4], "single")
    array([[0., 1., 1., 2.],
           [2., 3., 3., 3.]])
    """
    measure = metric_named(metric)
    if came_from_distances(X) and not measure.precomputed:
        raise CoveyError('These are distances, not rows. Give them with metric="precomputed".')
    if not (measure.mixed or measure.precomputed):
        X = as_matrix(X)
    if not measure.precomputed and _is_distance_matrix(X):
        raise CoveyError(
            "The data is square and symmetric with a zero diagonal, so it holds distances, not rows. "
            'Give it with metric="precomputed". To cluster it as rows, pass covey.distances(X) that way.'
        )
    return finish(build_tree(Dataset.of(X, metric, categorical, weights), method))


def _is_distance_matrix(X: ArrayLike) -> bool:
    values = as_floats(X)
    if values.ndim != 2 or values.shape != (len(values),) * 2 or len(values) < 2:
        return False
    # A correlation distance leaves rounding errors on the diagonal. All zeros are just identical rows.
    rounding = 1e-9 * np.abs(np.nan_to_num(values)).max()
    is_hollow = rounding > 0 and (np.abs(values.diagonal()) <= rounding).all()
    return bool(is_hollow and np.allclose(values, values.T, atol=rounding))


def build_tree(data: Dataset, method: str | None = None) -> Work[Floats]:
    """`linkage`, with progress and R's pairwise rule for blanks.

    With `counts`, each row is one leaf that weighs as that many copies. This is for small tables.
    """
    rule = linkage_named(default_linkage(data.metric) if method is None else method)
    check_tree(data, rule)
    points = yield from as_part(data.points(), BUILDING, 0, 0)
    sizes = None if data.counts is None else data.counts.astype(np.float64)
    if squared := rule.euclidean or (rule.name == "single" and points.formula == Formula.EUCLIDEAN):
        points = points.squared()
    if rule.balanced:
        merges = yield from genie(points, sizes)
    elif points.are_given or points.has_blanks or sizes is not None:
        merges = yield from _from_matrix(points, sizes, rule, data.name_row)
    elif len(points) <= _FEW_ROWS:
        merges = yield from _from_distinct(points, np.ones(len(points)), rule)
    else:
        # Identical rows merge first, at height 0. Setting them aside leaves fewer rows, and fewer ties.
        distinct = yield from as_part(distinct_points(points), BUILDING, 0, 0)
        merges = distinct.after_copies((yield from _from_distinct(distinct.points, distinct.sizes, rule)))
    pairs, heights = merges.by_height() if rule.reducible else merges
    return Merges(pairs, np.sqrt(heights) if squared else heights).as_linkage()


def default_linkage(metric: Metric) -> str:
    return "ward" if metric.formula == Formula.EUCLIDEAN else "average"


def suits(rule: Linkage, measure: Metric) -> bool:
    return not rule.euclidean or measure.precomputed or measure.formula == Formula.EUCLIDEAN


def check_tree(data: Dataset, rule: Linkage) -> None:
    """Refuses a tree that is undefined or would not fit."""
    count, measure = len(data), data.metric
    if not suits(rule, measure):
        raise CoveyError(
            f"{rule.title} works on the centres of clusters, so it needs Euclidean distance, "
            f"not {measure.title}. Use average linkage, or Euclidean distance."
        )
    if count < 2:
        raise CoveyError("A tree needs at least two rows, and there is only one.")
    if measure.precomputed:
        check_matrix_fits(count)
    elif not rule.balanced and ((has_blanks := np.isnan(data.matrix.min())) or _needs_matrix(rule, measure)):
        check_matrix_fits(
            count,
            f"Use fewer rows or k-means, or{' fill the blanks and' if has_blanks else ''} choose a tree that "
            "needs no such matrix: Ward linkage, single linkage, or average linkage with Pearson, "
            "cosine or squared Euclidean distance.",
        )


def _needs_matrix(method: Linkage, metric: Metric) -> bool:
    squares = metric.angular or metric.formula == Formula.SQUARES
    return not (method.euclidean or method.name == "single" or (squares and method.name != "complete"))


def _from_distinct(points: Points, sizes: Floats, method: Linkage) -> Work[Merges]:
    """Each row stands for `sizes` copies."""
    if method.name == "single" or len(points) == 1:
        return (yield from spanning_tree(points))
    has_centres = points.formula == Formula.SQUARES and method.name != "complete"
    if has_centres and (centres := (yield from _centres_if_quicker(points.rows, sizes, method))):
        return (yield from agglomerate(centres))
    if len(sizes) <= _CACHED_ROWS or points.formula not in (Formula.SQUARES, Formula.EUCLIDEAN):
        return (yield from _from_matrix(points, sizes, method))
    order = _central_first(points.rows)
    pairs, heights = yield from _from_matrix(points.take(order), sizes[order], method)
    return Merges(order[pairs], heights)


def _central_first(rows: Floats) -> Ints:
    """Central rows merge soonest. At the top of a matrix, they have the shortest columns to walk."""
    mean, _ = update(rows, np.zeros(len(rows), np.int64), rows[:1])
    return np.argsort(nearest(rows, mean)[1], kind="stable").astype(np.int64)


def _centres_if_quicker(rows: Floats, sizes: Floats, method: Linkage) -> Work[CentreClusters | None]:
    """Clusters in a k-d tree, unless a probe shows that it prunes too little to beat a matrix."""
    count, columns = rows.shape
    # The two round differently, so every machine goes by the tab's limit.
    if count > limits.TAB.matrix_rows or not matrix_fits(count):
        return CentreClusters(rows, sizes, method)
    visits = count / 2 * (columns + _PAIR) / (_SEARCHES * LANES * (columns + _VISIT))
    # Even a search that prunes all it can goes from the root to a leaf, and looks to each side.
    if count <= _FEW_ROWS or visits < 2 * count.bit_length():
        return None
    centres = CentreClusters(rows, sizes, method)
    return centres if (yield from centres.searches_within(visits)) else None


def _from_matrix(
    points: Points, sizes: Floats | None, method: Linkage, name_row: RowNamer = by_position
) -> Work[Merges]:
    matrix = yield from as_part(measure_all(points), BUILDING, 0, 0.5)
    for first in range(0, len(matrix), _BLOCK) if points.has_blanks else ():
        yield Progress(BUILDING, 0.5)
        if (holes := np.isnan(matrix[first : first + _BLOCK])).any():
            raise no_distance(name_row, *pair_at(first + int(holes.argmax()), len(points)))
    return (yield from as_part(agglomerate(MatrixClusters(matrix, method, sizes)), BUILDING, 0.5, 1))
