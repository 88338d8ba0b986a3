"""Assign marks rows that are unlike any seen, and few others, whatever the method."""

import io

import numpy as np
import openpyxl
import pandas as pd
import pytest
from sklearn import datasets

import covey
from covey.algorithms.registry import ALGORITHMS
from covey.engine.operations import exports
from covey.work import finish
from export.helpers import column, csv_rows, data, file, shoppers

RECIPES = {name: {"algorithm": name} for name in ALGORITHMS} | {
    "gower": {"metric": "gower"},
    "ranks": {"scale": "rank"},
    "merged": {"merge": [[1, 2]]},
}


def groups(seed, count):
    random = np.random.default_rng(seed)
    return random.normal(size=(count, 4)) + 9 * np.eye(4)[np.arange(count) % 3]


@pytest.mark.parametrize("recipe", RECIPES.values(), ids=RECIPES)
def test_rows_14_sds_from_every_cluster_are_marked_and_few_ordinary_ones_are(recipe):
    result = covey.cluster(groups(0, 300), k=3, **recipe)
    strangers = groups(2, 30) + np.array([0, 0, 0, 14])
    assigned = covey.assign(result, np.vstack([groups(1, 600), strangers]))
    assert np.mean(assigned.unfamiliar[:600]) <= 0.05 and all(assigned.unfamiliar[600:])
    assert f"{sum(assigned.unfamiliar)} rows were marked unfamiliar" in " ".join(assigned.notes)
    assert not any(covey.assign(result, groups(0, 300)).unfamiliar)


def test_a_row_between_the_clusters_is_marked_though_each_of_its_values_is_usual():
    assert covey.assign(covey.cluster(groups(0, 300), k=3), [[9, 9, 9, 0]]).unfamiliar == [True]


@pytest.mark.parametrize("name", ["iris", "wine", "breast_cancer", "digits", "diabetes"])
def test_of_a_real_table_few_held_out_rows_are_marked(name):
    rows = np.random.default_rng(0).permutation(getattr(datasets, f"load_{name}")().data)
    assert np.mean(covey.assign(covey.cluster(rows[::2], k=3), rows[1::2]).unfamiliar) <= 0.05


def test_repeated_rows_and_a_small_cluster_of_a_long_table_raise_no_alarm():
    twice = covey.cluster(np.repeat(groups(0, 150), 2, axis=0), k=3)
    assert np.mean(covey.assign(twice, groups(1, 300)).unfamiliar) <= 0.05
    small = groups(3, 12)[::3] / 100 + 30
    long = covey.cluster(np.vstack([groups(0, 20_000), small]), k=4, scale="none", wild="keep")
    assert not any(covey.assign(long, small).unfamiliar)


def test_the_file_has_the_column_and_the_notes_name_the_sheet_and_count_rows_with_no_cluster():
    book, content = openpyxl.Workbook(), io.BytesIO()
    book.active.title = "March"
    for row in [*shoppers(), ["cents", 45, 500_000, 12, "gold"]]:
        book.active.append(row)
    book.create_sheet("April").append(shoppers()[0])
    book.save(content)
    answer = finish(exports.assign(data(shoppers()), {"k": 3}, file(content.getvalue(), "new.xlsx"), "csv"))
    assert column(csv_rows(answer.download.content), "unfamiliar") == ["no"] * 4 + [""] + ["no"] * 31 + [
        "yes"
    ]
    assert "the sheet “March”" in answer.notes[0] and answer.notes[1] == "1 of 37 rows got no cluster."
    frame = pd.DataFrame(groups(0, 90), columns=list("abcd"))
    assert set(covey.assign(covey.cluster(frame, k=3), frame + 99).to_frame()["unfamiliar"]) == {"yes"}
