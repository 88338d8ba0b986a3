"""Seeded fits: what they promise, how good they are, and what they refuse."""

import itertools

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, load_iris, make_blobs
from sklearn.metrics import adjusted_rand_score

import covey
from covey.algorithms.kmeans.fit import fit_kmeans
from covey.randomness import Random


def spread(X, labels):
    return sum(np.square(X[labels == label] - X[labels == label].mean(axis=0)).sum() for label in set(labels))


def awkward_table(seed):
    random = np.random.default_rng(seed)
    shape = int(random.integers(1, 90)), int(random.integers(1, 6))
    return [
        random.normal(size=shape),
        random.integers(0, 3, shape) / 10,
        random.standard_cauchy(shape) ** 3,
        1.7e9 + random.integers(0, 9, shape),
        random.random(shape) * 1e-30,
    ][seed % 5]


@pytest.mark.parametrize("seed", range(40))
def test_a_fit_keeps_its_promises_on_awkward_tables(seed):
    X = awkward_table(seed)
    distinct = len(np.unique(X, axis=0))
    k = distinct if seed % 40 > 34 else 1 + seed * 7 % min(distinct, 16)
    options = [{}, {"effort": "quick"}, {"init": "random", "effort": "quick", "restarts": 1}][seed % 3]
    fit = covey.kmeans(X, k, seed=seed, **options)
    squared = cdist(X, fit.centroids, "sqeuclidean")
    np.testing.assert_allclose(squared[np.arange(len(X)), fit.labels], squared.min(axis=1), rtol=1e-12)
    assert fit.inertia == pytest.approx(squared.min(axis=1).sum(), rel=1e-9, abs=0)
    assert fit.converged
    members = [np.flatnonzero(fit.labels == label) for label in range(k)]
    np.testing.assert_allclose(fit.centroids, [X[rows].mean(axis=0) for rows in members], rtol=1e-9)
    ranks = [(-len(rows), rows[0]) for rows in members]
    assert ranks == sorted(ranks)


@pytest.mark.parametrize("seed", range(5))
def test_the_default_finds_the_optimum_that_brute_force_does(seed):
    X = np.random.default_rng(seed).random((8, 2))
    best = min(spread(X, np.array((0, *rest))) for rest in itertools.product(range(3), repeat=7))
    assert covey.kmeans(X, 3).inertia == pytest.approx(best)


@pytest.mark.parametrize(("k", "best"), [(3, 78.851441), (7, 34.298230), (10, 25.834055)])
def test_iris_reaches_its_best_known_objective(k, best):
    assert covey.kmeans(load_iris().data, k).inertia == pytest.approx(best, abs=1e-6)


@pytest.mark.parametrize(
    ("X", "k"),
    [
        (load_digits().data[:600], 15),
        (np.random.default_rng(0).random((800, 2)), 25),
        (make_blobs(3000, 18, centers=20, random_state=0)[0], 5),
    ],
    ids=["digits", "noise", "more groups than clusters"],
)
def test_the_default_is_no_worse_than_ten_starts_of_scikit_learn(X, k):
    assert covey.kmeans(X, k).inertia <= KMeans(k, n_init=10, random_state=0).fit(X).inertia_ * (1 + 1e-9)


@pytest.mark.parametrize("rows", [1400, 56_000], ids=["whole", "sampled"])
def test_groups_share_clusters_in_the_best_of_all_ways(rows):
    X, truth = make_blobs(rows, 12, centers=11, cluster_std=0.3, random_state=rows)
    sizes, sums = np.bincount(truth), np.array([X[truth == group].sum(axis=0) for group in range(11)])
    ways = np.array([(0, *rest) for rest in itertools.product(range(3), repeat=10)])
    members = ways[:, None] == np.arange(3)[:, None]
    explained = (np.square(members @ sums).sum(axis=2) / np.maximum(members @ sizes, 1)).sum(axis=1)
    for seed in range(3):
        assert covey.kmeans(X, 3, seed=seed).inertia == pytest.approx(np.square(X).sum() - explained.max())


def test_each_of_many_unequal_groups_gets_one_centroid():
    random = np.random.default_rng(0)
    truth = np.repeat(np.arange(64), random.integers(10, 40, 64))
    X = np.column_stack(np.divmod(truth, 8)) + random.normal(scale=0.1, size=(len(truth), 2))
    assert adjusted_rand_score(truth, covey.kmeans(X, 64, init="random").labels) == 1


def test_a_long_table_keeps_the_lone_far_rows_that_a_sample_misses_and_progress_rises():
    X = np.random.default_rng(0).normal(size=(200_000, 2))
    X[:4] = [[3e3, 0], [-3e3, 0], [0, 3e3], [0, -3e3]]
    work, fractions = fit_kmeans(X, 5), []
    with pytest.raises(StopIteration) as end:
        while True:
            fractions.append(next(work).fraction)
    assert np.bincount(end.value.value.labels).tolist() == [199_996, 1, 1, 1, 1]
    assert len(fractions) > 3
    assert [0, *fractions, 1] == sorted([0, *fractions, 1])


def test_a_long_table_wastes_no_centroid_on_a_stray_row_that_its_sample_happens_to_hold():
    X = np.random.default_rng(0).normal(size=(300_000, 1))
    X[Random(0).integers(len(X), 1)] = 300
    assert np.bincount(covey.kmeans(X, 2).labels).min() > 140_000


def test_a_large_offset_costs_no_precision():
    assert covey.kmeans(1.7e9 + np.array([0, 1, 5, 6]), 2).inertia == 1


def test_layout_and_type_do_not_matter_and_the_input_is_untouched():
    X = np.random.default_rng(0).integers(0, 50, (60, 3)).astype(float)
    X.flags.writeable = False
    expected = covey.kmeans(X, 4, seed=3)
    for same in np.asfortranarray(X), X.astype(np.int16), X.astype(np.float32), X.tolist(), pd.DataFrame(X):
        assert (covey.kmeans(same, np.int64(4), seed=3).centroids == expected.centroids).all()


@pytest.mark.parametrize(
    ("X", "k", "options", "message"),
    [
        ([1, 1, 1, 8, 8], 3, {}, "only 2 distinct rows"),
        ([0.0, -0.0], 2, {}, "only 1 distinct row"),
        ([1, 2], 10**30, {}, "only 2 distinct rows"),
        ([1, 2], 0, {}, "k must be"),
        ([1, 2], 1.5, {}, "k must be"),
        ([], 1, {}, "no rows"),
        ([0, 1, np.inf], 2, {}, "Row 2, column 0"),
        ([0, 1, 1e200], 2, {}, "too large"),
        ([0, 1e-200, 2e-200], 2, {}, "differ too little"),
        ([1, 2, 3], 2, {"init": [1, 2, 3]}, "2 centroids"),
        ([1, 2, 3], 2, {"init": "best"}, "init must be"),
        ([1, 2, 3], 2, {"effort": "some"}, "effort must be"),
        ([1, 2, 3], 2, {"restarts": 0}, "restarts must be"),
    ],
)
def test_an_impossible_request_is_refused_with_its_cause(X, k, options, message):
    with pytest.raises(covey.CoveyError, match=message):
        covey.kmeans(X, k, **options)
