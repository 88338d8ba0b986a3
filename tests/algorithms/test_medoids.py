from itertools import combinations

import kmedoids
import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform

from covey.algorithms.medoids import MedoidsAlgorithm
from covey.metrics.dataset import Dataset
from covey.metrics.registry import METRICS
from covey.work import finish


def fitted(X, k, metric="euclidean", **more):
    return finish(MedoidsAlgorithm(k=k).fit(Dataset(X, METRICS[metric], **more)))


@pytest.mark.parametrize("seed", range(5))
def test_a_small_table_gets_the_best_medoids_of_all(seed):
    X = np.random.default_rng(seed).normal(size=(14, 2))
    square = squareform(pdist(X))
    best = min(square[list(medoids)].min(axis=0).sum() for medoids in combinations(range(14), 3))
    assert fitted(X, 3).loss == pytest.approx(best)


@pytest.mark.parametrize(
    "metric, theirs", [("euclidean",) * 2, ("manhattan", "cityblock"), ("pearson", "correlation")]
)
def test_the_loss_is_no_higher_than_that_of_the_kmedoids_package(metric, theirs):
    X = np.random.default_rng(0).lognormal(size=(400, 5))
    square, model = squareform(pdist(X, theirs)), fitted(X, 8, metric)
    assert model.loss == pytest.approx(square[model.medoids].min(axis=0).sum())
    assert np.array_equal(model.labels, square[model.medoids].argmin(axis=0))
    assert model.loss <= kmedoids.fasterpam(square, 8, random_state=0, n_cpu=1).loss * (1 + 1e-9)
    assert fitted(square, 8, "precomputed").loss == pytest.approx(model.loss)


def test_weights_count_as_repeated_rows():
    random = np.random.default_rng(1)
    X, counts = random.normal(size=(30, 2)), random.integers(1, 5, 30)
    assert fitted(X, 3, counts=counts).loss == pytest.approx(fitted(X.repeat(counts, axis=0), 3).loss)


def test_a_table_longer_than_its_sample_ends_where_no_swap_helps(monkeypatch):
    monkeypatch.setattr("covey.algorithms.medoids._SAMPLE_ROWS", 40)
    X = np.random.default_rng(2).normal(size=(200, 3))
    square, model = squareform(pdist(X)), fitted(X, 4)
    for place in range(4):
        others = square[np.delete(model.medoids, place)].min(axis=0)
        assert np.minimum(square, others).sum(axis=1).min() >= model.loss - 1e-6
