from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.distance import pdist
from sklearn import preprocessing

from covey import CoveyError, Recipe, read_table
from covey.kernels.arithmetic import log2
from covey.prepare.prepare import prepare
from covey.work import finish
from prepare.preparing import _, analysed, applied, distances_of, noise, prepared, said, table_of

X = noise(30, 4) * [1, 10, 100, 1000] + [0, 50, 0, 1e4]
MIXED = [[1, -20, "red"], [3, -10, "red"], [_, -5, "blue"], [9, 0, ""], [5, -40, "green"], [2, -9, "blue"]]


@pytest.mark.parametrize(
    ("scale", "reference"),
    [
        (None, preprocessing.scale),
        ("range", preprocessing.minmax_scale),
        ("robust", preprocessing.robust_scale),
        ("none", np.array),
    ],
)
def test_each_scaling_equals_scikit_learns(scale, reference):
    assert_allclose(prepared(X, scale=scale).matrix, reference(X), atol=1e-12)


def test_the_order_is_log_top_fill_scale_weight():
    counts = np.rint(2 ** (8 + 2 * noise(12, 4)))
    counts[3, 1] = counts[7, 2] = _
    frame = np.log2(pd.DataFrame(counts))
    frame = frame.loc[sorted(frame.std(axis=1).nlargest(9).index)]
    assert frame.isna().any(axis=None)
    frame = frame.fillna(frame.median())
    expected = (frame - frame.mean()) / frame.std(ddof=0) * [1, 3, 1, 1]
    ready = prepared(counts, kind="plain", log=True, top=9, weights={"b": 3})
    assert ready.rows.tolist() == frame.index.tolist()
    assert_allclose(ready.matrix, expected, atol=1e-12)


def test_samples_are_compared_on_the_most_variable_genes():
    genes = noise(40, 3) * np.arange(1, 41)[:, None]
    ready = prepared(genes, transpose=True, top=10, scale="none")
    assert_allclose(ready.matrix.T, genes[np.sort(np.argsort(-genes.std(axis=1))[:10])])


@pytest.mark.parametrize("metric", ["pearson", "spearman", "cosine"])
def test_a_distance_of_shapes_scales_mixed_units_but_not_columns_that_are_alike(metric):
    ready = prepared(X, metric=metric, scale="none")
    assert np.array_equal(ready.matrix, X)
    assert "differ widely in size: “d”" in said(ready)
    assert np.array_equal(prepared(noise(30, 4), metric=metric).matrix, noise(30, 4))
    assert_allclose(prepared(X, metric=metric).matrix, preprocessing.scale(X), atol=1e-12)


def test_rows_are_z_scored_in_place_of_columns_and_a_flat_one_is_named():
    ready = prepared([*X, [2, 2, 2, 2]], row_z=True)
    assert_allclose(ready.matrix, preprocessing.scale(X, axis=1), atol=1e-12)
    assert "1 row was left out (flat, so it has no z-scores): r30." in ready.notes


@pytest.mark.parametrize("scale", ["z", "range", "robust"])
def test_a_constant_column_adds_nothing_and_a_tiny_one_is_not_constant(scale):
    ready = prepared([[0.1, 1e-20], [0.1, 2e-20], [0.1, 3e-20]], scale=scale)
    second = {"z": [-1.2247449, 0, 1.2247449], "range": [0, 0.5, 1], "robust": [-1, 0, 1]}[scale]
    assert_allclose(ready.matrix.T, [[0, 0, 0], second], atol=1e-7)
    assert "“a” never varies" in said(ready)


def test_robust_scaling_uses_the_sd_where_the_iqr_is_zero():
    values = np.array([0, 0, 0, 0, 0, 0, 0, 8.0])
    assert_allclose(prepared(values, scale="robust").matrix[:, 0], values / values.std())


def test_a_large_offset_costs_no_precision():
    values = 1.7e9 + np.array([0, 1, 5, 6])
    assert distances_of(prepared(values, scale="none"))[:3].tolist() == [1, 5, 6]
    assert analysed(values, scale="none", k=2).inertia == 1


def test_jaccard_takes_zeros_and_ones_as_they_are_and_refuses_anything_else():
    bits = (noise(9, 6) > -0.5).astype(int)
    assert_allclose(distances_of(prepared(bits, metric="jaccard")), pdist(bits, "jaccard"))
    with pytest.raises(CoveyError, match=r"0s and 1s\. Row 2 \(r1\) of “b” holds 2"):
        prepared([[0, 1], [1, 2]], metric="jaccard")


