"""The calls to calamine."""

import io
from collections.abc import Iterable, Iterator
from itertools import repeat
from typing import Any

import python_calamine as calamine

from covey.tables.grid import check_cells


def open_bytes(content: bytes) -> Any:
    return calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))


def sheet_names(book: Any) -> list[str]:
    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    return [s.name for s in sorted(sheets, key=lambda s: s.visible != calamine.SheetVisibleEnum.Visible)]


def sheet_rows(books: Iterable[Any], sheet: str) -> Iterator[list[object]]:
    """From A1. Each of the `books` holds the next stretch of the sheet's rows."""
    line = 0
    for book in books:
        loaded = book.get_sheet_by_name(sheet, load_merged_cells=False)
        if loaded.height:
            top, left = loaded.start
            check_cells((top + loaded.height) * (left + loaded.width))
            yield from repeat([], top - line)
            yield from ([""] * left + row for row in loaded.to_python(preserve_errors=True))
            line = top + loaded.height
