"""Workbooks, GCT, JSON, DataFrames and distance matrices."""

import datetime
import io
import json

import numpy as np
import pandas as pd
import pytest
import xlsxwriter
import xlwt

import covey
from covey import CoveyError
from covey.tables.formats.workbook import calamine_book as workbook
from tables.reading import NAMES, A, B, features, read, said

FRAME = pd.DataFrame({"n": NAMES, "a": A, "b": B})
ROWS = [list(FRAME), *FRAME.to_numpy().tolist()]


def xlsx(**sheets):
    saved = io.BytesIO()
    with xlsxwriter.Workbook(saved, {"default_date_format": "dd/mm/yy"}) as book:
        for name, rows in sheets.items():
            sheet = book.add_worksheet(name)
            for line, row in enumerate(rows):
                sheet.write_row(line, 0, row)
    return saved.getvalue()


def xls():
    saved, book = io.BytesIO(), xlwt.Workbook()
    sheet = book.add_sheet("Trees")
    for (line, column), value in np.ndenumerate(np.array(ROWS, object)):
        sheet.write(line, column, value)
    book.save(saved)
    return saved.getvalue()


def by_pandas(engine):
    saved = io.BytesIO()
    FRAME.to_excel(saved, engine=engine, startrow=2, startcol=1)
    return saved.getvalue()


