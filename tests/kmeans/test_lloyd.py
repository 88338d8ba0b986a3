"""Plain Lloyd, against scikit-learn and against distances with no shortcuts."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans

import covey
from covey.algorithms.kmeans.initialisation import plus_plus, random_rows
from covey.algorithms.kmeans.partition import nearest, update
from covey.arrays import total
from covey.randomness import Random
from covey.work import finish

# Around each size at which the loops change course: pairs of columns, fours of centroids, 12 neighbours.
SHAPES = [(1, 2), (2, 3), (3, 5), (2, 13), (2, 14), (1, 30), (2, 80), (5, 40), (16, 17), (31, 6)]


@pytest.mark.parametrize(("columns", "k"), SHAPES)
@pytest.mark.parametrize("steps", [1, 4, 300])
def test_lloyd_from_given_centroids_equals_scikit_learn(columns, k, steps):
    random = np.random.default_rng(k)
    X = random.normal(size=(1500, columns)) + 3 * random.integers(0, 3, (1500, 1))
    ours = covey.kmeans(X, k, init=X[:k], max_steps=steps)
    theirs = KMeans(k, init=X[:k], n_init=1, max_iter=steps, tol=0).fit(X)
    assert (ours.labels == theirs.labels_).all()
    np.testing.assert_allclose(ours.centroids, theirs.cluster_centers_, atol=1e-9)
    assert ours.inertia == pytest.approx(theirs.inertia_, rel=1e-9)


@pytest.mark.parametrize(("columns", "k"), [(1, 1), *SHAPES])
def test_the_nearest_centroid_is_the_first_of_any_tie(columns, k):
    random = np.random.default_rng(k)
    X, centroids = random.integers(0, 7, (400, columns)), random.integers(0, 7, (k, columns))
    squared = cdist(X, centroids, "sqeuclidean")
    labels, errors = nearest(X, centroids)
    assert (labels == squared.argmin(axis=1)).all()
    assert (errors == squared.min(axis=1)).all()


@pytest.mark.parametrize("seed", range(30))
def test_single_steps_equal_a_fit_bit_for_bit_and_never_raise_the_objective(seed):
    random = np.random.default_rng(seed)
    X = random.integers(0, 25, (600, 2 + seed % 3)).astype(float)
    k = int(random.integers(2, 60))
    # Some starts lie far outside the rows, so that clusters fall empty and centroids leap.
    start = centroids = random_rows(X, k, Random(seed)) * [1, 2, 1e9][seed % 30 // 10]
    labels, errors = nearest(X, centroids)
    fit = covey.kmeans(X, k, init=start)
    for _ in range(fit.steps):
        (centroids, _), before = update(X, labels, centroids), total(errors)
        labels, errors = nearest(X, centroids)
        assert total(errors) <= before
    assert fit.converged
    assert (fit.centroids == centroids).all()
    assert (fit.labels == labels).all()
    assert fit.inertia == total(errors)


def test_an_empty_cluster_takes_the_worst_served_row():
    fit = covey.kmeans([0, 1, 10, 11], 3, init=[0, 10, 100])
    assert set(fit.labels) == {0, 1, 2}
    assert fit.inertia == 0.5


def test_a_fit_that_is_cut_short_says_so_and_its_labels_match_its_centroids():
    fit = covey.kmeans([0, 2, 10, 12], 2, init=[0, 2], max_steps=1)
    assert fit.centroids.ravel().tolist() == [0, 8]
    assert fit.labels.tolist() == [0, 0, 1, 1]
    assert (fit.inertia, fit.converged, fit.steps) == (24, False, 1)


@pytest.mark.parametrize("steps", [0, 1])
def test_no_cluster_is_empty_however_early_a_fit_stops(steps):
    assert set(covey.kmeans([0, 0, 0, 5, 9, 9], 3, init=[4, 4, 4], max_steps=steps).labels) == {0, 1, 2}


def test_both_starts_choose_different_rows():
    X = np.array([[0.0], [-0.0], [1], [1], [1], [8]])
    for seed in range(10):
        for start in random_rows(X, 3, Random(seed)), finish(plus_plus(X, 3, Random(seed))):
            assert sorted(start.ravel()) == [0, 1, 8]
