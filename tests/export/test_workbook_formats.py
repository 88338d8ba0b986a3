"""An XLSX that came from an XLSX has the same values, of the same types, shown the same way."""

import datetime as dt
import io

import openpyxl
import pytest
import xlsxwriter

from covey.tables.formats.workbook import calamine_book as workbook
from export.helpers import column, csv_rows, data, download, first_sheet

COLUMNS = {
    "code": (lambda n: str(1001 + n), "General"),
    "part": (lambda n: f"A{n}" if n % 3 else 70 + n, "General"),
    "share": (lambda n: n / 8, "0.0%"),
    "whole share": (lambda n: n % 3 / 4, "0%"),
    "price": (lambda n: 1234.5 * n - 2000, '"R&D <$>"#,##0.00;[Red]\\(0.00\\)'),
    "zip": (lambda n: 1501 + n % 4, "00000"),
    "score": (lambda n: n * n if n else "#DIV/0!", "General"),
    "day": (lambda n: dt.datetime(2024, 2, 20 + n), "dd/mm/yyyy"),
    "local day": (lambda n: dt.datetime(1999, 12, 1 + n), "mm-dd-yy"),
    "moment": (lambda n: dt.datetime(2020, 1, 1, n, 30, 15, 250_000 * (n % 2)), "yyyy-mm-dd h:mm:ss.000"),
    "clock": (lambda n: dt.time(n * 3, 5), "h:mm AM/PM"),
    "lasted": (lambda n: dt.timedelta(hours=20 * n + 1, minutes=7), "[h]:mm"),
    "typed day": (lambda n: f"2024-03-0{n + 1}", "General"),
}


def book(change=lambda sheet: None):
    """On its second sheet, from C3, under a title, and with an empty column inside."""
    made = openpyxl.Workbook()
    sheet = made.create_sheet("R&D <1>")
    sheet["C1"] = "Report"
    for place, (name, (value, shown)) in enumerate(COLUMNS.items()):
        at = place + 3 + (place > 1)
        sheet.cell(3, at, name)
        for row in range(8):
            sheet.cell(4 + row, at, value(row)).number_format = shown
    change(sheet)
    made.save(saved := io.BytesIO())
    return saved.getvalue()


def cells(content):
    columns = first_sheet(content).iter_cols()
    return {head.value: [(cell.value, cell.number_format) for cell in rest] for head, *rest in columns}


def expected(name):
    value, shown = COLUMNS[name]
    return [(value(row), shown) for row in range(8)]


@pytest.mark.parametrize("way", ["at once", "in pieces", "edited", "from a project"])
def test_values_and_formats_come_back(way, monkeypatch):
    if way == "in pieces":
        monkeypatch.setattr(workbook, "_PIECE_BYTES", 500)
    given = data(book(), "t.xlsx", edits=[{"kind": "add_column", "name": "more"}] * (way == "edited"))
    if way == "from a project":
        given = data(download(given, "covey").content, "t.covey")
    found = cells(download(given, "xlsx").content)
    assert {name: found[name] for name in COLUMNS} == {name: expected(name) for name in COLUMNS}


def test_a_column_in_two_currencies_keeps_both():
    def euros(sheet):
        sheet["H11"].number_format = '"€"0.00'

    found = cells(download(data(book(euros), "t.xlsx"), "xlsx").content)
    assert found["price"] == [*expected("price")[:7], (6641.5, '"€"0.00')]
    assert found["share"] == expected("share")


def test_a_csv_has_the_stored_values_with_errors_and_durations_as_a_spreadsheet_spells_them():
    rows = csv_rows(download(data(book(), "t.xlsx"), "csv").content)
    assert [column(rows, name)[2] for name in ("share", "lasted")] == ["0.25", "41:07:00"]
    assert (column(rows, "score")[0], column(rows, "filled_cells")[0]) == ("#DIV/0!", "1")


def test_another_programs_workbook_keeps_its_formats_too():
    with xlsxwriter.Workbook(saved := io.BytesIO()) as made:
        sheet = made.add_worksheet()
        sheet.write_row(0, 0, ["share", "size"])
        sheet.write_column(1, 0, [0.1, 0.25, 0.5, 0.75], made.add_format({"num_format": "0.000%"}))
        sheet.write_column(1, 1, [3, 9, 4, 1], made.add_format({"bold": True}))
    found = cells(download(data(saved.getvalue(), "t.xlsx"), "xlsx").content)
    assert (found["share"][1], found["size"][1]) == ((0.25, "0.000%"), (9, "General"))
