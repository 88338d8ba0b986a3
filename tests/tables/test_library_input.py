"""What a Python user hands to read_table, and to the functions that take a Table."""

import io
import tempfile
from collections import namedtuple

import numpy as np
import pandas as pd
import polars as pl
import pyarrow as pa
import pytest
from scipy import sparse

import covey
from covey.tables import cells
from tables.reading import features, lines, read

FRAME = pd.DataFrame(
    {"site": [*"aabb"], "run": [*"xyxy"], "size": [1.5, 2.5, 9.0, 7.0], "code": [1, 2, 7, 1]}
)


@pytest.mark.parametrize("opened", [io.StringIO, lambda text: io.BytesIO(text.encode())])
def test_an_open_file_is_read(opened):
    assert features(covey.read_table(opened("é,b\n1,2\n3,5\n"))) == {"é": [1, 3], "b": [2, 5]}


def test_a_series_and_a_structured_array_keep_their_names():
    assert list(features(covey.read_table(FRAME["size"]))) == ["size"]
    records = np.array([(1, 2.5), (3, 4.5)], [("a", "i4"), ("b", "f8")])
    assert features(covey.read_table(records)) == {"a": [1, 3], "b": [2.5, 4.5]}


def test_each_level_of_an_index_is_a_column():
    table = covey.read_table(FRAME.set_index(["site", "run"]))
    assert [(c.name, c.texts()) for c in table.columns[:2]] == [("site", [*"aabb"]), ("run", [*"xyxy"])]


SHOPS = pd.DataFrame({"shop": [10, 10, 400, 7], "a": [1.0, 2, 9, 4], "b": [5.5, 6.5, 1, 3]})


@pytest.mark.parametrize(
    ("frame", "names"),
    [
        (SHOPS.groupby("shop").mean(), ["7", "10", "400"]),
        (SHOPS.set_index("shop"), ["10", "10", "400", "7"]),
        (SHOPS[["a", "b"]][1:], ["1", "2", "3"]),
        (SHOPS[["a", "b"]].rename_axis("a"), ["0", "1", "2", "3"]),
        (SHOPS[["a", "b"]].set_axis([0.5, 1.5, 9.5, 2.5]), ["0.5", "1.5", "9.5", "2.5"]),
        (SHOPS.set_index(["shop", pd.Index([1, 2, 1, 1])]), ["10 / 1", "10 / 2", "400 / 1", "7 / 1"]),
    ],
)
def test_an_index_names_the_rows_is_no_feature_and_comes_back(frame, names, tmp_path):
    table = covey.read_table(frame)
    assert (table.label.texts(), list(features(table))) == (names, ["a", "b"])
    assert table.frame.equals(frame)
    covey.save(covey.analyse(table, covey.Recipe(k=2)), tmp_path / "out.csv")
    first = pd.read_csv(tmp_path / "out.csv").iloc[:, 0]
    assert first.tolist() == frame.index.get_level_values(0).tolist()


def test_the_levels_of_an_index_are_not_taken_for_a_surveys_answers():
    answers = pd.DataFrame(np.random.default_rng(0).choice([*"xyz"], (60, 5)), columns=[*"abcde"])
    result = covey.analyse(covey.read_table(answers.set_index(["a", "b"])), covey.Recipe(k=2))
    assert {feature.column for feature in result.prepared.features} == {*"cde"}


def test_an_unnamed_count_from_zero_is_no_index():
    assert len(covey.read_table(SHOPS.set_axis([0, 1, 2, 3])).columns) == 3


def test_a_dict_of_series_is_joined_by_index():
    table = covey.read_table({"a": pd.Series([1, 2, 7], [*"xyz"]), "b": pd.Series([30, 10], [*"zx"])})
    assert (table.label.texts(), features(table)) == ([*"xyz"], {"a": [1, 2, 7], "b": [10, None, 30]})


COLUMNS = {"a": [1.5, None, 9], "b": [4, 7, 2]}
MATRIX = np.array([[1.5, 4], [np.nan, 7], [9, 2]])
Row = namedtuple("Row", "a b")


