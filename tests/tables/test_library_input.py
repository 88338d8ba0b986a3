"""What a Python user hands to read_table, and to the functions that take a Table."""

import io

import numpy as np
import pandas as pd
import pytest

import covey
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


def test_the_numbers_of_a_categorical_column_are_not_measurements():
    frame = FRAME.rename(columns={"code": "shelf"}).astype({"shelf": "category"}).set_index("run")
    shelf = covey.read_table(frame).columns[-1]
    assert (shelf.kind, shelf.role) == ("category", "describe")
    assert covey.analyse(covey.read_table(frame[["shelf"]])).clusters == [1, 2, 3, 1]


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
