"""A sheet as XLSX.

The XML is written here a column at a time: libraries make an object or a call for each cell, which
takes minutes for a million rows in a tab.
"""

import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from functools import partial

import numpy as np

from covey.errors import CoveyError
from covey.export.archive import open_member
from covey.export.sheet import Sheet, cell_bytes, has_byte
from covey.tables.cells import Cells
from covey.tables.number_formats import shows_time
from covey.tables.numbers import parse, plain_numbers
from covey.tables.table import GENERAL_FORMAT, TEXT_FORMAT, Column, NumberFormat, Table
from covey.wording import quoted
from covey.work import Work

MOST_ROWS, MOST_COLUMNS, MOST_CHARACTERS = 1_048_575, 16_384, 32_767

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN, _LINK = f"{_SCHEMAS}/spreadsheetml/2006/main", f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
# What gives a cell one of the first `cellXfs`. `_TEXT` keeps text as text when it is edited.
_BOLD, _TEXT = b' s="1"', b' s="2"'
_DAY, _MOMENT, _CLOCK, _HOURS = "yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss", "hh:mm:ss", "[h]:mm:ss"
Styles = Mapping[NumberFormat | None, bytes]
_PARTS = {
    "[Content_Types].xml": f"""<Types xmlns="{_SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>
<Override PartName="/xl/worksheets/sheet1.xml" ContentType="{_TYPE}.worksheet+xml"/>
<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>""",
    "_rels/.rels": f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">
<Relationship Id="rId1" Type="{_LINK}/officeDocument" Target="xl/workbook.xml"/></Relationships>""",
    "xl/workbook.xml": f"""<workbook xmlns="{_MAIN}" xmlns:r="{_LINK}"><bookViews><workbookView/></bookViews>
<sheets><sheet name="Clusters" sheetId="1" r:id="rId1"/></sheets></workbook>""",
    "xl/_rels/workbook.xml.rels": f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">
<Relationship Id="rId1" Type="{_LINK}/worksheet" Target="worksheets/sheet1.xml"/>
<Relationship Id="rId2" Type="{_LINK}/styles" Target="styles.xml"/></Relationships>""",
}

_READY = {b"": b"<c/>", b"TRUE": b'<c t="b"><v>1</v></c>', b"FALSE": b'<c t="b"><v>0</v></c>'}
_ESCAPES = {b"&": b"&amp;", b"<": b"&lt;", b">": b"&gt;", b"\r": b"&#13;"}
# What XML cannot hold is spelt _xHHHH_, and so an underscore that looks like the start of that is too.
_SPECIAL = re.compile(rb"[&<>\0-\x08\x0b-\x1f]|_(?=x[0-9A-Fa-f]{4}_)|\xef\xbf[\xbe\xbf]")
_ERRORS = {b"#N/A", b"#DIV/0!", b"#VALUE!", b"#REF!", b"#NUM!", b"#NAME?", b"#NULL!"}
# A spreadsheet keeps milliseconds, and 15 digits.
_ISO_DATE = re.compile(rb"\d{4}-\d\d-\d\d( \d\d:\d\d:\d\d(\.\d{3}(000)?)?)?")
_TIME = re.compile(rb"(\d{1,7}):([0-5]\d):([0-5]\d(?:\.\d{3}(?:000)?)?)")
_STORED_NUMBER = re.compile(rb"-?(0|[1-9]\d{0,14})(\.\d*[1-9])?(e[-+]\d\d)?")
_DIGITS = b"0123456789"


