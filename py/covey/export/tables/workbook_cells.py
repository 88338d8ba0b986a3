"""The XML of a workbook's cells: numbers, dates and texts, each of the kind that it came as."""

import re
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import datetime, timedelta

import numpy as np

from covey.errors import CoveyError
from covey.tables.cells import Cells, cell_bytes, has_byte
from covey.tables.formats.workbook.number_formats import shows_time
from covey.tables.infer.numbers import parse, plain_numbers
from covey.tables.table import TEXT_FORMAT, Column, NumberFormat
from covey.wording import quoted

MOST_CHARACTERS = 32_767

# What gives a cell one of the first `cellXfs`. `_TEXT` keeps text as text when it is edited.
BOLD, _TEXT = b' s="1"', b' s="2"'
_DAY, _MOMENT, _CLOCK, _HOURS = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss", "[h]:mm:ss"
TIME_FORMATS = (_DAY, _MOMENT, _CLOCK, _HOURS)
_BOOLEANS = {b"TRUE": b' t="b"><v>1</v></c>', b"FALSE": b' t="b"><v>0</v></c>'}
_ESCAPES = {b"&": b"&amp;", b"<": b"&lt;", b">": b"&gt;", b"\r": b"&#13;"}
# What XML cannot hold is spelt _xHHHH_, and so an underscore that looks like the start of that is too.
_SPECIAL = re.compile(rb"[&<>\0-\x08\x0b-\x1f]|_(?=x[0-9A-Fa-f]{4}_)|\xef\xbf[\xbe\xbf]")
_ERRORS = {b"#N/A", b"#DIV/0!", b"#VALUE!", b"#REF!", b"#NUM!", b"#NAME?", b"#NULL!"}
# A spreadsheet keeps milliseconds, and 15 digits.
_ISO_DATE = re.compile(rb"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d{3}(000)?)?)?")
_TIME = re.compile(rb"(-?)(\d{1,12}):([0-5]\d):([0-5]\d(?:\.\d{3}(?:000)?)?)")
_STORED_NUMBER = re.compile(rb"-?(0|[1-9]\d{0,15})([.,]\d*[1-9])?(e[-+]\d+)?")
_DIGITS = b"0123456789"


@dataclass(frozen=True)
class Shared:
    """What a workbook keeps once, for its cells to refer to."""

    styles: Mapping[NumberFormat | None, bytes]
    """The attribute that gives a cell each format."""
    texts: dict[bytes, int] = field(default_factory=dict)
    """Each text's number, in order. R's openxlsx misreads texts kept in their cells."""


def spell_cells(shared: Shared, column: Column, rows: slice) -> list[bytes]:
    """Each cell's XML, from after its address to its end."""
    cells = column.cells[rows]
    spelt = _spell_alike(shared, column, cells, column.number_format)
    for shown, others in column.other_formats.items():
        places = others[slice(*np.searchsorted(others, [rows.start, rows.stop]))] - rows.start
        for place, xml in zip(
            places.tolist(), _spell_slowly(shared, column, cells[places], shown), strict=True
        ):
            spelt[place] = xml
    return spelt


def _spell_alike(shared: Shared, column: Column, cells: Cells, shown: NumberFormat | None) -> list[bytes]:
    if column.numbers is None or shown == TEXT_FORMAT:
        return _spell_slowly(shared, column, cells, shown)
    other = np.isnan(plain_numbers(cells, column.decimal)) | has_byte(cells, 0, b" +")
    other |= has_byte(cells, 0, b"0") & has_byte(cells, 1, _DIGITS)
    plain = cell_bytes(Cells(cells.buffer, cells.starts, np.where(other, cells.starts, cells.stops)))
    opening = b"%b><v>" % _number_style(shared, shown)
    spelt = (opening + (b"</v></c>\0" + opening).join(plain) + b"</v></c>").replace(b",", b".").split(b"\0")
    slow = _spell_slowly(shared, column, cells[other], shown)
    for row, xml in zip(np.flatnonzero(other).tolist(), slow, strict=True):
        spelt[row] = xml
    return spelt


def _spell_slowly(shared: Shared, column: Column, cells: Cells, shown: NumberFormat | None) -> list[bytes]:
    """`shown` is None for cells that came from no workbook, whose type is guessed from their text."""
    texts, style, is_stored = cell_bytes(cells), _number_style(shared, shown), shown is not None

    def spell(text: bytes) -> bytes:
        if not text:
            return b"/>"
        if shown == TEXT_FORMAT:
            return text_cell(shared, text)
        if text in _BOOLEANS:
            return _BOOLEANS[text]
        if is_stored and text in _ERRORS:
            return b' t="e"><v>%b</v></c>' % text
        if (is_stored or column.kind == "date" or column.notation.durations) and (
            time := _time(text, is_stored=is_stored)
        ):
            return b"%b><v>%r</v></c>" % (shared.styles[shown if shows_time(shown) else time[1]], time[0])
        if (number := _number(text, column, is_stored=is_stored)) is not None:
            return b"%b><v>%r</v></c>" % (style, number)
        return text_cell(shared, text)

    spelt = {text: spell(text) for text in dict.fromkeys(texts)}
    return list(map(spelt.__getitem__, texts))


def _number_style(shared: Shared, shown: NumberFormat | None) -> bytes:
    return b"" if shows_time(shown) else shared.styles[shown]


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


def text_cell(shared: Shared, text: bytes, style: bytes = b"") -> bytes:
    if len(text) > MOST_CHARACTERS and len(text.decode().encode("utf-16-le")) > 2 * MOST_CHARACTERS:
        raise CoveyError(
            f"The cell {quoted(text.decode())} is longer than the {MOST_CHARACTERS:,} characters that a "
            "workbook's cell holds. Save the table as CSV instead."
        )
    style = style or (_TEXT if text[:1] in b"-+=@0" else b"")
    return b'%b t="s"><v>%d</v></c>' % (style, shared.texts.setdefault(text, len(shared.texts)))


def shared_text(text: bytes) -> bytes:
    space = b"" if text.strip() == text else b' xml:space="preserve"'
    return b"<si><t%b>%b</t></si>" % (space, _SPECIAL.sub(_escaped, text))


def _escaped(special: re.Match[bytes]) -> bytes:
    return _ESCAPES.get(special[0]) or b"_x%04X_" % ord(special[0].decode())


def attribute(text: str) -> str:
    return _SPECIAL.sub(_escaped, text.encode(errors="replace")).decode().replace('"', "&quot;")
