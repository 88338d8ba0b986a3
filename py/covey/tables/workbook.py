"""XLSX, XLS and ODS, through calamine."""

import io
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from covey.errors import CoveyError
from covey.tables.grid import Grid, check_cells, grid_of_values
from covey.tables.wording import listed, quoted
from covey.work import Progress, Work

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Workbook:
    def __init__(self, content: bytes) -> None:
        import python_calamine as calamine

        with _refusing_damage():
            self._book = calamine.CalamineWorkbook.from_filelike(io.BytesIO(content))
            sheets = [s for s in self._book.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible)
        self.sheets = [sheet.name for sheet in sheets]

    def grid(self, name: str | None, decimal: str | None) -> Work[tuple[str, Grid]]:
        """The sheet called `name`, or else the first that holds a table."""
        if not self.sheets:
            raise CoveyError("This workbook has no sheet of cells. Choose another file.")
        if name is not None and name not in self.sheets:
            sheets = listed([quoted(sheet) for sheet in self.sheets])
            raise CoveyError(f"There is no sheet called {quoted(name)}. The workbook has {sheets}.")
        best, most = None, -1
        for candidate in self.sheets if name is None else [name]:
            yield Progress("Opening the workbook", 0)
            with _refusing_damage():
                sheet = self._book.get_sheet_by_name(candidate, load_merged_cells=False)
                check_cells(sheet.height * sheet.width)
                opening = sheet.to_python(nrows=200) if sheet.height else []
            # A cover sheet has few rows with several values, and fewer still with a number among them.
            rows = [row for row in opening if len(row) - row.count("") > 1]
            numbers = sum(any(isinstance(value, int | float) for value in row) for row in rows)
            merit = 3 if numbers > 1 or len(rows) > 40 else 2 if len(rows) > 1 else bool(opening)
            if merit > most:
                best, most = sheet, merit
            if merit == 3:
                break
        assert best is not None
        with _refusing_damage():
            rows_of_sheet = best.iter_rows() if best.height else []
            grid = yield from grid_of_values(rows_of_sheet, best.height, best.width, decimal)
        skipped = (best.end[0] + 1 - len(grid.lines)) if best.end else 0
        return best.name, replace(grid, lines=grid.lines + skipped)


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
