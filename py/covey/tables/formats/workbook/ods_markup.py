"""The markup of an ODS sheet, from its XML."""

import re
from html import unescape

from covey.tables.formats.workbook.markup import Area, Markup
from covey.tables.infer.numbers import STAGE
from covey.work import Progress, Work

_TABLE = re.compile(rb'<table:table [^>]*?table:name="([^"]*)"')
_HAS_MARKUP = re.compile(rb"table:(?:visibility|formula|number-\w+-spanned)=").search
_ELEMENT = re.compile(rb"<table:(?:covered-)?table-(column|row|cell)(?=[\s/>])([^>]*)>")
_REPEATED = re.compile(rb'-repeated="(\d{1,9})"')
_SPANNED = re.compile(rb'number-(rows|columns)-spanned="(\d{1,9})"')
_IS_HIDDEN = re.compile(rb'table:visibility="(?:collapse|filter)"').search
_BLOCK_ELEMENTS = 5_000


def ods_markup(content: bytes, sheet: str, shape: tuple[int, int]) -> Work[Markup]:
    """`shape` is that of the rectangle from A1 that holds the sheet's values."""
    markup, (height, width) = Markup(), shape
    starts = (each.end() for each in _TABLE.finditer(content) if unescape(each[1].decode()) == sheet)
    start = next(starts, len(content))
    stop = content.find(b"</table:table>", start)
    if not _HAS_MARKUP(content, start, stop):
        return markup
    row = next_row = column = 0
    for count, element in enumerate(_ELEMENT.finditer(content, start, stop)):
        if count % _BLOCK_ELEMENTS == 0:
            yield Progress(STAGE, element.start() / stop)
        tag, attributes = element.groups()
        repeats = sum(map(int, _REPEATED.findall(attributes))) or 1
        if tag == b"row":
            row, next_row, column = next_row, next_row + repeats, 0
            if _IS_HIDDEN(attributes):
                markup.hidden_rows += range(row, min(next_row, height))
            continue
        if tag == b"column" and _IS_HIDDEN(attributes):
            markup.hidden_columns += range(column, min(column + repeats, width))
        if spans := dict(_SPANNED.findall(attributes)):
            down, across = int(spans.get(b"rows", 1)), int(spans.get(b"columns", 1))
            markup.merged.append(Area(row, row + down, column, column + across))
        if b"table:formula=" in attributes and b"value-type=" not in attributes and attributes.endswith(b"/"):
            markup.uncomputed.append((row, column))
        column += repeats
    return markup
