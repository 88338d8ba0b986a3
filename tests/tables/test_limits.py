import gzip
import io
import re
import tracemalloc
import zipfile

import pytest
from odf import opendocument, table

import covey
from covey import CoveyError, limits
from tables.reading import read
from tables.test_formats import xlsx


@pytest.fixture(autouse=True)
def small_tab(monkeypatch):
    small = limits.Limits(file_bytes=3_000_000, cells=100_000, matrix_rows=100)
    monkeypatch.setattr(limits, "current", lambda: small)


def refused_within(megabytes, message, action):
    tracemalloc.start()
    try:
        with pytest.raises(CoveyError, match=message):
            action()
        assert tracemalloc.get_traced_memory()[1] < megabytes * 1e6
    finally:
        tracemalloc.stop()


def rezipped(content, name, change):
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(content)) as old,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as new,
    ):
        for member in old.namelist():
            new.writestr(member, change(old.read(member)) if member == name else old.read(member))
    return packed.getvalue()


def test_the_limits_of_a_tab_are_the_documented_ones():
    assert limits.Limits(250_000_000, 25_000_000, 20_000) == limits.TAB


def test_a_file_past_the_limit_is_refused_before_it_is_read(tmp_path):
    (tmp_path / "big.csv").write_bytes(b"1,2\n" * 1_000_000)
    refused_within(1, "over 3 MB.*Save fewer rows", lambda: covey.read_table(tmp_path / "big.csv"))


def test_too_many_cells_are_refused_as_they_are_counted():
    content = b"1,2\n" * 700_000
    refused_within(15, "over 100,000 cells", lambda: read(content))


def test_one_very_long_row_does_not_pad_all_the_others():
    content = b"1,2\n" * 20_000 + b"," * 20_000
    refused_within(15, "over 100,000 cells", lambda: read(content))


def test_too_many_columns_are_refused():
    refused_within(5, "5,001 columns, and there is room for 1,000", lambda: read(b"1," * 5000))


def test_a_gzip_bomb_is_refused_before_it_is_unpacked():
    bomb = gzip.compress(bytes(10_000_000)) * 1000
    refused_within(15, "Unpacked, this file is over 3 MB", lambda: read(bomb[:2_900_000]))


def test_a_zip_bomb_is_refused_whether_or_not_it_admits_its_size():
    size = 30_000_000
    bomb = rezipped(xlsx(S=[[1]]), "xl/worksheets/sheet1.xml", lambda _: bytes(size))
    refused_within(1, "Unpacked, this file is over 3 MB", lambda: read(bomb))
    liar = bomb.replace(size.to_bytes(4, "little"), (1000).to_bytes(4, "little"))
    refused_within(10, "seems to be damaged", lambda: read(liar))


def test_a_sheet_with_one_far_cell_is_refused_whatever_extent_it_claims():
    def move(sheet):
        return re.sub(rb'r="(B?)2"', lambda match: b'r="%s1000000"' % (match[1] and b"XFD"), sheet)

    book = rezipped(xlsx(S=[["a", "b"], [None, 2]]), "xl/worksheets/sheet1.xml", move)
    refused_within(5, "over 100,000 cells", lambda: read(book))


def test_a_sheet_that_repeats_a_value_without_end_is_refused():
    book, sheet = opendocument.OpenDocumentSpreadsheet(), table.Table(name="S")
    row = table.TableRow(numberrowsrepeated=1_000_000)
    row.addElement(table.TableCell(valuetype="float", value=1, numbercolumnsrepeated=90))
    sheet.addElement(row)
    book.spreadsheet.addElement(sheet)
    saved = io.BytesIO()
    book.write(saved)
    refused_within(5, "over 100,000 cells", lambda: read(saved.getvalue()))


def test_a_tree_that_cannot_fit_is_refused_at_once_with_choices_that_work():
    rows = covey.read_table([[row * 7 % 101, row * row % 89] for row in range(3000)])
    too_big = covey.Recipe(linkage="complete")
    refused_within(5, "Ward.*k-means|k-means.*Ward", lambda: covey.analyse(rows, too_big))
    for recipe in (covey.Recipe(linkage="ward", k=3), covey.Recipe(algorithm="kmeans")):
        assert len(covey.analyse(rows, recipe).sizes) == 3


def test_a_category_too_wide_to_spread_over_columns_is_refused():
    rows = covey.read_table([[f"town {row % 300}", row % 7] for row in range(3000)], header=0)
    recipe = covey.Recipe(roles={"Column 1": "feature"})
    refused_within(5, "300 different values.*describe", lambda: covey.analyse(rows, recipe))
