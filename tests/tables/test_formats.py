"""Workbooks, GCT, JSON, Parquet, Arrow and ARFF."""

import datetime
import io
import json
from decimal import Decimal

import duckdb
import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
import xlsxwriter
import xlwt
from pyarrow import feather

import covey
from covey import CoveyError
from covey.tables.formats.workbook import xlsx as workbook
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


def saved(write):
    write(content := io.BytesIO())
    return content.getvalue()


def arrow_stream():
    table, content = pa.table(FRAME), io.BytesIO()
    with pa.ipc.new_stream(content, table.schema) as stream:
        stream.write_table(table, max_chunksize=5)
    return content.getvalue()


GCT_ROWS = "".join(f"{n}\tna\t{a}\t{b}\n" for n, a, b in ROWS[1:])
FILES = {
    "xlsx": lambda: xlsx(Trees=ROWS),
    "xlsx from pandas": lambda: by_pandas("openpyxl"),
    "xlsx behind a cover": lambda: xlsx(Cover=[["Survey"], ["Year", 2024], ["Pages", 2]], Trees=ROWS),
    "xlsx of numbers kept as text": lambda: xlsx(Trees=[list(map(str, row)) for row in ROWS]),
    "xlsx of a CSV in one column": lambda: xlsx(Trees=[[",".join(map(str, row))] for row in ROWS]),
    "xls": xls,
    "ods": lambda: by_pandas("odf"),
    "parquet": FRAME.to_parquet,
    "parquet by zstd, with an index": lambda: FRAME.set_index("n").to_parquet(compression="zstd"),
    "feather": lambda: saved(FRAME.to_feather),
    "arrow stream": arrow_stream,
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
    "index", [pd.Index(B, name="shop"), pd.RangeIndex(5, 17), pd.RangeIndex(12, name="k")]
)
def test_the_index_in_a_parquet_file_names_the_rows(index):
    table = read(FRAME[["a", "b"]].set_axis(index).to_parquet())
    assert (table.label.texts(), list(features(table))) == (list(map(str, index)), ["a", "b"])


def test_parquet_keeps_its_types_and_spreads_its_vectors():
    columns = {
        "shelf": pa.array([1, 2, 1]).dictionary_encode(),
        "price": [Decimal("1.50"), None, Decimal("7.25")],
        "seen": pa.array([0, 90, None], pa.timestamp("s", "Europe/Paris")),
        "v": [None, [1.5, 2], [3, 4.5]],
    }
    table = read(saved(lambda file: feather.write_feather(pa.table(columns), file)))
    assert features(table) == {"price": [1.5, None, 7.25], "v.1": [None, 1.5, 3], "v.2": [None, 2, 4.5]}
    assert table.columns[2].texts() == ["1970-01-01", "1970-01-01 00:01:30", ""]


def test_a_parquet_column_of_an_unusual_type_costs_no_other(tmp_path):
    duckdb.sql(
        """SELECT i * 1.5 AS x, INTERVAL (i) MONTH AS wait,
        '6cb0c767-5f31-4977-8664-9fe0a4afd9e3'::UUID AS key,
        'Ash'::BLOB AS tree, {'at': '2024-03-01 10:00+01'::TIMESTAMPTZ} AS seen,
        ['2024-03-01 10:00+01'::TIMESTAMPTZ] AS visits FROM range(3) t(i)"""
    ).write_parquet(str(tmp_path / "t.parquet"))
    table = read((tmp_path / "t.parquet").read_bytes())
    assert features(table) == {"x": [0, 1.5, 3]}
    assert "cannot read the type of “wait”" in said(table)
    firsts = [column.texts()[0] for column in table.columns[2:]]
    assert firsts == ["6cb0c767-5f31-4977-8664-9fe0a4afd9e3", "Ash", *["2024-03-01 09:00:00"] * 2]


@pytest.mark.parametrize("as_file", [False, True])
def test_periods_are_no_features_and_categoricals_keep_their_order(as_file):
    periods = {unit: pd.period_range("2021-03-04", periods=4, freq=unit) for unit in "YQMD"}
    levels = ["low", "mid", "high"]
    answers = {
        name: pd.Categorical(["mid", "high", "low", "mid"], levels, ordered=name == "risk")
        for name in ("risk", "shelf")
    }
    frame = pd.DataFrame({"x": [1.5, 2, 7, 4], **periods, **answers})
    table = read(frame.to_parquet()) if as_file else covey.read_table(frame)
    assert list(features(table)) == ["x"]
    assert [column.texts() for column in table.columns[1:5]] == [list(map(str, p)) for p in periods.values()]
    assert [column.order for column in table.columns[5:]] == [tuple(levels), ()]


