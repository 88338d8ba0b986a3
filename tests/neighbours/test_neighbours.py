"""Neighbours, their graph and the spanning tree, against the whole matrix of distances."""

import numpy as np
import pytest
from scipy.optimize import brentq
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, minimum_spanning_tree
from scipy.spatial.distance import pdist, squareform

from covey import CoveyError
from covey.metrics.dataset import Dataset
from covey.metrics.points import points_for
from covey.metrics.registry import METRICS
from covey.neighbours import nearest, spanning
from covey.neighbours.graph import neighbour_graph
from covey.neighbours.nearest import euclidean, nearest_neighbours
from covey.neighbours.spanning import spanning_tree
from covey.work import finish

SCIPY = {"manhattan": "cityblock", "precomputed": "euclidean"}


def space_and_square(X, metric):
    square = squareform(pdist(X, SCIPY.get(metric, metric)))
    return finish(Dataset.of(square if metric == "precomputed" else X, metric).points()), square


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "precomputed"])
@pytest.mark.parametrize(("rows", "columns", "k"), [(2, 2, 5), (17, 3, 16), (600, 2, 7), (200, 40, 33)])
@pytest.mark.parametrize("tied", [False, True])
def test_neighbours_are_the_nearest_other_rows(metric, rows, columns, k, tied):
    X = np.random.default_rng(0).uniform(1, 5, (rows, columns))
    space, square = space_and_square(np.floor(X) if tied else X, metric)
    found = finish(nearest_neighbours(space, k))
    others = square + np.diag(np.full(rows, np.inf))
    np.testing.assert_allclose(found.distances, np.sort(others)[:, : min(k, rows - 1)], atol=1e-12)
    np.testing.assert_allclose(np.take_along_axis(others, found.indices, 1), found.distances, atol=1e-12)
    assert np.diff(np.sort(found.indices)).all()
    assert found.recall is None


def test_many_copies_take_little_work():
    assert len(list(nearest_neighbours(euclidean(np.ones((30_000, 2))), 10))) < 30


@pytest.mark.parametrize("metric", ["euclidean", "manhattan"])
def test_descent_finds_nearly_all_neighbours_and_measures_its_recall(metric, monkeypatch):
    monkeypatch.setattr(nearest, "descent_cost", lambda k: 0)
    monkeypatch.setattr("covey.neighbours.kd_tree._SEARCH_CELLS", 100_000)
    space, _ = space_and_square(np.random.default_rng(0).normal(size=(1500, 30)), metric)
    found, true = (finish(nearest_neighbours(space, 15, exact=exact)) for exact in (False, True))
    recall = np.mean([np.isin(*lists).mean() for lists in zip(found.indices, true.indices, strict=True)])
    assert recall > 0.95
    assert found.recall == pytest.approx(recall, abs=0.02)


def test_a_row_that_shares_no_column_with_another_is_refused():
    space = finish(points_for(np.array([[1, np.nan], [2, np.nan], [np.nan, 3]]), METRICS["euclidean"]))
    for work in nearest_neighbours(space, 1), spanning_tree(space):
        with pytest.raises(CoveyError, match="Fill the blanks"):
            finish(work)


def test_the_graph_is_the_fuzzy_union_of_weights_that_sum_to_log_k():
    found = finish(nearest_neighbours(euclidean(np.random.default_rng(0).normal(size=(120, 4))), 7))
    directed = np.zeros((120, 120))
    for row, beyond in enumerate(found.distances - found.distances[:, :1]):
        rate = brentq(lambda rate, beyond=beyond: np.exp(-rate * beyond).sum() - 3, 0, 1e6)
        directed[row, found.indices[row]] = np.exp(-rate * beyond)
    graph = finish(neighbour_graph(found))
    ours = csr_array((graph.weights, graph.targets, graph.starts)).toarray()
    np.testing.assert_allclose(ours, directed + directed.T - directed * directed.T, atol=1e-3)
    assert (ours == ours.T).all()


@pytest.mark.parametrize(
    ("metric", "rows"), [("euclidean", 1000), ("euclidean", 90), ("manhattan", 90), ("precomputed", 90)]
)
def test_the_spanning_tree_under_mutual_reachability_is_as_short_as_scipys(metric, rows):
    space, square = space_and_square(np.random.default_rng(0).normal(size=(rows, 2)), metric)
    cores = np.sort(square)[:, 6]
    reach = np.maximum(square, np.maximum.outer(cores, cores))
    pairs, lengths = finish(spanning_tree(space, cores))
    np.testing.assert_allclose(lengths, reach[*pairs.T])
    np.testing.assert_allclose(np.sort(lengths), np.sort(minimum_spanning_tree(np.triu(reach, 1)).data))
    assert connected_components(csr_array((lengths, pairs.T), shape=(rows, rows)))[0] == 1


@pytest.mark.parametrize("flat", [True, False])
def test_boruvka_is_tried_in_many_columns_and_kept_only_where_it_prunes(flat, monkeypatch):
    random = np.random.default_rng(0)
    X = random.normal(size=(8000, 2)) @ random.normal(size=(2, 12))
    X += random.normal(size=X.shape) * (0.01 if flat else 10)
    by_prim, prim, calls = finish(spanning_tree(euclidean(X))), spanning._prim, []
    monkeypatch.setattr(spanning, "_WORTH_A_TRY", 0)
    monkeypatch.setattr(spanning, "_prim", lambda *given: calls.append(1) or prim(*given))
    tried = finish(spanning_tree(euclidean(X)))
    np.testing.assert_array_equal(np.sort(tried.heights), np.sort(by_prim.heights))
    assert bool(calls) != flat
