"""Other settings, the choice of k, known classes and profiles."""

import json

import numpy as np
import pandas as pd
import pytest
from scipy.stats.contingency import association
from sklearn.metrics import adjusted_rand_score, silhouette_score

import covey
from assess import made
from assess.made import analysed, as_csv
from covey.algorithms.registry import ALGORITHMS
from covey.assess.describe.profiles import describe
from covey.assess.scores.external import compare
from covey.assess.separation.gaps import find_gaps
from covey.export.report import Views, write_report
from covey.export.sharing.disclosure import DisclosureValues
from covey.neighbours.sample import measure_sample
from covey.project.project import Presentation
from covey.work import finish


@pytest.fixture(scope="module")
def penguins():
    result = analysed("penguins", k=3)
    return (
        result,
        covey.examine(result),
        pd.read_csv(made.SAMPLES / "penguins.csv").iloc[result.prepared.rows],
    )


def adopted(result, setting):
    recipe = covey.Recipe.from_values(result.recipe.to_values() | setting.change)
    return covey.analyse(result.prepared.table, recipe)


def swept(data, **recipe):
    return covey.examine(analysed(data, **recipe)).sweep


def test_adopting_a_setting_gives_the_clusters_that_were_shown_for_it(penguins):
    result, evidence, _ = penguins
    tried = evidence.settings.tried
    assert {setting.family for setting in tried} == {"Scaling", "Method", "Distance", "Columns"}
    for setting in tried:
        agreement = adjusted_rand_score(result.labels, adopted(result, setting).labels)
        assert setting.agreement == pytest.approx(agreement), setting.title


@pytest.mark.parametrize(("algorithm", "k"), [("kmeans", 2), ("tree", 5), ("tree", 12)])
def test_auto_finds_the_number_of_blobs(algorithm, k):
    X = made.blobs(np.random.default_rng(k), 40 * k, 6, k, 9)
    assert len(analysed(X, algorithm=algorithm, k="auto").sizes) == k


def test_noise_has_no_natural_groups():
    sweep = swept(np.random.default_rng(0).normal(size=(250, 3)), algorithm="tree")
    assert not sweep.natural and sweep.sentence.startswith("No natural groups")


def test_the_sweep_scores_the_clusters_that_each_k_would_give():
    for trial in swept("iris", algorithm="tree").trials[:5]:
        result = analysed("iris", algorithm="tree", k=trial.k)
        X, labels = result.prepared.matrix, result.labels
        within = sum(np.square(X[labels == c] - X[labels == c].mean(axis=0)).sum() for c in range(trial.k))
        assert trial.spread == pytest.approx(within / np.square(X).sum())
        assert trial.silhouette == pytest.approx(silhouette_score(X, labels))


def test_the_best_matching_column_is_crossed_with_the_clusters(penguins):
    result, evidence, frame = penguins
    match, crossed = evidence.truth.match, pd.crosstab(result.labels, frame["Species"].to_numpy())
    assert match.column == "Species" and match.counts == crossed[match.levels].to_numpy().tolist()
    assert match.adjusted_rand == pytest.approx(adjusted_rand_score(frame["Species"], result.labels))
    odd = frame["Species"].to_numpy() != crossed.idxmax(axis=1).to_numpy()[result.labels]
    assert match.disagreeing.tolist() == np.flatnonzero(odd).tolist()


def test_a_class_that_two_of_many_clusters_nearly_decide_is_a_strong_association():
    counts = np.array([[4, 137], [60, 70], [50, 45], [55, 1]])
    rows = [
        (10 * c, level)
        for c in range(4)
        for level, n in zip(("no", "yes"), counts[c], strict=True)
        for _ in range(n)
    ]
    result = analysed(as_csv(["x", "answer"], rows), k=4, columns=["x"])
    match = finish(compare(result.prepared, result.labels, "answer")).match
    assert match.cramers_v == pytest.approx(association(counts), abs=0.01) and match.adjusted_rand < 0.3
    assert (
        "strongly associated" in match.sentence
        and "137 of 141" in match.sentence
        and "55 of 56" in match.sentence
    )
    assert match.rates[3].lift == pytest.approx((55 / 56) / (169 / 422))


@pytest.mark.parametrize("linkage", ["weighted", "ward"])
def test_the_verdict_and_the_sweep_tell_one_story_of_the_dragons(built_site, linkage):
    table = covey.read_table(built_site / "samples/dragons.csv")
    evidence = covey.examine(covey.analyse(table, covey.Recipe(algorithm="tree", linkage=linkage, k=6)))
    sweep, gaps = evidence.sweep, evidence.verdict.gaps
    groups = {trial.k: trial.groups for trial in sweep.trials}
    assert groups[6] == max(1, len(gaps.groups)) and sweep.natural == (groups[sweep.k] > 1)


def test_other_choices_include_logs_and_every_other_algorithm(penguins):
    changes = [setting.change for setting in penguins[1].settings.tried]
    assert {change.get("algorithm", "kmeans") for change in changes} == set(ALGORITHMS)
    assert any(change.get("log") for change in changes)


def test_a_blank_class_is_left_out_of_the_comparison(penguins):
    result, _, frame = penguins
    match = finish(compare(result.prepared, result.labels, "Sex")).match
    assert np.sum(match.counts) == frame["Sex"].notna().sum() < len(frame)


