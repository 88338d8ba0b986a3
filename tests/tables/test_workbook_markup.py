"""A workbook is read as the spreadsheet shows it: merged, hidden and with formulas."""

import datetime
import io

import openpyxl
import pytest
import xlsxwriter
import xlwt
from odf import opendocument
from odf import table as odf
from odf.text import P

import covey
from covey.tables.formats.workbook import xlsx as workbook
from tables.reading import NAMES, A, B, features, read, said

# Under a merged title. Ash to Cedar share a merged `b`, Elm and Fir are hidden, and so is `cost`.
ROWS = [
    ["Trees of the wood", None, None, None],
    ["n", "a", "b", "cost"],
    *(
        [n, a, None if row in (1, 2) else b, row * row]
        for row, (n, a, b) in enumerate(zip(NAMES, A, B, strict=True))
    ),
]
MERGED, HIDDEN_ROWS, HIDDEN_COLUMN = [(0, 0, 0, 3), (2, 4, 2, 2)], [5, 6], 3


def saved(save):
    save(content := io.BytesIO())
    return content.getvalue()


def by_openpyxl(rows, change=lambda sheet: None):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    change(book.active)
    return saved(book.save)


def xlsx():
    def mark_up(sheet):
        for top, bottom, left, right in MERGED:
            sheet.merge_cells(None, top + 1, left + 1, bottom + 1, right + 1)
        for row in HIDDEN_ROWS:
            sheet.row_dimensions[row + 1].hidden = True
        sheet.column_dimensions["D"].hidden = True

    return by_openpyxl(ROWS, mark_up)


def xls():
    book = xlwt.Workbook()
    sheet = book.add_sheet("Trees", cell_overwrite_ok=True)
    for line, row in enumerate(ROWS):
        for column, value in enumerate(row):
            sheet.write(line, column, value)
        sheet.row(line).hidden = line in HIDDEN_ROWS
    for area in MERGED:
        sheet.merge(*area)
    sheet.col(HIDDEN_COLUMN).hidden = True
    return saved(book.save)


def ods():
    book, sheet = opendocument.OpenDocumentSpreadsheet(), odf.Table(name="Trees")
    sheet.addElement(odf.TableColumn(numbercolumnsrepeated=HIDDEN_COLUMN))
    sheet.addElement(odf.TableColumn(visibility="collapse"))
    spans = {
        (t, le): {"numberrowsspanned": b - t + 1, "numbercolumnsspanned": r - le + 1}
        for t, b, le, r in MERGED
    }
    for line, row in enumerate(ROWS):
        sheet.addElement(element := odf.TableRow(visibility="filter" if line in HIDDEN_ROWS else "visible"))
        for column, value in enumerate(row):
            kind = (
                {"valuetype": "string"} if isinstance(value, str) else {"valuetype": "float", "value": value}
            )
            cell = (
                odf.CoveredTableCell()
                if value is None
                else odf.TableCell(**kind, **spans.get((line, column), {}))
            )
            if value is not None:
                cell.addElement(P(text=str(value)))
            element.addElement(cell)
    book.spreadsheet.addElement(sheet)
    return saved(book.save)


@pytest.mark.parametrize("write", [xlsx, xls, ods])
def test_merged_cells_are_filled_and_hidden_ones_are_left_out_and_named(write, monkeypatch):
    monkeypatch.setattr(workbook, "_PIECE_BYTES", 300)
    table = read(write())
    assert features(table) == {"a": A, "b": [6, 6, 6, *B[3:]]}
    assert table.left_out == {3, 4}
    assert "hides or filters out lines 6 and 7" in said(table)
    assert "hides “cost”" in said(table)
    everything = read(write(), hidden="include")
    assert (list(features(everything)), everything.left_out) == (["a", "b", "cost"], set())


def test_hidden_cells_come_back_in_exports_and_a_row_can_be_brought_back(tmp_path):
    table = covey.edited(read(xlsx()), [{"kind": "leave_out", "row": 4, "out": False}])
    covey.save(covey.analyse(table, covey.Recipe(k=2)), tmp_path / "out.xlsx")
    header, *rows = openpyxl.load_workbook(tmp_path / "out.xlsx").active.values
    elm, fir = (dict(zip(header, row, strict=True)) for row in rows[3:5])
    assert (elm["cost"], elm["cluster"], elm["left_out"]) == (9, None, "hidden in the workbook")
    assert fir["cluster"] in (1, 2)


def test_formulas_with_no_stored_value_are_named_with_the_remedy():
    rows = [
        ["n", "a", "twice"],
        *([n, a, f"=B{line}*2"] for line, (n, a) in enumerate(zip(NAMES, A, strict=True), 2)),
    ]

    def by_xlsxwriter(file, *, with_values=False):
        with xlsxwriter.Workbook(file) as book:
            sheet = book.add_worksheet()
            for line, row in enumerate(rows):
                sheet.write_row(line, 0, row)
                if with_values and line:
                    sheet.write_formula(line, 2, row[2], None, line // 2 * row[1])

    for content in (by_openpyxl(rows), saved(by_xlsxwriter)):
        table = read(content)
        assert list(features(table)) == ["a"]
        assert "no value for 12 formulas in “twice”, so those cells are blank. Open it" in said(table)
    table = read(saved(lambda file: by_xlsxwriter(file, with_values=True)))
    assert (features(table)["twice"][:2], "formula" in said(table)) == ([0, 10.25], False)


def test_numbers_kept_as_text_follow_the_decimal_mark_of_the_other_texts():
    rows = [["n", "sales", "margin", "stored"], ["x", "10.400", "61,5", 1.234], ["y", "9.800", 7.125, 2.345]]
    table = read(by_openpyxl([*rows, ["z", 950.125, "8,25", 3.456]]))
    assert features(table) == {
        "sales": [10400, 9800, 950.125],
        "margin": [61.5, 7.125, 8.25],
        "stored": [1.234, 2.345, 3.456],
    }


@pytest.mark.parametrize("kind", ["xlsx", "csv"])
def test_a_range_chooses_the_cells(kind):
    rows = [[9, 9, 9, 9], [9, "a", "b", 9], [9, 1, 5, 9], [9, 2, 3, 9], [9, 9, 9, 9]]
    content = by_openpyxl(rows) if kind == "xlsx" else "".join(",".join(map(str, row)) + "\n" for row in rows)
    assert features(read(content, range="B2:C4")) == {"a": [1, 2], "b": [5, 3]}
    assert features(read(content, range="b2:c")) == {"a": [1, 2, 9], "b": [5, 3, 9]}


def test_an_xls_keeps_its_dates_durations_and_formats():
    book = xlwt.Workbook()
    sheet = book.add_sheet("S")
    cells = {
        "day": (datetime.date(2024, 3, 1), "dd/mm/yyyy"),
        "lasted": (-1.5, "[h]:mm"),
        "share": (0.25, "0.0%"),
    }
    for column, (name, (value, shown)) in enumerate(cells.items()):
        sheet.write(0, column, name)
        for line in (1, 2):
            sheet.write(line, column, value, xlwt.easyxf(num_format_str=shown))
    found = [(column.texts()[0], column.number_format) for column in read(saved(book.save)).columns]
    assert found == [("2024-03-01", "dd/mm/yyyy"), ("-36:00:00", "[h]:mm"), ("0.25", "0.0%")]
