import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import make_blobs, make_circles, make_moons
from sklearn.metrics import adjusted_rand_score

import covey
from assess import made
from covey.analysis.analyse import run_analysis
from covey.analysis.cache import Cache
from covey.assess.judge.rule import change_to
from covey.work import finish


def table_of(X):
    return covey.read_table({f"v{j}": column for j, column in enumerate(np.asarray(X).T)})


def auto(X, **choices):
    """Checks, for every table here, that the Recipe repeats the clusters."""
    table = X if isinstance(X, covey.Table) else table_of(X)
    result = covey.analyse(table, covey.Recipe(**choices))
    again = covey.analyse(table, result.recipe)
    assert (again.clusters, again.recipe, again.auto) == (result.clusters, result.recipe, None)
    return result


def blobs(rows=300, k=5):
    angles = np.arange(k) * 2 * np.pi / k
    return make_blobs(rows, centers=1.5 * k * np.c_[np.cos(angles), np.sin(angles)], random_state=0)


def rings(rows=400):
    return make_circles(rows, noise=0.04, factor=0.4, random_state=0)


def sized(seed=0):
    """Two kinds of animal that differ a little in shape, and each a lot in size."""
    random, kinds = np.random.default_rng(seed), np.arange(200) % 2
    shape = np.outer(kinds, [1.5, -1.5, 0, 0])
    return 3 * random.normal(size=(200, 1)) + random.normal(0, 0.25, (200, 4)) + shape, kinds


@pytest.mark.parametrize(
    "made, algorithms",
    [
        (blobs(), {"kmeans"}),
        (make_blobs(24, centers=[[0, 0], [8, 8]], random_state=0), {"kmeans"}),
        (make_blobs(1000, 10, centers=12, random_state=0), {"kmeans"}),
        (make_blobs(60, 500, centers=3, cluster_std=8, random_state=0), {"kmeans"}),
        (rings(), {"density"}),
        (make_moons(300, noise=0.06, random_state=0), {"density"}),
        (sized(), {"mixture", "density", "graph"}),
    ],
    ids=["round", "tiny", "many", "wide", "rings", "moons", "sized"],
)
def test_told_nothing_it_finds_the_groups_with_the_simplest_method(made, algorithms):
    result = auto(made[0])
    assert adjusted_rand_score(made[1], result.labels) > 0.95
    assert result.recipe.algorithm in algorithms and result.auto.reason == "valleys"


@pytest.mark.parametrize("seed", range(1, 5))
def test_long_groups_that_lie_side_by_side_are_found_in_other_draws(seed):
    X, kinds = sized(seed)
    assert adjusted_rand_score(kinds, auto(X).labels) > 0.9


@pytest.mark.parametrize("kind", ["normal", "lognormal", "ratings"])
def test_one_cloud_gets_a_split_that_is_called_one(kind):
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 1)) + random.normal(size=(300, 4))
    result = auto({"normal": X, "lognormal": np.exp(X / 2), "ratings": (X + 3).round().clip(1, 5)}[kind])
    assert result.auto.reason == "stable" and len(result.sizes) <= 8
    assert "no natural groups" in result.auto.sentence and min(result.sizes) >= 10


def test_far_rows_do_not_pass_for_the_split_of_a_cloud():
    X = np.random.default_rng(0).normal(size=(200, 3))
    X[:3] += 40
    assert auto(X, wild="keep").sizes[1] >= 10


def test_repeated_rows_make_no_groups_of_their_own():
    X, groups = rings(300)
    assert adjusted_rand_score(groups.repeat(8), auto(X.repeat(8, axis=0)).labels) == 1


def test_a_few_strays_are_noise():
    X, groups = rings()
    result = auto(np.vstack([X, [[2.5, 2.5], [2.55, 2.5], [2.5, 2.55]]]))
    assert result.clusters[-3:] == [None] * 3
    assert adjusted_rand_score(groups, result.labels[:-3]) == 1


