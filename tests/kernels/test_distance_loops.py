"""distances.c against plain NumPy. Sums go column by column, so the two agree to the last bit."""

import numpy as np
import pytest

from covey.kernels.distances import Formula, Points
from covey.kernels.loader import loops
from covey.metrics.dataset import Dataset
from covey.work import finish

ORACLES = {
    Formula.SQUARES: lambda steps: np.square(steps).cumsum(axis=-1)[..., -1],
    Formula.EUCLIDEAN: lambda steps: np.sqrt(np.square(steps).cumsum(axis=-1)[..., -1]),
    Formula.MANHATTAN: lambda steps: steps.cumsum(axis=-1)[..., -1],
    Formula.CHEBYSHEV: lambda steps: steps.max(axis=-1),
    Formula.GOWER: lambda steps: np.minimum(steps, 1).cumsum(axis=-1)[..., -1] / steps.shape[-1],
}


@pytest.fixture(params=[(2, 1), (16, 3), (49, 8), (70, 600)], ids=str)
def rows(request):
    return np.random.default_rng(0).normal(size=request.param)


@pytest.fixture(params=ORACLES, ids=lambda formula: formula.name)
def points(request, rows):
    return Points(rows, request.param, np.ones(rows.shape[1]), has_blanks=False)


@pytest.fixture
def apart(points):
    return ORACLES[points.formula](np.abs(points.rows[:, None] - points.rows))


def test_measure_rows_fills_its_stretch_and_no_more(points, apart):
    firsts, seconds = np.triu_indices(len(apart), 1)
    matrix = np.empty(len(firsts))
    fill = points.bind(loops.measure_rows, points.panels(), matrix)
    for first in range(0, len(apart), 7):
        matrix[:] = -1
        fill(first, min(first + 7, len(apart)))
        assert (matrix == np.where(firsts // 7 == first // 7, apart[firsts, seconds], -1)).all()


def test_measure_across(points, apart):
    assert (points.measurer()(points.rows[::-1].copy()) == apart[::-1]).all()


def test_prim_keeps_each_outside_rows_nearest_inside_row(points, apart):
    links, gaps = np.repeat(np.arange(len(apart)), 2).reshape(-1, 2), np.full(len(apart), np.inf)
    join = points.bind(loops.prim, points.panels(), links, gaps, np.zeros(len(gaps)))
    for last in range(len(apart) - 1, 0, -1):
        nearest = links[gaps[: last + 1].argmin(), 0]
        join(len(apart) - 1 - last, len(apart) - last)
        assert (gaps[:last] == apart[links[:last, 0]][:, links[last:, 0]].min(axis=1)).all()
        assert (gaps[:last] == apart[*links[:last].T]).all()
        assert links[last, 0] == nearest


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "gower"])
def test_a_new_row_goes_to_the_first_of_its_nearest_rows(metric):
    """Tenths give squares that differ in the last bit alone, and yet have one root."""
    X = np.random.default_rng(0).integers(0, 9, (300, 3)) / 10
    apart = finish(Dataset.of(X, metric).distances())[100:, :100]
    places, least = finish(Dataset.of(X[:100], metric).nearest(X[100:]))
    assert (places == apart.argmin(axis=1)).all()
    assert (least == apart.min(axis=1)).all()
