"""An XLSX that came from an XLSX has the same values, of the same types, shown the same way."""

import datetime as dt
import io
import re
import zipfile

import openpyxl
import pytest
import xlsxwriter

import covey
from covey.tables.formats.workbook import xlsx as workbook
from export.helpers import HOSTILE, column, csv_rows, data, download, first_sheet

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
    "owed": (lambda n: dt.timedelta(hours=900 * n - 2000, minutes=7), "[h]:mm"),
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


def test_negative_and_long_times_shown_as_a_clock_keep_their_values():
    days = [-1.25, -0.25, 0.25, 1, 1.5, 70.5]
    made = openpyxl.Workbook()
    made.active.append(["lasted", "size"])
    for row, value in enumerate(days, 2):
        made.active.append([value, row * row])
        made.active.cell(row, 1).number_format = "h:mm"
    made.save(saved := io.BytesIO())
    given = data(saved.getvalue(), "t.xlsx")
    spelt = ["-30:00:00", "-6:00:00", "06:00:00", "24:00:00", "36:00:00", "1692:00:00"]
    assert covey.read_table(download(given, "csv").content).columns[0].texts() == spelt
    content = download(given, "xlsx").content
    xml = zipfile.ZipFile(io.BytesIO(content)).read("xl/worksheets/sheet1.xml").decode()
    assert [float(value) for value in re.findall(r'<c r="A\d" s="\d+"><v>([^<]*)', xml)] == days
    assert {shown for _, shown in cells(content)["lasted"]} == {"h:mm"}


@pytest.mark.parametrize("way", ["at once", "from a project"])
def test_each_cell_of_a_mixed_column_keeps_its_type_and_format(way):
    mixed = [(7, "0.00"), ("7", "General"), (dt.datetime(2024, 1, 2), "dd/mm/yyyy"), (True, "General")]
    mixed += [("TRUE", "General"), ("2024-01-02", "General"), (0.5, "0%"), (dt.timedelta(hours=-3), "[h]:mm")]

    def mix(sheet):
        for row, (value, shown) in enumerate(mixed):
            sheet.cell(4 + row, 4, value).number_format = shown

    given = data(book(mix), "t.xlsx")
    if way == "from a project":
        given = data(download(given, "covey", {"columns": ["share"]}).content, "t.covey")
    assert cells(download(given, "xlsx", {"columns": ["share"]}).content)["part"] == mixed


def test_covey_reads_its_own_csv_back_without_the_guards():
    made, names = openpyxl.Workbook(), [*HOSTILE[:7], "'=1+1", "'tis"]
    for row in [["=name", "size"], *([name, place % 4] for place, name in enumerate(names))]:
        made.active.append(row)
        made.active.cell(made.active.max_row, 1).data_type = "s"
    made.save(saved := io.BytesIO())
    label = covey.read_table(download(data(saved.getvalue(), "t.xlsx"), "csv").content).columns[0]
    assert (label.name, label.texts()) == ("=name", names)
