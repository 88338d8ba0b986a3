"""The user's table comes back cell for cell, as CSV and as XLSX."""

import csv
import datetime
import io
import zipfile
from xml.etree import ElementTree

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from python_calamine import CalamineWorkbook

import covey
from covey.engine.operations import exports
from covey.export.formats import FORMATS, Export
from covey.export.script import Source
from covey.export.tables import workbook
from covey.export.tables.sheet import Sheet, delimited
from covey.tables.cells import Cells
from covey.tables.table import Column
from covey.work import finish
from export.helpers import (
    HOSTILE,
    analysed,
    column,
    csv_rows,
    data,
    distances,
    download,
    file,
    first_sheet,
    hostile_table,
    shoppers,
)

ADDED = ["cluster", "cluster_name", "filled_cells", "left_out", "cluster_confidence", "cluster_doubtful"]


def by_calamine(content):
    return (
        CalamineWorkbook.from_filelike(io.BytesIO(content))
        .get_sheet_by_index(0, load_merged_cells=False)
        .to_python()
    )


def sheet_of(texts):
    rows = Column("row", Cells.of(["r"] * len(texts)), "text", "label")
    return Sheet(["text", "row"], [Column("text", Cells.of(texts), "text", "describe"), rows])


def test_every_row_comes_back_in_order_with_its_cluster_fills_and_reason():
    table, edits = shoppers(), [{"kind": "leave_out", "row": 7, "out": True}]
    given = data(table, edits=edits)
    rows = csv_rows(download(given, "csv", {"k": 3}, names=["Young", "", "Old"]).content)
    result = analysed(given, {"k": 3})
    assert [row[:5] for row in rows] == [list(map(str, row)) for row in table]
    assert rows[0][5:] == ADDED
    assert column(rows, "cluster") == [str(cluster or "") for cluster in result.clusters]
    names = {1: "Young", 2: "Cluster 2", 3: "Old", None: ""}
    assert column(rows, "cluster_name") == [names[cluster] for cluster in result.clusters]
    assert column(rows, "filled_cells") == [str(int(row % 7 == 2)) for row in range(36)]
    assert {n: why for n, why in enumerate(column(rows, "left_out")) if why} == {
        4: "no values",
        7: "by your choice",
    }


def test_the_workbook_says_what_the_csv_says():
    given = data(shoppers())
    rows = csv_rows(download(given, "csv").content)
    cells = list(first_sheet(download(given, "xlsx").content).values)
    for texts, values in zip(rows, cells, strict=True):
        for text, value in zip(texts, values, strict=True):
            assert (float(text) if isinstance(value, int | float) else text or None) == value
    assert {type(value) for value in column(cells, "cluster")} == {int, type(None)}


def test_doubtful_rows_are_marked_as_the_verdict_has_them():
    table = [["a", "b"], *np.random.default_rng(0).normal(size=(60, 2)).round(2).tolist()]
    rows = csv_rows(download(data(table), "csv").content)
    verdict = covey.analyse(covey.read_table(table), covey.Recipe(check=True)).verdict
    assert np.allclose(list(map(float, column(rows, "cluster_confidence"))), verdict.confidence, atol=0.01)
    assert [text == "yes" for text in column(rows, "cluster_doubtful")] == verdict.doubtful.tolist()
    assert 0 < verdict.doubtful.sum() < 60


def test_in_a_csv_only_what_would_run_as_a_formula_gets_an_apostrophe():
    rows = csv_rows(download(data(hostile_table()), "csv", names=["=cmd()"]).content)
    assert column(rows, "name") == ["'" + text for text in HOSTILE[:5]] + HOSTILE[5:]
    assert rows[0][1] == "'=a"
    assert [row[2] for row in rows[1:4]] == ["0", "-1", "-2"]
    assert "'=cmd()" in column(rows, "cluster_name")
    harmless = ["-", "+", "--", "-1.5", "-1,5", "+7", "-1e-3", "-$12", "-5 kg", "a-b", "a@b.org"]
    assert column(csv_rows(finish(delimited(sheet_of(harmless)))), "text") == harmless
    assert b'"a;=1"' in finish(delimited(sheet_of(["a;=1"])))


