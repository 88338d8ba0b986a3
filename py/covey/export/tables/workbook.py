"""Sheets as XLSX: the user's table, and small summaries in which each cell has a style of its own."""

import io
import math
import re
import textwrap
import zipfile
from collections.abc import Sequence
from functools import partial
from itertools import count
from typing import NamedTuple

import numpy as np

from covey.errors import CoveyError
from covey.export.tables.sheet import STAGE, Sheet
from covey.export.tables.workbook_cells import spell_cells
from covey.export.tables.xlsx_file import Style, XlsxFile
from covey.tables.cells import Cells
from covey.tables.formats.a1 import column_letters
from covey.tables.table import GENERAL_FORMAT, TEXT_FORMAT, Column, Table
from covey.work import Progress, Work

MOST_ROWS, MOST_COLUMNS = 1_048_575, 16_384


class Cell(NamedTuple):
    value: str | float | None
    style: Style = Style()


class SummarySheet(NamedTuple):
    name: str
    rows: Sequence[Sequence[Cell]]
    """The first is the heading, which stays in view."""
    widths: Sequence[int]
    """In characters."""


def workbook(sheet: Sheet, summaries: Sequence[SummarySheet] = (), **others: Sheet) -> Work[bytes]:
    """The rows, then any `summaries`, and then any `others` that fit, under their names."""
    if len(sheet.columns) > MOST_COLUMNS and sheet.spare:
        sheet = _without_spare_columns(sheet)
    _check_size(sheet.row_count, len(sheet.columns))
    others = {name: other for name, other in others.items() if len(other.columns) <= MOST_COLUMNS}
    most_bytes = sum(5 * int(c.cells.lengths.sum(dtype=np.int64)) + 100 * len(c.cells) for c in sheet.columns)
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        file = XlsxFile(archive, ["Clusters", *(summary.name for summary in summaries), *others], most_bytes)
        yield from _write_table(file, sheet)
        for summary in summaries:
            yield from _write_summary(file, summary)
        for other in others.values():
            yield from _write_table(file, other)
        yield from file.finish()
    return content.getvalue()


def _write_table(file: XlsxFile, sheet: Sheet) -> Work[None]:
    settings = f"""<dimension ref="A1:{column_letters(len(sheet.columns) - 1)}{sheet.row_count + 1}"/>
<sheetViews><sheetView workbookViewId="0">
<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>"""
    widths = map(_width, sheet.headings, sheet.columns)
    template, lines = _row_template(len(sheet.columns)), count(1)
    with file.worksheet(settings, widths) as stream:

        def write(block: list[list[bytes]]) -> None:
            rows = zip(*block, strict=True)
            stream.write(b"".join((template % row).replace(b"\1", b"%d" % next(lines)) for row in rows))

        write([[file.text(text.encode(errors="replace"), Style(bold=True))] for text in sheet.headings])
        yield from sheet.spell(partial(spell_cells, file), write)


def _write_summary(file: XlsxFile, summary: SummarySheet) -> Work[None]:
    settings = """<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>
<sheetViews><sheetView workbookViewId="0" showGridLines="0">
<pane xSplit="1" ySplit="1" topLeftCell="B2" activePane="bottomRight" state="frozen"/>
</sheetView></sheetViews>"""
    with file.worksheet(
        settings, summary.widths, '<pageSetup orientation="landscape" fitToHeight="0"/>'
    ) as stream:
        for line, row in enumerate(summary.rows, 1):
            yield Progress(STAGE, 1)
            cells, lines = [], 1
            for (value, plain), width in zip(row, summary.widths, strict=False):
                style = plain._replace(vertical="top")
                if isinstance(value, str) and value:
                    cells.append(file.text(value.encode(errors="replace"), style))
                    parts = value.splitlines() if style.wraps else []
                    lines = max(lines, sum(len(textwrap.wrap(part, width - 2)) for part in parts))
                elif isinstance(value, int | float) and math.isfinite(value):
                    cells.append(file.number(value, style))
                else:
                    cells.append(file.style(style) + b"/>")
            # Not every spreadsheet makes room for wrapped text by itself.
            height = f' ht="{min(400, 15 * lines + 4)}" customHeight="1"' if lines > 1 else ""
            stream.write((_row_template(len(cells), height) % tuple(cells)).replace(b"\1", b"%d" % line))


def _row_template(width: int, attributes: str = "") -> bytes:
    """The row's number will take the place of a byte that no cell's XML can hold."""
    cells = "".join(f'<c r="{column_letters(place)}\1"%b' for place in range(width))
    return f'<row r="\1"{attributes}>{cells}</row>'.encode()


def check_fits(table: Table) -> None:
    """Refuses a table that is plainly too large, before any work is spent on it."""
    _check_size(table.row_count, len(table.columns))


def _check_size(rows: int, columns: int) -> None:
    for size, most, what in ((rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns")):
        if size > most:
            raise CoveyError(
                f"This table has {size:,} {what}, and a workbook holds only {most:,}. Save it as CSV."
            )


def _without_spare_columns(sheet: Sheet) -> Sheet:
    """Samples by 20,000 genes fit in no workbook, but what is wanted is each sample's cluster."""
    notice = f"The {sheet.spare:,} columns of numbers do not fit in a workbook. The CSV has them."
    empty = Column(notice, Cells.of([""] * sheet.row_count), "text", "ignore")
    return Sheet([*sheet.headings[: -sheet.spare], notice], [*sheet.columns[: -sheet.spare], empty])


def _width(heading: str, column: Column) -> int:
    """A spreadsheet shows #### for a number that its format has made too wide."""
    longest, shown = int(column.cells[:200].lengths.max()), column.number_format
    if shown not in (None, GENERAL_FORMAT, TEXT_FORMAT):
        longest += 15 if re.search("mmmm|dddd", str(shown)) else 7
    return min(40, 3 + max(len(heading), longest))
