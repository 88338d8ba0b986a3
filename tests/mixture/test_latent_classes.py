"""Categories and blanks in a mixture, against StepMix and SciPy."""

import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.metrics import adjusted_rand_score
from stepmix.stepmix import StepMix

from covey.algorithms.mixture.algorithm import MixtureAlgorithm
from covey.algorithms.mixture.fit import fit_mixture
from covey.algorithms.mixture.gaussians import FORMS
from covey.metrics.dataset import Dataset
from covey.work import finish

ROWS, QUESTIONS, LEVELS = 400, 6, 3


def latent_classes(numbers=0, blanks=0.0, sure=0.7):
    """The table as codes and numbers with NaN, the Dataset of it, and the classes."""
    random = np.random.default_rng(0)
    truth = np.arange(ROWS) % 3
    shown = random.random((ROWS, QUESTIONS)) < sure
    codes = np.where(shown, truth[:, None], random.integers(0, LEVELS, (ROWS, QUESTIONS)))
    table = np.hstack([codes, random.normal(1.5 * truth[:, None], 1, (ROWS, numbers))])
    sources = np.append(np.arange(QUESTIONS).repeat(LEVELS), QUESTIONS + np.arange(numbers))
    matrix = np.hstack([np.eye(LEVELS)[codes].reshape(ROWS, -1), table[:, QUESTIONS:]])
    table[random.random(table.shape) < blanks] = np.nan
    filled = np.isnan(table)[:, sources]
    matrix[filled] = 0.4
    return table, Dataset(matrix, sources=sources, indicators=sources < QUESTIONS, filled=filled), truth


@pytest.mark.parametrize(("numbers", "blanks"), [(0, 0), (0, 0.2), (2, 0.2)])
def test_the_likelihood_and_memberships_are_those_of_stepmix(numbers, blanks):
    table, data, _ = latent_classes(numbers, blanks)
    parts = {"answers": {"model": "categorical_nan", "n_columns": QUESTIONS}}
    if numbers:
        parts["numbers"] = {"model": "gaussian_diag_nan", "n_columns": numbers}
    theirs = StepMix(3, measurement=parts, n_init=3, random_state=0, progress_bar=0).fit(table)
    ours = finish(MixtureAlgorithm(k=3, covariance="diagonal").fit(data))
    assert ours.log_likelihood == pytest.approx(theirs.score(table) * ROWS, abs=0.1)
    memberships = theirs.predict_proba(table)
    matched = memberships[:, (ours.membership.T @ memberships).argmax(axis=1)]
    np.testing.assert_allclose(ours.membership, matched, atol=0.03)


@pytest.mark.parametrize("numbers", [0, 2])
def test_it_finds_how_many_classes_there_are_and_none_among_unrelated_answers(numbers):
    _, data, truth = latent_classes(numbers, 0.05, sure=0.85)
    assert adjusted_rand_score(truth, finish(MixtureAlgorithm().fit(data)).labels) > 0.95
    assert finish(MixtureAlgorithm().fit(latent_classes(sure=0)[1])).k == 1


def test_a_saved_model_gives_the_same_memberships():
    data = latent_classes(2, 0.1)[1]
    model = finish(MixtureAlgorithm(k=3).fit(data))
    state = {name: np.ravel(each) if np.ndim(each) else each for name, each in model.state().items()}
    restored = finish(model.algorithm.restore(data, model.labels, state))
    np.testing.assert_array_equal(restored.membership, model.membership)


@pytest.mark.parametrize("form", FORMS)
def test_blanks_are_integrated_out_whatever_fills_them(form):
    random = np.random.default_rng(1)
    X = random.normal(size=(200, 4)) @ random.normal(size=(4, 4)) + 6 * (np.arange(200) % 2)[:, None]
    filled = random.random(X.shape) < 0.2
    filled[:, 0] &= ~filled.all(axis=1)
    found, other = (
        finish(fit_mixture(np.where(filled, fill, X), 2, form=form, filled=filled)) for fill in (0, 9)
    )
    assert found.log_likelihood == pytest.approx(other.log_likelihood, abs=0.01)

    def likelihood(scale):
        covariances = scale * found.mixture.gaussians.covariances(np.eye(4))
        parts = list(zip(found.membership.mean(axis=0), found.mixture.means, covariances, strict=True))
        return sum(
            np.log(
                sum(p * multivariate_normal.pdf(x[has], mean[has], c[has][:, has]) for p, mean, c in parts)
            )
            for x, has in zip(X, ~filled, strict=True)
        )

    assert found.log_likelihood == pytest.approx(likelihood(1), abs=0.01)
    assert max(likelihood(0.97), likelihood(1.03)) < found.log_likelihood
