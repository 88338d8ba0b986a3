"""Sheets as XLSX: the user's table, and small summaries in which each cell has a style of its own."""

import io
import math
import re
import textwrap
import zipfile
from collections.abc import Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache, partial
from itertools import count
from typing import NamedTuple

import numpy as np

from covey.arrays import Ints
from covey.errors import CoveyError
from covey.export.tables.sheet import STAGE, Sheet
from covey.export.tables.xlsx_file import Style, XlsxFile
from covey.tables.cells import Cells, cell_bytes, has_byte
from covey.tables.formats.a1 import column_letters
from covey.tables.formats.workbook.number_formats import shows_time
from covey.tables.infer.numbers import parse, plain_numbers
from covey.tables.table import GENERAL_FORMAT, TEXT_FORMAT, Column, NumberFormat, Table
from covey.work import Progress, Work

MOST_ROWS, MOST_COLUMNS = 1_048_575, 16_384
_DAY, _MOMENT, _CLOCK, _HOURS = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss", "[h]:mm:ss"
_BOOLEANS = {b"TRUE": b' t="b"><v>1</v></c>', b"FALSE": b' t="b"><v>0</v></c>'}
_ERRORS = {b"#N/A", b"#DIV/0!", b"#VALUE!", b"#REF!", b"#NUM!", b"#NAME?", b"#NULL!"}
# A spreadsheet keeps milliseconds, and 15 digits.
_ISO_DATE = re.compile(rb"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d{3}(000)?)?)?")
_TIME = re.compile(rb"(-?)(\d{1,12}):([0-5]\d):([0-5]\d(?:\.\d{3}(?:000)?)?)")
_STORED_NUMBER = re.compile(rb"-?(0|[1-9]\d{0,15})([.,]\d*[1-9])?(e[-+]\d+)?")


class Cell(NamedTuple):
    value: str | float | None
    style: Style = Style()


class SummarySheet(NamedTuple):
    name: str
    rows: Sequence[Sequence[Cell]]
    """The first is the heading, which stays in view."""
    widths: Sequence[int]
    """In characters."""


def workbook(sheet: Sheet, summaries: Sequence[SummarySheet] = (), **others: Sheet) -> Work[bytes]:
    """The rows, then any `summaries`, and then any `others` that fit, under their names."""
    if len(sheet.columns) > MOST_COLUMNS and sheet.spare:
        sheet = _without_spare_columns(sheet)
    _check_size(sheet.row_count, len(sheet.columns))
    others = {name: other for name, other in others.items() if len(other.columns) <= MOST_COLUMNS}
    most_bytes = sum(5 * int(c.cells.lengths.sum(dtype=np.int64)) + 100 * len(c.cells) for c in sheet.columns)
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        file = XlsxFile(archive, ["Clusters", *(summary.name for summary in summaries), *others], most_bytes)
        yield from _write_table(file, sheet)
        for summary in summaries:
            yield from _write_summary(file, summary)
        for other in others.values():
            yield from _write_table(file, other)
        yield from file.finish()
    return content.getvalue()


def _write_table(file: XlsxFile, sheet: Sheet) -> Work[None]:
    settings = f"""<dimension ref="A1:{column_letters(len(sheet.columns) - 1)}{sheet.row_count + 1}"/>
<sheetViews><sheetView workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>"""
    widths = map(_width, sheet.headings, sheet.columns)
    template, lines = _row_template(len(sheet.columns)), count(1)
    with file.worksheet(settings, widths) as stream:

        def write(block: list[list[bytes]]) -> None:
            rows = zip(*block, strict=True)
            stream.write(b"".join((template % row).replace(b"\1", b"%d" % next(lines)) for row in rows))

        write([[file.text(text.encode(errors="replace"), Style(bold=True))] for text in sheet.headings])
        yield from sheet.spell(partial(spell_cells, file), write)


def _write_summary(file: XlsxFile, summary: SummarySheet) -> Work[None]:
    settings = """<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>
<sheetViews><sheetView workbookViewId="0" showGridLines="0">
<pane xSplit="1" ySplit="1" topLeftCell="B2" activePane="bottomRight" state="frozen"/>
</sheetView></sheetViews>"""
    with file.worksheet(
        settings, summary.widths, '<pageSetup orientation="landscape" fitToHeight="0"/>'
    ) as stream:
        for line, row in enumerate(summary.rows, 1):
            yield Progress(STAGE, 1)
            cells, lines = [], 1
            for (value, plain), width in zip(row, summary.widths, strict=False):
                style = plain._replace(vertical="top")
                if isinstance(value, str) and value:
                    cells.append(file.text(value.encode(errors="replace"), style))
                    parts = value.splitlines() if style.wraps else []
                    lines = max(lines, sum(len(textwrap.wrap(part, width - 2)) for part in parts))
                elif isinstance(value, int | float) and math.isfinite(value):
                    cells.append(file.number(value, style))
                else:
                    cells.append(file.style(style) + b"/>")
            # Not every spreadsheet makes room for wrapped text by itself.
            height = f' ht="{min(400, 15 * lines + 4)}" customHeight="1"' if lines > 1 else ""
            stream.write((_row_template(len(cells), height) % tuple(cells)).replace(b"\1", b"%d" % line))


