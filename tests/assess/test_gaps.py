import numpy as np
import pytest
from sklearn.datasets import make_moons

import covey
from assess import made
from assess.calibration import STRUCTURELESS, WAYS, judge, verdict_of
from assess.made import analysed, as_csv, distances_csv
from covey.assess.judge.survey import survey_table
from covey.assess.scores.agreement import agreement
from covey.assess.separation.gaps import find_gaps
from covey.work import finish


@pytest.fixture
def random():
    return np.random.default_rng(0)


def judged(data, **recipe):
    return judge(analysed(data, **recipe))


def test_a_few_runs_of_the_calibration_seldom_find_groups_where_there_are_none():
    kinds, ways = list(STRUCTURELESS), list(WAYS)
    verdicts = [verdict_of(kinds[run % len(kinds)], ways[run % len(ways)], run, 1, 300) for run in range(36)]
    structures = [verdict.structure for verdict in verdicts if verdict]
    assert len(structures) > 25 and structures.count("groups") <= 2


@pytest.mark.parametrize("kind", ["two in 2 columns", "two in 10 columns", "20 of 300"])
def test_a_few_runs_of_the_calibration_find_the_groups_that_are_there(kind):
    assert sum(verdict_of(kind, "kmeans", run, 1).distinct == [True, True] for run in range(8)) >= 7


def test_setosa_stands_apart_and_the_other_irises_do_not():
    result = analysed("iris", k=3)
    verdict = judge(result)
    assert verdict.distinct == [cluster == result.labels[0] for cluster in range(3)]
    assert verdict.headline == "At least 2 distinct groups"


def test_too_many_clusters_fall_back_into_the_true_groups(random):
    assert len(judged(made.blobs(random, 900, 3, 3, 8), k=7).gaps.groups) == 3


def test_clusters_that_each_hold_several_blobs_are_not_distinct(random):
    result = analysed(made.blobs(random, 500, 3, 5, 9), k=3, scale="none")
    verdict = judge(result)
    assert verdict.standings == ["distinct" if size == 100 else "several" for size in result.sizes]
    assert "several groups" in verdict.sentences[0] and verdict.headline == "Better clusters exist"


def linked_rings(random):
    angles, side = random.uniform(0, 2 * np.pi, 1000), np.arange(1000) % 2
    rings = np.column_stack([np.cos(angles) + side, np.sin(angles) * side, np.sin(angles) * (1 - side)])
    return rings + random.normal(0, 0.04, rings.shape)