def test_a_column_of_too_many_values_is_refused_as_classes():
    result = analysed(as_csv(["x", "id"], [(row % 7, f"c{row}") for row in range(300)]))
    assert "has 300 values" in finish(compare(result.prepared, result.labels, "id")).problem


def test_a_profile_is_in_the_tables_units_and_has_no_p_values(penguins):
    result, evidence, frame = penguins
    gentoo = result.labels[(frame["Species"] == "Gentoo").to_numpy()][0]
    profile, mass = evidence.profiles.clusters[gentoo], frame["Body mass (g)"]
    own, overall = (round(values.mean(), -1) for values in (mass[result.labels == gentoo], mass))
    traits = {trait.text: trait.is_feature for trait in profile.traits}
    assert traits[f"Body mass {own:,.0f} g, against {overall:,.0f} g overall"] is True
    assert traits["Species: 100% Gentoo, against 36% overall"] is False
    assert {result.clusters[int(name.split()[1]) - 1] for name in profile.typical} == {gentoo + 1}


def test_a_profile_shows_enough_figures_to_tell_close_values_apart():
    result = analysed(1.7e9 + np.array([0, 1, 2, 30, 32]), k=2)
    trait = finish(describe(result.prepared, result.labels, [])).clusters[0].traits[0]
    assert trait.text == "x0: 1,700,000,001, against 1,700,000,013 overall"


_ODD = np.random.default_rng(0).normal(size=(40, 4))
_MIXED = as_csv(["a", "b"], [(f"k{row % 3}", "" if row % 9 == 0 else row % 5) for row in range(40)])
AWKWARD = {
    "two rows": ([[0, 1], [1, 0]], {"algorithm": "tree", "k": 2}),
    "rows all alike": (np.ones((30, 2)), {"algorithm": "tree", "k": 2}),
    "three distinct rows": (np.repeat(np.eye(3), 15, axis=0), {}),
    "one cluster": (_ODD, {"k": 1}),
    "a cluster for each row": (np.arange(210.0) ** 2, {"algorithm": "tree", "k": 210}),
    "a cut at a height": (_ODD, {"algorithm": "tree", "height": 4, "linkage": "centroid"}),
    "pairwise blanks": (np.where(np.eye(40, 4), np.nan, _ODD), {"algorithm": "tree", "blanks": "pairwise"}),
    "distances": (made.distances_csv(_ODD), {}),
    "Spearman": (_ODD, {"algorithm": "tree", "metric": "spearman"}),
    "Jaccard": (_ODD > 0, {"algorithm": "tree", "metric": "jaccard"}),
    "Gower": (_MIXED, {"algorithm": "tree", "metric": "gower", "columns": ["a", "b"]}),
    "logs of the top rows": (np.exp(_ODD), {"log": True, "top": 30, "row_z": True}),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", AWKWARD)
def test_an_awkward_table_gets_all_its_evidence_and_a_report(name):
    data, recipe = AWKWARD[name]
    result = analysed(data, **recipe)
    evidence = covey.examine(result)
    json.dumps(evidence.to_values(), allow_nan=False)
    assert evidence.verdict.structure != "none" and 1 <= len(evidence.verdict.sentences) <= 3
    assert len(evidence.verdict.stability) == len(result.sizes)
    report = finish(
        write_report(
            result,
            Presentation(),
            DisclosureValues(columns=[], row_names=True),
            verdict=evidence.verdict,
            views=Views("", ""),
        )
    ).decode()
    held = json.loads(report.split('id="report">')[1].split("</script>")[0], parse_constant=pytest.fail)
    names = [each["suggested_name"] for each in held["description"]["clusters"]]
    assert held["verdict"]["sentences"] == evidence.verdict.worded(names).sentences
    assert not any("nan" in line.split() for lines in evidence.sections().values() for line in lines)


def test_a_note_is_said_once_and_repeated_rows_are_no_random_sample():
    X = made.blobs(np.random.default_rng(0), 60, 2, 2, 12)
    evidence = covey.examine(analysed(np.vstack([X, X[:2]]), k=2))
    lines = [*evidence.verdict.notes, *(line for part in evidence.sections().values() for line in part)]
    assert lines.count("The gap test uses 60 of the 62 rows, and each repeated row once.") == 1
    assert not any("drawn at random" in line for line in lines)


def test_the_chart_of_a_gap_shows_it_beside_a_much_wider_cluster():
    random = np.random.default_rng(0)
    angles = random.uniform(0, 1.5 * np.pi, 700)
    arc = 20 * np.column_stack([np.cos(angles), np.sin(angles)]) + random.uniform(-1, 1, (700, 2))
    clump = random.uniform((19, -5.5), (21, -3.5), (100, 2))
    X, labels = np.vstack([arc, clump]), np.repeat([0, 1], [700, 100])
    sample = finish(measure_sample(analysed(X, k=2, scale="none").prepared.dataset))
    [gap] = finish(find_gaps(sample, labels[sample.rows], 2, charts=1)).pairs
    bars = gap.counts.reshape(2, -1).sum(axis=0)
    assert gap.finding == "gap" and not bars[11:13].any() and bars[:11].any() and bars[13:].any()


def test_a_typical_name_is_given_once_and_no_step_is_claimed_that_did_nothing():
    frame = pd.read_csv(made.SAMPLES / "iris.csv")
    result = covey.cluster(frame, k=2, label="Species", blanks="drop")
    assert covey.examine(result).profiles.clusters[1].typical == [frame["Species"][0]]
    assert "Dropped" not in " ".join(result.prepared.receipt.steps)
