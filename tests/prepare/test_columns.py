"""Each column counts by its own type, and by what it shares with the others."""

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial.distance import pdist
from sklearn import datasets
from sklearn.metrics import adjusted_rand_score

import covey
from covey import CoveyError, Recipe
from covey.assess.describe.markers import find_markers
from covey.assess.describe.profiles import describe
from covey.prepare.propose.evidence.association import associations
from covey.work import finish
from prepare.test_kinds import TABLES, analysed, counts, features, frame, places, random, read

ROWS = 240
HALF, THIRD = np.arange(ROWS) % 2, np.arange(ROWS) % 3
POLISH = np.array(["wcale", "rzadko", "czasem", "często", "zawsze"])


def choices(groups, count, sure, seed=0):
    """Categories that show the group with the chance `sure`."""
    draw, trees = random(seed), np.array(["oak", "fir", "elm", "ash"])
    shown = (np.where(draw.random(ROWS) < sure, groups, draw.integers(0, 4, ROWS)) for _ in range(count))
    return {f"tree_{seed}{chr(97 + j)}": draw.permutation(trees)[level] for j, level in enumerate(shown)}


def numbers(centres, groups, seed=0):
    values = random(seed).normal(np.array(centres)[groups], 1).round(2) + 20
    return {f"size_{seed}{chr(97 + j)}": line * (j + 1) for j, line in enumerate(values.T)}


