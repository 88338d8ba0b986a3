"""The checks save work on wide tables and with many clusters. Their answers must not show it."""

import numpy as np
import pytest

import covey
from covey.assess import sample, sensitivity
from covey.work import finish


def groups(rows, columns, k, apart):
    random = np.random.default_rng(0)
    return apart * random.normal(size=(k, columns))[np.arange(rows) % k] + random.normal(size=(rows, columns))


@pytest.mark.parametrize(
    "choices", [{"algorithm": "kmeans"}, {"linkage": "ward"}, {"metric": "pearson"}, {"metric": "manhattan"}]
)
def test_a_wide_table_is_as_stable_in_its_compact_form(choices, monkeypatch):
    X = groups(30, 500, 3, 0.25)
    compact = covey.cluster(X, k=3, check=True, **choices).verdict
    monkeypatch.setattr(sample, "is_wide", lambda _: False)
    whole = covey.cluster(X, k=3, check=True, **choices).verdict
    assert min(whole.stability) < 0.99
    assert compact.stability == pytest.approx(whole.stability, abs=0.03)
    assert compact.confidence == pytest.approx(whole.confidence, abs=0.1)


def test_rows_outside_a_compact_sample_get_their_confidence():
    verdict = covey.cluster(groups(420, 800, 2, 1), k=2, check=True).verdict
    assert "400 of the 420 rows" in " ".join(verdict.notes)
    assert verdict.confidence.tolist() == [1] * 420


def test_another_method_finds_the_same_on_the_matrix_as_on_the_table_prepared_again(monkeypatch):
    result = covey.cluster(np.exp(groups(90, 5, 3, 1)), k=3)

    def agreements():
        tried = finish(sensitivity.try_settings(result.prepared, result.model)).tried
        return {setting.title: setting.agreement for setting in tried}

    reused = agreements()
    monkeypatch.setattr(sensitivity, "_has_same_matrix", lambda *_: False)
    assert len(reused) > 15 and reused == agreements()


def test_sixty_plain_groups_come_back_in_resamples_and_under_other_scalings():
    result = covey.cluster(groups(600, 6, 60, 30), k=60, check=True)
    assert result.verdict.resamples == 25 and min(result.verdict.stability) > 0.95
    tried = finish(sensitivity.try_settings(result.prepared, result.model)).tried
    assert {setting.agreement for setting in tried if setting.title.endswith("scaling")} == {1}
