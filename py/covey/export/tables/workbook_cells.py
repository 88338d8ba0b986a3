"""The XML of a workbook's cells: numbers, dates and texts, each of the kind that it came as."""

import re
from contextlib import suppress
from datetime import datetime, timedelta
from functools import cache

import numpy as np

from covey.arrays import Ints
from covey.export.tables.xlsx_file import Style, XlsxFile
from covey.tables.cells import Cells, cell_bytes, has_byte
from covey.tables.formats.workbook.number_formats import shows_time
from covey.tables.infer.numbers import parse, plain_numbers
from covey.tables.table import TEXT_FORMAT, Column, NumberFormat

_DAY, _MOMENT, _CLOCK, _HOURS = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss", "[h]:mm:ss"
_BOOLEANS = {b"TRUE": b' t="b"><v>1</v></c>', b"FALSE": b' t="b"><v>0</v></c>'}
_ERRORS = {b"#N/A", b"#DIV/0!", b"#VALUE!", b"#REF!", b"#NUM!", b"#NAME?", b"#NULL!"}
# A spreadsheet keeps milliseconds, and 15 digits.
_ISO_DATE = re.compile(rb"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d{3}(000)?)?)?")
_TIME = re.compile(rb"(-?)(\d{1,12}):([0-5]\d):([0-5]\d(?:\.\d{3}(?:000)?)?)")
_STORED_NUMBER = re.compile(rb"-?(0|[1-9]\d{0,15})([.,]\d*[1-9])?(e[-+]\d+)?")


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
