"""A file's rows of cells, before anything is known about which of them are the table."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice

import numpy as np

from covey import limits
from covey.arrays import Flags, Ints
from covey.errors import CoveyError
from covey.tables.cells import TEXT_BLOCK, Cells, byte_at, spell
from covey.tables.infer.numbers import STAGE
from covey.work import Progress, Work

OPENING_LINES = 30
"""How many of a file's first lines are shown beside the choices for reading it."""
# What a column costs in time and memory, however short it is.
_CELLS_A_COLUMN = 100


@dataclass(frozen=True, eq=False)
class Grid:
    cells: Cells
    """Rows by columns. Short rows are padded with empty cells."""
    widths: Ints
    """How many cells each row has in the file."""
    lines: Ints
    """Each row's line in the file, from 1."""
    hidden: Flags | None = None
    """Which rows a workbook hides or filters out."""

    @cached_property
    def initials(self) -> np.ndarray:
        """The byte that each row opens with, or 0. It rules most rows out of being anything but a row."""
        return np.asarray(byte_at(self.cells[:, :1], 0).max(axis=1, initial=0))

    def cropped(self, rows: slice, columns: slice) -> "Grid":
        widths = self.widths[rows].clip(columns.start, columns.stop) - columns.start
        hidden = None if self.hidden is None else self.hidden[rows]
        return Grid(self.cells[rows, columns], widths, self.lines[rows], hidden)

    def columns(self) -> list[Cells]:
        return [self.cells[:, place] for place in range(self.cells.starts.shape[1])]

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


def grid_of_cells(cells: Cells, widths: Ints, lines: Ints) -> Work[Grid]:
    """From the rows' cells end to end, and the number in each row."""
    width, most = int(widths.max(initial=0)), limits.current().cells // _CELLS_A_COLUMN
    check_cells(len(widths) * width)
    if width > most:
        raise CoveyError(
            f"This table has {width:,} columns, and there is room for {most:,}. Save it with those as rows, "
            "and choose to transpose it, or check that its lines are not all run together."
        )
    if len(cells) == len(widths) * width:
        return Grid(cells.reshape(len(widths), width), widths, lines)
    spans = np.zeros((2, len(widths), width), cells.starts.dtype)
    is_given = np.arange(width) < widths[:, None]
    for padded, offsets in zip(spans, (cells.starts, cells.stops), strict=True):
        yield Progress(STAGE, 1)
        padded[is_given] = offsets
    return Grid(Cells(cells.buffer, *spans), widths, lines)


def grid_of_values(rows: Iterable[Sequence[object]], decimal: str | None = None) -> Work[Grid]:
    """From rows of typed values, as a workbook or JSON holds them."""
    widths = []

    def measured() -> Iterator[Sequence[object]]:
        for row in rows:
            widths.append(len(row))
            yield row

    cells = yield from written_out(chain.from_iterable(measured()), decimal or ".")
    lines = np.arange(1, len(widths) + 1, dtype=np.int64)
    return (yield from grid_of_cells(cells, np.array(widths, np.int64), lines))


def written_out(values: Iterable[object], decimal: str, size: int = 0) -> Work[Cells]:
    """Typed values as text. `size` is the bytes of text that their table has already."""
    remaining, blocks, count = iter(values), [Cells.of([])], 0
    while texts := [spell(value, decimal) for value in islice(remaining, TEXT_BLOCK // 2)]:
        size, count = size + sum(map(len, texts)), count + len(texts)
        check_cells(count)
        # A file may store a repeated text once, and so be far larger as a table.
        check_bytes(size, "The text in this table")
        blocks.append(Cells.of(texts))
        yield Progress(STAGE, count / (count + 10 * TEXT_BLOCK))
    return Cells.join(blocks)
