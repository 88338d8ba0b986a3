"""How noise is counted, scored, exported and saved, with a stand-in algorithm that makes some."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score, silhouette_score

import covey
from covey.algorithms.base import Model
from covey.algorithms.kmeans.algorithm import KMeansAlgorithm
from covey.assess.scores.agreement import agreement, jaccard_matrix
from covey.labels import renumbered
from export.helpers import column, csv_rows

X = np.random.default_rng(0).normal(size=(120, 2)) + 10 * (np.arange(120) % 2)[:, None]


@pytest.fixture
def result(monkeypatch):
    fit = KMeansAlgorithm.fit

    def noisy(self, data):
        labels = (yield from fit(self, data)).labels.copy()
        labels[::10] = -1
        return Model(algorithm=self, labels=renumbered(labels))

    def restore(self, data, labels, state):
        yield from ()
        return Model(algorithm=self, labels=labels)

    monkeypatch.setattr(KMeansAlgorithm, "fit", noisy)
    monkeypatch.setattr(KMeansAlgorithm, "restore", restore)
    return covey.analyse(covey.read_table(X), covey.Recipe(algorithm="kmeans", k=2, scale="none"))


def test_noise_is_no_cluster_and_comes_back_with_its_reason(result, tmp_path):
    assert result.sizes == [60, 48] and result.clusters[::10] == [None] * 12
    assert result.reasons[::10] == ["noise"] * 12
    covey.save(result, tmp_path / "t.csv")
    rows = csv_rows((tmp_path / "t.csv").read_bytes())
    assert column(rows, "cluster")[::10] == [""] * 12 and column(rows, "left_out")[:2] == ["noise", ""]
    assert "12 rows were in no cluster" in covey.methods_text(result)


def test_noise_is_saved_and_a_new_row_beside_it_is_noise(result, tmp_path):
    covey.save(result, tmp_path / "p.covey")
    opened = covey.open_project(tmp_path / "p.covey").result
    assert opened.clusters == result.clusters == covey.assign(opened, result.table).clusters


def test_silhouettes_leave_noise_out(result):
    kept = result.labels >= 0
    evidence = covey.examine(replace(result, checked=None))
    assert evidence.scores.silhouette == pytest.approx(silhouette_score(X[kept], result.labels[kept]))
    assert [profile.size for profile in evidence.profiles.clusters] == [60, 48]


def test_noise_costs_jaccard_and_is_one_class_to_the_rand_index():
    first, second = np.array([0, 0, 0, 0, 1, 1, -1]), np.array([0, 0, 0, -1, 1, 1, 1])
    assert jaccard_matrix(first, second).tolist() == [[3 / 4, 0], [0, 2 / 3]]
    assert agreement(first, second) == pytest.approx(adjusted_rand_score(first, second))
