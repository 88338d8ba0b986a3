"""HDBSCAN* against scikit-learn's, which breaks ties between equal edges in its own order."""

import numpy as np
import pytest
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform
from sklearn.cluster import HDBSCAN
from sklearn.cluster._hdbscan._tree import HIERARCHY_dtype, tree_to_labels
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

from covey import CoveyError
from covey.algorithms.density.fit import fit_density, hdbscan
from covey.metrics.dataset import Dataset
from covey.work import finish


def table(seed, rows=400, columns=2):
    random = np.random.default_rng(seed)
    X, _ = make_blobs(rows, columns, centers=6, cluster_std=random.uniform(0.3, 1.5, 6), random_state=seed)
    return np.vstack([X, random.uniform(-12, 12, (rows // 10, columns))])


def assert_same_clusters(ours, theirs):
    np.testing.assert_array_equal(ours < 0, theirs < 0)
    assert adjusted_rand_score(ours, theirs) == 1


@pytest.mark.parametrize("seed", range(8))
def test_with_no_ties_the_clusters_are_scikit_learns(seed):
    X = table(seed)
    theirs = HDBSCAN(5 + 3 * seed, min_samples=1, copy=True).fit(X)
    assert_same_clusters(hdbscan(X, 5 + 3 * seed, min_samples=1).labels, theirs.labels_)


@pytest.mark.parametrize("metric", ["euclidean", "manhattan", "cosine", "precomputed"])
@pytest.mark.parametrize(("rows", "columns", "size"), [(1000, 2, 15), (300, 8, 5), (200, 3, 25)])
def test_the_hierarchy_is_scikit_learns_and_its_order_of_ties_gives_the_same_clusters(
    metric, rows, columns, size
):
    X = table(rows, rows, columns)
    X = squareform(pdist(X)) if metric == "precomputed" else X
    ours, theirs = hdbscan(X, size, metric=metric), HDBSCAN(size, metric=metric, copy=True).fit(X)
    tree = np.array(theirs._single_linkage_tree_.tolist())
    np.testing.assert_allclose(hierarchy.cophenet(ours.linkage), hierarchy.cophenet(tree), atol=1e-12)
    our_order = np.array(list(map(tuple, ours.linkage)), HIERARCHY_dtype)
    assert_same_clusters(ours.labels, tree_to_labels(our_order, size)[0])


def test_copies_count_towards_density_as_weights_do_and_are_never_parted():
    X, weights = table(0), np.random.default_rng(0).integers(1, 5, 440)
    ours, theirs = hdbscan(X.repeat(weights, axis=0)), HDBSCAN(15, copy=True).fit(X.repeat(weights, axis=0))
    np.testing.assert_allclose(ours.linkage[:, 2], theirs._single_linkage_tree_["value"])
    assert adjusted_rand_score(ours.labels, theirs.labels_) > 0.98
    weighed = finish(fit_density(Dataset(X, counts=weights)))
    assert_same_clusters(weighed.labels.repeat(weights), ours.labels)
    assert hdbscan([0] * 64 + [1] * 20, 5).labels.tolist() == [0] * 64 + [1] * 20


def test_rows_that_never_part_are_all_noise():
    for X in [1, 2], np.ones((40, 2)), np.arange(20):
        assert (hdbscan(X).labels == -1).all()


def test_any_k_gives_that_many_clusters():
    for X in table(1, 60), np.arange(66), np.arange(66).repeat(3):
        for k in 1, 2, 3, 10, 65, 66:
            sizes = np.bincount(hdbscan(X, 5, k=k).labels + 1)[1:].tolist()
            assert len(sizes) == k
            assert sizes == sorted(sizes, reverse=True)
            assert min(sizes) > 0


def test_given_k_a_small_clump_does_not_take_the_place_of_a_large_group():
    X, truth = make_moons(600, noise=0.05, random_state=0)
    labels = hdbscan(np.vstack([X, 5 + X[:16] / 10]), k=2).labels
    assert adjusted_rand_score(truth, labels[:600]) > 0.99
    assert (labels[600:] == -1).all()


@pytest.mark.parametrize(
    ("X", "options", "message"),
    [
        ([1], {}, "at least two rows"),
        ([0, 1, np.nan], {}, "Row 2, column 0"),
        ([0, 1], {"min_cluster_size": 1}, "min_cluster_size must be a whole number, 2 or more"),
        ([0, 1], {"min_samples": 2.5}, "min_samples must be a whole number"),
        ([1, 1, 1, 8, 8], {"k": 3}, "only 2 distinct rows"),
    ],
)
def test_an_impossible_request_is_refused_with_its_cause(X, options, message):
    with pytest.raises(CoveyError, match=message):
        hdbscan(X, **options)
