"""kmeans.c against plain NumPy. Lloyd's sweeps, with their skipped rows, are held to it in tests/kmeans."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist

from covey.algorithms.kmeans.budget import Meter
from covey.algorithms.kmeans.partition import CLUSTER_FIELDS, DRIFTS, NEIGHBOURS, Partition
from covey.kernels.loader import loops
from covey.work import finish


@pytest.fixture(params=[1, 2, 7])
def X(request):
    return np.random.default_rng(0).normal(size=(200, request.param))


def test_cover(X):
    errors = np.random.default_rng(1).random(len(X) - 1) * X.shape[1]
    lowered = np.minimum(errors, np.square(X[:-1] - X[9]).sum(axis=1))
    loops.kmeans_cover(X[:-1], errors, 9)
    np.testing.assert_allclose(errors, lowered)


@pytest.mark.parametrize("draws", [1, 4, 6])
def test_the_seed_is_the_drawn_row_that_lowers_the_errors_most(X, draws):
    random = np.random.default_rng(1)
    errors, chances = random.random(len(X)) * X.shape[1], random.random((5, draws))
    for turn in range(5):
        rows = errors.cumsum().searchsorted((1 - chances[turn]) * errors.sum())
        lowered = np.minimum(errors, np.square(X - X[rows, None]).sum(axis=2))
        best = lowered.sum(axis=1).argmin()
        assert loops.kmeans_seed(X, errors, np.empty((draws, len(X))), chances, turn) == rows[best]
        np.testing.assert_allclose(errors, lowered[best])


def test_sum(X):
    labels, sums = np.arange(len(X), dtype=np.int32) % 5, np.ones((6, X.shape[1]))
    loops.kmeans_sum(X, labels, sums)
    np.testing.assert_allclose(sums, [X[labels == label].sum(axis=0) for label in range(6)])


def test_survey_lists_the_nearest_centroids_and_charges_their_moves(X):
    centroids, anchors = X[:30], X[:30] + X[30:60] / 9
    shifts, apart = np.linalg.norm(centroids - anchors, axis=1), cdist(centroids, centroids)
    clusters, neighbours = np.zeros((30, CLUSTER_FIELDS)), np.zeros((30, NEIGHBOURS), np.int32)
    loops.kmeans_survey(centroids, anchors, clusters, neighbours, np.zeros((2, X.shape[1] + 2, 16)), 30, True)
    assert (anchors == centroids).all()
    assert (neighbours == apart.argsort()[:, 1 : NEIGHBOURS + 1]).all()
    np.testing.assert_allclose(clusters[:, DRIFTS.stop :], np.sort(apart)[:, 1 : NEIGHBOURS + 2])
    expected = [shifts + shifts[neighbours].max(axis=1), shifts + shifts.max()]
    np.testing.assert_allclose(clusters[:, DRIFTS].T, expected)


@pytest.mark.parametrize("k", [2, 5, 13, 14, 30])
def test_a_sweep_finds_the_nearest_centroid(X, k):
    partition = Partition(X, k, Meter())
    finish(partition.place(X[:k] + 0.1))
    squared = cdist(X, X[:k] + 0.1, "sqeuclidean")
    assert (partition.labels == squared.argmin(axis=1)).all()
    np.testing.assert_allclose(partition.errors, squared.min(axis=1))
    assert (partition.runners_up >= np.sort(squared)[:, 1] * (1 - 1e-12)).all()


def test_shift_moves_each_heavy_row_to_its_cheapest_other_cluster_within_its_slack(X):
    random = np.random.default_rng(1)
    X, weights, slack = X[:30], random.integers(1, 9, 30) * 1.0, random.random(30) * 9
    labels = np.minimum(np.arange(30, dtype=np.int32), np.arange(30, dtype=np.int32) % 3 + 1)

    def means(labels):
        return np.array([np.average(X[labels == c], 0, weights[labels == c]) for c in range(4)])

    def objective(labels):
        return weights @ np.square(X - means(labels)[labels]).sum(axis=1)

    expected, before = labels.copy(), objective(labels)
    for row, own in enumerate(labels):
        if (expected == own).sum() > 1:
            options = [np.where(np.arange(30) == row, other, expected) for other in range(4) if other != own]
            if objective(moved := min(options, key=objective)) < objective(expected) + slack[row]:
                expected = moved
    centroids = means(labels)
    change = loops.kmeans_shift(X, weights, slack, labels, centroids, np.bincount(labels, weights))
    assert (labels == expected).all()
    assert change == pytest.approx(objective(expected) - before)
    np.testing.assert_allclose(centroids, means(expected))


@pytest.mark.parametrize("k", [2, 5])
def test_an_eager_sweep_moves_each_row_where_that_lowers_the_objective_most(X, k):
    partition = Partition(X, k, Meter())
    finish(partition.place(X[:k]))
    labels = partition.labels.copy()
    for row, own in enumerate(labels):
        sizes, means = np.bincount(labels), np.array([X[labels == label].mean(axis=0) for label in range(k)])
        if sizes[own] > 1:
            changes = np.where(np.arange(k) == own, sizes - 1, sizes + 1)
            labels[row] = (np.square(means - X[row]).sum(axis=1) * sizes / changes).argmin()
    finish(partition.hartigan(1))
    assert (partition.labels == labels).all()
    spread = sum(X[labels == label].var(axis=0).sum() * (labels == label).sum() for label in range(k))
    assert partition.objective == pytest.approx(spread)