GCT_ROWS = "".join(f"{n}\tna\t{a}\t{b}\n" for n, a, b in ROWS[1:])
FILES = {
    "xlsx": lambda: xlsx(Trees=ROWS),
    "xlsx from pandas": lambda: by_pandas("openpyxl"),
    "xlsx behind a cover": lambda: xlsx(Cover=[["Survey"], ["Year", 2024], ["Pages", 2]], Trees=ROWS),
    "xlsx of numbers kept as text": lambda: xlsx(Trees=[list(map(str, row)) for row in ROWS]),
    "xlsx of a CSV in one column": lambda: xlsx(Trees=[[",".join(map(str, row))] for row in ROWS]),
    "xls": xls,
    "ods": lambda: by_pandas("odf"),
    "gct 1.2": lambda: "#1.2\n12\t2\nName\tDescription\ta\tb\n" + GCT_ROWS,
    "gct 1.3": lambda: "#1.3\n12\t2\t1\t1\nid\tkind\ta\tb\ndose\tna\t1\t2\n" + GCT_ROWS,
    "json records": lambda: FRAME.to_json(orient="records", indent=1),
    "json lines": lambda: FRAME.to_json(orient="records", lines=True),
    "json columns": FRAME.to_json,
    "json by index": lambda: FRAME.set_index("n").to_json(orient="index"),
    "json split": lambda: FRAME.set_index("n").to_json(orient="split"),
    "json table": lambda: FRAME.to_json(orient="table"),
    "json lists": lambda: json.dumps(ROWS),
    "json lists by line": lambda: "\n".join(map(json.dumps, ROWS)),
    "json from a web service": lambda: json.dumps({"ok": True, "result": {"rows": FRAME.to_dict("records")}}),
    "json after a page's details": lambda: json.dumps([{"page": 1}, FRAME.to_dict("records")]),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_table(kind):
    table = read(FILES[kind]())
    assert features(table) == {"a": A, "b": B}
    assert table.label.texts() == NAMES


@pytest.mark.parametrize("source", [FRAME, FRAME.set_index("n"), FRAME.to_dict("list"), ROWS])
def test_values_in_memory_give_the_same_table(source):
    assert features(covey.read_table(source)) == {"a": A, "b": B}


def test_a_sheet_can_be_chosen_and_the_others_are_named():
    book = xlsx(Trees=ROWS, Other=[["x", "y"], [1, 5], [3, 4]])
    assert "The workbook also has “Other”" in said(read(book))
    assert features(read(book, sheet="Other")) == {"x": [1, 3], "y": [5, 4]}
    with pytest.raises(CoveyError, match=r"no sheet called “Nope”\. The workbook has “Trees” and “Other”"):
        read(book, sheet="Nope")


def test_an_empty_sheet_gets_a_plain_message():
    with pytest.raises(CoveyError, match="every cell is empty"):
        read(xlsx(Empty=[]))


def test_a_workbook_keeps_its_dates_codes_and_full_precision():
    day = datetime.date(2024, 3, 1)
    table = read(xlsx(S=[["code", "day", "v"], ["00123", day, 0.1234567890123456], ["00124", day, 1.234]]))
    assert [column.texts()[0] for column in table.columns[:2]] == ["00123", "2024-03-01"]
    assert features(table) == {"v": [0.1234567890123456, 1.234]}


def test_a_workbooks_true_numbers_do_not_follow_the_decimal_commas_of_its_texts():
    table = read(xlsx(S=[["a", "b"], ["1,5", 1.234], ["2,25", 2.345], ["1.003,5", 7.125]]))
    assert features(table) == {"a": [1.5, 2.25, 1003.5], "b": [1.234, 2.345, 7.125]}


def test_a_long_sheet_read_in_pieces_is_the_same_as_read_whole(monkeypatch):
    rows = [[None, None if 20 < row < 60 else f"r{row % 3}", row * 7 % 11, row / 8] for row in range(99)]
    book = xlsx(Short=[["x"]], Long=[[], [None, "n", "a", "b"], *rows[:70], *[[]] * 9, *rows[70:]])
    whole = read(book)
    monkeypatch.setattr(workbook, "_PIECE_BYTES", 1)
    pieces = read(book)
    assert [c.texts() for c in pieces.columns] == [c.texts() for c in whole.columns]
    assert pieces.origin.lines.tolist() == whole.origin.lines.tolist() == [*range(3, 73), *range(82, 111)]
    assert read(book, sheet="Short", header=0).columns[0].texts() == ["x"]


def test_a_gct_keeps_its_annotations_and_is_held_to_its_size():
    content = FILES["gct 1.3"]()
    assert read(content).column_annotations == {"dose": {"a": "1", "b": "2"}}
    with pytest.raises(CoveyError, match="promises 12 rows and 2 columns of values, but it has 11"):
        read(content[: content.index("Yew")])


def test_json_spreads_nested_values_over_columns_and_keeps_long_ids():
    table = read(
        '[{"id": 12345678901234567890, "p": {"x": 1}, "v": [2, 3]}, {"id": 2, "v": [4, 5], "p": {"x": 7}}]'
    )
    assert features(table) == {"p.x": [1, 7], "v.1": [2, 4], "v.2": [3, 5]}
    assert table.columns[0].texts()[0] == "12345678901234567890"


@pytest.mark.parametrize("content", ['[{"a": 1},\n{"a": 2}', '[{"a": 1}\n{"a": 2}]', '[{"a": 1},\n{"a": }]'])
def test_broken_json_is_refused_with_its_line(content):
    with pytest.raises(CoveyError, match=r"not valid JSON: .* at line 2"):
        read(content)


@pytest.mark.parametrize(
    "content",
    [
        ",A,B,C\nA,0,3,10\nB,3,0,8\nC,10,8,0\n",
        ",C,A,B\nA,10,0,3\nB,8,3,0\nC,0,10,8\n",
        '"New.York" "B" "C"\n"New York" 0 3 10\n"B" 3 0 8\n"C" 10 8 0\n',
        ",0,1,2\n0,0.0,3.0,10.0\n1,3.0,0.0,8.0\n2,10.0,8.0,0.0\n",
        ",A,B,C\nA,0\nB,3,0\nC,10,8,0\n",
        ",A,B,C\nA,,3,10\nB,,,8\nC,,,\n",
        ",A,B,C\nA,x,3,10\nB,3,x,8\nC,10,8,x\n",
        "A,B,C\n0,3,10\n3,0,8\n10,8,0\n",
        "0,3,10\n3,0,8\n10,8,0\n",
        "3\nA 0 3 10\nB 3 0 8\nC 10 8 0\n",
    ],
)
def test_a_distance_matrix_gets_a_tree_of_its_own_unscaled_distances(content):
    result = covey.analyse(read(content))
    assert result.linkage[:, 2].tolist() == [3, 9]
    assert "read as distances" in " ".join(result.notes)


@pytest.mark.parametrize(
    ("content", "note"),
    [
        (",A,B,C\nA,0,3,10\nB,4,0,8\nC,10,8,0\n", "Distances must be the same both ways"),
        (",A,B,C\nA,1,.3,.1\nB,.3,1,.8\nC,.1,.8,1\n", "similarities"),
    ],
)
def test_a_table_that_is_nearly_a_distance_matrix_says_why_it_is_not(content, note):
    table = read(content)
    assert not table.is_distances
    assert note in said(table)