def customers():
    halves = numbers([[0, 0, 0], [7, 7, 0]], np.minimum(THIRD, 1)) | choices(THIRD // 2, 6, 0.9)
    return pd.DataFrame(halves).mask(random(3).random((ROWS, 9)) < 0.01)


def shares(result):
    return {line.name: line.share for line in result.prepared.receipt.features}


def agreement(groups, table, **given):
    return adjusted_rand_score(groups, analysed(table, k=len(set(groups)), **given).clusters)


def test_what_two_columns_share_is_chi_squared_beyond_its_critical_value():
    first = random().integers(0, 3, 5000)
    second = np.where(random(1).random(5000) < 0.2, first, random(2).integers(0, 4, 5000))
    test = stats.chi2_contingency(pd.crosstab(first, second))
    shared, beyond = finish(associations([first, second], 2))
    assert shared[0, 1] == shared[1, 0] == pytest.approx(test.statistic / 5000)
    assert beyond * 5000 == pytest.approx(test.statistic - stats.chi2.isf(0.0047, test.dof), abs=0.5)


def test_a_faint_tie_to_many_columns_counts_and_chance_seldom_does():
    rng, half = random(), np.arange(400) % 2
    related = [
        np.where(rng.random(400) < share, half, rng.integers(0, 3, 400)) for share in [0.5] * 20 + [0.2]
    ]
    _, beyond = finish(associations([*related, *rng.integers(0, 3, (400, 400))], 21))
    assert beyond[:21].all() and np.mean(beyond[21:] > 0) < 0.02


@pytest.mark.parametrize("algorithm", ["kmeans", "tree", "mixture"])
def test_numbers_and_categories_each_hold_a_split_and_a_project_assigns_alike(algorithm, tmp_path):
    result = analysed(customers(), k=3, algorithm=algorithm)
    assert adjusted_rand_score(THIRD, result.clusters) > 0.9
    assert sum(shares(result).values()) == pytest.approx(1) and len(shares(result)) == 9
    covey.save(result, tmp_path / "saved.covey")
    opened = covey.open_project(tmp_path / "saved.covey").result
    assert covey.assign(opened, read(customers())).clusters == result.clusters


@pytest.mark.parametrize("make", [customers, *(make for make, *_ in TABLES)], ids=lambda make: make.__name__)
def test_idle_categories_and_the_order_of_rows_and_columns_change_no_share(make):
    table, draw = make(), random(5)
    idle = {"opted_in": ["yes", "no"], "desk": ["north", "east", "west"], "risk": ["low", "medium", "high"]}
    before = analysed(table)
    added = analysed(table.assign(**{name: draw.choice(levels, len(table)) for name, levels in idle.items()}))
    assert np.array_equal(added.prepared.matrix, before.prepared.matrix)
    if before.recipe.kind == "mixed":
        assert shares(analysed(table.sample(frac=1, random_state=0).iloc[:, ::-1])) == pytest.approx(
            shares(before)
        )


def test_idle_columns_do_not_drown_the_groups_and_numbers_are_never_set_aside():
    idle_numbers = numbers([[0] * 12], 0 * THIRD, seed=1)
    table = pd.DataFrame(idle_numbers | choices(THIRD, 6, 0.9) | choices(THIRD, 2, 0, seed=2))
    result = analysed(table, k=3)
    assert adjusted_rand_score(THIRD, result.clusters) > 0.9
    assert features(result) == list(table.columns[:-2])
    assert result.read_as.endswith("“tree_2a” and “tree_2b” are set aside.")


def test_one_column_with_groups_of_its_own_is_not_lost_beside_others_that_agree():
    cloud = random().normal(size=(ROWS, 1)) + random(1).normal(0, 0.5, (ROWS, 6))
    assert agreement(HALF, frame(cloud, "v", lone=random(2).normal(8 * HALF))) > 0.95


def test_a_category_that_others_spell_out_counts_once():
    table = pd.DataFrame(choices(THIRD, 5, 0.7))
    copied = table.assign(**{f"copy_{letter}": table.tree_0a.str.upper() for letter in "abc"})
    once, found = shares(analysed(table, k=3)), shares(analysed(copied, k=3))
    together = found["tree_0a"] + sum(found[f"copy_{letter}"] for letter in "abc")
    assert together == pytest.approx(once["tree_0a"], abs=0.02)


def test_categories_written_as_codes_with_leading_zeros_count_as_words_do():
    words = customers().fillna(dict.fromkeys(choices(THIRD, 6, 1), "oak"))
    codes = words.replace({"oak": "001", "fir": "002", "elm": "010", "ash": "100"})
    assert shares(analysed(codes, k=3)) == pytest.approx(shares(analysed(words, k=3)))


def test_a_label_or_two_only_describe_and_a_ticked_code_is_a_category():
    iris = datasets.load_iris()
    table = frame(iris.data, "v", species=iris.target_names[iris.target], region=iris.target + 1)
    assert_allclose(analysed(table).prepared.matrix, stats.zscore(iris.data), atol=1e-12)
    ticked = analysed(table, roles={"region": "feature"}).prepared.features
    assert [feature.level for feature in ticked[4:]] == ["1", "2", "3"]


@pytest.mark.parametrize("heading", ["hour", "godzina", "clock"])
def test_a_time_of_day_wraps_round_midnight(heading, tmp_path):
    hours = random().normal(12 * HALF, 1.3).round(2) % 24 % 24
    cells = (
        [f"{int(h):02}:{int(h % 1 * 60):02}:{n % 60:02}" for n, h in enumerate(hours)]
        if heading == "clock"
        else hours
    )
    table = pd.DataFrame({heading: cells, "spend": random(1).normal(30, 5, ROWS).round(1)})
    result = analysed(table)
    assert result.recipe.cycles == {heading: 24} and adjusted_rand_score(HALF, result.clusters) == 1
    names = {each.suggested_name for each in finish(describe(result.prepared, result.labels)).clusters}
    assert names == {f"{heading}: 21:00–3:00", f"{heading}: 9:00–15:00"}
    assert shares(result) == pytest.approx({heading: 0.5, "spend": 0.5})
    covey.save(result, tmp_path / "saved.covey")
    assert (
        covey.assign(covey.open_project(tmp_path / "saved.covey").result, read(table[:9])).clusters
        == result.clusters[:9]
    )
    if heading != "clock":
        assert_allclose(analysed(table, cycles={heading: 0}).prepared.matrix, stats.zscore(table))


def test_a_position_keeps_its_shape_beside_other_columns():
    result = analysed(places())
    on_globe = pdist(analysed(places(), kind="places").prepared.matrix)
    beside = pdist(result.prepared.matrix[:, :3])
    assert_allclose(beside / beside.mean(), on_globe / on_globe.mean(), atol=1e-6)
    assert shares(result)["depth"] == pytest.approx(1 / 3)


def test_an_order_comes_from_levels_an_ordered_categorical_or_the_answers_themselves():
    attitudes = random().normal(2, 0.8, (3, 8))[THIRD] + random(1).normal(0, 0.8, (ROWS, 8))
    steps = attitudes.round().clip(0, 4).astype(int)
    table = pd.DataFrame(POLISH[steps]).add_prefix("p")
    assert analysed(table).recipe.levels["p1"] in (list(POLISH), list(POLISH[::-1]))
    assert "“wcale”" in " ".join(analysed(table).notes)
    pair, expected = table[["p0", "p1"]], stats.zscore(steps[:, :2])
    for given in ({"levels": "p0=" + "|".join(POLISH) + ",p1=" + "|".join(POLISH)}, {}):
        data = pair if given else pair.astype(pd.CategoricalDtype(POLISH, ordered=True))
        assert_allclose(stats.zscore(covey.cluster(data, k=2, **given).prepared.matrix), expected)
    assert analysed(pd.DataFrame(choices(THIRD, 6, 0.9))).recipe.levels is None
    with pytest.raises(CoveyError, match="none of the levels"):
        analysed(table, levels={"p0": ["Never", "Always"]})
    with pytest.raises(CoveyError, match="two or more different levels"):
        Recipe(levels={"p0": ["a", "a"]})


def test_no_gap_opens_between_zeros_and_the_smallest_amounts():
    debt = (random().lognormal(7, 1.2, 1000) * (random(1).random(1000) < 0.4)).round()
    result = analysed(pd.DataFrame({"debt": debt, "age": random(2).normal(40, 9, 1000).round()}))
    logs = result.prepared.matrix[:, 0]
    assert result.recipe.logged == ("debt",)
    assert np.quantile(logs[debt > 0], 0.1) - logs.min() < 0.5


@pytest.mark.parametrize("samples_in_rows", [False, True])
def test_noisy_rare_genes_do_not_hide_the_treatment_and_markers_are_genes(samples_in_rows):
    draw, kinds = random(), np.arange(12) // 4
    level, marker = np.exp(draw.normal(2.5, 2.2, (1500, 1))), draw.integers(0, 25, (1500, 1))
    mean = level * np.where((marker == kinds) & (level > 30), 4, 1) * draw.uniform(0.6, 1.6, 12)
    size = np.where(level < 8, 0.5, 30)
    reads = draw.negative_binomial(size, size / (size + mean))
    table = frame(reads.T, "g") if samples_in_rows else frame(reads, "s", "gene")
    result = analysed(table, k=3, transpose=not samples_in_rows)
    assert result.recipe.pseudocount > 1 and adjusted_rand_score(kinds, result.clusters) == 1
    for markers in finish(find_markers(result.prepared, result.labels, 3)):
        assert len({marker[int(each.name[1:]) - samples_in_rows, 0] for each in markers}) == 1


def test_rows_of_very_different_size_are_compared_by_pattern_unless_size_is_what_groups_them():
    draw, sectors = random(), np.arange(60) % 4
    moves = draw.normal(size=(4, 80))[sectors] + draw.normal(size=(60, 80))
    assert agreement(sectors, frame(moves * draw.lognormal(0, 1, (60, 1)), "v")) == 1
    present = draw.random((60, 80)) < np.where(sectors[:, None] == np.arange(80) % 4, 0.6, 0.03)
    assert agreement(sectors, frame((present * draw.lognormal(1, 1.3, (60, 80))).round(1), "sp")) > 0.9
    levels = draw.normal(size=80) * 3.0 ** sectors[:, None] + draw.normal(0, 0.1, (60, 80))
    assert agreement(sectors, frame(levels, "v")) == 1


def test_a_sample_sheet_shows_which_side_holds_the_samples():
    sheet = read(pd.DataFrame({"sample": [f"s{number}" for number in range(1, 7)], "dose": list("aaabbb")}))
    turned = counts().set_index("gene").T.rename_axis("sample").reset_index()
    for table in counts(), turned:
        result = covey.cluster(covey.annotated(read(table), sheet))
        assert result.recipe.kind == "counts" and adjusted_rand_score(list("aaabbb"), result.clusters) == 1
    assert len(covey.cluster(covey.annotated(read(counts()), sheet), transpose=False).clusters) == 120


def test_one_number_beside_a_few_related_categories_is_clustered_with_them_and_loses_no_row():
    berths = np.array(["upper", "middle", "lower"])[THIRD]
    table = pd.DataFrame(
        {**choices(THIRD, 2, 0.8), "cabin class": berths, "age": random().normal(30 + 5 * THIRD)}
    )
    result = analysed(table.assign(age=table.age.mask(HALF * THIRD > 1)))
    assert features(result) == list(table.columns) and None not in result.clusters
    assert features(analysed(table[["cabin class", "age"]])) == ["age"]


def test_unsorted_ids_are_known_by_their_values_alone():
    serials = random().choice(np.r_[10_000:11_000, 500_000:501_000], ROWS, replace=False)
    litters = np.repeat(random().permutation(30) + 1, 8)
    table = pd.DataFrame(numbers([[0, 0], [5, 5]], HALF))
    amounts = {"pay": random(1).integers(10_000, 90_000, ROWS), "brood": random(2).integers(1, 31, ROWS)}
    found = features(analysed(table.assign(pidnum=serials, wurf=litters, **amounts)))
    assert found == [*table.columns, *amounts]