def test_logs_are_base_two_and_one_zero_shifts_every_logged_column():
    assert prepared([[1, 4], [2, 8]], log=True, scale="none").matrix.tolist() == [[0, 2], [1, 3]]
    ready = prepared([[0, 3, 5], [1, 7, 6]], log=["a", "b"], scale="none")
    assert ready.matrix.tolist() == [[0, 2, 5], [1, 3, 6]]
    assert "log₂(x + 1)" in said(ready)
    assert prepared([[0, 4], [1, 8]], log=["b"], scale="none").matrix.tolist() == [[0, 2], [1, 3]]
    values = np.exp(noise(2000) * 100)
    assert_allclose(log2(values), np.log2(values), rtol=1e-14, atol=1e-15)


def test_a_negative_cell_has_no_log_and_is_named():
    with pytest.raises(CoveyError, match=r"Row 2 \(r1\) of “b” holds -3, and a negative number has no log"):
        prepared([[1, 2], [2, -3]], log=True)


def test_a_row_with_no_correlation_or_no_direction_is_left_out_and_named():
    result = analysed([[1, 2, 3], [4, 4, 4], [3, 2, 1]], metric="pearson")
    assert result.clusters == [1, None, 2]
    assert_allclose(result.linkage[:, 2], [2])
    assert "(flat, so it has no correlation): r1." in said(result)
    assert "no direction): r0." in said(prepared([[0, 0], [1, 2], [3, 1]], metric="cosine"))


def test_a_blank_is_filled_with_its_columns_median_and_counted():
    ready = prepared([[1, 10], [_, 20], [2, _], [30, 90], [_, _]], scale="none")
    assert ready.matrix.tolist() == [[1, 10], [2, 20], [2, 20], [30, 90]]
    assert ready.filled.tolist() == [0, 1, 1, 0, 0]
    assert ready.reasons_with(0 * ready.rows) == [None, None, None, None, "no values"]
    assert "2 blanks in 2 rows were filled with the column's median." in ready.notes


def test_a_blank_category_is_filled_with_the_shares_of_its_levels():
    ready = prepared(MIXED, columns=["a", "c"])
    assert [feature.name for feature in ready.features] == ["a", "c: red", "c: blue", "c: green"]
    assert_allclose(ready.plan.undo(ready.matrix, ready.features)[3], [9, 0.4, 0.4, 0.2])
    assert ready.filled.tolist() == [0, 0, 1, 1, 0, 0]


def test_a_column_that_is_over_half_blank_is_used_only_if_asked_for():
    rows = [[1, 5], [2, _], [3, _], [7, _], [9, 6]]
    assert prepared(rows).matrix.shape == (5, 1)
    assert "“b” is not a feature: it is more than half blank." in prepared(rows).notes
    assert prepared(rows, roles={"b": "feature"}).matrix.shape == (5, 2)
    assert prepared(rows[:3] + rows[4:]).matrix.shape == (4, 2)


def test_incomplete_rows_can_be_dropped():
    ready = prepared([[1, 2], [_, 3], [4, 6]], blanks="drop")
    assert ready.reasons_with(0 * ready.rows) == [None, "has a blank", None]
    assert ready.matrix.tolist() == [[-1, -1], [1, 1]]


def test_the_pairwise_rule_is_rs_and_never_calls_two_strangers_alike():
    assert_allclose(analysed([[1, _], [4, 6]], blanks="pairwise", scale="none").linkage[0, 2], 4.242641, 1e-6)
    with pytest.raises(CoveyError, match=r"“r0”.*“r1”"):
        analysed([[1, _], [_, 2], [4, 6]], blanks="pairwise", scale="none")


def test_an_infinite_cell_is_named_before_clustering_starts():
    with pytest.raises(CoveyError, match=r"Row 3 .* holds “inf”"):
        prepared([0, 1, np.inf])


def gower(rows, weights, nominal):
    """By the definition: the weighted mean, over the columns that both rows have, of their differences."""
    frame = pd.DataFrame(rows).replace("", _)
    found = []
    for first, second in combinations(frame.to_numpy(), 2):
        gaps = [
            (x != y if c in nominal else abs(x - y) / (frame[c].max() - frame[c].min()), weights[c])
            for c, (x, y) in enumerate(zip(first, second, strict=True))
            if x == x and y == y
        ]
        found.append(np.average([gap for gap, _ in gaps], weights=[weight for _, weight in gaps]))
    return found


def test_gower_distance_divides_by_the_range():
    assert distances_of(prepared([-30, -20, -10], metric="gower")).tolist() == [0.5, 1, 0.5]


