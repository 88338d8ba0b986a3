"""Leaving rows out, clustering only some, and merging clusters: all choices of the Recipe."""

import json

import numpy as np
import pandas as pd
import pytest
from click.testing import CliRunner
from scipy.spatial.distance import cdist
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

import covey
from covey.algorithms.registry import ALGORITHMS
from covey.cli.main import main
from covey.engine.operations import rows, selection, sharing
from covey.export.methods import methods_text
from covey.prepare.recipe import row_sets
from covey.work import finish
from export import helpers

X, _ = make_blobs([50, 40, 30, 20], 3, cluster_std=0.6, random_state=3)
FRAME = pd.DataFrame(X.round(3), columns=["a", "b", "c"])
TEXT = FRAME.to_csv(index=False)


def clustered(table=FRAME, **choices):
    return covey.analyse(covey.read_table(table), covey.Recipe(**choices))


@pytest.mark.parametrize("seed", range(12))
def test_a_set_of_rows_comes_back_from_its_text(seed):
    random = np.random.default_rng(seed)
    flags = random.random(random.choice([9, 700, 20_000])) < random.choice([0.01, 0.4, 0.99])
    flags[random.integers(len(flags))] = True
    text = covey.Recipe(only=flags).only
    assert text == covey.Recipe(only=np.flatnonzero(flags) + 1).only == covey.Recipe(only=text).only
    assert np.array_equal(row_sets.flags_of(text, len(flags)), flags)
    assert len(text) < max(2500, len(flags) / 4)


@pytest.mark.parametrize(
    "choice",
    [{"only": each} for each in ("", "0", "5-2", "a", "bits:A", "bits:!", [], [1.5], [-1], [False], {"a": 1})]
    + [{"merge": each} for each in ("", "1", "1+1", "0+1", "1,2", "a+b", [1, 2], ["12"], 3)],
    ids=str,
)
def test_a_misspelt_choice_is_refused_with_an_example(choice):
    with pytest.raises(covey.CoveyError, match="such as"):
        covey.Recipe(**choice)


def test_rows_and_clusters_that_do_not_exist_are_refused():
    with pytest.raises(covey.CoveyError, match="row 141, but there are only 140"):
        clustered(k=2, leave_out="3,141")
    with pytest.raises(covey.CoveyError, match="Cluster 4 cannot be merged, since 3"):
        clustered(k=3, merge="1+4")


@pytest.mark.parametrize("choices", [{"k": 3}, {"algorithm": "tree", "k": 3}, {}], ids=str)
def test_chosen_rows_get_the_clusters_of_a_file_with_just_those(choices):
    result = clustered(only="11-120", leave_out=[2, 15, 16], **choices)
    kept = [row for row in range(10, 120) if row not in (14, 15)]
    assert [result.clusters[row] for row in kept] == clustered(FRAME.values[kept], **choices).clusters
    assert [result.reasons[row] for row in (0, 1, 10, 14)] == [
        "outside the selection",
        "by your choice",
        None,
        "by your choice",
    ]
    methods = methods_text(result)
    assert "108 of the 140 rows" in methods and "3 rows were left out (by hand)" in methods
    assert "29 rows were left out (outside the selection)" in methods


def test_the_numbers_count_what_is_clustered_in_any_shape_of_table():
    turned = clustered(
        FRAME.T.set_axis([f"s{n}" for n in range(140)], axis=1), transpose=True, k=2, only="1-9"
    )
    assert turned.prepared.rows.tolist() == list(range(9))
    square = clustered(cdist(X[:20], X[:20]), metric="precomputed", k=2, leave_out="1,20")
    assert (
        square.clusters[1:19]
        == clustered(X[1:19], algorithm="tree", linkage="average", scale="none", k=2).clusters
    )
    long = [[f"shop {n}", 2020 + t, 50.5 + n * t] for t in range(4) for n in range(12)]
    series = clustered(pd.DataFrame(long, columns=["shop", "year", "sales"]), kind="series", k=2, only="3-12")
    assert series.reasons == (["outside the selection"] * 2 + [None] * 10) * 4


@pytest.mark.parametrize("algorithm", ALGORITHMS)
def test_any_algorithms_clusters_merge_and_stay_merged_in_a_project(algorithm, tmp_path):
    choices = {"algorithm": algorithm, "k": 4, "leave_out": "7"}
    before, result = clustered(**choices), clustered(**choices, merge="4+3+2")
    assert result.clusters == [{1: 2, None: None}.get(cluster, 1) for cluster in before.clusters]
    assert result.centroids is None and "merged clusters 2, 3 and 4 by hand" in methods_text(result)
    assert "2, 3 and 4 into cluster 1" in result.notes[-1]
    if before.membership is not None:
        assert np.allclose(result.membership[:, 0], before.membership[:, 1:].sum(axis=1))
    assert covey.analyse(result.table, result.recipe).clusters == result.clusters
    covey.save(result, tmp_path / "p.covey")
    opened = covey.open_project(tmp_path / "p.covey").result
    assert (opened.clusters, opened.reasons) == (result.clusters, result.reasons)
    assert covey.assign(opened, covey.read_table(FRAME[7:])).clusters == result.clusters[7:]