def workbook(sheet: Sheet) -> Work[bytes]:
    if len(sheet.columns) > MOST_COLUMNS and sheet.spare:
        sheet = _without_spare_columns(sheet)
    _check_size(sheet.row_count, len(sheet.columns))
    headings = [_text(text, _BOLD) for text in cell_bytes(Cells.of(sheet.headings))]
    own = (column.number_format for column in sheet.columns)
    formats = list(dict.fromkeys([_DAY, _MOMENT, _CLOCK, _HOURS, *filter(None, own)]))
    styles: Styles = {None: b"", GENERAL_FORMAT: b""} | {
        each: b' s="%d"' % s for s, each in enumerate(formats, 3)
    }
    content, written = io.BytesIO(), 1
    with zipfile.ZipFile(content, "w") as archive:
        for name, xml in (_PARTS | {"xl/styles.xml": _style_sheet(formats)}).items():
            with open_member(archive, name) as member:
                member.write((_DECLARATION + xml).encode())
        most_bytes = sum(
            5 * int(c.cells.lengths.sum(dtype=np.int64)) + 80 * len(c.cells) for c in sheet.columns
        )
        with open_member(archive, "xl/worksheets/sheet1.xml", most_bytes) as member:

            def write(block: list[list[bytes]]) -> None:
                nonlocal written
                numbers = range(written + 1, written + 1 + len(block[0]))
                rows = zip(numbers, map(b"".join, zip(*block, strict=True)), strict=True)
                member.write(b"".join(map(b'<row r="%d">%b</row>'.__mod__, rows)))
                written += len(numbers)

            member.write(_opening(sheet).encode() + b'<row r="1">%b</row>' % b"".join(headings))
            yield from sheet.spell(partial(_spell, styles), write)
            member.write(b"</sheetData></worksheet>")
    return content.getvalue()


def check_fits(table: Table) -> None:
    """Refuses a table that is plainly too large, before any work is spent on it."""
    _check_size(table.row_count, len(table.columns))


