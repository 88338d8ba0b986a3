"""DataFrames into `cluster`, `analyse` and `assign`, and out again as they came."""

import sys
from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import covey

SAMPLES = Path(__file__).parents[2] / "site/samples"
COLUMNS = {"a": [1.0, 2.0, None, 8.0, 9.0, 10.5], "b": [3.0, 1.0, None, 20.0, 22.0, 21.0]}
CLUSTERS = [2, 2, None, 1, 1, 1]
ADDED = ["cluster", "cluster_name", "filled_cells", "left_out"]


def plain(frame):
    return pa.table(frame).to_pydict()


@pytest.mark.parametrize(
    ("make", "kind"),
    [
        (pd.DataFrame, pd.DataFrame),
        (lambda columns: pd.DataFrame(columns).convert_dtypes(), pd.DataFrame),
        (pl.DataFrame, pl.DataFrame),
        (pl.LazyFrame, pl.DataFrame),
        (pa.table, pa.Table),
        (pa.record_batch, pa.Table),
    ],
)
def test_each_kind_of_frame_comes_back_as_that_kind(make, kind):
    result = covey.cluster(make(COLUMNS), k=2)
    assert result.clusters == covey.analyse(make(COLUMNS), covey.Recipe(k=2)).clusters == CLUSTERS
    frames = result.to_frame(["High"]), covey.assign(result, make(COLUMNS)).to_frame(["High"])
    marks = {}, {"unfamiliar": ["no", "no", None, "no", "no", "no"]}
    for frame, marked in zip(frames, marks, strict=True):
        assert type(frame) is kind
        assert plain(frame) == COLUMNS | marked | {
            "cluster": CLUSTERS,
            "cluster_name": ["Cluster 2", "Cluster 2", None, "High", "High", "High"],
            "filled_cells": [0] * 6,
            "left_out": result.reasons,
        }
    assert type(result.profile()) is kind
    assert plain(result.profile()) == {
        "cluster": [1, 2],
        "rows": [3, 2],
        "a": pytest.approx([27.5 / 3, 1.5]),
        "b": pytest.approx([21, 2]),
    }


@pytest.mark.parametrize(
    "index",
    [
        pd.Index([9, 9, 4, 4, 0, 1], name="shop"),
        pd.date_range("2024-01-01", periods=6),
        pd.MultiIndex.from_product([[*"xy"], [3, 2, 1]]),
    ],
)
@pytest.mark.parametrize("columns", [["a", "b"], [0, 1], ["a", "a"], [["m", "m"], ["a", "b"]]])
def test_a_pandas_frame_keeps_its_index_and_its_columns(index, columns):
    given = pd.DataFrame(COLUMNS).set_axis(index).set_axis(columns, axis=1)
    before, result = given.copy(), covey.cluster(given, k=2)
    frame = result.to_frame()
    assert frame.index.identical(index) and list(frame.columns[:2]) == list(given.columns)
    assert frame["cluster"].fillna(0).tolist() == [2, 2, 0, 1, 1, 1]
    assert result.profile()["rows"].tolist() == [3, 2]
    pd.testing.assert_frame_equal(given, before)


@pytest.mark.filterwarnings("ignore:The inplace keyword")
def test_sorting_a_frame_in_place_afterwards_leaves_the_clusters_on_their_rows():
    given = pd.DataFrame(COLUMNS)
    result = covey.cluster(given, k=2)
    given.sort_values("a", ascending=False, inplace=True)
    assert result.to_frame().groupby("cluster")["b"].mean().tolist() == [21, 2]


def test_a_frame_clustered_twice_keeps_both_answers():
    once = covey.cluster(pd.DataFrame(COLUMNS), k=2).to_frame()
    twice = covey.cluster(once, k=3, columns=["a", "b"]).to_frame()
    assert (twice["cluster"].max(), twice["cluster_2"].max()) == (2, 3)


def test_a_frame_has_what_a_saved_csv_has(tmp_path):
    result = covey.cluster(SAMPLES / "penguins.csv", algorithm="mixture", k=3, check=True)
    covey.save(result, tmp_path / "out.csv")
    pd.testing.assert_frame_equal(
        result.to_frame().convert_dtypes(), pd.read_csv(tmp_path / "out.csv").convert_dtypes()
    )
    assert plain(result.to_frame(backend="polars"))["cluster"] == result.clusters


def test_clustered_columns_come_back_as_rows():
    genes = pd.read_csv(SAMPLES / "genes.csv", index_col=0).select_dtypes("number")
    result = covey.cluster(genes, transpose=True, k=2)
    assert result.to_frame()["cluster"].to_dict() == dict(zip(genes.columns, result.clusters, strict=True))


def test_a_long_table_has_its_subjects_cluster_on_each_row():
    lines = [
        (who, day, level + day) for day in range(4) for who, level in zip("pqrs", [0, 1, 50, 52], strict=True)
    ]
    given = pl.DataFrame(lines, ["who", "day", "level"], orient="row")
    frame = covey.cluster(given, kind="series", subject="who", time=["day"], row_z=False, k=2).to_frame()
    assert frame["cluster"].to_list() == [1, 1, 2, 2] * 4


def test_a_list_of_pairs_comes_back_by_item_even_if_they_are_as_many():
    pairs = pl.DataFrame({"from": [*"xxy"], "to": [*"yzz"], "distance": [9.0, 1, 8]})
    frame = covey.cluster(pairs, k=2, pairs="distances").to_frame()
    assert dict(zip(frame[:, 0], frame["cluster"], strict=True)) == {"x": 1, "y": 2, "z": 1}


MATRIX = np.array([[1.0, 3], [2, 1], [8, 20], [9, 22], [10.5, 21]])


@pytest.mark.parametrize("make", [np.array, list, sparse.csr_array, lambda rows: tuple(map(tuple, rows))])
def test_bare_rows_are_clustered_and_assigned(make):
    result = covey.cluster(make(MATRIX), k=2)
    assert result.clusters == covey.assign(result, make(MATRIX)).clusters == [2, 2, 1, 1, 1]
    assert list(result.to_frame().columns[2:]) == ADDED


def test_reading_choices_reach_the_file_and_the_next_one(tmp_path):
    (tmp_path / "old.csv").write_text("a;b\n1,100;1\n1,200;2\n9,100;8\n9,200;9\n9,300;9\n")
    (new := tmp_path / "new.csv").write_text("a;b\n1,150;5\n")
    assigned = covey.assign(covey.cluster(tmp_path / "old.csv", k=2, decimal=","), new)
    assert assigned.clusters == [2] and assigned.to_frame()["a"].tolist() == [1.15]
    with pytest.raises(covey.CoveyError, match="is an input"):
        covey.save(assigned, new)


def test_a_mistake_is_named(monkeypatch):
    with pytest.raises(covey.CoveyError, match="Did you mean “algorithm”"):
        covey.cluster(COLUMNS, algoritm="tree")
    with pytest.raises(covey.CoveyError, match="cluster first"):
        covey.examine(pd.DataFrame(COLUMNS))
    result = covey.cluster(COLUMNS, k=2)
    with pytest.raises(covey.CoveyError, match="must be one of"):
        result.to_frame(backend="excel")
    with pytest.raises(covey.CoveyError, match="more names"):
        result.to_frame([*"abc"])
    monkeypatch.setitem(sys.modules, "pandas", None)
    with pytest.raises(covey.CoveyError, match="pandas is not installed"):
        result.to_frame()
