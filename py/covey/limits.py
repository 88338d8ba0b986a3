"""What fits in a browser tab. Outside one, the only limit is the machine's memory."""

import sys
from dataclasses import dataclass
from functools import cache


@dataclass(frozen=True)
class Limits:
    file_bytes: int
    """The size of a file, and of what it unpacks to."""
    cells: int
    matrix_rows: int
    """Rows, where the distance between every pair must be held at once."""


# WebAssembly gives 2 GiB an array and 4 GiB in all.
TAB = Limits(file_bytes=250_000_000, cells=25_000_000, matrix_rows=20_000)


@cache
def current() -> Limits:
    """The limits where this code is running. Check them before allocating."""
    if sys.platform == "emscripten":
        return TAB
    import psutil

    memory = psutil.virtual_memory().total
    return Limits(file_bytes=memory // 8, cells=memory // 64, matrix_rows=int((memory / 5) ** 0.5))
