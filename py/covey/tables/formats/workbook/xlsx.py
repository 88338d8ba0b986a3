"""XLSX. Patterns find what calamine does not report, since a parser costs a call for each cell."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from html import unescape
from typing import Any

import numpy as np

from covey.archive import read_member
from covey.tables.formats.a1 import column_index
from covey.tables.formats.workbook.book import FormatCodes, Markup
from covey.tables.formats.workbook.calamine_book import open_bytes, sheet_names, sheet_rows
from covey.tables.formats.workbook.number_formats import (
    DURATION_FORMAT,
    MOST_DURATION_DAYS,
    number_format,
    shows_clock,
)
from covey.tables.grid import check_cells
from covey.tables.infer.numbers import STAGE
from covey.tables.table import GENERAL_FORMAT, NumberFormat
from covey.work import Progress, Work

_STYLES, _BOOK = "xl/styles.xml", "xl/workbook.xml"
_BLOCK_BYTES, _PIECE_BYTES = 400_000, 1_500_000
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_ADDRESS = rb' r="([A-Z]{1,3})(\d{1,9})"'
_HIDDEN_ROW = re.compile(rb'row(?=[^<>]* hidden="(?:1|true)")[^<>]* r="(\d{1,9})"')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,9}):([A-Z]{1,3})(\d{1,9})"')
_HAS_FORMULA = re.compile(rb"f>(?<=[/:]f>)").search  # From its rarest letter, which is far quicker.
_FORMULA = re.compile(
    _ADDRESS + rb"([^<>]*)>\s*<(?:\w+:)?f\b[^<>]*>(?:[^<]*</(?:\w+:)?f>)?\s*(?:<(?:\w+:)?v>([^<]*))?"
)
_ROW_END = re.compile(rb"</(?:\w+:)?row>")
_FILLED_CELL = re.compile(rb"c" + _ADDRESS + rb"[^>/]*>")
_FAR_CELL = re.compile(rb' r="(?:[A-Z]{2}|[A-Z]?\d{6})')


def open_xlsx(archive: zipfile.ZipFile, content: bytes) -> Work["XlsxBook"]:
    members = {}
    for name in archive.namelist():
        members[name], width = (yield from read_member(archive, name)), 0
        for block in _blocks(members[name], _BLOCK_BYTES) if name.endswith(".xml") else ():
            yield Progress(STAGE, 0)
            if (width or _FAR_CELL.search(block)) and (cells := _FILLED_CELL.findall(block)):
                width = max(width, *(column_index(letters) + 1 for letters in dict(cells)))
                check_cells(width * int(cells[-1][1]))
    return XlsxBook(open_bytes(content), members)


class XlsxBook:
    def __init__(self, whole: Any, members: Mapping[str, bytes]) -> None:
        self._whole, self._members, self.sheets = whole, members, sheet_names(whole)
        self._formats = _style_formats(members.get(_STYLES, b""))

    def rows(self, sheet: str) -> Iterator[list[object]]:
        name = self._member_of(sheet)
        return sheet_rows(self._pieces(name) if name in self._members else [self._whole], sheet)

    def markup(self, sheet: str, codes: FormatCodes) -> Work[Markup]:
        xml, markup = self._members.get(self._member_of(sheet), b""), Markup()
        for left, top, right, bottom in _MERGED.findall(xml, xml.rfind(b"sheetData")):
            columns = slice(column_index(left), column_index(right) + 1)
            markup.merged.append((slice(int(top) - 1, int(bottom)), columns))
        for each in _elements(xml[: xml.find(b"sheetData")], b"col"):
            first, last = each.get("min", ""), each.get("max", "")
            if each.get("hidden") in ("1", "true") and first.isdecimal() and last.isdecimal():
                markup.hidden_columns.append(slice(int(first) - 1, int(last)))

        markup.formats = list(dict.fromkeys([GENERAL_FORMAT, *self._formats]))
        code_of = {b"%d" % s: markup.formats.index(shown) for s, shown in enumerate(self._formats) if shown}
        # An empty cell closes itself, and so does not match.
        styled = re.compile(_ADDRESS + rb'[^<>/]*? s="(%b)"[^<>/]*>' % b"|".join(code_of))
        # XlsxWriter stores 0 for every formula, and asks the spreadsheet to work them out.
        are_placeholders, zeros = b'fullCalcOnLoad="1"' in self._members.get(_BOOK, b""), []
        for block in _blocks(xml, _BLOCK_BYTES):
            yield Progress(STAGE, 1)
            if b"hidden" in block:
                markup.hidden_rows += (slice(int(line) - 1, int(line)) for line in _HIDDEN_ROW.findall(block))
            for letters, line, attributes, value in _FORMULA.findall(block) if _HAS_FORMULA(block) else ():
                if not value and b't="str"' not in attributes and b't="inlineStr"' not in attributes:
                    markup.uncomputed.append((int(line) - 1, column_index(letters)))
                elif are_placeholders := are_placeholders and value == b"0":
                    zeros.append((int(line) - 1, column_index(letters)))
            if code_of and (found := styled.findall(block)):
                letters, lines, used = zip(*found, strict=True)
                indices = {each: column_index(each) for each in set(letters)}
                rows, places = np.array(list(map(int, lines))) - 1, np.array(list(map(indices.get, letters)))
                inside = (rows < codes.shape[0]) & (places < codes.shape[1])
                codes[rows[inside], places[inside]] = np.array(list(map(code_of.get, used)))[inside]
        if are_placeholders:
            markup.uncomputed += zeros
        return markup

    def _member_of(self, sheet: str) -> str:
        sheets = _elements(self._members.get(_BOOK, b""), b"sheet")
        link = next((each.get("id") for each in sheets if each.get("name") == sheet), None)
        links = _elements(self._members.get("xl/_rels/workbook.xml.rels", b""), b"Relationship")
        target = next((each.get("Target", "") for each in links if each.get("Id") == link), "")
        return target[1:] if target.startswith("/") else f"xl/{target}"

    def _pieces(self, name: str) -> Iterator[Any]:
        """Workbooks that each have a stretch of one sheet's rows, so that calamine is never busy for long."""
        xml, styles = self._with_durations_marked(self._members[name])
        others = {n: each for n, each in self._members.items() if re.fullmatch(r"(xl/)?(_rels/)?[^/]*", n)}
        start, stop = xml.find(b'<sheetData><row r="') + len(b"<sheetData>"), xml.rfind(b"</sheetData>")
        # Each piece carries all the shared strings. Pieces of no less than their size keep the work linear.
        size = max(_PIECE_BYTES, len(others.get("xl/sharedStrings.xml", b"")))
        pieces = (xml[:start] + rows + b"</sheetData></worksheet>" for rows in _blocks(xml[start:stop], size))
        for piece in (
            pieces if len(b"<sheetData>") <= start < stop else [xml]
        ):  # Rows must say where they are.
            with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
                for member, content in (others | {name: piece, _STYLES: styles}).items():
                    archive.writestr(member, content)
            yield open_bytes(packed.getvalue())

    def _with_durations_marked(self, sheet: bytes) -> tuple[bytes, bytes]:
        """The sheet and the styles, where negative and long times shown as h:mm have the style of a duration.

        calamine would give -6 hours as 18:00, and 36 hours as noon on 1 January 1900.
        """
        styles = self._members.get(_STYLES, b"<styleSheet></styleSheet>")
        clocks = b"|".join(b"%d" % style for style, shown in enumerate(self._formats) if shows_clock(shown))
        if not clocks or b"</cellXfs>" not in styles:
            return sheet, styles
        days = rb"-|[1-9]\d{0,%d}(?:\.\d*)?<" % (len(str(MOST_DURATION_DAYS - 1)) - 1)
        cell = rb' s="(?:%b)"(?=(?: t="n")?>(?:<f[^<]*(?:</f>)?)?<v>(?:%b))' % (clocks, days)
        styles = styles.replace(b"</cellXfs>", b'<xf numFmtId="%d"/></cellXfs>' % DURATION_FORMAT)
        return re.sub(cell, b' s="%d"' % len(self._formats), sheet), styles