def test_a_merge_applies_to_autos_clusters_and_goes_when_they_change():
    assert clustered(merge="1+2").sizes == [90, 30, 20]
    recipe = covey.Recipe(k=4, merge=[[3, 1], [4, 3]])
    assert recipe.merge == covey.Recipe(merge="1 3 4").merge == recipe.changed({"check": True, "k": 4}).merge
    assert recipe.changed({"k": 5}).merge is None and recipe.changed({"scale": "none"}).merge is None


def test_merged_pieces_of_two_moons_are_judged_as_two_stable_groups():
    points, moons = make_moons(400, noise=0.05, random_state=0)
    pieces = clustered(points, k=10, scale="none").labels
    groups = [(np.unique(pieces[moons == moon]) + 1).tolist() for moon in (0, 1)]
    result = clustered(points, k=10, scale="none", merge=groups, check=True)
    assert adjusted_rand_score(moons, result.labels) == 1
    assert result.verdict.distinct == [True, True] and min(result.verdict.stability) > 0.95
    assert covey.examine(result).settings.whole > 0


def test_the_page_merges_by_the_numbers_that_it_shows():
    given, recipe = helpers.data(TEXT), {"k": 4}
    recipe |= finish(selection.merge(given, recipe, [2, 3]))
    assert (recipe["merge"], helpers.analysed(given, recipe).sizes) == ("3+4", [50, 50, 40])
    assert finish(selection.merge(given, recipe, [2, 0]))["merge"] in ("1+2,3+4", "2+3+4")
    assert helpers.analysed(given, recipe | finish(selection.merge(given, recipe, [0, 1]))).sizes == [100, 40]
    some = {"k": 2, "only": "11-20", "leave_out": "12"}
    assert finish(selection.leave_out(given, some, np.array([0, 1]))) == {"leave_out": "11-13"}
    assert finish(selection.only(given, some, np.array([0, 1, 2]))) == {"only": "11,13-14"}


def test_every_row_comes_back_in_every_export_and_a_link_holds_only_the_chosen(tmp_path):
    given, recipe = helpers.data(TEXT), {"k": 4, "only": "1-130", "leave_out": "2", "merge": "1+2"}
    result = helpers.analysed(given, recipe)
    sheet = helpers.first_sheet(helpers.download(given, "xlsx", recipe).content)
    for table in (helpers.csv_rows(helpers.download(given, "csv", recipe).content), list(sheet.values)):
        assert [int(cell) if cell else None for cell in helpers.column(table, "cluster")] == result.clusters
        assert [cell or None for cell in helpers.column(table, "left_out")] == result.reasons

    packed = finish(sharing.project(given, recipe, {"columns": [], "row_names": True}, [], [], {}))
    shared = helpers.analysed(helpers.data(packed.content, "p.covey"))
    assert shared.clusters == [cluster for cluster in result.clusters if cluster]

    (tmp_path / "t.csv").write_text(TEXT)
    flags = ["--k", "4", "--only", "1-130", "--leave-out", "2", "--merge", "1+2", "--json"]
    printed = json.loads(CliRunner().invoke(main, ["kmeans", str(tmp_path / "t.csv"), *flags]).stdout)
    assert (printed["clusters"], printed["left_out"]) == (result.clusters, result.reasons)


GENES = helpers.data(
    "gene,x,y,group\nTP53BP1,1,2,b\nATP53,,3,\nMDM2,10,1,C\ntp53,9,5,a\nTP53I3,-2,7,b\nTP53TG1,4,4,a\n"
)


def test_find_puts_the_whole_name_first_and_says_what_was_left_out():
    assert finish(rows.find(GENES, {"k": 2}, "TP53")).points.tolist() == [3, 0, 4, 5, 1]
    found = finish(rows.find(GENES, {"k": 2, "leave_out": "1,4"}, "TP53"))
    assert found.points.tolist() == [2, 3, 0]
    assert found.note == "“tp53” was left out (by your choice). So was 1 other."


def test_rows_sort_by_value_with_blanks_last_either_way():
    def order(by, falling=False):
        return finish(rows.order(GENES, {"k": 2, "leave_out": "1"}, by, falling)).tolist()

    assert (order(1), order(1, True)) == ([4, 0, 5, 3, 2, 1], [2, 3, 5, 0, 4, 1])
    assert (order(3), order(3, True)) == ([3, 5, 0, 4, 2, 1], [2, 0, 4, 3, 5, 1])
    clusters = helpers.analysed(GENES, {"k": 2, "leave_out": "1"}).clusters
    assert [clusters[row] for row in order("cluster", True)] == [*sorted(clusters[1:], reverse=True), None]
