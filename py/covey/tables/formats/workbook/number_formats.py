"""How an XLSX shows each column's numbers. calamine does not say, and an export should show them alike."""

import re
from collections.abc import Mapping
from html import unescape

from covey.tables.formats.workbook.extent import column_number
from covey.tables.infer.numbers import STAGE
from covey.tables.table import GENERAL_FORMAT, TEXT_FORMAT, NumberFormat
from covey.work import Progress, Work

_BLOCK_BYTES = 100_000
# An empty cell closes itself, and so does not match.
_CELL = re.compile(rb'<c r="([A-Z]{1,3})\d+"([^>/]{0,80})>')
_ATTRIBUTE = re.compile(r'(\w+)="([^"]*)"')


def column_formats(
    members: Mapping[str, bytes], sheet: str, first: int, last: int
) -> Work[dict[int, NumberFormat]]:
    """By column from 0, for the rows `first` to `last`. A column whose numbers differ in format has none."""
    xml = members.get(_member_of(members, sheet), b"")
    start, stop = xml.find(b'<row r="%d"' % first), xml.find(b'<row r="%d"' % last)
    if min(start, stop) < 0:
        return {}
    stop = xml.find(b"</row>", stop)
    cells: set[tuple[bytes, bytes]] = set()
    for block in range(start, stop, _BLOCK_BYTES):
        yield Progress(STAGE, block / stop)
        cells.update(_CELL.findall(xml, block, min(block + _BLOCK_BYTES + 100, stop)))
    styles = _styles(members.get("xl/styles.xml", b""))
    found: dict[int, set[NumberFormat]] = {}
    for letters, attributes in cells:
        cell = _attributes(attributes)
        formats = found.setdefault(column_number(letters) - 1, set())
        if cell.get("t", "n") in ("n", "d"):
            formats.add(styles.get(cell.get("s", "0"), GENERAL_FORMAT))
    return {
        place: formats.pop() if formats else TEXT_FORMAT
        for place, formats in found.items()
        if len(formats) < 2
    }


def shows_time(number_format: NumberFormat | None) -> bool:
    """Whether it is for a date, a time of day or a duration."""
    if isinstance(number_format, str):
        return bool(re.search(r"[dmyhs]", _symbols(number_format), re.IGNORECASE))
    return number_format in {*range(14, 23), *range(27, 37), *range(45, 48), *range(50, 59)}


def shows_percent(number_format: NumberFormat | None) -> bool:
    return "%" in _symbols(number_format) if isinstance(number_format, str) else number_format in (9, 10)


def _symbols(code: str) -> str:
    """`code` without its literal text, colours and currencies."""
    return re.sub(r'"[^"]*"|[\\_*].|\[(?![hms]+\])[^\]]*\]', "", code)


def _member_of(members: Mapping[str, bytes], sheet: str) -> str:
    sheets = _elements(members.get("xl/workbook.xml", b""), b"sheet")
    link = next((each.get("id") for each in sheets if each.get("name") == sheet), None)
    links = _elements(members.get("xl/_rels/workbook.xml.rels", b""), b"Relationship")
    target = next((each.get("Target", "") for each in links if each.get("Id") == link), "")
    return target[1:] if target.startswith("/") else f"xl/{target}"


def _styles(xml: bytes) -> dict[str, NumberFormat]:
    """The format that each value of a cell's `s` stands for."""
    custom = _elements(xml.partition(b"</numFmts>")[0], b"numFmt")
    known: dict[str | None, NumberFormat] = {str(n): n for n in range(59) if n != TEXT_FORMAT}
    known |= {each.get("numFmtId"): each["formatCode"] for each in custom if each.get("formatCode")}
    styles = _elements(xml.partition(b"<cellXfs")[2].partition(b"</cellXfs>")[0], b"xf")
    formats = (known.get(style.get("numFmtId"), GENERAL_FORMAT) for style in styles)
    return {str(s): GENERAL_FORMAT if each in ("General", "@") else each for s, each in enumerate(formats)}


def _elements(xml: bytes, tag: bytes) -> list[dict[str, str]]:
    return list(map(_attributes, re.findall(rb'<%b((?:\s+[\w:]+="[^"]*")*)\s*/?>' % tag, xml)))


def _attributes(text: bytes) -> dict[str, str]:
    return {name: unescape(value) for name, value in _ATTRIBUTE.findall(text.decode(errors="replace"))}