def test_in_a_workbook_text_stays_exactly_that_text_and_negative_numbers_stay_numbers():
    content = download(data(hostile_table()), "xlsx", names=["=cmd()"]).content
    assert column(by_calamine(content), "name") == HOSTILE
    sheet = first_sheet(content)
    assert all(cell.data_type != "f" for row in sheet for cell in row)
    assert (sheet["A2"].value, sheet["A2"].quotePrefix, sheet["C4"].value) == ("=1+1", True, -2)


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(st.text(st.sampled_from(list('ab_x0 ",;\t\r\n<&\0\x0bé🐦\uffff'))), min_size=1, max_size=8))
def test_any_text_survives_both_formats(texts):
    assert column(csv_rows(finish(delimited(sheet_of(texts)))), "text") == texts
    assert column(csv_rows(finish(delimited(sheet_of(texts), "\t")), dialect=csv.excel_tab), "text") == texts
    content = finish(workbook.workbook(sheet_of(texts)))
    archive = zipfile.ZipFile(io.BytesIO(content))
    for name in archive.namelist():
        ElementTree.fromstring(archive.read(name))
    # calamine leaves this one escape as it is.
    assert [text.replace("_xFFFF_", "\uffff") for text in column(by_calamine(content), "text")] == texts


def test_each_cell_of_a_mixed_column_keeps_its_type():
    book = openpyxl.Workbook()
    book.active.append(["name", "size", "price", "day", "member", "card"])
    sizes = [1.5, "1,234.5", "007", "(3)", 1e-30, "NA"]
    days = [datetime.datetime(2024, 2, 29), datetime.datetime(1999, 12, 31, 18, 30)] * 3
    for row, (size, day) in enumerate(zip(sizes, days, strict=True)):
        book.active.append([f"n{row}", size, f"${row}.50", day, row % 2 == 0, f"411111111111111{row}"])
    book.save(saved := io.BytesIO())
    rows = list(first_sheet(download(data(saved.getvalue(), "t.xlsx"), "xlsx").content).values)
    assert column(rows, "size") == sizes
    assert column(rows, "day") == days
    assert rows[1][2:6:2] == ("$0.50", True)
    assert rows[2][5] == "4111111111111111"


def test_a_european_file_comes_back_as_one():
    given = data(
        "Stadt;Höhe;Länge\nKöln;1,5;-2,25\nUlm;2,5;3,0\nJena;9,5;1.000,5\nHof;8,5;4,1\n".encode("cp1252")
    )
    content = download(given, "csv").content
    assert content.startswith("\ufeffStadt;Höhe;Länge;cluster;".encode())
    assert "\nKöln;1,5;-2,25;".encode() in content
    assert all("," in text for text in column(csv_rows(content, delimiter=";"), "cluster_confidence"))
    rows = list(first_sheet(download(given, "xlsx").content).values)
    assert column(rows, "Länge") == [-2.25, 3, 1000.5, 4.1]
    assert all(0 <= value <= 1 for value in column(rows, "cluster_confidence"))


def test_empty_and_repeated_headings_stay_and_a_clash_numbers_the_added_columns():
    table = [["", "x", "x", "Cluster"], *([f"r{row}", row, row * row, "ab"[row % 2]] for row in range(6))]
    once = download(data(table), "csv").content
    assert csv_rows(once)[0] == [*table[0], *(f"{name}_2" for name in ADDED)]
    assert csv_rows(download(data(once), "csv").content)[0][10:] == [f"{name}_3" for name in ADDED]


def test_an_export_that_is_clustered_again_is_not_driven_by_the_added_columns():
    first = data(shoppers())
    again = analysed(data(download(first, "csv").content))
    assert [feature.name for feature in again.prepared.features] == ["age", "spend", "visits"]
    assert again.clusters == analysed(first).clusters


def test_a_transposed_table_has_a_row_for_each_column_with_the_cluster_before_the_numbers():
    about = file(
        [["column", "kind"], ["age", "person"], ["spend", "money"], ["visits", "habit"]], "about.csv"
    )
    given = data(shoppers(), annotations=[about])
    rows = csv_rows(download(given, "csv", {"transpose": True, "k": 2}).content)
    assert rows[0][:3] == ["Name", "kind", "cluster"]
    assert [row[:2] for row in rows[1:]] == [["age", "person"], ["spend", "money"], ["visits", "habit"]]
    assert column(rows, "S001") == list(map(str, shoppers()[2][1:4]))


