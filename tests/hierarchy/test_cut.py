"""Cuts, against SciPy's `fcluster` and small trees worked out by hand."""

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster

import covey
from covey.algorithms.hierarchy.cut import cut_tree
from covey.work import finish

X = np.random.default_rng(0).normal(size=(40, 2))


def numbered(labels):
    """From 0, by falling size, ties by first row."""
    labels = list(labels)
    order = sorted(set(labels), key=lambda label: (-labels.count(label), labels.index(label)))
    return [order.index(label) for label in labels]


@pytest.mark.parametrize("method", ["single", "average", "ward"])
def test_a_cut_at_each_k_equals_scipy(method):
    tree = covey.linkage(X, method)
    for k in range(1, len(X)):
        assert covey.cut(tree, k=k).tolist() == numbered(fcluster(tree, k, "maxclust"))


@pytest.mark.parametrize("method", ["complete", "centroid", "median"])
def test_a_cut_at_each_height_equals_scipy_even_where_heights_fall(method):
    tree = covey.linkage(X, method)
    assert method == "complete" or (np.diff(tree[:, 2]) < 0).any()
    for height in [0, *tree[:, 2], 99]:
        assert covey.cut(tree, height=height).tolist() == numbered(fcluster(tree, height, "distance"))


@pytest.mark.parametrize(
    ("rows", "method", "where", "labels"),
    [
        ([100, 0, 1], "ward", {"k": 2}, [1, 0, 0]),
        ([0, 10, 12], "ward", {"k": 3}, [0, 1, 2]),
        ([(0, 0), (10, 0), (5, 9)], "centroid", {"k": 2}, [0, 0, 1]),
        ([(0, 0), (10, 0), (5, 9)], "centroid", {"height": 9.5}, [0, 1, 2]),
        ([0, 0, 9, 9, 20], "single", {"height": 5}, [0, 0, 1, 1, 2]),
    ],
)
def test_small_cuts_are_as_worked_out_by_hand(rows, method, where, labels):
    assert covey.cut(covey.linkage(rows, method), **where).tolist() == labels


def test_a_cut_through_a_tie_still_gives_k_clusters_and_says_so():
    tied = finish(cut_tree(covey.linkage([0, 1, 2, 3], "single"), k=2))
    assert set(tied.labels) == {0, 1}
    assert tied.splits_tie
    assert not finish(cut_tree(covey.linkage([0, 1, 3, 4], "single"), k=2)).splits_tie


def test_when_a_cluster_splits_its_larger_part_keeps_the_colour_and_no_other_changes():
    tree, before = covey.linkage(X, "average"), np.zeros(len(X), int)
    for k in range(2, len(X) + 1):
        cut = finish(cut_tree(tree, k=k))
        colours = cut.colours[cut.labels]
        changed = colours != before
        assert set(colours[changed]) == {k - 1}
        assert 2 * changed.sum() <= (before == before[changed][0]).sum()
        before = colours


def test_a_chain_of_three_thousand_is_cut_without_recursion():
    labels = covey.cut(covey.linkage(np.arange(3000) ** 2, "single"), k=3)
    assert np.bincount(labels).tolist() == [2998, 1, 1]


@pytest.mark.parametrize(
    ("where", "message"),
    [
        ({"k": 0}, "from 1 to 3"),
        ({"k": 4}, "from 1 to 3"),
        ({"k": 1.5}, "whole number"),
        ({"height": -1}, "from 0 up"),
        ({"height": np.nan}, "from 0 up"),
        ({}, "either k or a height"),
        ({"k": 2, "height": 1}, "not both"),
    ],
)
def test_an_impossible_cut_is_refused(where, message):
    with pytest.raises(covey.CoveyError, match=message):
        covey.cut(covey.linkage([0, 10, 12]), **where)


@pytest.mark.parametrize("tree", [[], [[0, 0, 1, 2]], [[0, 1, 1, 3]], [[0, 3, 1, 2], [1, 2, 2, 3]], "tree"])
def test_what_is_not_a_tree_is_refused(tree):
    with pytest.raises(covey.CoveyError, match="linkage returns"):
        covey.cut(tree, k=1)