def test_a_long_table_is_judged_on_a_sample_and_labelled_whole(monkeypatch):
    monkeypatch.setattr("covey.neighbours.sample._MOST_ROWS", 400)
    X, groups = rings(1500)
    assert adjusted_rand_score(groups, auto(X).labels) == 1


@pytest.mark.parametrize("k", [1, 2, 3, 7, 41])
def test_a_k_gives_exactly_that_many_clusters(k):
    X, groups = rings(200)
    result = auto(X, algorithm="auto", k=k)
    assert len(result.sizes) == k
    assert k != 2 or adjusted_rand_score(groups, result.labels) == 1


def test_a_k_alone_is_still_k_means():
    result = covey.analyse(table_of(rings()[0]), covey.Recipe(k=2))
    assert (result.recipe.algorithm, result.auto) == ("kmeans", None)


@pytest.mark.parametrize(
    "choices, algorithm",
    [
        ({"linkage": "complete"}, "tree"),
        ({"metric": "manhattan"}, "tree"),
        ({"algorithm": "auto", "covariance": "diagonal"}, "mixture"),
        ({"algorithm": "auto", "resolution": 0.5}, "graph"),
        ({"algorithm": "auto", "min_cluster_size": 12}, "density"),
    ],
)
def test_the_users_parameters_stand(choices, algorithm):
    result = auto(blobs(150)[0], **choices)
    assert (result.recipe.algorithm, len(result.sizes)) == (algorithm, 5)
    assert result.recipe.to_values().items() >= (choices | {"algorithm": algorithm}).items()


@pytest.mark.parametrize("metric", ["pearson", "jaccard", "gower", "precomputed"])
def test_the_users_distance_stands(metric):
    random, groups = np.random.default_rng(0), np.arange(120) % 3
    X = random.normal(size=(3, 40))[groups] + random.normal(0, 0.4, (120, 40))
    if metric == "pearson":
        X = X * random.uniform(1, 9, (120, 1)) + random.normal(0, 20, (120, 1))
    X = {"jaccard": 1 * (X > 0.3), "precomputed": squareform(pdist(X))}.get(metric, X)
    result = auto(X, algorithm="auto", metric=metric)
    assert result.recipe.metric == metric and adjusted_rand_score(groups, result.labels) == 1


@pytest.mark.parametrize("column", [[1, 2], [1, 2, 9], [1, 1, 1, 8, 8], [0] * 30 + [1] * 30, [5, 5, 5, 6]])
def test_very_few_distinct_rows_are_still_clustered(column):
    assert len(auto(np.array([column], float).T).sizes) == 2


def test_identical_rows_are_one_cluster():
    assert auto(np.ones((20, 2))).sizes == [20]


def test_a_runner_up_is_adopted_by_its_change():
    table = table_of(make_moons(300, noise=0.06, random_state=0)[0])
    result = covey.analyse(table)
    assert result.auto.runners_up
    for runner_up in result.auto.runners_up:
        adopted = covey.analyse(table, result.asked.changed(runner_up.change))
        judged = next(
            each.labels
            for each in result.survey.candidates
            if change_to(each.algorithm, result.recipe) == runner_up.change
        )
        assert len(adopted.sizes) == runner_up.k
        assert adjusted_rand_score(judged, adopted.labels[result.survey.sample.rows]) > 0.8


def test_moving_k_reuses_the_landscape_and_changes_no_answer():
    table, cache, recipe = table_of(blobs()[0]), Cache(), covey.Recipe(algorithm="auto", k=4)
    first = [step.fraction for step in run_analysis(table, covey.Recipe(), cache) if "method" in step.stage]
    assert first == sorted(first) and len(set(first)) > 3
    assert len(list(run_analysis(table, recipe, cache))) < len(list(run_analysis(table, recipe))) / 2
    assert finish(run_analysis(table, recipe, cache)).clusters == covey.analyse(table, recipe).clusters