def _row_template(width: int, attributes: str = "") -> bytes:
    """The row's number will take the place of a byte that no cell's XML can hold."""
    cells = "".join(f'<c r="{column_letters(place)}\1"%b' for place in range(width))
    return f'<row r="\1"{attributes}>{cells}</row>'.encode()


def check_fits(table: Table) -> None:
    """Refuses a table that is plainly too large, before any work is spent on it."""
    _check_size(table.row_count, len(table.columns))


def _check_size(rows: int, columns: int) -> None:
    for size, most, what in ((rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns")):
        if size > most:
            raise CoveyError(
                f"This table has {size:,} {what}, and a workbook holds only {most:,}. Save it as CSV."
            )


def _without_spare_columns(sheet: Sheet) -> Sheet:
    """Samples by 20,000 genes fit in no workbook, but what is wanted is each sample's cluster."""
    notice = f"The {sheet.spare:,} columns of numbers do not fit in a workbook. The CSV has them."
    empty = Column(notice, Cells.of([""] * sheet.row_count), "text", "ignore")
    return Sheet([*sheet.headings[: -sheet.spare], notice], [*sheet.columns[: -sheet.spare], empty])


def _width(heading: str, column: Column) -> int:
    """A spreadsheet shows #### for a number that its format has made too wide."""
    longest, shown = int(column.cells[:200].lengths.max()), column.number_format
    if shown not in (None, GENERAL_FORMAT, TEXT_FORMAT):
        longest += 15 if re.search("mmmm|dddd", str(shown)) else 7
    return min(40, 3 + max(len(heading), longest))


def spell_cells(file: XlsxFile, column: Column, rows: slice) -> list[bytes]:
    """Each cell's XML, from after its address to its end."""
    cells, usual = column.cells[rows], column.number_format
    is_plain, spelt = np.zeros(len(cells), np.bool_), [b""] * len(cells)
    if column.numbers is not None and usual != TEXT_FORMAT:
        is_padded = has_byte(cells, 0, b" +") | (has_byte(cells, 0, b"0") & has_byte(cells, 1, b"0123456789"))
        is_plain = ~np.isnan(plain_numbers(cells, column.decimal)) & ~is_padded
        opening, digits = b"%b><v>" % file.style(_number_style(usual)), cell_bytes(cells.only(is_plain))
        joined = opening + (b"</v></c>\0" + opening).join(digits) + b"</v></c>"
        spelt = joined.replace(b",", b".").split(b"\0")
    _spell_slowly(file, column, cells, np.flatnonzero(~is_plain), usual, spelt)
    for shown, others in column.other_formats.items():
        places = others[slice(*np.searchsorted(others, [rows.start, rows.stop]))] - rows.start
        _spell_slowly(file, column, cells, places, shown, spelt)
    return spelt


def _spell_slowly(
    file: XlsxFile, column: Column, cells: Cells, rows: Ints, shown: NumberFormat | None, spelt: list[bytes]
) -> None:
    """Fills in these `rows` of `spelt`. With no format `shown`, a cell's type is guessed from its text."""
    style, is_stored = _number_style(shown), shown is not None
    may_be_time = is_stored or column.kind == "date" or column.notation.durations

    @cache
    def spell(text: bytes) -> bytes:
        if not text:
            return b"/>"
        if shown == TEXT_FORMAT:
            return file.text(text)
        if text in _BOOLEANS:
            return _BOOLEANS[text]
        if is_stored and text in _ERRORS:
            return b' t="e"><v>%b</v></c>' % text
        if may_be_time and (time := _time(text, is_stored=is_stored)):
            return file.number(time[0], Style(shown if shown and shows_time(shown) else time[1]))
        number = _number(text, column, is_stored=is_stored)
        return file.text(text) if number is None else file.number(number, style)

    for row, text in zip(rows.tolist(), cell_bytes(cells[rows]), strict=True):
        spelt[row] = spell(text)


def _number_style(shown: NumberFormat | None) -> Style:
    return Style() if shown is None or shows_time(shown) else Style(shown)


def _number(text: bytes, column: Column, *, is_stored: bool) -> float | None:
    """Only where a number loses nothing: neither a unit nor a leading zero."""
    if column.numbers is None:  # A workbook's column of IDs may be numbers, or partly so.
        return float(text.replace(b",", b".")) if is_stored and _STORED_NUMBER.fullmatch(text) else None
    number, unit = parse(text.decode(), column.decimal) or (np.nan, "")
    return number if np.isfinite(number) and not unit and not re.match(rb"\s*0\d", text) else None


def _time(text: bytes, *, is_stored: bool) -> tuple[float, str] | None:
    """A date, a time or a duration in a spreadsheet's days, and a format that shows it."""
    if time := _TIME.fullmatch(text):
        days = (int(time[2]) * 3600 + int(time[3]) * 60 + float(time[4])) / 86_400
        return -days if time[1] else days, _HOURS if time[1] or days >= 1 else _CLOCK
    if date := _ISO_DATE.fullmatch(text):
        with suppress(ValueError):
            days = (datetime.fromisoformat(text.decode()) - datetime(1899, 12, 30)) / timedelta(days=1)
            # Spreadsheets disagree about the days before March 1900. Excel counts a 29 February in that year.
            if days >= 61 or (is_stored and days >= 2):
                return days if days >= 61 else days - 1, _MOMENT if date[1] else _DAY
    return None
