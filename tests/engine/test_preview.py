"""What the page draws while Auto chooses, and what it need not do again afterwards."""

import numpy as np
import pytest
from sklearn.metrics import adjusted_rand_score

from covey.assess.judge import survey
from covey.engine.engine import find
from covey.engine.wire import File
from covey.work import finish


def as_data(X):
    text = "\n".join([",".join("abc"[: X.shape[1]]), *(",".join(map(str, row)) for row in X.round(3))])
    return {"file": File("t.csv", text.encode(), key=str(hash(text)))}


def preview(X, **recipe):
    return finish(find("results.preview")(as_data(X), recipe)).analysis


def groups(rows):
    truth = np.arange(rows) % 3
    return 8 * np.eye(3)[truth] + np.random.default_rng(0).normal(size=(rows, 3)), truth


def test_a_table_that_will_take_a_while_gets_provisional_clusters():
    X, truth = groups(900)
    analysis = preview(X)
    assert adjusted_rand_score(truth, analysis.labels) > 0.99
    assert analysis.clusters.sizes.tolist() == np.bincount(analysis.labels).tolist()


def test_a_short_table_waits_in_grey():
    clusters = preview(groups(90)[0]).clusters
    assert (clusters.count, clusters.noise) == (0, 0)


@pytest.mark.parametrize("k", [1, 2, 12])
def test_the_provisional_clusters_are_as_many_as_were_asked_for(k):
    assert preview(groups(900)[0], algorithm="auto", k=k).clusters.count == k


def test_two_distinct_rows_make_two_provisional_clusters():
    assert preview(np.tile([[0.5, 1.5], [3.5, 2.5]], (250, 1))).clusters.sizes.tolist() == [250, 250]


def test_every_method_and_level_shares_the_one_search(monkeypatch):
    searches, survey_table = [], survey.survey_table
    monkeypatch.setattr(survey, "survey_table", lambda data: searches.append(1) or survey_table(data))
    data = as_data(groups(120)[0])
    levels = [each.change for each in finish(find("results.analyse")(data, {})).auto.runners_up]
    for recipe in [*levels[:1], {"algorithm": "tree", "linkage": "average", "k": 3}]:
        finish(find("assess.verdict")(data, recipe))
    assert len(searches) == 1
