"""The distance between every pair of rows."""

from weakref import WeakValueDictionary

from numpy.typing import ArrayLike

from covey import limits
from covey.arrays import Floats, as_matrix
from covey.errors import CoveyError
from covey.kernels.distances import Points
from covey.kernels.threads import in_steps
from covey.metrics.points import MEASURING, RowNamer, by_position, points_for
from covey.metrics.precomputed import as_given, condense
from covey.metrics.registry import metric_named
from covey.work import Progress, Work, finish

# Any machine holds a matrix this small, and asking for the limit would slow many small trees.
_ALWAYS_FITS = 2_000
# More rows than this are written to too many places at once for the cache.
_MOST_ROWS_A_STEP = 64
_returned: WeakValueDictionary[int, Floats] = WeakValueDictionary()


def distances(
    X: ArrayLike,
    metric: str = "euclidean",
    *,
    categorical: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> Floats:
    """Measure the distance between every pair of rows.

    Parameters
    ----------
    X : array_like, rows by columns
        NaN is a blank. A pair is then measured on the columns that both have, as in R, and gets NaN
        if those give no distance.
    metric : str
        A name in `covey.metrics.registry.METRICS`.
    categorical : array_like of bool, optional
        For Gower distance: the columns that hold level codes.
    weights : array_like, optional
        For Gower and Jaccard distance: one for each column.

    Returns
    -------
    ndarray
        The n(n - 1)/2 distances, in SciPy's condensed order.

    Examples
    --------
    >>> distances([0, 1, 4])
    array([1., 4., 3.])
    """
    matrix = finish(condensed(X, metric, categorical=categorical, weights=weights))
    _returned[id(matrix)] = matrix
    return matrix


def came_from_distances(values: object) -> bool:
    """Whether `distances` returned this very array. By its shape, it could as well be a column."""
    return id(values) in _returned


def condensed(
    X: ArrayLike,
    metric: str = "euclidean",
    *,
    categorical: ArrayLike | None = None,
    weights: ArrayLike | None = None,
    name_row: RowNamer = by_position,
) -> Work[Floats]:
    """`distances`, with progress. Messages call a row `name_row(row)`."""
    chosen = metric_named(metric)
    if chosen.precomputed:
        given, count = as_given(X)
        check_matrix_fits(count)
        return (yield from condense(given, count, name_row))
    rows = as_matrix(X, allow_blanks=True)
    check_matrix_fits(len(rows))
    points = yield from points_for(rows, chosen, categorical, weights, name_row)
    return (yield from measure_all(points))


def measure_all(points: Points) -> Work[Floats]:
    count = len(points.rows)
    points = points.packed()
    matrix, fill = points.filler()
    step = min(_MOST_ROWS_A_STEP, max(1, points.cells_a_step // points.rows.size))
    yield Progress(MEASURING, 0)
    for done in in_steps(fill, count, step):
        yield Progress(MEASURING, 1 - (1 - done / count) ** 2)
    return matrix


def matrix_fits(count: int) -> bool:
    return count <= _ALWAYS_FITS or count <= limits.current().matrix_rows


def check_matrix_fits(count: int, remedy: str = "Use fewer rows.") -> None:
    if not matrix_fits(count):
        raise CoveyError(
            f"This needs the distance between every pair of the {count:,} rows at once, which takes "
            f"{4 * count * count / 1e9:,.1f} GB. "
            f"There is room for {limits.current().matrix_rows:,} rows. {remedy}"
        )
