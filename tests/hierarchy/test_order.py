"""Orders of leaves, against trying every one. SciPy's is not always the best."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

import covey
from covey.algorithms.hierarchy import order
from covey.metrics.dataset import Dataset
from covey.work import finish


def every_order(tree):
    orders = [[(row,)] for row in range(len(tree) + 1)]
    for a, b in tree[:, :2].astype(int):
        orders.append([both for x in orders[a] for y in orders[b] for both in (x + y, y + x)])
    return orders[-1]


def length(rows, condensed):
    rows = np.array(rows)
    return squareform(condensed)[rows[..., :-1], rows[..., 1:]].sum(axis=-1)


@pytest.mark.parametrize("seed", range(24))
def test_the_optimal_order_is_the_shortest_that_the_tree_allows(seed):
    random = np.random.default_rng(seed)
    X = random.integers(0, 1000 if seed < 16 else 3, (2 + seed % 12, 3))
    tree, apart = covey.linkage(X, ["single", "average", "ward", "median"][seed % 4]), pdist(X)
    best, allowed = covey.leaf_order(tree, apart), every_order(tree)
    assert tuple(best) in allowed
    assert length(best, apart) == pytest.approx(length(allowed, apart).min())


def test_four_rows_that_scipy_misorders():
    X = [(4, 4), (7, 8), (0, 9), (5, 3)]
    best = covey.leaf_order(covey.linkage(X, "average"), squareform(pdist(X)))
    assert length(best, pdist(X)) == pytest.approx(13.2025, abs=1e-4)


def test_a_larger_order_is_no_longer_than_scipys():
    X = np.random.default_rng(0).normal(size=(200, 4))
    tree, apart = covey.linkage(X), pdist(X)
    theirs = hierarchy.leaves_list(hierarchy.optimal_leaf_ordering(tree, apart))
    assert length(covey.leaf_order(tree, apart), apart) <= length(theirs, apart)


@pytest.mark.parametrize("most", [0, 2000], ids=["nearest ends", "optimal"])
@pytest.mark.parametrize("given", [None, pdist, lambda X: squareform(pdist(X))])
def test_arranging_keeps_the_tree_and_puts_points_on_a_line_in_order(most, given, monkeypatch):
    monkeypatch.setattr(order, "OPTIMAL_ROWS", most)
    X = np.random.default_rng(0).random((150, 1))
    tree = covey.linkage(X)
    arranged = finish(order.arrange(tree, Dataset.of(given(X), "precomputed") if given else Dataset(X)))
    assert (np.sort(arranged[:, :2]) == tree[:, :2]).all()
    assert (order.leaves(arranged) == hierarchy.leaves_list(arranged)).all()
    assert len(set(np.sign(np.diff(X[order.leaves(arranged), 0])))) == 1


def test_distances_of_other_rows_are_refused():
    with pytest.raises(covey.CoveyError, match="3 rows and the distances 4"):
        covey.leaf_order(covey.linkage([0, 1, 5]), np.ones(6))
