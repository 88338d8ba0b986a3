"""Wide tables are searched in the span of their rows."""

import numpy as np
import pytest
from scipy.spatial.distance import cdist, pdist
from sklearn.cluster import KMeans

import covey
from covey.algorithms.kmeans.span import in_own_span
from covey.work import finish

RANDOM = np.random.default_rng(0)
NOISE = RANDOM.normal(size=(40, 300))
TABLES = {
    "groups": NOISE + RANDOM.normal(size=(4, 300)).repeat(10, axis=0) / 2,
    "far from zero": NOISE + 1e9,
    "a wild first row": NOISE * np.append(1e9, np.ones(39))[:, None],
    "copies": NOISE[np.arange(40) % 6],
    "a line": NOISE[:, :1] * NOISE[0],
}


@pytest.mark.parametrize("name", TABLES)
def test_the_span_keeps_every_distance(name):
    X = TABLES[name]
    span = finish(in_own_span(X))
    assert span.shape[1] < len(X)
    np.testing.assert_allclose(pdist(span), pdist(X), rtol=1e-5, atol=1e-5)


@pytest.mark.parametrize("name", TABLES)
def test_the_fit_is_in_the_tables_own_columns_and_no_worse_than_ten_starts(name):
    X = TABLES[name]
    fit = covey.kmeans(X, 4)
    np.testing.assert_array_equal(fit.labels, cdist(X, fit.centroids).argmin(axis=1))
    theirs = KMeans(4, n_init=10, random_state=0).fit_predict(X)
    objective = sum(np.square(X[theirs == c] - X[theirs == c].mean(axis=0)).sum() for c in set(theirs))
    assert fit.inertia <= objective * (1 + 1e-9)
