"""The markup of an XLSX sheet, from its XML. Patterns find it, since a parser costs a call for each cell."""

import re
from collections.abc import Iterator, Mapping
from html import unescape

import numpy as np

from covey.tables.formats.a1 import column_index
from covey.tables.formats.workbook.markup import Area, Markup
from covey.tables.formats.workbook.number_formats import number_format
from covey.tables.infer.numbers import STAGE
from covey.tables.table import GENERAL_FORMAT, NumberFormat
from covey.work import Progress, Work

STYLES = "xl/styles.xml"
_BOOK = "xl/workbook.xml"
_BLOCK_BYTES = 400_000
_TRUE = ("1", "true")
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')
_ADDRESS = rb' r="([A-Z]{1,3})(\d{1,9})"'
_HIDDEN_ROW = re.compile(rb'row(?=[^<>]* hidden="(?:1|true)")[^<>]* r="(\d{1,9})"')
_MERGED = re.compile(rb'mergeCell ref="([A-Z]{1,3})(\d{1,9}):([A-Z]{1,3})(\d{1,9})"')
_HAS_FORMULA = re.compile(rb"f>(?<=[/:]f>)").search  # From its rarest letter, which is far quicker.
_FORMULA = re.compile(
    _ADDRESS + rb"([^<>]*)>\s*<(?:\w+:)?f\b[^<>]*>(?:[^<]*</(?:\w+:)?f>)?\s*(?:<(?:\w+:)?v>([^<]*))?"
)


def xlsx_markup(members: Mapping[str, bytes], sheet: str, shape: tuple[int, int]) -> Work[Markup]:
    """`shape` is that of the rectangle from A1 that holds the sheet's values."""
    xml, (height, width) = members.get(_member_of(members, sheet), b""), shape
    head, tail = xml[: xml.find(b"sheetData")], xml[xml.rfind(b"sheetData") :]
    markup = Markup()
    for left, top, right, bottom in _MERGED.findall(tail):
        markup.merged.append(Area(int(top) - 1, int(bottom), column_index(left), column_index(right) + 1))
    for each in _elements(head, b"col"):
        if each.get("hidden") in _TRUE and (each.get("min", "") + each.get("max", "")).isdecimal():
            markup.hidden_columns += range(int(each["min"]) - 1, min(int(each["max"]), width))

    styles = style_formats(members.get(STYLES, b""))
    shown = {b"%d" % s: each for s, each in enumerate(styles) if each != GENERAL_FORMAT}
    markup.formats = list(dict.fromkeys([GENERAL_FORMAT, *shown.values()]))
    codes = {style: markup.formats.index(each) for style, each in shown.items()}
    # An empty cell closes itself, and so does not match.
    styled = re.compile(_ADDRESS + rb'[^<>/]*? s="(%b)"[^<>/]*>' % b"|".join(codes))
    markup.format_codes = np.zeros(shape, np.uint16) if codes else None
    # XlsxWriter stores 0 for every formula, and asks the spreadsheet to work them out.
    are_placeholders, zeros = b'fullCalcOnLoad="1"' in members.get(_BOOK, b""), []
    for start, block in _blocks(xml):
        yield Progress(STAGE, start / len(xml))
        if b"hidden" in block:
            markup.hidden_rows += (int(line) - 1 for line in _HIDDEN_ROW.findall(block))
        for letters, line, attributes, value in _FORMULA.findall(block) if _HAS_FORMULA(block) else ():
            if not value and b't="str"' not in attributes and b't="inlineStr"' not in attributes:
                markup.uncomputed.append((int(line) - 1, column_index(letters)))
            elif are_placeholders := are_placeholders and value == b"0":
                zeros.append((int(line) - 1, column_index(letters)))
        if markup.format_codes is not None and (found := styled.findall(block)):
            letters, lines, used = zip(*found, strict=True)
            indices = {each: column_index(each) for each in set(letters)}
            rows, columns = np.array(list(map(int, lines))) - 1, np.array(list(map(indices.get, letters)))
            inside = (rows < height) & (columns < width)
            markup.format_codes[rows[inside], columns[inside]] = np.array(list(map(codes.get, used)))[inside]
    if are_placeholders:
        markup.uncomputed += zeros
    return markup


def style_formats(styles: bytes) -> list[NumberFormat]:
    """The format that each value of a cell's `s` stands for."""
    custom = {
        each.get("numFmtId"): each.get("formatCode") for each in _elements(styles, b"numFmt", b"numFmts")
    }
    numbers = (style.get("numFmtId", "") for style in _elements(styles, b"xf", b"cellXfs"))
    return [number_format(int(n), custom.get(n)) if n.isdecimal() else GENERAL_FORMAT for n in numbers]


def _blocks(xml: bytes) -> Iterator[tuple[int, bytes]]:
    """Whole rows at a time, each block with its offset."""
    start = 0
    while start < len(xml):
        stop = xml.find(b"row>", start + _BLOCK_BYTES) + 1 or len(xml)
        yield start, xml[start:stop]
        start = stop


def _member_of(members: Mapping[str, bytes], sheet: str) -> str:
    sheets = _elements(members.get(_BOOK, b""), b"sheet")
    link = next((each.get("id") for each in sheets if each.get("name") == sheet), None)
    links = _elements(members.get("xl/_rels/workbook.xml.rels", b""), b"Relationship")
    target = next((each.get("Target", "") for each in links if each.get("Id") == link), "")
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _elements(xml: bytes, tag: bytes, parent: bytes | None = None) -> list[dict[str, str]]:
    """The attributes of each element called `tag`."""
    if parent:
        xml = xml[xml.find(parent) : xml.rfind(parent)]
    found = re.findall(rb'<(?:\w+:)?%b((?:\s+[\w:]+="[^"]*")*)\s*/?>' % tag, xml)
    pairs = (_ATTRIBUTE.findall(text.decode(errors="replace")) for text in found)
    return [{name: unescape(value) for name, value in each} for each in pairs]
