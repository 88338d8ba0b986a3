"""The distinct values of a long column, by hashing, with no Python object for each cell."""

from collections.abc import Callable

import numpy as np

from covey.arrays import Floats, Ints
from covey.kernels.loader import loops
from covey.tables.cells import Cells, StoredNumbers
from covey.work import Progress, Work

_BLOCK = 4_000


def arrays_of(cells: Cells) -> tuple[np.ndarray, Ints, Ints]:
    return np.frombuffer(cells.buffer, np.uint8), cells.starts.astype(np.int64), cells.stops.astype(np.int64)


def distinct(values: Cells | Ints | Floats) -> tuple[Ints, Ints]:
    """Where each distinct value first occurs, rising, and each value's index among those."""
    firsts, codes = np.empty(len(values), np.int64), np.empty(len(values), np.int64)
    if isinstance(values, StoredNumbers):
        stored = values.values
        is_float = stored.dtype.kind == "f"
        values = (
            np.where(stored == stored, stored.astype(float), np.nan) if is_float else stored.astype(np.int64)
        )
    if isinstance(values, Cells):
        loops.hash_cells(*arrays_of(values), keys := np.empty_like(codes))
    else:
        keys = (values + 0).view(np.int64)  # The sum makes -0.0 plain 0.0.
    # A small table of slots stays in the CPU's cache, so those are tried first.
    slots = 2**10
    while (count := loops.distinct_keys(keys, np.zeros((slots, 2), np.int64), firsts, codes)) < 0:
        slots = min(16 * slots, 2 << len(keys).bit_length())
    return firsts[:count].copy(), codes


def read_each(cells: Cells, read: Callable[[str], object]) -> Work[np.ndarray]:
    """What `read` makes of each cell. It is called once for each distinct text."""
    (firsts, codes), blocks = distinct(cells), []
    for start in range(0, len(firsts), _BLOCK):
        yield Progress("Reading the table", start / len(firsts))
        blocks.append(np.array(list(map(read, cells[firsts[start : start + _BLOCK]].texts()))))
    return np.concatenate(blocks)[codes] if blocks else np.zeros(0, np.bool_)