def test_a_tree_with_a_category_uses_gower_distance_which_skips_blanks():
    ready = prepared(MIXED, algorithm="tree", roles={"c": "feature"}, weights={"b": 2.5})
    assert (ready.recipe.metric, ready.recipe.linkage, ready.filled.sum()) == ("gower", "average", 0)
    assert_allclose(distances_of(ready), gower(MIXED, [1, 2.5, 1], {2}))


def test_numbers_can_be_codes_for_categories():
    rows = [[1, 1.5], [2, 3], [7, 4], [1, 9], [_, 2]]
    ready = prepared(rows, algorithm="tree", categories="a")
    assert_allclose(distances_of(ready), gower(rows, [1, 1], {0}))
    fitted = prepared(rows, categories="a")
    assert np.array_equal(applied(fitted, table_of(rows)).matrix, fitted.matrix)


@pytest.mark.parametrize("levels", [2, 3, 12])
def test_in_k_means_a_category_counts_as_one_column_however_many_levels_it_has(levels):
    rows = [[value, f"kind {row % levels}"] for row, value in enumerate(noise(50))]
    ready = prepared(rows, roles={"b": "feature"})
    assert_allclose([ready.matrix[:, 0].var(), ready.matrix[:, 1:].var(axis=0).sum()], 1)
    assert_allclose([line.share for line in ready.receipt.features], 0.5)


@pytest.mark.parametrize(
    ("metric", "part"), [("euclidean", "sqeuclidean"), ("manhattan", "cityblock"), ("gower", "cityblock")]
)
def test_the_receipt_gives_each_columns_share_of_the_distance(metric, part):
    ready = prepared(X, metric=metric, scale="none", weights={"c": 4})
    weighted = (preprocessing.minmax_scale(X) if metric == "gower" else X) * [1, 1, 4, 1]
    parts = np.array([pdist(column[:, None], part).sum() for column in weighted.T])
    assert_allclose([line.share for line in ready.receipt.features], parts / parts.sum())


def test_the_receipt_says_what_was_left_out_filled_and_scaled():
    receipt = prepared([[1, 10], [_, 20], [2, 40], [_, _]], log=["b"], weights={"a": 2}).receipt
    assert [(c.name, c.filled, c.logged, c.weight) for c in receipt.features] == [
        ("a", 1, False, 2),
        ("b", 0, True, 1),
    ]
    assert [(group.reason, group.examples) for group in receipt.left_out] == [("no values", ["r3"])]
    said_in_order = ["transformed to log2(x)", "filled with", "z-scored", "weighted a by 2"]
    assert all(words in step for words, step in zip(said_in_order, receipt.steps, strict=True))


def test_new_rows_are_prepared_with_what_was_fitted_on_the_old():
    ready = prepared(MIXED, columns=["a", "b", "c"], log=["a"], weights={"b": 2})
    assert np.array_equal(applied(ready, table_of(MIXED[1:4])).matrix, ready.matrix[1:4])
    with pytest.raises(CoveyError, match="lacks “c”"):
        applied(ready, table_of([[1, 2], [3, 5]]))


def test_the_units_and_order_of_columns_and_rows_do_not_matter():
    for seed in range(10):
        values, order = noise(25, 3, seed=seed), np.random.default_rng(seed).permutation(25)
        values[order[:3], 0] = _
        heights = analysed(values, algorithm="tree").linkage[:, 2]
        changed = values[order, ::-1] * [1e-6, 1, 1e6] + [0, 300, -5]
        assert_allclose(analysed(changed, algorithm="tree").linkage[:, 2], heights, rtol=1e-9)


def test_a_long_table_encodes_only_the_commonest_of_many_levels_and_at_their_own_scale():
    random = np.random.default_rng(0)
    towns = np.where(random.random(9000) < 0.02, "", [f"town {t}" for t in random.integers(0, 500, 9000)])
    frame = pd.DataFrame({"x": random.normal(size=9000), "town": towns})
    table, roles = read_table(frame), {"town": "feature"}
    few = finish(prepare(table, Recipe(k=2, roles=roles)))
    counts, kept = frame.town[towns != ""].value_counts(), [feature.level for feature in few.features[1:]]
    assert len(kept) == 40 and counts[kept].min() >= counts.drop(kept).max()
    every = pd.get_dummies(frame.town[towns != ""], dtype=float).reindex(frame.index)
    every = every.fillna(every.mean())
    assert_allclose(few.matrix[:, 1:], every[kept] / np.sqrt(every.var(ddof=0).sum()), rtol=1e-9)
    assert "Only the 40 commonest of the 500 levels" in said(few)
    again = applied(few, table)
    assert np.array_equal(again.matrix, few.matrix) and "new level" not in said(again)
