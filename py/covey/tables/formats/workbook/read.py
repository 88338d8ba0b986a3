"""XLSX, XLS and ODS, through calamine."""

import io
import re
import zipfile
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import islice
from typing import Any

import numpy as np

from covey.errors import CoveyError
from covey.tables.formats.compressed import members_of
from covey.tables.formats.workbook.extent import check_ods_extent, check_xlsx_extent
from covey.tables.formats.workbook.number_formats import column_formats
from covey.tables.grid import Grid, GridBuilder, check_cells
from covey.tables.table import Table
from covey.wording import listed, quoted
from covey.work import Progress, Work, as_part

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_STAGE = "Opening the workbook"
_IS_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch
_ERROR_CELL = re.compile(rb'(<c [^<>]{0,80}t=")e"')
_PIECE_BYTES = 1_500_000
_NO_ROWS = b"<worksheet><sheetData></sheetData></worksheet>"


def open_workbook(content: bytes) -> Work["Workbook"]:
    members = (yield from members_of(content)) if content.startswith(b"PK") else {}
    for name, member in members.items():
        if name == "content.xml":
            yield from check_ods_extent(member)
        elif name.endswith(".xml"):
            yield from check_xlsx_extent(member)
    return Workbook(content, members)


class Workbook:
    """calamine cannot be interrupted, so a long XLSX is given to it as several books of a few rows each."""

    def __init__(self, content: bytes, members: Mapping[str, bytes]) -> None:
        import python_calamine as calamine

        # calamine gives an error such as #N/A as an empty cell, and an export would lose it.
        spelt = {
            n: _ERROR_CELL.sub(rb'\1str"', x) for n, x in members.items() if _IS_SHEET(n) and b' t="e"' in x
        }
        self._members = members = {**members, **spelt}
        self._content = None if spelt else content
        self._margin = 0
        # Each piece carries all the shared strings. Pieces of no less than their size keep the work linear.
        size = max(_PIECE_BYTES, len(members.get("xl/sharedStrings.xml", b"")))
        self._edges = {n: _edges(xml, size) for n, xml in members.items() if _IS_SHEET(n)}
        self._count = max([1, *(len(edges) - 1 for edges in self._edges.values())])
        with _refusing_damage():
            self._first = self._piece(0)
            sheets = [s for s in self._first.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible)
        self.sheets = [sheet.name for sheet in sheets]

    def grid(self, name: str | None, decimal: str | None) -> Work[tuple[str, Grid]]:
        """The sheet called `name`, or else the first that holds a table."""
        sheet = yield from self._choose(name)
        builder, lines, left = GridBuilder(decimal), [np.zeros(0, np.int64)], []
        for index in range(self._count):
            yield Progress(_STAGE, index / self._count)
            with _refusing_damage():
                if index:
                    sheet = self._piece(index).get_sheet_by_name(sheet.name, load_merged_cells=False)
                if not sheet.height:
                    continue
                (top, column), (bottom, _) = sheet.start, sheet.end
                check_cells((bottom + 1) * sheet.width)
                # iter_rows starts at the sheet's first row, however far down the values start.
                rows = sheet.to_python() if index else islice(sheet.iter_rows(), top, None)
                adding = builder.add(
                    ([""] * column + row for row in rows), sheet.height, column + sheet.width
                )
                yield from as_part(adding, _STAGE, index / self._count, (index + 1) / self._count)
            lines.append(np.arange(top + 1, bottom + 2, dtype=np.int64))
            left.append(column)
        grid, margin = (yield from builder.grid()), min(left, default=0)
        self._margin = margin
        return sheet.name, Grid(grid.cells[:, margin:], grid.widths - margin, np.concatenate(lines))

    def with_formats(self, table: Table) -> Work[Table]:
        """`table`, which came from the last `grid`, with the format of each of its columns."""
        origin = table.origin
        if not origin or origin.lines is None or not origin.places:
            return table
        rows = int(origin.lines[0]), int(origin.lines[-1])
        formats = yield from column_formats(self._members, str(table.reading.sheet), *rows)
        columns = [
            replace(column, number_format=formats.get(self._margin + place))
            for column, place in zip(table.columns, origin.places, strict=True)
        ]
        return replace(table, columns=columns)

    def _choose(self, name: str | None) -> Work[Any]:
        if not self.sheets:
            raise CoveyError("This workbook has no sheet of cells. Choose another file.")
        if name is not None and name not in self.sheets:
            sheets = listed([quoted(sheet) for sheet in self.sheets])
            raise CoveyError(f"There is no sheet called {quoted(name)}. The workbook has {sheets}.")
        best, most = None, -1
        for candidate in self.sheets if name is None else [name]:
            yield Progress(_STAGE, 0)
            with _refusing_damage():
                sheet = self._first.get_sheet_by_name(candidate, load_merged_cells=False)
                check_cells(sheet.height * sheet.width)
                opening = sheet.to_python(nrows=200) if sheet.height else []
            # A cover sheet has few rows with several values, and fewer still with a number among them.
            rows = [row for row in opening if len(row) - row.count("") > 1]
            numbers = sum(any(isinstance(value, int | float) for value in row) for row in rows)
            merit = 7 if len(rows) > 40 else 2 + min(5, numbers) if len(rows) > 1 else bool(opening)
            if merit > most:
                best, most = sheet, merit
            if merit == 7:
                break
        return best

    def _piece(self, index: int) -> Any:
        """The workbook with only the `index`th stretch of rows in each sheet."""
        import python_calamine as calamine

        if self._count == 1 and self._content:
            return calamine.CalamineWorkbook.from_filelike(io.BytesIO(self._content))
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, member in self._members.items():
                if edges := self._edges.get(name):
                    rows = member[edges[index] : edges[index + 1]] if index + 1 < len(edges) else b""
                    archive.writestr(name, member[: edges[0]] + rows + b"</sheetData></worksheet>")
                elif name.endswith((".xml", ".rels")) and not name.startswith(("xl/pivot", "xl/calcChain")):
                    archive.writestr(name, member if not (index and name in self._edges) else _NO_ROWS)
        packed.seek(0)
        return calamine.CalamineWorkbook.from_filelike(packed)


def _edges(sheet: bytes, size: int) -> list[int]:
    """Where to cut a sheet's XML between rows. Empty if its rows do not say where they belong."""
    edges, end = [sheet.find(b"<sheetData>") + len(b"<sheetData>")], sheet.rfind(b"</sheetData>")
    if end < 0 or not sheet.startswith(b'<row r="', edges[0]):
        return []
    while (edge := sheet.find(b'<row r="', edges[-1] + size, end)) >= 0:
        edges.append(edge)
    return [*edges, end]


@contextmanager
def _refusing_damage() -> Iterator[None]:
    try:
        yield
    except (CoveyError, MemoryError, KeyboardInterrupt, GeneratorExit):
        raise
    except BaseException as error:  # A panic in calamine is not an Exception.
        if type(error).__name__ == "PasswordError":
            raise CoveyError("This workbook is locked with a password. Save a copy without one.") from error
        raise CoveyError(
            f"This workbook cannot be read ({quoted(str(error))}). "
            "Open it in a spreadsheet, and save it again or as CSV."
        ) from error
