"""The user's table with the columns that Covey adds, and its spelling as CSV or TSV."""

import codecs
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from covey.analysis.added_columns import AddedColumn, unclashed
from covey.analysis.assign import Assignment
from covey.prepare.encoded import Encoded
from covey.tables.cells import Cells, cell_bytes, has_byte
from covey.tables.formats.delimited import needs_guard
from covey.tables.table import Column
from covey.work import Progress, Work

STAGE = "Writing the table"
_BLOCK_CELLS, _FEWEST_ROWS, _MOST_ROWS = 100_000, 32, 10_000
# Every separator, because a spreadsheet splits at its own, whichever the file was written with.
_NEED_QUOTES = b'",;\t\r\n'


@dataclass(frozen=True)
class Sheet:
    headings: Sequence[str]
    columns: Sequence[Column]
    separator: str = ","
    """The one that the user's spreadsheet expects in a CSV."""
    spare: int = 0
    """How many of the last columns only repeat the user's file, turned on its side."""

    @property
    def row_count(self) -> int:
        return len(self.columns[0].cells)

    def spell(
        self,
        spell_cells: Callable[[Column, slice], list[bytes]],
        write: Callable[[list[list[bytes]]], object],
    ) -> Work[None]:
        """Hands `write` one block of rows after another, as a list for each column."""
        step = min(max(_BLOCK_CELLS // len(self.columns), _FEWEST_ROWS), _MOST_ROWS)
        for start in range(0, self.row_count, step):
            block, progress = [], Progress(STAGE, start / self.row_count)
            for column in self.columns:
                block.append(spell_cells(column, slice(start, start + step)))
                yield progress
            write(block)


def clustered_sheet(points: Encoded, columns: Iterable[AddedColumn]) -> Work[Sheet]:
    table, has_file_rows = points.source, points.shaped.has_file_rows
    has_decimal_comma = any(column.decimal == "," for column in table.columns)
    # A lone column such as 1,200 is read as if under semicolons, though it has none.
    has_semicolons = table.reading.separator == ";" and (len(table.columns) > 1 or has_decimal_comma)
    separator = ";" if has_semicolons and has_file_rows else ","
    added = []
    for column in columns:
        yield Progress(STAGE, 0)
        added.append(_as_column(column))
    if has_decimal_comma and separator == ";":
        added = list(map(_with_decimal_comma, added))
    own = table.headings if has_file_rows else [column.name for column in table.columns]
    # A transposed table can be wider than a spreadsheet shows, so there the clusters precede the numbers.
    at = len(own) if has_file_rows else sum(column.numbers is None for column in table.columns)
    return Sheet(
        [*own[:at], *unclashed([column.name for column in added], own), *own[at:]],
        [*table.columns[:at], *added, *table.columns[at:]],
        separator,
        len(own) - at,
    )


def assigned_sheet(assigned: Assignment, names: Sequence[str]) -> Work[Sheet]:
    return clustered_sheet(assigned.points, assigned.added_columns(names))


def _as_column(added: AddedColumn) -> Column:
    name, values, codes = added
    if not isinstance(values, np.ndarray):
        return Column(name, Cells.of([*values, ""])[codes], "category", "describe")
    cells = Cells.of([*map(str, values.tolist()), ""])[codes]
    return Column(name, cells, "number", "describe", np.append(values, np.nan)[codes])


def _with_decimal_comma(column: Column) -> Column:
    if column.numbers is None:
        return column
    cells = column.cells
    return replace(
        column, cells=Cells(cells.buffer.replace(b".", b","), cells.starts, cells.stops), decimal=","
    )


def delimited(sheet: Sheet, separator: str | None = None) -> Work[bytes]:
    """The cells are copied as bytes, since decoding millions of them is the slow part."""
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