SHAPES = {
    "linked rings": linked_rings,
    "nested rings": lambda random: made.rings(random, 800),
    "moons": lambda random: make_moons((270, 100), noise=0.06, random_state=0)[0],
    "side by side": lambda random: made.side_by_side(random, 500),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_clusters_that_cut_through_groups_are_not_endorsed_and_the_remedy_mends_them(random, shape):
    result = analysed(SHAPES[shape](random), k=2)
    verdict = judge(result)
    assert (verdict.reason, verdict.distinct) == ("missed", [False, False])
    mended = covey.analyse(result.table, result.asked.changed(verdict.remedies[0].change))
    assert judge(mended).distinct == [True, True]


def test_no_remedy_promises_gaps_that_it_does_not_follow(random, monkeypatch):
    result = analysed(SHAPES["moons"](random), k=2)
    survey = finish(survey_table(result.prepared.dataset))
    own = agreement(result.labels[survey.sample.rows], survey.groups)
    gapless = [
        each
        for each in survey.candidates
        if agreement(survey.labels(each), survey.groups) > own
        and not finish(find_gaps(survey.sample, survey.labels(each))).found
    ]
    monkeypatch.setattr("covey.assess.verdict.choose", lambda *_: gapless[0])
    verdict = judge(result)
    assert verdict.reason == "cloud" and not verdict.remedies


@pytest.mark.parametrize("kind", ["zeros", "price points", "heaped", "categories", "9 to 30 rows"])
def test_ties_and_few_rows_make_no_groups(kind):
    verdicts = [verdict_of(kind, "Auto", run, 1, 300) for run in range(3)]
    assert not any(verdict.structure == "groups" or len(verdict.standings) > 8 for verdict in verdicts)


@pytest.mark.parametrize("kind", ["latent classes", "12 rows"])
def test_columns_that_agree_show_groups_where_no_valley_could(kind):
    assert all(verdict_of(kind, "Auto", run, 1, 300).distinct == [True] * 3 for run in range(3))


def test_rounded_values_still_show_a_real_gap(random):
    ages = np.round(np.append(random.normal(25, 3, 200), random.normal(60, 4, 200)))
    assert judged(ages).distinct == [True, True]


def test_clusters_of_one_row_are_not_called_segments():
    verdict = analysed([[1, 7], [4, 1], [9, 12], [15, 3], [22, 9]], k=5).verdict
    assert verdict.headline == "Cannot tell" and "segments" not in " ".join(verdict.sentences)


@pytest.mark.parametrize("seed", range(3))
def test_skewed_columns_have_no_groups_under_a_correlation_either(seed):
    X = np.random.default_rng(seed).lognormal(0, 1, (1000, 6))
    assert judged(X, metric="pearson", k=3, kind="plain").structure == "none"
    assert judged(X, row_z=True, k=6, kind="plain").structure == "none"


def test_real_patterns_are_groups_under_a_correlation_whatever_their_size(random):
    patterns = random.normal(size=(4, 12))[np.arange(400) % 4] + random.normal(0, 0.3, (400, 12))
    verdict = judged(patterns * random.lognormal(size=(400, 1)), metric="pearson", k=4, kind="plain")
    assert verdict.distinct == [True] * 4


def test_a_correlation_over_two_columns_is_refused(random):
    with pytest.raises(covey.CoveyError, match="only be 1 or −1"):
        analysed(random.normal(size=(50, 2)), metric="pearson")


@pytest.mark.parametrize("values", [(0, 1), ("no", "yes"), ("red", "green", "blue")])
def test_clusters_that_repeat_a_category_are_called_that(random, values):
    rows = [(x, values[row % len(values)]) for row, x in enumerate(random.normal(size=400))]
    verdict = judged(as_csv(["x", "kind"], rows), columns=["x", "kind"], weights={"kind": 4}, k=len(values))
    assert (verdict.structure, verdict.reason, verdict.column) == ("unknown", "category", "kind")


def test_a_category_that_follows_real_groups_does_not_hide_them(random):
    X = np.column_stack([made.two_gaussians(random, 3), np.arange(500) % 2])
    assert judged(X, k=2).structure == "groups"


def test_the_step_of_a_coarse_column_is_no_gap_though_others_shift_with_it(random):
    children = random.integers(0, 2, 2000)
    verdict = judged(
        np.column_stack([children, random.normal(size=(2000, 8)) + 0.7 * children[:, None]]),
        k=2,
        kind="plain",
    )
    assert verdict.structure != "groups" and verdict.reason != "missed"


def test_the_wines_are_not_called_one_cloud():
    assert judged("wine", k=3).structure != "none"


def test_the_hollow_of_one_ring_is_no_gap(random):
    assert judged(made.arc(random, 1000, 1), k=2).structure == "none"


def test_a_real_break_in_a_curve_is_a_gap(random):
    found = [judged(made.broken_arc(random, 500), k=2, scale="none").structure for _ in range(5)]
    assert found == ["groups"] * 5


def test_copies_of_noise_are_still_noise(random):
    verdict = judged(np.repeat(random.normal(size=(150, 20)), 6, axis=0), k=4)
    assert (verdict.structure, verdict.notes) == (
        "none",
        ["The gap test uses 150 of the 900 rows, and each repeated row once."],
    )


def test_a_large_heap_of_one_row_is_a_group(random):
    assert judged(np.vstack([np.zeros((100, 3)), random.normal(9, 1, (200, 3))]), k=2).structure == "groups"


def test_a_pile_at_an_instruments_limit_is_no_group(random):
    assert judged(np.minimum(random.normal(size=(1000, 5)), 1), k=3).structure == "none"


def test_a_distance_matrix_is_tested_like_any_table(random):
    assert judged(distances_csv(made.blobs(random, 130, 2, 2, 14)), k=2).distinct == [True, True]
    assert judged(distances_csv(random.random((130, 2))), k=2).structure == "none"


@pytest.mark.parametrize(("rows", "k"), [(3, 2), (25, 3), (100, 2), (150, 8)])
def test_too_few_rows_get_unknown(random, rows, k):
    verdict = judged(random.normal(size=(rows, 3)), k=k)
    assert (verdict.structure, verdict.reason) == ("unknown", "few rows")


def test_a_group_too_rare_for_the_sample_of_a_long_table_is_still_found(random):
    verdict = judged(made.minority(random, 20_000, 12, 0.001, 60), k=2, scale="none")
    assert verdict.distinct == [True, True]
    assert verdict.notes[0] == "The gap test uses 2,000 of the 20,000 rows, and each repeated row once."


@pytest.mark.parametrize("metric", ["euclidean", "pearson"])
def test_a_table_wider_than_it_is_long_shows_its_groups(random, metric):
    assert judged(made.blobs(random, 45, 400, 3, 25), k=3, metric=metric).headline == "3 distinct groups"


def test_the_verdict_does_not_depend_on_units(random):
    X = made.two_gaussians(random, 3)
    found = [
        judged(data, k=2, scale="z").gaps.pairs[0].strength for data in (X, X * [1e-9, 1, 1e9] + [0, 1e6, 0])
    ]
    assert found[0] == pytest.approx(found[1], rel=1e-3)
