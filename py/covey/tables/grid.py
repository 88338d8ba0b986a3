"""A file's rows of cells, before anything is known about which of them are the table."""

import datetime
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np

from covey import limits
from covey.arrays import Ints
from covey.errors import CoveyError
from covey.tables.cells import Cells
from covey.tables.numbers import STAGE
from covey.work import Progress, Work

_BLOCK_CELLS = 20_000


@dataclass(frozen=True, eq=False)
class Grid:
    cells: Cells
    """Rows by columns. Short rows are padded with empty cells."""
    widths: Ints
    """How many cells each row has in the file."""
    lines: Ints
    """Each row's line in the file, from 1."""

    @staticmethod
    def of(cells: Cells, widths: Ints, lines: Ints) -> "Grid":
        """From all the rows' cells, end to end."""
        shape = len(widths), int(widths.max(initial=0))
        check_cells(shape[0] * shape[1])
        if len(cells) == shape[0] * shape[1]:
            return Grid(cells.reshape(*shape), widths, lines)
        present = np.arange(shape[1]) < widths[:, None]
        starts, stops = np.zeros(shape, cells.starts.dtype), np.zeros(shape, cells.stops.dtype)
        starts[present], stops[present] = cells.starts, cells.stops
        return Grid(Cells(cells.buffer, starts, stops), widths, lines)

    def texts(self, row: int) -> list[str]:
        return [text.strip() for text in self.cells[row].texts()]


def check_cells(count: int) -> None:
    limit = limits.current().cells
    if count > limit:
        raise CoveyError(
            f"This table has over {limit:,} cells, which is as many as fit here. "
            "Save fewer rows or columns, or use the covey command on a machine with enough memory."
        )


def check_bytes(size: int, what: str) -> None:
    limit = limits.current().file_bytes
    if size > limit:
        raise CoveyError(
            f"{what} is over {limit / 1e6:,.0f} MB, which is as much as fits here. "
            "Save fewer rows or columns, or use the covey command on a machine with enough memory."
        )


def grid_of_values(
    rows: Iterable[Sequence[object]], count: int, width: int, decimal: str | None
) -> Work[Grid]:
    """`count` rows of typed values, as a workbook or a DataFrame holds them, written out as text."""
    check_cells(count * width)
    parts, size = [Cells.of([])], 0
    widths: list[int] = []
    remaining = iter(rows)
    while block := list(islice(remaining, 1 + _BLOCK_CELLS // max(width, 1))):
        texts = [spell(value, decimal or ".") for value in chain.from_iterable(block)]
        # A workbook stores a repeated text once, so it can be far larger as a table than as a file.
        size += sum(map(len, texts))
        check_bytes(size, "The text in this table")
        parts.append(Cells.of(texts))
        widths += map(len, block)
        yield Progress(STAGE, len(widths) / max(count, len(widths)))
    return Grid.of(
        Cells.join(parts), np.array(widths, np.int64), np.arange(1, len(widths) + 1, dtype=np.int64)
    )


def spell(value: object, decimal: str) -> str:
    if isinstance(value, str):
        return value
    if isinstance(value, float):
        return float.__repr__(value).removesuffix(".0").replace(".", decimal) if value == value else ""
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return "" if value is None else str(value)
