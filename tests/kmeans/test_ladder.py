"""k-means at many values of k in one pass."""

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, load_wine, make_blobs
from sklearn.preprocessing import scale

from covey import CoveyError
from covey.algorithms.kmeans.ladder import kmeans_ladder
from covey.work import finish

KS = [2, 3, 5, 8, 12, 20]
TABLES = {
    "wine": scale(load_wine().data),
    "digits": load_digits().data[:500].copy(),
    "many groups": make_blobs(600, centers=20, cluster_std=0.3, random_state=0)[0],
}


def objective(X, labels):
    return sum(np.square(X[labels == c] - X[labels == c].mean(axis=0)).sum() for c in set(labels))


@pytest.mark.parametrize("name", TABLES)
def test_the_levels_have_their_k_and_are_as_good_as_three_starts_of_scikit_learns(name):
    X = TABLES[name]
    levels = finish(kmeans_ladder(lambda _: X, KS))
    assert [len(set(labels)) for labels in levels] == KS
    theirs = [KMeans(k, n_init=3, random_state=0).fit(X).inertia_ for k in KS]
    ratios = np.array([objective(X, labels) for labels in levels]) / theirs
    assert ratios.mean() < 1.01 and ratios.max() < 1.06


def test_it_reaches_as_many_clusters_as_there_are_distinct_rows_and_no_more():
    X = np.array([[0.0], [1], [5], [9]]).repeat(5, axis=0)
    assert [objective(X, labels) for labels in finish(kmeans_ladder(lambda _: X, [3, 4]))] == [2.5, 0]
    with pytest.raises(CoveyError, match="4"):
        finish(kmeans_ladder(lambda _: X, [5]))