@pytest.mark.parametrize(
    "source",
    [
        pl.DataFrame(COLUMNS, strict=False),
        pl.LazyFrame(COLUMNS, strict=False),
        pa.table(COLUMNS),
        pa.table(COLUMNS).to_batches()[0],
        pd.DataFrame(COLUMNS).convert_dtypes(),
        pd.DataFrame(COLUMNS).convert_dtypes(dtype_backend="pyarrow"),
        pd.DataFrame(MATRIX, columns=["x", "x"]),
        pd.DataFrame({"v": list(MATRIX)}),
        pd.DataFrame(MATRIX).astype(pd.SparseDtype()),
        {name: pl.Series(values, strict=False) for name, values in COLUMNS.items()},
        list(MATRIX),
        list(MATRIX.astype(np.float32)),
        tuple(map(tuple, MATRIX)),
        [Row(*row) for row in MATRIX],
        [[1.5, 4], [pd.NA, 7], [9, 2]],
        np.ma.masked_invalid(MATRIX),
        sparse.csr_matrix(MATRIX),
        sparse.coo_array(MATRIX),
    ],
    ids=lambda source: type(source).__name__,
)
def test_whatever_holds_the_numbers_gives_the_same_features(source):
    assert list(features(covey.read_table(source)).values()) == list(COLUMNS.values())


@pytest.mark.parametrize("opened", [tempfile.NamedTemporaryFile, tempfile.SpooledTemporaryFile])
def test_a_temporary_file_is_read_even_if_only_just_written(opened):
    with opened(mode="w+") as file:
        file.write("a,b\n1,2\n3,5\n")
        assert features(covey.read_table(file)) == {"a": [1, 3], "b": [2, 5]}
    with pytest.raises(covey.CoveyError, match="closed"):
        covey.read_table(file)


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        (np.zeros((2, 2, 2)), "has 3 dimensions"),
        (None, "is a NoneType"),
        (SHOPS[:0], "has no rows"),
        (SHOPS[[]], "has no columns"),
        (sparse.eye_array(1_000_000), "cells, which is as many as fit"),
        ({"a": pd.Series([1, 2], [0, 0]), "b": pd.Series([1, 2])}, "cannot be joined by their index"),
    ],
)
def test_what_is_no_table_is_refused_with_the_true_cause(source, cause):
    with pytest.raises(covey.CoveyError, match=cause):
        covey.read_table(source)


def test_the_numbers_of_a_categorical_column_are_not_measurements():
    frame = FRAME.rename(columns={"code": "shelf"}).astype({"shelf": "category"}).set_index("run")
    shelf = covey.read_table(frame).columns[-1]
    assert (shelf.kind, shelf.role) == ("category", "describe")
    assert covey.analyse(covey.read_table(frame[["shelf"]]), covey.Recipe(k=3)).clusters == [1, 2, 3, 1]


def test_a_dataframe_in_place_of_a_table_is_refused_with_the_remedy():
    table = covey.read_table(FRAME)
    for call in (
        lambda: covey.annotated(table, FRAME),
        lambda: covey.annotated(FRAME, table),
        lambda: covey.edited(FRAME, []),
    ):
        with pytest.raises(covey.CoveyError, match="read_table first"):
            call()
    with pytest.raises(covey.CoveyError, match="as a Recipe"):
        covey.analyse(table, {"k": 2})


def test_a_wrong_decimal_mark_is_named_and_not_taken_for_blanks():
    with pytest.raises(covey.CoveyError, match=r"“3\.5”, which has another unit or decimal mark"):
        features(read("n,a,b\n" + lines("{n},{a},{b}") + "Lime,4,4\n", decimal=","))


def test_typed_numbers_are_written_out_only_for_an_export(tmp_path, monkeypatch):
    values = np.random.default_rng(0).normal(size=(2000, 3))
    frame, spelt = pd.DataFrame(values, columns=[*"abc"]).assign(n=np.arange(2000) * 7 % 5), []
    monkeypatch.setattr(
        cells, "spell", lambda value, mark, spell=cells.spell: spelt.append(1) or spell(value, mark)
    )
    for source in (values, frame.to_parquet(), frame):
        result = covey.analyse(covey.read_table(source), covey.Recipe(k=2, check=False))
    assert len(spelt) < len(values)
    covey.save(result, tmp_path / "out.csv")
    assert pd.read_csv(tmp_path / "out.csv", float_precision="round_trip")[[*"abcn"]].equals(frame)
