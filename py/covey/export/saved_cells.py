"""A table's cells as two flat arrays: their text end to end, a column at a time, and their lengths."""

import numpy as np

from covey.export.sheet import cell_bytes
from covey.tables.cells import Cells, offset_type
from covey.tables.grid import check_cells
from covey.tables.table import Table
from covey.work import Progress, Work

_BLOCK_ROWS = 50_000


def pack_cells(table: Table) -> Work[tuple[bytes, bytes]]:
    texts = []
    for place, column in enumerate(table.columns):
        for start in range(0, table.row_count, _BLOCK_ROWS):
            texts.append(b"".join(cell_bytes(column.cells[start : start + _BLOCK_ROWS])))
            yield Progress("Packing", (place + start / table.row_count) / len(table.columns))
    lengths = (column.cells.lengths.astype("<u4").tobytes() for column in table.columns)
    return b"".join(texts), b"".join(lengths)


def unpack_cells(text: bytes, packed_lengths: bytes, width: int) -> list[Cells]:
    lengths = np.frombuffer(packed_lengths, "<u4")
    check_cells(len(lengths))
    if not len(lengths) or lengths.sum(dtype=np.uint64) != len(text):
        raise ValueError("its cells do not fit their lengths")
    edges = np.zeros(len(lengths) + 1, offset_type(len(text)))
    np.cumsum(lengths, dtype=edges.dtype, out=edges[1:])
    if not text.isascii():
        text.decode()
        if (np.frombuffer(text, np.uint8)[edges[edges < len(text)]] >> 6 == 0b10).any():
            raise ValueError("a cell starts in the middle of a character")
    starts, stops = edges[:-1].reshape(width, -1), edges[1:].reshape(width, -1)
    return [Cells(text, *spans) for spans in zip(starts, stops, strict=True)]
