import numpy as np
import pytest
from scipy.spatial.distance import pdist
from scipy.stats import binom, false_discovery_control

from assess import made
from assess.calibration import PROMISED, calibrate
from assess.made import analysed, as_csv, distances_csv
from covey.assess.sample import draw_sample
from covey.assess.separation.adjacency import survey
from covey.assess.separation.crossing import _fair_coin_chance
from covey.assess.separation.gaps import _benjamini_hochberg
from covey.assess.verdict import judge_gaps
from covey.work import finish


@pytest.fixture
def random():
    return np.random.default_rng(0)


def judged(data, **recipe):
    result = analysed(data, **recipe)
    return finish(judge_gaps(result.prepared, result.labels))


@pytest.mark.parametrize("kind", PROMISED)
def test_a_few_runs_of_the_calibration_meet_their_target(kind):
    line, met = calibrate(kind, 2 if kind.startswith("one column") else 8, seed=1, most_rows=500)
    assert met, line


def test_the_correction_and_the_coin_equal_scipys(random):
    p_values = random.random(9) ** 4
    assert _benjamini_hochberg(p_values.tolist()) == pytest.approx(false_discovery_control(p_values))
    assert _fair_coin_chance(4, 19) == pytest.approx(binom.cdf(3, 23, 0.5) + binom.pmf(4, 23, 0.5) / 2)


def test_setosa_stands_apart_and_the_other_irises_do_not():
    result = analysed("iris", k=3)
    setosa = result.labels[0]
    verdict = finish(judge_gaps(result.prepared, result.labels))
    assert sorted(verdict.gaps.groups, key=len) == [[setosa], sorted({0, 1, 2} - {setosa})]
    assert verdict.headline == "At least 2 distinct groups"


def test_too_many_clusters_fall_back_into_the_true_groups(random):
    assert len(judged(made.blobs(random, 900, 3, 3, 8), k=7).gaps.groups) == 3


@pytest.mark.parametrize("values", [(0, 1), ("no", "yes"), ("red", "green", "blue")])
def test_a_gap_that_repeats_a_category_is_called_that(random, values):
    rows = [(x, values[row % len(values)]) for row, x in enumerate(random.normal(size=400))]
    verdict = judged(as_csv(["x", "kind"], rows), columns=["x", "kind"], weights={"kind": 4}, k=len(values))
    assert verdict.structure == "unknown"
    assert verdict.sentences[0] == "The only gaps found just repeat the categories of “kind”."


def test_a_category_that_follows_real_groups_does_not_hide_them(random):
    assert (
        judged(np.column_stack([made.two_gaussians(random, 3), np.arange(500) % 2]), k=2).structure
        == "groups"
    )


def test_single_linkage_finds_the_gap_between_rings(random):
    assert judged(made.rings(random, 800), algorithm="tree", linkage="single", k=2).structure == "groups"


def test_k_means_on_rings_is_pointed_to_single_linkage(random):
    verdict = judged(made.rings(random, 800), k=2)
    assert (verdict.structure, verdict.sentences[1]) == ("unknown", "Try a tree with single linkage.")


def test_the_hollow_of_one_ring_is_no_gap(random):
    verdict = judged(made.arc(random, 1000, 1), k=2)
    assert (verdict.structure, verdict.gaps.pairs[0].finding) == ("unknown", "bridged")


def test_a_smooth_gradient_is_seldom_called_groups():
    line, met = calibrate("gradient", 20, seed=3, most_rows=300)
    assert met, line


def test_a_real_break_in_a_curve_is_a_gap(random):
    found = [judged(made.broken_arc(random, 500), k=2, scale="none").structure for _ in range(5)]
    assert found == ["groups"] * 5


def test_a_valley_inside_a_cluster_does_not_part_it_from_its_neighbour(random):
    result = analysed(random.normal(size=900) + np.repeat([-6, 0, 6], 300), k=2)
    halves = (result.prepared.matrix[:, 0] > 0).astype(np.int64)
    verdict = finish(judge_gaps(result.prepared, halves))
    assert (verdict.structure, verdict.gaps.pairs[0].finding) == ("unknown", "aside")


def test_long_groups_that_were_cut_crosswise_are_hinted_at(random):
    assert judged(made.side_by_side(random, 500), k=2).headline == "Groups may be hidden"


def test_copies_of_noise_are_still_noise(random):
    verdict = judged(np.repeat(random.normal(size=(150, 20)), 6, axis=0), k=4)
    assert (verdict.structure, verdict.notes) == ("none", ["The gap test counts each repeated row once."])


def test_a_large_heap_of_one_row_is_a_group(random):
    assert judged(np.vstack([np.zeros((100, 3)), random.normal(9, 1, (200, 3))]), k=2).structure == "groups"


def test_a_pile_at_an_instruments_limit_is_no_hint(random):
    assert judged(np.minimum(random.normal(size=(1000, 5)), 1)).structure == "none"


def test_a_distance_matrix_shows_empty_space_but_never_gets_none(random):
    assert judged(distances_csv(made.blobs(random, 130, 2, 2, 14)), k=2).structure == "groups"
    verdict = judged(distances_csv(random.random((130, 2))), k=2)
    assert verdict.structure == "unknown" and "distances alone" in verdict.sentences[0]


@pytest.mark.parametrize(("rows", "k"), [(3, 2), (25, 3), (100, 2), (150, 8)])
def test_too_few_rows_get_unknown(random, rows, k):
    verdict = judged(random.normal(size=(rows, 3)), k=k)
    assert verdict.structure == "unknown" and verdict.sentences[0].startswith(f"{rows} rows are too few")


def test_a_group_too_rare_for_the_sample_of_a_long_table_is_still_found(random):
    verdict = judged(made.minority(random, 30_000, 2, 0.001, 60), k=2)
    assert verdict.structure == "groups"
    assert verdict.notes == ["The gap test uses 3,000 of the 30,000 rows, drawn at random."]


@pytest.mark.parametrize("metric", ["euclidean", "pearson"])
def test_a_wide_table_is_tested_in_fewer_columns_at_the_same_distances(random, metric):
    result = analysed(made.blobs(random, 45, 400, 3, 25), algorithm="tree", metric=metric)
    points = finish(survey(draw_sample(result.prepared, 1000))).space.points
    theirs = "correlation" if metric == "pearson" else metric
    assert points.shape == (45, 45)
    assert pdist(points, "cosine" if metric == "pearson" else metric) == pytest.approx(
        pdist(result.prepared.matrix, theirs)
    )
    assert finish(judge_gaps(result.prepared, result.labels)).headline == "3 distinct groups"


def test_the_verdict_does_not_depend_on_units(random):
    X = made.two_gaussians(random, 3)
    p_values = [judged(data, k=2).gaps.pairs[0].p_value for data in (X, X * [1e-9, 1, 1e9] + [0, 1e6, 0])]
    assert p_values[0] == pytest.approx(p_values[1], rel=1e-3, abs=0)