def _style_formats(styles: bytes) -> list[NumberFormat]:
    """The format that each value of a cell's `s` stands for."""
    custom = {
        each.get("numFmtId"): each.get("formatCode") for each in _elements(styles, b"numFmt", b"numFmts")
    }
    numbers = (style.get("numFmtId", "") for style in _elements(styles, b"xf", b"cellXfs"))
    return [number_format(int(n), custom.get(n)) if n.isdecimal() else GENERAL_FORMAT for n in numbers]


def _blocks(xml: bytes, size: int) -> Iterator[bytes]:
    """Whole rows at a time."""
    start = 0
    while start < len(xml):
        end = _ROW_END.search(xml, start + size)
        stop = end.end() if end else len(xml)
        yield xml[start:stop]
        start = stop


def _elements(xml: bytes, tag: bytes, parent: bytes | None = None) -> list[dict[str, str]]:
    """The attributes of each element called `tag`."""
    if parent:
        xml = xml[xml.find(parent) : xml.rfind(parent)]
    found = re.findall(rb'<(?:\w+:)?%b((?:\s+[\w:]+="[^"]*")*)\s*/?>' % tag, xml)
    pairs = (_ATTRIBUTE.findall(text.decode(errors="replace")) for text in found)
    return [{name: unescape(value) for name, value in each} for each in pairs]
