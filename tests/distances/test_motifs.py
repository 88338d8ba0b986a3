"""Motif distance against its definition in plain NumPy, and what it does for Auto."""

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.metrics import adjusted_rand_score

import covey
from covey.metrics.dataset import Dataset
from covey.metrics.registry import METRICS
from covey.work import finish


def by_definition(rows):
    signals, smooth, lag = [rows - rows.mean(axis=1, keepdims=True)], rows, 1
    while 2 * lag < rows.shape[1]:
        steps = smooth
        for _ in range(3):
            steps = steps[:, lag:] - steps[:, :-lag]
            signals += [steps] if steps.size else []
        smooth, lag = (smooth[:, lag:] + smooth[:, :-lag]) / 2, 2 * lag
    pooled = []
    for each in signals:
        up, down = each.clip(0), (-each).clip(0)
        pooled += [*np.mean([up > 0, up**0.5, down**0.5], axis=2), up.max(axis=1), down.max(axis=1)]
    pooled = np.array([each / each.std() for each in pooled if each.std()]).T
    return np.hstack([rows / np.sqrt(3 * rows.var(axis=0).sum()), pooled / np.sqrt(1.5 * pooled.shape[1])])


def as_series(rows):
    return {f"t{time + 1}": values for time, values in enumerate(rows.T)}


@pytest.mark.parametrize("times", [2, 3, 7, 32, 33, 100])
def test_it_is_euclidean_distance_on_the_values_and_their_pooled_differences(times):
    rows = np.random.default_rng(times).normal(size=(20, times)).cumsum(axis=1)
    assert covey.distances(rows, "motifs") == pytest.approx(pdist(by_definition(rows)))
    assert covey.distances(1000 * rows + 7, "motifs") == pytest.approx(covey.distances(rows, "motifs"))


def test_a_new_row_is_measured_alike_whatever_comes_with_it():
    rows = np.random.default_rng(0).normal(size=(30, 40))
    old = Dataset(rows[2:], METRICS["motifs"])
    alone, beside = (finish(old.nearest(new))[1][0] for new in (rows[:1], rows[:2] * [[1], [50]]))
    assert alone == beside


def test_blanks_are_refused_with_a_remedy():
    with pytest.raises(covey.CoveyError, match="interpolate the blanks"):
        covey.distances([[1, 2, 3], [1, np.nan, 2]], "motifs")


def test_auto_finds_shapes_wherever_they_fall_and_its_recipe_repeats_them():
    random, kinds, times = np.random.default_rng(1), np.arange(90) % 3, np.arange(80)
    phases = (times - random.uniform(0, 50, (90, 1))) / 25
    shapes = np.where((phases > 0) & (phases < 1), [phases**0, phases, 1 - phases], 0)[kinds, np.arange(90)]
    table = as_series(5 + 6 * shapes + random.normal(0, 0.3, shapes.shape))
    result = covey.cluster(table)
    assert result.recipe.metric == "motifs" and adjusted_rand_score(kinds, result.clusters) > 0.8
    assert "by motif distance" in result.auto.sentence
    assert covey.analyse(table, result.recipe).clusters == result.clusters
    assert covey.assign(result, table).clusters == result.clusters
    assert adjusted_rand_score(kinds, covey.cluster(table, k=3).clusters) < 0.3


def test_auto_still_tells_a_morning_peak_from_the_same_one_at_night():
    random, kinds, hours = np.random.default_rng(2), np.arange(90) % 3, np.arange(48) / 2
    peaks = np.exp(-(((hours - 7 - 6 * kinds[:, None]) / 2.5) ** 2)) * random.lognormal(0, 0.2, (90, 1))
    result = covey.cluster(as_series(1 + peaks + random.normal(0, 0.1, peaks.shape)))
    assert result.recipe.metric == "motifs" and adjusted_rand_score(kinds, result.clusters) > 0.9
