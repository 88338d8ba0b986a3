"""Gaussian mixtures against scikit-learn's, and on tables that make a likelihood unbounded."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.datasets import load_iris, load_wine
from sklearn.metrics import adjusted_rand_score
from sklearn.mixture import GaussianMixture

from covey import CoveyError
from covey.algorithms.mixture import fit as fitting
from covey.algorithms.mixture.em import memberships
from covey.algorithms.mixture.fit import fit_mixture
from covey.algorithms.mixture.gaussians import FORMS
from covey.work import finish


def fit(X, k=None, **options):
    return finish(fit_mixture(np.asarray(X, float).reshape(len(X), -1), k, **options))


def drawn(form, rows=600):
    random = np.random.default_rng(1)
    truth = np.arange(rows) % 3
    roots = {
        "spherical": np.eye(4) * [[[0.5]], [[1]], [[1.5]]],
        "diagonal": np.eye(4) * random.uniform(0.2, 2, (3, 1, 4)),
        "tied": random.normal(size=(1, 4, 4)).repeat(3, axis=0),
        "full": random.normal(size=(3, 4, 4)),
    }[form]
    return np.einsum("nab,nb->na", roots[truth], random.normal(size=(rows, 4))) + 12 * np.eye(4)[truth], truth


@pytest.mark.parametrize("form", FORMS)
def test_the_likelihood_is_no_lower_than_scikit_learns(form):
    wine = load_wine().data[:, :6]
    for X, k in (load_iris().data, 3), (wine / wine.std(axis=0), 3), (drawn("full")[0], 5):
        theirs = GaussianMixture(k, covariance_type=form.replace("diagonal", "diag"), random_state=0).fit(X)
        assert fit(X, k, form=form).log_likelihood >= theirs.score(X) * len(X) - 1e-3


@pytest.mark.parametrize("form", FORMS)
def test_likelihood_memberships_and_bic_are_those_of_the_fitted_gaussians(form):
    X = load_iris().data
    found = fit(X, 3, form=form)
    covariances = found.mixture.gaussians.covariances(np.eye(4))
    parts = zip(found.mixture.means, covariances, strict=True)
    joint = np.column_stack([multivariate_normal(*part).pdf(X) for part in parts]) * found.membership.mean(0)
    np.testing.assert_allclose(found.membership, joint / joint.sum(axis=1, keepdims=True), atol=1e-3)
    np.testing.assert_allclose(finish(memberships(found.mixture, X)), found.membership, atol=1e-12)
    assert found.log_likelihood == pytest.approx(np.log(joint.sum(axis=1)).sum(), abs=1e-2)
    theirs = GaussianMixture(3, covariance_type=form.replace("diagonal", "diag"), random_state=0).fit(X)
    assert found.bic + 2 * found.log_likelihood == pytest.approx(theirs.bic(X) + 300 * theirs.score(X))
    assert (found.labels == found.membership.argmax(axis=1)).all()


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("criterion", ["bic", "icl"])
def test_the_criterion_finds_the_form_and_k_that_made_the_rows(form, criterion, monkeypatch):
    monkeypatch.setattr(fitting, "_SEARCH_ROWS", 400)
    X, truth = drawn(form)
    found = fit(X, criterion=criterion)
    assert (found.form, found.labels.max() + 1) == (form, 3)
    assert adjusted_rand_score(truth, found.labels) > 0.99


def test_asking_for_what_was_chosen_gives_the_same_fit():
    X = np.random.default_rng(0).exponential(size=(200, 3))
    chosen = fit(X)
    again = fit(X, chosen.labels.max() + 1, form=chosen.form)
    np.testing.assert_array_equal(chosen.membership, again.membership)


def test_a_weight_counts_as_that_many_copies():
    X, weights = drawn("full")[0], np.arange(600) % 4 + 1
    weighed, repeated = fit(X, 3, weights=weights * 1.0), fit(X.repeat(weights, axis=0), 3)
    assert weighed.bic == pytest.approx(repeated.bic)
    np.testing.assert_allclose(weighed.membership.sum(axis=1), 1)


def test_constant_and_dependent_columns_offsets_and_units_change_no_cluster():
    X, truth = drawn("full")
    for same in np.c_[X, np.ones(600)], np.c_[X, X[:, 0] + X[:, 1]], X + 1.7e9, X * 1e-90, X * 1e90:
        assert adjusted_rand_score(truth, fit(same).labels) > 0.99


def test_rounding_one_cloud_makes_no_clusters():
    assert not fit(np.random.default_rng(0).normal(size=(500, 4)).round()).labels.any()


@pytest.mark.parametrize("columns", [60, 500])
def test_more_columns_than_rows(columns):
    X = np.random.default_rng(0).normal(size=(30, columns)) + 2 * (np.arange(30) % 2)[:, None]
    assert fit(X).labels.tolist() == [0, 1] * 15


@pytest.mark.parametrize("form", ["auto", *FORMS])
def test_k_clusters_are_never_empty_however_few_the_rows(form):
    for X, k in (
        ([5], 1),
        ([1, 1, 1], 1),
        ([0, 1], 2),
        ([0, 1, 2, 3], 4),
        (np.eye(5), 3),
        ([0, 0, 1, 1, 2], 3),
    ):
        found = fit(X, k, form=form)
        assert len(set(found.labels)) == k
        assert np.isfinite([found.bic, *found.membership.ravel()]).all()


def test_impossible_requests_are_refused():
    with pytest.raises(CoveyError, match="only 2 distinct rows"):
        fit([1, 1, 1, 8, 8], 3)
    with pytest.raises(CoveyError, match="200 columns at most"):
        fit(np.eye(201), 2, form="full")


def test_a_given_floor_under_the_variances_gives_scikit_learns_likelihood_on_ties():
    X = np.random.default_rng(0).normal(0, 0.4, (200, 2)).round()
    X[:, 1] = np.arange(200) % 2 * 5
    ours = finish(fit_mixture(X, 2, form="diagonal", least_variance=1e-6)).log_likelihood
    theirs = GaussianMixture(2, covariance_type="diag", random_state=0).fit(X).score(X) * len(X)
    assert ours >= theirs - 1 > finish(fit_mixture(X, 2, form="diagonal")).log_likelihood
