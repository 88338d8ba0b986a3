"""From a workbook's bytes to the Table on one of its sheets."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Protocol

import numpy as np

from covey.arrays import Ints
from covey.errors import CoveyError
from covey.tables.formats.a1 import parse_range
from covey.tables.formats.damage import refusing_damage
from covey.tables.formats.delimited import split_again
from covey.tables.formats.workbook.markup import Markup
from covey.tables.formats.workbook.stored_sheet import StoredSheet
from covey.tables.from_grid import table_from_grid
from covey.tables.grid import OPENING_LINES, Grid, GridBuilder
from covey.tables.infer.numbers import STAGE
from covey.tables.table import FileFacts, Reading, Table
from covey.wording import listed, quoted
from covey.work import Progress, Work, as_part

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_SAMPLED_ROWS = 200
# A cover sheet has few rows with several values, and fewer still with a number among them.
_ROWS_OF_A_TABLE, _NUMERIC_ROWS_OF_A_TABLE = 41, 5


class Book(Protocol):
    sheets: list[str]
    """The visible ones first."""

    def first_rows(self, sheet: str, count: int) -> Sequence[Sequence[object]]: ...

    def add_rows(self, sheet: str, builder: GridBuilder) -> Work[tuple[Ints, int]]:
        """Adds the rows, from column A. Gives each one's line, and the first column with a value."""

    def markup(self, sheet: str, shape: tuple[int, int]) -> Work[Markup]: ...


def read_workbook(content: bytes, name: str, found: FileFacts) -> Work[Table]:
    """The table on the sheet that `found.reading` asks for, or else on the first that holds one."""
    asked = found.reading
    with refusing_damage("This workbook", "Open it in a spreadsheet, and save it again or as CSV."):
        book = yield from as_part(open_book(content), STAGE, 0, 0.05)
        found.sheets, found.choices = book.sheets, ("sheet", "header", "decimal")
        title = yield from as_part(_choose_sheet(book, asked.sheet), STAGE, 0.05, 0.05)
        sheet = yield from as_part(load_sheet(book, title, asked), STAGE, 0.05, 0.7)
    others = [quoted(other) for other in book.sheets if other != title and not asked.sheet]
    notes = [f"Read the sheet {quoted(title)}. The workbook also has {listed(others)}."] if others else []
    found.reading = reading = replace(asked, sheet=title, separator=None, encoding=None)
    if sheet.markup.hidden_rows or sheet.markup.hidden_columns:
        found.choices += ("hidden",)
        found.reading = reading = replace(reading, hidden=reading.hidden or "leave-out")
    grid = yield from as_part(split_again(sheet.grid, notes), STAGE, 0.7, 0.7)
    rows = enumerate(grid.lines[:OPENING_LINES].tolist())
    found.opening = [(line, " | ".join(grid.cells[row, :30].texts())[:300]) for row, line in rows]
    if grid is not sheet.grid:  # Its lines are still the sheet's, but its cells are not.
        return (yield from table_from_grid(name, grid, reading, notes, start=0.7, adjust=sheet.hide_rows))
    table = yield from table_from_grid(name, grid, reading, notes, start=0.7, adjust=sheet.as_shown)
    return (yield from as_part(sheet.with_formats(table), STAGE, 1, 1))


def open_book(content: bytes) -> Work[Book]:
    # Each library is imported only for its own format, since the page downloads it then.
    if content.startswith(b"PK"):
        from covey.tables.formats.workbook.calamine_book import open_calamine_book

        return (yield from open_calamine_book(content))
    if _ENCRYPTED in content:
        raise ValueError("encrypted")
    from covey.tables.formats.workbook.xls_book import XlsBook

    return XlsBook(content)


def _choose_sheet(book: Book, asked: str | None) -> Work[str]:
    if not book.sheets:
        raise CoveyError("This workbook has no sheet of cells. Choose another file.")
    if asked is not None:
        if asked not in book.sheets:
            sheets = listed([quoted(sheet) for sheet in book.sheets])
            raise CoveyError(f"There is no sheet called {quoted(asked)}. The workbook has {sheets}.")
        return asked
    scores = {}
    for sheet in book.sheets:
        yield Progress(STAGE, 0)
        sample = book.first_rows(sheet, _SAMPLED_ROWS)
        rows = [row for row in sample if len(row) - row.count("") > 1]
        numeric = sum(any(isinstance(value, int | float) for value in row) for row in rows)
        if len(rows) >= _ROWS_OF_A_TABLE or numeric >= _NUMERIC_ROWS_OF_A_TABLE:
            return sheet
        scores[sheet] = numeric if len(rows) > 1 else -1, bool(sample)
    return max(scores, key=scores.__getitem__)


def load_sheet(book: Book, title: str, reading: Reading) -> Work[StoredSheet]:
    builder = GridBuilder(reading.decimal)
    lines, left = yield from as_part(book.add_rows(title, builder), STAGE, 0, 0.9)
    whole = yield from as_part(builder.grid(lines), STAGE, 0.9, 0.9)
    shape = int(lines.max(initial=0)), whole.cells.starts.shape[1]
    markup = yield from as_part(book.markup(title, shape), STAGE, 0.9, 1)
    rows, columns = parse_range(reading.range) if reading.range else (slice(0, shape[0]), slice(left, None))
    kept = slice(*np.searchsorted(lines - 1, [rows.start, rows.stop or shape[0]]))
    grid: Grid = whole.cropped(kept, columns)
    grid = replace(grid, hidden=np.isin(grid.lines - 1, markup.hidden_rows) if markup.hidden_rows else None)
    is_text = builder.text_flags(whole)
    return StoredSheet(grid, columns.start, whole, is_text, markup, reading)
