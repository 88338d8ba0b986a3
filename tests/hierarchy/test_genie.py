"""Genie against its definition, taken one merge at a time. tests/bench compares it with genieclust."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score

import covey
from covey.algorithms.hierarchy import genie


def partitions_by_definition(square):
    labels = np.arange(len(square))
    while len(sizes := np.unique(labels, return_counts=True)[1]) > 1:
        gini = abs(sizes - sizes[:, None]).sum() / 2 / ((len(sizes) - 1) * sizes.sum())
        allowed = labels != labels[:, None]
        if gini > 0.3:
            allowed &= (np.bincount(labels)[labels] == sizes.min())[:, None]
        a, b = np.unravel_index(np.where(allowed, square, np.inf).argmin(), square.shape)
        labels = np.where(labels == labels[a], labels[b], labels)
        yield len(sizes) - 1, labels


@pytest.mark.parametrize("metric", ["euclidean", "cityblock", "precomputed"])
def test_each_cut_is_that_of_the_definition(metric, monkeypatch):
    monkeypatch.setattr(genie, "_MERGES_A_STEP", 7)
    X = np.random.default_rng(0).standard_t(3, (120, 3))
    given = pdist(X, metric.replace("precomputed", "euclidean"))
    tree = covey.linkage(given if metric == "precomputed" else X, "genie", metric)
    assert hierarchy.is_monotonic(tree)
    for k, labels in partitions_by_definition(squareform(given)):
        assert adjusted_rand_score(labels, covey.cut(tree, k)) == 1


def test_a_stray_row_is_absorbed_where_single_linkage_makes_it_a_cluster():
    X = [*range(10), *range(20, 30), 100]
    assert np.bincount(covey.cut(covey.linkage(X, "single"), 2)).tolist() == [20, 1]
    assert np.bincount(covey.cut(covey.linkage(X, "genie"), 2)).tolist() == [11, 10]


def test_copies_merge_first():
    assert covey.linkage([1, 8, 1, 1, 8], "genie")[:, 2].tolist() == [0, 0, 0, 7]
    assert covey.linkage([5, 5, 5], "genie")[:, 2].tolist() == [0, 0]
    with pytest.raises(covey.CoveyError, match="at least two rows"):
        covey.linkage([5], "genie")
