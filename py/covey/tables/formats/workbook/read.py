"""From a workbook's bytes to the table on one of its sheets."""

import io
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain, islice

from covey.archive import read_member
from covey.errors import CoveyError
from covey.tables.formats.damage import refusing_damage
from covey.tables.formats.delimited import split_again
from covey.tables.formats.workbook.book import Book
from covey.tables.formats.workbook.stored_sheet import StoredSheet, stored_sheet
from covey.tables.grid import OPENING_LINES
from covey.tables.infer.numbers import STAGE
from covey.tables.layout.find import find_layout
from covey.tables.table import FileFacts, Located
from covey.wording import listed, quoted
from covey.work import Progress, Work, as_part

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")
_SAMPLED_ROWS = 200
# A cover sheet has few rows with several values, and fewer still with a number among them.
_ROWS_OF_A_TABLE, _NUMERIC_ROWS_OF_A_TABLE = 41, 5


def locate_workbook(content: bytes, found: FileFacts, notes: list[str]) -> Work[Located]:
    """The table on the sheet that `found.reading` asks for, or else on the first that holds one."""
    is_chosen = found.reading.sheet is not None
    sheet = yield from load_sheet(content, found)
    title = str(found.reading.sheet)
    if not is_chosen and (others := [quoted(other) for other in found.sheets if other != title]):
        notes.append(f"Read the sheet {quoted(title)}. The workbook also has {listed(others)}.")
    if sheet.markup.hidden_rows or sheet.markup.hidden_columns:
        found.choices += ("hidden",)
        found.reading = replace(found.reading, hidden=found.reading.hidden or "leave-out")
    grid = yield from as_part(split_again(sheet.grid, notes), STAGE, 1, 1)
    rows = enumerate(grid.lines[:OPENING_LINES].tolist())
    found.opening = [(line, " | ".join(grid.cells[row, :30].texts())[:300]) for row, line in rows]
    columns, origin = yield from as_part(find_layout(grid, found.reading), STAGE, 1, 1)
    if grid is sheet.grid:  # Otherwise its lines are still the sheet's, but its cells are not.
        columns, origin = yield from sheet.as_shown(origin)
    return columns, sheet.without_hidden_rows(origin)


def load_sheet(content: bytes, found: FileFacts) -> Work[StoredSheet]:
    with refusing_damage("This workbook", "Open it in a spreadsheet, and save it again or as CSV."):
        book = yield from as_part(_open_book(content), STAGE, 0, 0)
        found.sheets, found.choices = book.sheets, ("sheet", "header", "decimal")
        title, rows = yield from _choose_sheet(book, found.reading.sheet)
        found.reading = replace(found.reading, sheet=title, separator=None, encoding=None)
        return (yield from stored_sheet(book, title, rows, found.reading))


def _open_book(content: bytes) -> Work[Book]:
    """`content` has passed `unpack`, which checks its unpacked size."""
    # Each library is imported only for its own format, since the page downloads it then.
    if content.startswith(b"PK"):
        from covey.tables.formats.workbook.ods import open_ods
        from covey.tables.formats.workbook.xlsx import open_xlsx

        archive = zipfile.ZipFile(io.BytesIO(content))
        if "content.xml" in archive.namelist():
            return (yield from open_ods((yield from read_member(archive, "content.xml")), content))
        return (yield from open_xlsx(archive, content))
    if _ENCRYPTED in content:
        raise ValueError("encrypted")
    from covey.tables.formats.workbook.xls import XlsBook

    return XlsBook(content)


def _choose_sheet(book: Book, asked: str | None) -> Work[tuple[str, Iterator[list[object]]]]:
    """Its name and its rows."""
    if not book.sheets:
        raise CoveyError("This workbook has no sheet of cells. Choose another file.")
    if asked is not None and asked not in book.sheets:
        sheets = listed([quoted(sheet) for sheet in book.sheets])
        raise CoveyError(f"There is no sheet called {quoted(asked)}. The workbook has {sheets}.")
    scores = {}
    for sheet in book.sheets if asked is None else [asked]:
        yield Progress(STAGE, 0)
        sample = list(islice(rest := book.rows(sheet), _SAMPLED_ROWS))
        rows = [row for row in sample if len(row) - row.count("") > 1]
        numeric = sum(any(isinstance(value, int | float) for value in row) for row in rows)
        if len(rows) >= _ROWS_OF_A_TABLE or numeric >= _NUMERIC_ROWS_OF_A_TABLE:
            return sheet, chain(sample, rest)
        scores[sheet] = numeric if len(rows) > 1 else -1, bool(sample)
    best = max(scores, key=scores.__getitem__)
    return best, book.rows(best)
