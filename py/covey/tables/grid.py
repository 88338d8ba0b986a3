"""A file's rows of cells, before anything is known about which of them are the table."""

import io
import operator
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import chain, islice
from typing import Any

import numpy as np

from covey import limits
from covey.arrays import Flags, Ints
from covey.errors import CoveyError
from covey.tables.cells import Cells, Offsets, offset_type, spell
from covey.tables.infer.numbers import STAGE
from covey.work import Progress, Work

OPENING_LINES = 30
"""How many of a file's first lines are shown beside the choices for reading it."""
_BLOCK_CELLS = 20_000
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

    def cropped(self, rows: slice, columns: slice) -> "Grid":
        widths = self.widths[rows].clip(columns.start, columns.stop) - columns.start
        return Grid(self.cells[rows, columns], widths, self.lines[rows])

    def texts(self, row: int) -> list[str]:
        return [text.strip() for text in self.cells[row].texts()]


def check_cells(count: int) -> None:
    limit = limits.current().cells
    if count > limit:
        raise CoveyError(
            f"This table has over {limit:,} cells, which is as many as fit here. "
            "Save fewer rows or columns, or use the covey command on a machine with enough memory."
        )


def _check_columns(count: int) -> None:
    limit = limits.current().cells // _CELLS_A_COLUMN
    if count > limit:
        raise CoveyError(
            f"This table has {count:,} columns, and there is room for {limit:,}. Save it with those as rows, "
            "and choose to transpose it, or check that its lines are not all run together."
        )


def check_bytes(size: int, what: str) -> None:
    limit = limits.current().file_bytes
    if size > limit:
        raise CoveyError(
            f"{what} is over {limit / 1e6:,.0f} MB, which is as much as fits here. "
            "Save fewer rows or columns, or use the covey command on a machine with enough memory."
        )


class GridBuilder:
    """Gathers a grid's cells a block at a time."""

    def __init__(self, decimal: str | None = None, source: bytes = b"") -> None:
        """While the blocks only repeat `source`, the text that they were split from, it is not copied."""
        self._decimal, self._source = decimal or ".", source
        self._text = io.BytesIO()
        self._starts: Offsets = np.empty(0, np.int32)
        self._stops: Offsets = np.empty(0, np.int32)
        self._widths = [np.zeros(0, np.int64)]
        self._is_text = [np.zeros(0, np.bool_)]
        self._size = self._count = 0

    def extend(self, cells: Cells, widths: Ints, expected: int = 0) -> None:
        """Adds rows, given their cells end to end and the number in each. `expected` guesses the total."""
        size, count = self._size + len(cells.buffer), self._count + len(cells)
        check_cells(count)
        kind = offset_type(size)
        if count > len(self._starts) or kind is not offset_type(self._size):
            room = min(max(expected or 2 * count, count + count // 8), limits.current().cells)
            self._starts = _with_room(self._starts[: self._count], room, kind)
            self._stops = _with_room(self._stops[: self._count], room, kind)
        if self._source and not self._source.startswith(cells.buffer, self._size):
            self._text.write(memoryview(self._source)[: self._size])
            self._source = b""
        if not self._source:
            self._text.write(cells.buffer)
        np.add(cells.starts, kind(self._size), out=self._starts[self._count : count])
        np.add(cells.stops, kind(self._size), out=self._stops[self._count : count])
        self._widths.append(widths)
        self._size, self._count = size, count

    def add(self, rows: Iterable[Sequence[object]], count: int, width: int) -> Work[None]:
        """Adds `count` rows of typed values, as a workbook or a DataFrame holds them, written out as text."""
        check_cells(count * width)
        remaining, done = iter(rows), 0
        while block := list(islice(remaining, 1 + _BLOCK_CELLS // max(width, 1))):
            values = list(chain.from_iterable(block))
            texts = [spell(value, self._decimal) for value in values]
            self._is_text.append(np.fromiter(map(operator.is_, values, texts), np.bool_, len(texts)))
            # A workbook stores a repeated text once, so it can be far larger as a table than as a file.
            check_bytes(self._size + sum(map(len, texts)), "The text in this table")
            self.extend(Cells.of(texts), np.array([len(row) for row in block], np.int64), count * width)
            done += len(block)
            yield Progress(STAGE, done / max(count, done))

    def text_flags(self, grid: Grid) -> Flags:
        """Which cells of `grid`, all of which came through `add`, were texts."""
        flags = np.zeros(grid.cells.starts.shape, np.bool_)
        flags[np.arange(grid.cells.starts.shape[1]) < grid.widths[:, None]] = np.concatenate(self._is_text)
        return flags

    def grid(self, lines: Ints | None = None) -> Work[Grid]:
        widths = np.concatenate(self._widths)
        shape = len(widths), int(widths.max(initial=0))
        check_cells(shape[0] * shape[1])
        _check_columns(shape[1])
        starts, stops = self._starts[: self._count], self._stops[: self._count]
        if len(starts) < shape[0] * shape[1]:
            starts = yield from _padded(starts, widths, shape[1])
            stops = yield from _padded(stops, widths, shape[1])
        numbers = np.arange(1, len(widths) + 1, dtype=np.int64) if lines is None else lines
        text = self._source or self._text.getvalue()
        return Grid(Cells(text, starts, stops).reshape(*shape), widths, numbers)


def _with_room(offsets: Offsets, room: int, kind: type[np.signedinteger[Any]]) -> Offsets:
    longer = np.empty(room, kind)
    longer[: len(offsets)] = offsets
    return longer


def _padded(offsets: Offsets, widths: Ints, width: int) -> Work[Offsets]:
    """With zeros after the cells of each short row."""
    padded, step, done = np.zeros((len(widths), width), offsets.dtype), 1 + 10 * _BLOCK_CELLS // width, 0
    for row in range(0, len(widths), step):
        yield Progress(STAGE, 1)
        counts = widths[row : row + step]
        start, done = done, done + int(counts.sum())
        padded[row : row + step][np.arange(width) < counts[:, None]] = offsets[start:done]
    return padded


def grid_of_values(
    rows: Iterable[Sequence[object]], count: int, width: int, decimal: str | None
) -> Work[Grid]:
    builder = GridBuilder(decimal)
    yield from builder.add(rows, count, width)
    return (yield from builder.grid())
