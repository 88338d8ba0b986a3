"""ODS. One walk over its XML finds each sheet's markup, and how far its values reach."""

import re
from collections.abc import Iterator
from html import unescape

from covey.tables.formats.workbook.book import FormatCodes, Markup
from covey.tables.formats.workbook.calamine_book import open_bytes, sheet_names, sheet_rows
from covey.tables.grid import check_cells
from covey.tables.infer.numbers import STAGE
from covey.work import Progress, Work

_ELEMENT = re.compile(rb"<table:(?:covered-)?table(-column|-row|-cell|)(?=[\s/>])([^>]*)>")
_NAME = re.compile(rb'table:name="([^"]*)"')
_REPEATED = re.compile(rb'-repeated="(\d{1,18})"')
_SPANNED = re.compile(rb'number-(rows|columns)-spanned="(\d{1,9})"')
_IS_HIDDEN = re.compile(rb'table:visibility="(?:collapse|filter)"').search


class OdsBook:
    def __init__(self, content: bytes, markups: dict[str, Markup]) -> None:
        self._book, self._markups = open_bytes(content), markups
        self.sheets = sheet_names(self._book)

    def rows(self, sheet: str) -> Iterator[list[object]]:
        return sheet_rows([self._book], sheet)

    def markup(self, sheet: str, codes: FormatCodes) -> Work[Markup]:
        yield Progress(STAGE, 1)
        return self._markups.get(sheet, Markup())


def open_ods(xml: bytes, content: bytes) -> Work[OdsBook]:
    markups, markup = {}, Markup()
    row = next_row = column = width = checked = 0
    for count, element in enumerate(_ELEMENT.finditer(xml)):
        if count % 5_000 == 0:
            yield Progress(STAGE, element.start() / len(xml))
        tag, attributes = element.groups()
        repeats = int(repeated[1]) if (repeated := _REPEATED.search(attributes)) else 1
        if not tag:
            markups[unescape(b"".join(_NAME.findall(attributes)).decode())] = markup = Markup()
            next_row = column = width = 0
        elif tag == b"-row":
            row, next_row, column = next_row, next_row + repeats, 0
            markup.hidden_rows += [slice(row, next_row)] if _IS_HIDDEN(attributes) else []
        else:
            if b"value-type=" in attributes:
                width = max(width, column + repeats)
                if width * next_row > checked:
                    check_cells(checked := width * next_row)
            elif b"table:formula=" in attributes and attributes.endswith(b"/"):
                markup.uncomputed.append((row, column))
            elif _IS_HIDDEN(attributes):
                markup.hidden_columns.append(slice(column, column + repeats))
            if spans := dict(_SPANNED.findall(attributes)):
                down, across = int(spans.get(b"rows", 1)), int(spans.get(b"columns", 1))
                markup.merged.append((slice(row, row + down), slice(column, column + across)))
            column += repeats
    return OdsBook(content, markups)