ARFF = """% Trees
@RELATION 'trees'
@attribute 'common name' string
@attribute height REAL
@attribute soil{1, 2,'3'}
@attribute "girth" numeric
@DATA
'Ash, \\'white\\'', 3.5, 2, 6 % measured twice
% A comment
Birch,?,1,9,{2}
{0 "Red cedar", 3 1}
Elm 2.75\t3 4
"""


def test_arff_has_quotes_comments_weights_and_sparse_rows():
    table = read(ARFF)
    assert table.label.texts() == ["Ash, 'white'", "Birch", "Red cedar", "Elm"]
    assert features(table) == {"height": [3.5, None, 0, 2.75], "girth": [6, 9, 1, 4]}
    assert (table.columns[2].kind, table.columns[2].texts()) == ("category", ["2", "1", "1", "3"])


@pytest.mark.parametrize(
    ("content", "choices", "message"),
    [
        (ARFF + "Fir,1\n", {}, "Line 13 does not fit the 4 attributes"),
        (
            ARFF + "Fir,1,7,2\n",
            {},
            "Line 13 gives “soil” the value “7”, but .* declares only “1”, “2” and “3”",
        ),
        (
            "version https://git-lfs.github.com/spec/v1\noid sha256:4d7a\nsize 12345\n",
            {},
            "a Git LFS pointer",
        ),
        (b"\x89HDF\r\n\x1a\n\0\0", {}, r"an HDF5 file, such as AnnData’s \.h5ad"),
        (ARFF + "{9 1}\n", {}, "Line 13 does not fit"),
        (ARFF[: ARFF.index("@DATA")], {}, "no @data line"),
        (
            '!Sample_title\t"a"\n!series_matrix_table_begin\n"ID_REF"\t"G1"\n!series_matrix_table_end',
            {},
            "no values",
        ),
        (FRAME.to_parquet()[:-20], {}, "cannot be read.* cut short"),
        (FILES["feather"]()[:-20], {}, "cannot be read.* cut short"),
        (FRAME[:0].to_parquet(), {}, "has no rows"),
        (FRAME.to_csv(), {"sheet": "Trees"}, "is not a workbook, so it has no sheet"),
        (FRAME.to_csv(), {"range": "B2"}, "not a range of cells"),
    ],
    ids=range(12),
)
def test_a_file_with_no_table_to_give_is_refused_with_the_cause(content, choices, message):
    with pytest.raises(CoveyError, match=message):
        read(content, **choices)


@pytest.mark.parametrize("kind, tries", [("xls", 100), ("parquet", 25)])
def test_a_damaged_binary_file_gives_a_table_or_a_message(kind, tries):
    whole, random, refused = FILES[kind](), np.random.default_rng(0), 0
    for _ in range(tries):
        content = np.frombuffer(whole, np.uint8).copy()
        content[random.integers(8, len(content), 8)] = random.choice([0, 127, 255], 8)
        try:
            assert read(content.tobytes()).row_count
        except CoveyError:
            refused += 1
    assert refused


@pytest.mark.parametrize(
    ("encoding", "names"),
    [
        ("cp1252", "García Martínez López Sánchez Pérez Gómez Muñoz Peña Ibáñez Núñez Díaz Ruiz"),
        ("cp1250", "Gdańsk Poznań Toruń Kraków Opole"),
        ("cp1250", "Toruń Kraków"),
        ("cp1250", "Plzeň Budějovice Ústí Havířov Dvořák Černý"),
    ],
)
def test_accented_names_keep_their_letters(encoding, names):
    rows = "".join(f"{name} {row};{row % 7};{row * 3 % 11}\n" for row, name in enumerate(names.split() * 3))
    assert [
        text.split()[0] for text in read(f"n;a;b\n{rows}".encode(encoding)).label.texts()
    ] == names.split() * 3


@pytest.mark.parametrize(("locale", "expected"), [(",", [1234, 2500, 980]), (".", [1.234, 2.5, 980])])
def test_the_locale_decides_only_what_could_be_read_both_ways(locale, expected):
    pasted = "n\ta\tb\nx\t1.234\t5\ny\t2.500\t{}\nz\t980\t6\n"
    table = read(pasted.format(7), locale_decimal=locale)
    assert (features(table)["a"], "“1.234” could be read in two ways" in said(table)) == (expected, True)
    for evidence, first in (("7.5", 1.234), ("7,5", 1234)):
        table = read(pasted.format(evidence), locale_decimal=locale)
        assert (features(table)["a"][0], "two ways" in said(table)) == (first, False)
