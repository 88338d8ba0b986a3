"""Many strings as two flat arrays, so that a million names cost the page no parsing."""

from dataclasses import dataclass

import numpy as np

from covey.arrays import Ints
from covey.chunks import in_parts
from covey.tables.table import Column
from covey.work import Work


@dataclass(frozen=True)
class Texts:
    """Strings laid end to end. The page reads one with `textAt`."""

    utf8: bytes
    ends: Ints
    """Where each string stops in `utf8`."""


def packed_texts(column: Column, rows: Ints, stage: str) -> Work[Texts]:
    blocks, lengths = [], np.empty(len(rows), np.int64)

    def pack(part: slice) -> None:
        encoded = [text.encode(errors="replace") for text in column.texts(rows[part])]
        blocks.append(b"".join(encoded))
        lengths[part] = list(map(len, encoded))

    yield from in_parts(len(rows), 8, pack, stage)
    return Texts(b"".join(blocks), lengths.cumsum())
