"""Each metric against SciPy, and with blanks against SciPy on the columns that a pair shares."""

from itertools import combinations

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from scipy.stats import rankdata

import covey
from covey.metrics.condensed import pair_at
from covey.metrics.dataset import Dataset
from covey.work import finish

NA = np.nan
METRICS = ["euclidean", "sqeuclidean", "manhattan", "chebyshev", "cosine", "pearson", "spearman", "jaccard"]


def reference(X, metric):
    name = {"manhattan": "cityblock", "pearson": "correlation", "spearman": "correlation"}.get(metric, metric)
    return pdist(rankdata(X, axis=1) if metric == "spearman" else X, name)


def table(rows, columns, metric):
    X = np.random.default_rng(rows).normal(size=(rows, columns))
    return (X > 0.5) * 1.0 if metric == "jaccard" else X.round(1)


@pytest.mark.parametrize("metric", METRICS)
def test_each_metric_equals_scipy_around_each_size_of_block(metric):
    for rows, columns in (1, 4), (2, 5), (15, 4), (16, 7), (17, 40), (32, 5), (150, 9):
        X = table(rows, columns, metric)
        np.testing.assert_allclose(covey.distances(X, metric), reference(X, metric), rtol=1e-9, atol=1e-14)


@pytest.mark.parametrize("metric", METRICS)
def test_with_blanks_a_pair_is_measured_on_the_columns_it_shares_and_sums_are_scaled_up(metric):
    X = table(20, 12, metric)
    X[np.random.default_rng(0).random(X.shape) < 0.15] = NA
    power = {"euclidean": 0.5, "sqeuclidean": 1, "manhattan": 1}.get(metric, 0)
    expected = []
    for pair in map(np.array, combinations(X, 2)):
        shared = ~np.isnan(pair).any(axis=0)
        expected.append(reference(pair[:, shared], metric)[0] / shared.mean() ** power)
    np.testing.assert_allclose(covey.distances(X, metric), expected, rtol=1e-9, atol=1e-14)


def test_gower_is_the_weighted_mean_of_ranged_gaps_and_mismatches_over_shared_columns():
    random = np.random.default_rng(0)
    X = np.column_stack([random.normal(size=(30, 2)) * [1, 50], random.integers(0, 4, (30, 2)) / 8])
    X[np.arange(12), np.arange(12) % 4] = NA
    weights, ranges = np.array([1, 2, 0.5, 3]), np.nanmax(X, axis=0) - np.nanmin(X, axis=0)
    gaps = np.abs([a - b for a, b in combinations(X, 2)]) / ranges
    gaps[:, 2:] = np.ceil(gaps[:, 2:])
    expected = np.nansum(gaps * weights, axis=1) / (~np.isnan(gaps) @ weights)
    found = covey.distances(X, "gower", categorical=[False, False, True, True], weights=weights)
    np.testing.assert_allclose(found, expected, rtol=1e-12)


def test_weighted_jaccard_equals_scipy():
    X, weights = table(20, 6, "jaccard"), np.arange(6.0)
    np.testing.assert_allclose(covey.distances(X, "jaccard", weights=weights), pdist(X, "jaccard", w=weights))


@pytest.mark.parametrize(
    ("X", "metric", "expected"),
    [
        (1.7e9 + np.array([0, 1, 5, 6]), "euclidean", [1, 5, 6, 4, 5, 1]),
        ([(1, 2, 3), (3, 2, 1)], "pearson", [2]),
        (
            [1.7e9 + np.array([1, 2, 4]), (1e-200, 2e-200, 4e-200), (4e200, 3e200, 1e200)],
            "pearson",
            [0, 2, 2],
        ),
        ([(1, NA), (NA, 2), (4, 6)], "euclidean", [NA, 18**0.5, 32**0.5]),
        ([(1, 2, 3), (0.1, 0.1, 5), (2, 3, NA)], "pearson", [1 - 0.75**0.5, 0, NA]),
        ([-30, -20, -10], "gower", [0.5, 1, 0.5]),
        ([(0, 0), (0, 0), (0, 1)], "jaccard", [0, 1, 1]),
    ],
)
def test_awkward_rows_have_the_distances_worked_out_by_hand(X, metric, expected):
    np.testing.assert_allclose(covey.distances(X, metric), expected, rtol=1e-12, atol=1e-15)


def test_places_in_a_condensed_matrix_are_scipys():
    condensed, pairs = np.arange(21.0), list(combinations(range(7), 2))
    assert [pair_at(place, 7) for place in range(21)] == pairs
    backwards = finish(Dataset.of(condensed, "precomputed").points()).take(np.arange(7)[::-1])
    assert (backwards.measurer()(backwards.rows) == squareform(condensed)[::-1, ::-1]).all()


def test_rounding_in_a_given_matrix_is_forgiven():
    given = squareform([0.0, 1, 2]) + np.array([[1e-16, -1e-16, 0], [0, 0, 0], [1e-15, 0, 0]])
    assert covey.distances(given, "precomputed").tolist() == [0, 1, 2]


@pytest.mark.parametrize(
    ("X", "metric", "options", "message"),
    [
        ([(1, 2, 3), (4, 4, 4), (3, 2, 1)], "pearson", {}, "row 1 .* is flat"),
        ([(1, 2), (0, 0)], "cosine", {}, "row 1 .* is all zeros"),
        ([0, 1, np.inf], "euclidean", {}, "Row 2, column 0"),
        ([0, 1e-200], "euclidean", {}, "Scale the data"),
        ([(0, 1), (1, 2)], "jaccard", {}, "row 1 .* has 2 in column 1"),
        ([0, 1], "hamming", {}, "no metric called 'hamming'"),
        ([0, 1], "euclidean", {"categorical": [True]}, "Use Gower"),
        ([0, 1], "euclidean", {"weights": [2]}, "multiply the columns"),
        ([0, 1], "gower", {"weights": [1, 2]}, "one number for each"),
        ([0, 1], "gower", {"weights": [-1]}, "not negative"),
        ([0, 1], "gower", {"weights": ["heavy"]}, "one number for each"),
        ([1, 2], "precomputed", {}, "not a distance matrix"),
        ([1, -2, 3], "precomputed", {}, "row 0 .* and row 2 .* is -2"),
        ([1, 2, NA], "precomputed", {}, "row 1 .* and row 2 .* is nan"),
        ([(1, 0.5), (0.5, 1)], "precomputed", {}, "similarities"),
        ([(0, 1), (2, 0)], "precomputed", {}, "symmetric"),
        (np.zeros(10**6), "euclidean", {}, "4,000.0 GB"),
    ],
)
def test_what_has_no_distances_is_refused_with_its_cause(X, metric, options, message):
    with pytest.raises(covey.CoveyError, match=message):
        covey.distances(X, metric, **options)
