"""A table's cells as two flat arrays: their text end to end, a column at a time, and their lengths."""

import io

import numpy as np

from covey.tables.cells import Cells, cell_bytes, has_byte, offset_type
from covey.tables.grid import check_cells
from covey.tables.table import Table
from covey.work import Progress, Work

_BLOCK_ROWS = 50_000
_INSIDE_A_CHARACTER = bytes(range(0x80, 0xC0))


def pack_cells(table: Table) -> Work[tuple[bytes, bytes]]:
    text, lengths = io.BytesIO(), io.BytesIO()
    for place, column in enumerate(table.columns):
        for start in range(0, table.row_count, _BLOCK_ROWS):
            cells = column.cells[start : start + _BLOCK_ROWS]
            text.write(b"".join(cell_bytes(cells)))
            lengths.write(cells.lengths.astype("<u4").tobytes())
            yield Progress("Packing", (place + start / table.row_count) / len(table.columns))
    return text.getvalue(), lengths.getvalue()


def unpack_cells(text: bytes, packed_lengths: bytes, width: int) -> Work[list[Cells]]:
    """Raises ValueError unless every cell is whole UTF-8."""
    lengths = np.frombuffer(packed_lengths, "<u4")
    check_cells(len(lengths))
    if not len(lengths) or lengths.sum(dtype=np.uint64) != len(text):
        raise ValueError("its cells do not fit their lengths")
    columns: list[Cells] = []
    start = 0
    for own in lengths.reshape(width, -1):
        edges = start + np.cumsum(np.insert(own, 0, 0), dtype=offset_type(len(text)))
        cells, stop = Cells(text, edges[:-1], edges[1:]), int(edges[-1])
        if len(text[start:stop].decode()) < stop - start and has_byte(cells, 0, _INSIDE_A_CHARACTER).any():
            raise ValueError("a cell starts inside a character")
        columns.append(cells)
        start = stop
        yield Progress("Unpacking", len(columns) / width)
    return columns
