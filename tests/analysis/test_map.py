"""UMAP, and the map that is drawn from it."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import load_digits
from sklearn.manifold import trustworthiness
from sklearn.neighbors import NearestNeighbors

import covey
from covey.analysis.cache import Cache
from covey.analysis.figures.map import neighbour_map
from covey.metrics.registry import METRICS
from covey.work import finish

GROUPS = np.arange(120) % 4
# Ticks, which every metric can measure. Each group has its own six of them.
TICKS = 1.0 * (
    np.random.default_rng(0).random((120, 24)) < np.where(np.arange(24) % 4 == GROUPS[:, None], 0.95, 0.05)
)


def share_beside_their_group(points, groups):
    nearest = NearestNeighbors(n_neighbors=5).fit(points).kneighbors(return_distance=False)
    return (groups[nearest] == groups[:, None]).mean()


def test_the_map_of_digits_is_trustworthy():
    X = load_digits().data
    assert trustworthiness(X, covey.umap(X, neighbours=15, seed=0), n_neighbors=15) >= 0.985


def test_the_seed_alone_decides_the_map_and_the_rows_are_left_alone():
    X = TICKS.copy()
    first = covey.umap(X)
    assert (X == TICKS).all()
    assert (covey.umap(np.asfortranarray(X, np.float32)) == first).all()
    assert (covey.umap(X, seed=1) != first).any()


@pytest.mark.parametrize("rows", [[[1, 2]], [[1], [2]], [[3, 3]] * 40, [[0], [1], [2]], [[0], [1], [1e100]]])
def test_degenerate_rows_get_finite_places(rows):
    points = covey.umap(rows)
    assert points.shape == (len(rows), 2) and np.isfinite(points).all()


def test_copies_of_a_row_lie_together_and_each_can_be_seen():
    copies = np.arange(600) % 6
    points = covey.umap(np.eye(6)[copies])
    assert len(np.unique(points, axis=0)) == 600
    assert share_beside_their_group(points, copies) > 0.95


@pytest.mark.parametrize(
    ("arguments", "cause"), [(([[1, np.nan]],), "nan"), ((TICKS, 1), "neighbours"), ((TICKS, 15, -1), "seed")]
)
def test_bad_input_is_refused_by_name(arguments, cause):
    with pytest.raises(covey.CoveyError, match=cause):
        covey.umap(*arguments)


@pytest.mark.parametrize("metric", METRICS)
def test_the_map_keeps_groups_apart_under_every_metric(metric):
    values = TICKS + (metric == "chebyshev") * 3 * (np.arange(24) == GROUPS[:, None])
    values = squareform(pdist(values)) if metric == "precomputed" else values
    table = covey.read_table({f"r{column}x": line for column, line in enumerate(values.T)})
    result = covey.analyse(
        table, covey.Recipe(algorithm="tree", metric=metric, kind="plain", scale="none", k=4)
    )
    figure = finish(neighbour_map(result, Cache(), {}))
    assert figure.scales == "none"
    assert share_beside_their_group(np.column_stack([figure.x, figure.y]), GROUPS) > 0.95


def test_the_map_settles_from_the_principal_components_and_is_the_librarys():
    table = covey.read_table({f"r{column}x": line for column, line in enumerate(TICKS.T)})
    result, cache = covey.analyse(table, covey.Recipe(kind="plain", scale="none", k=4)), Cache()
    steps = [report.partial.x for report in neighbour_map(result, cache, {}) if report.partial]
    moves = abs(np.diff(steps[1:], axis=0)).mean(axis=1)
    assert moves[-10:].max() < moves[:10].min() / 10
    assert (finish(neighbour_map(result, cache, {})).x == covey.umap(TICKS)[:, 0]).all()
