"""A small worksheet that is meant to be read, in which each cell has a style of its own."""

import math
import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from covey.export.tables.sheet import STAGE
from covey.export.tables.workbook_cells import Shared, text_cell
from covey.tables.formats.a1 import column_letters
from covey.tables.table import GENERAL_FORMAT, NumberFormat
from covey.work import Progress, Work


@dataclass(frozen=True)
class Style:
    number_format: NumberFormat = GENERAL_FORMAT
    bold: bool = False
    fill: str | None = None
    """As RRGGBB."""
    align: str = "general"
    vertical: str = "top"
    wraps: bool = False


@dataclass(frozen=True)
class Cell:
    value: str | float | None
    style: Style = Style()


@dataclass(frozen=True)
class SummarySheet:
    name: str
    rows: Sequence[Sequence[Cell]]
    """The first is the heading, which stays in view."""
    widths: Sequence[int]
    """In characters."""

    def xml(self, shared: Shared, styles: Mapping[Style, int]) -> Work[str]:
        """What goes inside the worksheet's element. `styles` gives each one's place in `cellXfs`."""
        columns = "".join(
            f'<col min="{place}" max="{place}" width="{width}" customWidth="1"/>'
            for place, width in enumerate(self.widths, 1)
        )
        opening = (
            '<sheetPr><pageSetUpPr fitToPage="1"/></sheetPr>'
            '<sheetViews><sheetView workbookViewId="0" showGridLines="0">'
            '<pane xSplit="1" ySplit="1" topLeftCell="B2" activePane="bottomRight" state="frozen"/>'
            f"</sheetView></sheetViews><cols>{columns}</cols><sheetData>"
        )
        letters = [column_letters(place).encode() for place in range(len(self.widths))]
        rows = []
        for line, row in enumerate(self.rows, 1):
            yield Progress(STAGE, 0)
            cells = (
                b'<c r="%b%d"%b' % (at, line, _spelt(cell, shared, styles[cell.style]))
                for cell, at in zip(row, letters, strict=False)
            )
            rows.append(b'<row r="%d"%b>%b</row>' % (line, self._height(row), b"".join(cells)))
        ending = '</sheetData><pageSetup orientation="landscape" fitToHeight="0"/>'
        return opening + b"".join(rows).decode() + ending

    def _height(self, row: Sequence[Cell]) -> bytes:
        """Not every spreadsheet makes room for wrapped text by itself."""
        lines = [
            sum(len(textwrap.wrap(part, width - 2)) for part in cell.value.splitlines())
            for cell, width in zip(row, self.widths, strict=False)
            if cell.style.wraps and isinstance(cell.value, str)
        ]
        return (
            b' ht="%d" customHeight="1"' % min(400, 15 * max(lines) + 4) if max(lines, default=0) > 1 else b""
        )


def _spelt(cell: Cell, shared: Shared, place: int) -> bytes:
    style = b' s="%d"' % place
    if isinstance(cell.value, str) and cell.value:
        return text_cell(shared, cell.value.encode(errors="replace"), style)
    if isinstance(cell.value, int | float) and math.isfinite(cell.value):
        return b"%b><v>%r</v></c>" % (style, cell.value)
    return style + b"/>"
