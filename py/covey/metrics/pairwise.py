"""The distance between every pair of rows."""

from weakref import WeakValueDictionary

from numpy.typing import ArrayLike

from covey.arrays import Floats
from covey.metrics.condensed import check_matrix_fits, measure_all
from covey.metrics.dataset import Dataset
from covey.work import finish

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
    data = Dataset.of(X, metric, categorical, weights)
    check_matrix_fits(len(data))
    matrix = finish(measure_all(finish(data.points())))
    _returned[id(matrix)] = matrix
    return matrix


def came_from_distances(values: object) -> bool:
    """Whether `distances` returned this very array. By its shape, it could as well be a column."""
    return id(values) in _returned
