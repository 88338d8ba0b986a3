"""A sheet as CSV or TSV. The cells are copied as bytes, since decoding millions of them is the slow part."""

import codecs
import io
import re

import numpy as np

from covey.export.tables.sheet import Sheet
from covey.tables.cells import Cells, cell_bytes, has_byte
from covey.tables.formats.delimited import needs_guard
from covey.tables.table import Column
from covey.work import Progress, Work

# Every separator, because a spreadsheet splits at its own, whichever the file was written with.
_NEED_QUOTES = b'",;\t\r\n'


def delimited(sheet: Sheet, separator: str | None = None) -> Work[bytes]:
    between = (separator or sheet.separator).encode()
    marks = _NEED_QUOTES if between == b"," else _NEED_QUOTES.replace(b",", b"")
    needs_quotes = re.compile(b"[%b]" % marks).search

    def spell(column: Column, rows: slice) -> list[bytes]:
        cells = column.cells[rows]
        texts = cell_bytes(cells)
        suspect = has_byte(cells, 0, b"-+=@' \t\r\n")
        if column.numbers is not None:
            suspect &= np.isnan(column.numbers[rows])
        for row in np.flatnonzero(suspect).tolist():
            if needs_guard(texts[row]):
                texts[row] = b"'" + texts[row]
        if any(map(b"".join(texts).__contains__, marks)):
            return [b'"%b"' % text.replace(b'"', b'""') if needs_quotes(text) else text for text in texts]
        return texts

    headings = spell(Column("", Cells.of(sheet.headings), "text", "label"), slice(None))
    parts = [between.join(headings)]
    yield from sheet.spell(
        spell, lambda block: parts.append(b"\n".join(map(between.join, zip(*block, strict=True))))
    )
    content = io.BytesIO()
    if not all(map(bytes.isascii, parts)):  # Without this mark, Excel garbles all but ASCII.
        content.write(codecs.BOM_UTF8)
    for part in parts:
        content.writelines([part, b"\n"])
        yield Progress("Writing the file", 1)
    return content.getvalue()