def _check_size(rows: int, columns: int) -> None:
    for count, most, what in ((rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns")):
        if count > most:
            raise CoveyError(
                f"This table has {count:,} {what}, and a workbook holds only {most:,}. Save it as CSV."
            )


def _without_spare_columns(sheet: Sheet) -> Sheet:
    """Samples by 20,000 genes fit in no workbook, but what is wanted is each sample's cluster."""
    notice = f"The {sheet.spare:,} columns of numbers do not fit in a workbook. The CSV has them."
    empty = Column(notice, Cells.of([""] * sheet.row_count), "text", "ignore")
    return Sheet([*sheet.headings[: -sheet.spare], notice], [*sheet.columns[: -sheet.spare], empty])


def _style_sheet(formats: Sequence[NumberFormat]) -> str:
    codes = {code: 164 + place for place, code in enumerate(formats) if isinstance(code, str)}
    custom = "".join(
        f'<numFmt numFmtId="{number}" formatCode="{_attribute(code)}"/>' for code, number in codes.items()
    )
    numbers = (codes[each] if isinstance(each, str) else each for each in formats)
    styles = "".join(f'<xf xfId="0" numFmtId="{number}" applyNumberFormat="1"/>' for number in numbers)
    return f"""<styleSheet xmlns="{_MAIN}"><numFmts count="{len(codes)}">{custom}</numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="2"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill></fills>
<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="{3 + len(formats)}"><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1"/>
<xf xfId="0" quotePrefix="1"/>{styles}</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"""


def _attribute(text: str) -> str:
    return _SPECIAL.sub(_escaped, text.encode(errors="replace")).decode().replace('"', "&quot;")


def _opening(sheet: Sheet) -> str:
    widths = (
        min(
            40, 3 + max(len(heading), int(column.cells[:200].lengths.max()) + _room_for(column.number_format))
        )
        for heading, column in zip(sheet.headings, sheet.columns, strict=True)
    )
    columns = "".join(
        f'<col min="{place}" max="{place}" width="{width}" customWidth="1"/>'
        for place, width in enumerate(widths, 1)
    )
    return (
        f'{_DECLARATION}<worksheet xmlns="{_MAIN}">'
        f'<dimension ref="A1:{_letters(len(sheet.columns))}{sheet.row_count + 1}"/>'
        '<sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f"<cols>{columns}</cols><sheetData>"
    )


def _room_for(number_format: NumberFormat | None) -> int:
    """A spreadsheet shows #### for a number that its format has made too wide."""
    if number_format in (None, GENERAL_FORMAT, TEXT_FORMAT):
        return 0
    return 7 + 8 * bool(re.search("mmmm|dddd", str(number_format)))


def _letters(number: int) -> str:
    return _letters((number - 1) // 26) + chr(ord("A") + (number - 1) % 26) if number else ""


def _spell(styles: Styles, column: Column, rows: slice) -> list[bytes]:
    cells = column.cells[rows]
    if column.numbers is None or column.number_format == TEXT_FORMAT:
        return _spell_slowly(styles, column, cells)
    other = np.isnan(plain_numbers(cells, column.decimal)) | has_byte(cells, 0, b" +")
    other |= has_byte(cells, 0, b"0") & has_byte(cells, 1, _DIGITS)
    plain = cell_bytes(Cells(cells.buffer, cells.starts, np.where(other, cells.starts, cells.stops)))
    opening = b"<c%b><v>" % _number_style(styles, column)
    spelt = (opening + (b"</v></c>\0" + opening).join(plain) + b"</v></c>").replace(b",", b".").split(b"\0")
    slow = _spell_slowly(styles, column, cells[other])
    for row, xml in zip(np.flatnonzero(other).tolist(), slow, strict=True):
        spelt[row] = xml
    return spelt


def _spell_slowly(styles: Styles, column: Column, cells: Cells) -> list[bytes]:
    texts, shown = cell_bytes(cells), column.number_format
    style, is_timed = _number_style(styles, column), shows_time(shown)

    def spell(text: bytes) -> bytes:
        if shown is not None and text in _ERRORS:
            return b'<c t="e"><v>%b</v></c>' % text
        if shown != TEXT_FORMAT:
            if (number := _number(text, column)) is not None:
                return b"<c%b><v>%r</v></c>" % (style, number)
            if (is_timed or column.kind == "date") and (time := _time(text)):
                return b"<c%b><v>%r</v></c>" % (styles[shown if is_timed else time[1]], time[0])
        return _text(text)

    spelt = {text: _READY.get(text) or spell(text) for text in set(texts)}
    return list(map(spelt.__getitem__, texts))


def _number_style(styles: Styles, column: Column) -> bytes:
    return b"" if shows_time(column.number_format) else styles[column.number_format]


def _number(text: bytes, column: Column) -> float | None:
    """Only where a number loses nothing: neither a unit nor a leading zero."""
    if column.numbers is None:  # A workbook's column of IDs may be numbers, or partly so.
        return float(text) if column.number_format is not None and _STORED_NUMBER.fullmatch(text) else None
    number, unit = parse(text.decode(), column.decimal) or (np.nan, "")
    return number if np.isfinite(number) and not unit and not re.match(rb"\s*0\d", text) else None


def _time(text: bytes) -> tuple[float, str] | None:
    """A date, a time or a duration in a spreadsheet's days, and a format that shows it."""
    if time := _TIME.fullmatch(text):
        days = (int(time[1]) * 3600 + int(time[2]) * 60 + float(time[3])) / 86_400
        return days, _CLOCK if days < 1 else _HOURS
    if date := _ISO_DATE.fullmatch(text):
        with suppress(ValueError):
            days = (datetime.fromisoformat(text.decode()) - datetime(1899, 12, 30)) / timedelta(days=1)
            if days > 60:  # Spreadsheets disagree about the days before March 1900.
                return days, _MOMENT if date[1] else _DAY
    return None


def _text(text: bytes, style: bytes = b"") -> bytes:
    if len(text) > MOST_CHARACTERS and len(text.decode().encode("utf-16-le")) > 2 * MOST_CHARACTERS:
        raise CoveyError(
            f"The cell {quoted(text.decode())} is longer than the {MOST_CHARACTERS:,} characters that a "
            "workbook's cell holds. Save the table as CSV instead."
        )
    style = style or (_TEXT if text[:1] in b"-+=@0" else b"")
    space = b"" if text.strip() == text else b' xml:space="preserve"'
    return b'<c t="inlineStr"%b><is><t%b>%b</t></is></c>' % (style, space, _SPECIAL.sub(_escaped, text))


def _escaped(special: re.Match[bytes]) -> bytes:
    return _ESCAPES.get(special[0]) or b"_x%04X_" % ord(special[0].decode())