@pytest.mark.parametrize("choices", [{}, {"algorithm": "auto", "metric": "manhattan"}])
def test_a_project_keeps_what_was_chosen_and_assigns_new_rows(choices, tmp_path):
    table = table_of(rings()[0])
    result = covey.analyse(table, covey.Recipe(**choices))
    covey.save(result, tmp_path / "rings.covey")
    project = covey.open_project(tmp_path / "rings.covey")
    assert (project.result.clusters, project.result.recipe) == (result.clusters, result.recipe)
    assert covey.assign(project.result, table).clusters == result.clusters


def frame_of(kind):
    """No clear groups, and many ties, so that any luck would show."""
    random = np.random.default_rng(1)
    X = random.normal(size=(150, 1)) + random.normal(size=(150, 5))
    if kind == "categories":
        X = np.array(["oak", "fir", "elm"])[X.round().clip(-1, 1).astype(int)]
    return pd.DataFrame(X.round() if kind == "whole numbers" else X).add_prefix("q")


@pytest.mark.parametrize("kind", ["numbers", "whole numbers", "categories"])
@pytest.mark.parametrize("algorithm", ["auto", "kmeans", "mixture", "graph", "spectral"])
def test_the_order_of_rows_and_columns_changes_nothing(kind, algorithm):
    frame, choices = frame_of(kind), {"algorithm": algorithm, "k": None if algorithm == "auto" else 7}
    other = frame.sample(frac=1, random_state=0).iloc[:, ::-1]
    first, second = covey.cluster(frame, **choices), covey.cluster(other, **choices)
    assert adjusted_rand_score(first.labels[other.index], second.labels) == 1


def test_the_order_changes_no_mixture_of_columns_that_add_up():
    frame = frame_of("numbers").assign(total=lambda frame: frame.q0 + frame.q1).round(2)
    choices = {"algorithm": "mixture", "covariance": "full", "k": 4}
    first, second = (covey.cluster(each, **choices) for each in (frame, frame.iloc[:, ::-1]))
    assert first.clusters == second.clusters


@pytest.mark.parametrize("sample", ["iris", "wine", "penguins"])
@pytest.mark.parametrize("k", [None, 2])
def test_the_verdict_stands_by_auto(sample, k):
    result = made.analysed(sample, algorithm="auto", k=k)
    verdict = result.verdict
    assert verdict.reason != "missed" and (result.auto.reason == "valleys") == (verdict.structure == "groups")
    assert all(
        value >= 0.6
        for value, is_distinct in zip(verdict.stability, verdict.distinct, strict=True)
        if is_distinct
    )


def test_k_auto_and_the_remedy_lead_to_autos_own_clusters():
    X, _ = blobs()
    chosen, too_few = auto(X), auto(X, k=2)
    [remedy] = too_few.verdict.remedies
    assert remedy.label == "Use k-means with 5 clusters"
    assert covey.analyse(too_few.table, too_few.asked.changed(remedy.change)).clusters == chosen.clusters
    assert auto(X, algorithm="kmeans", k="auto").clusters == chosen.clusters


def test_the_runners_up_hold_a_coarser_level_a_finer_one_and_even_segments():
    centres = [[x + near, y] for x in (0, 60) for y in (0, 25) for near in (0, 7)]
    result = auto(make_blobs(480, centers=centres, random_state=0)[0], scale="none")
    levels = [
        covey.analyse(result.table, result.asked.changed(each.change)) for each in result.auto.runners_up
    ]
    counts = [len(level.sizes) for level in levels]
    assert len(result.sizes) == 8 and min(counts) < 8 < max(counts) and len(counts) <= 4
    coarser = levels[0].labels
    assert all(len(set(coarser[result.labels == cluster])) == 1 for cluster in range(8))
    halves = auto(make_blobs(300, centers=[[0, 0], [20, 0]], random_state=0)[0])
    sizes = [
        covey.analyse(halves.table, halves.asked.changed(each.change)).sizes
        for each in halves.auto.runners_up
    ]
    assert len(halves.sizes) == 2 and any(3 <= len(each) <= 8 and min(each) >= 15 for each in sizes)