def test_a_transposed_table_too_wide_for_a_workbook_gives_its_clusters_and_says_what_is_missing(monkeypatch):
    monkeypatch.setattr(workbook, "MOST_COLUMNS", 30)
    rows = by_calamine(download(data(shoppers()), "xlsx", {"transpose": True, "k": 2}).content)
    assert rows[0][:-1] == ["Name", *ADDED] and "36 columns of numbers do not fit" in rows[0][-1]
    assert sorted(column(rows, "cluster")) == [1, 1, 2]


def test_a_long_table_is_written_in_blocks_that_report_progress_and_join_up():
    values = np.random.default_rng(0).integers(-99, 99, (21_000, 2))
    result = covey.analyse(covey.read_table(values.astype(float) + 0.5), covey.Recipe(k=2))
    for name, read in (("csv", csv_rows), ("xlsx", by_calamine)):
        fractions = [step.fraction for step in FORMATS[name].content(Export(result, Source("t")))]
        assert fractions == sorted(fractions) and len(set(fractions)) >= 3
        rows = read(finish(FORMATS[name].content(Export(result, Source("t")))))
        assert np.array_equal(
            np.array([row[:3] for row in rows[1:]], float), np.c_[values + 0.5, result.clusters]
        )


@pytest.mark.parametrize(
    "rows, columns, words", [(1_048_576, 1, "1,048,576 rows"), (1, 16_385, "16,385 columns")]
)
def test_a_table_that_no_workbook_holds_is_refused_before_any_work(rows, columns, words):
    filler = Column("x", Cells.of(["1"])[np.zeros(rows, int)], "text", "describe")
    with pytest.raises(covey.CoveyError, match=f"{words}.*CSV"):
        next(workbook.workbook(Sheet(["x"] * columns, [filler] * columns)))


def test_a_cell_that_a_workbook_would_cut_short_is_refused():
    assert by_calamine(finish(workbook.workbook(sheet_of(["é" * 32_767]))))[1][0] == "é" * 32_767
    with pytest.raises(covey.CoveyError, match=r"32,767 characters.*CSV"):
        finish(workbook.workbook(sheet_of(["x" * 32_768])))


def test_copied_names_are_one_a_line():
    points = np.array([0, 5, 9], np.int32)
    assert finish(exports.names(data(hostile_table()), {"label": "name"}, points)) == "=1+1\n00123\ntwo lines"


@pytest.mark.parametrize(
    "given, expected",
    [
        ("sales 2024.xlsx", "sales 2024"),
        ("a.tsv.gz", "a"),
        ("../../x<y>.csv", "x_y_"),
        ("..", "table"),
        ("数据", "数据"),
    ],
)
def test_a_download_is_named_after_its_table_and_never_names_a_folder(given, expected):
    assert download(data(shoppers(), given), "covey").name == f"{expected}.covey"


@pytest.mark.parametrize("way", ["as read", "edited", "annotated", "annotated, from a project"])
def test_a_distance_matrix_keeps_its_empty_corner(way):
    about = file([["name", "side"], *zip("abcd", ["west", "west", "east", "east"], strict=True)])
    edits = [{"kind": "set", "row": 0, "column": 1, "text": "0.0"}] * (way == "edited")
    given = data(distances(), edits=edits, annotations=[about] * ("annotated" in way))
    if "project" in way:
        given = data(download(given, "covey").content, "t.covey")
    rows = csv_rows(download(given, "csv").content)
    assert rows[0][:6] == ["", *"abcd", "side" if "annotated" in way else "cluster"]


@pytest.mark.parametrize("format", ["csv", "xlsx"])
def test_a_distance_matrixs_export_is_still_a_distance_matrix(format):
    first = data(distances())
    second = data(download(first, format).content)
    for again in (second, data(download(second, "covey").content, "t.covey")):
        assert analysed(again).recipe.metric == "precomputed"
        assert np.array_equal(analysed(again).linkage, analysed(first).linkage)


def test_an_exports_cluster_names_never_name_its_rows():
    again = analysed(data(download(data("a,b\n1,2\n3,5\n9,9\n"), "csv").content))
    assert again.names == ["Row 1", "Row 2", "Row 3"]


def test_a_table_without_the_confidence_does_not_wait_for_the_verdict(monkeypatch):
    monkeypatch.delattr(exports, "verdict")
    content = download(data(shoppers()), "csv", {"k": 3}, with_confidence=False).content
    assert csv_rows(content)[0][-4:] == ADDED[:4]
