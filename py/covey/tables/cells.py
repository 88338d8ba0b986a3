"""Many texts as spans of one buffer, so that a million cells cost no Python objects.

Nor does finding the distinct values of a long column, which goes by hashing.
"""

import datetime
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from covey.arrays import Flags, Floats, Ints
from covey.kernels.loader import loops
from covey.work import Progress, Work

TEXT_BLOCK = 40_000
"""How many cells can be made Python texts between two reports of progress."""

Offsets = NDArray[np.signedinteger[Any]]
_BLOCK = 4_000


def offset_type(size: int) -> type[np.signedinteger[Any]]:
    """The narrowest type that can point into `size` bytes."""
    return np.int32 if size < 2**31 - 1 else np.int64


@dataclass(eq=False)
class Cells:
    """Cell i is the UTF-8 text `buffer[starts[i]:stops[i]]`. Indexes like an array of any shape."""

    buffer: bytes
    starts: Offsets
    stops: Offsets

    @staticmethod
    def of(texts: Sequence[str]) -> "Cells":
        joined = "".join(texts)
        buffer = joined.encode(errors="replace")
        pieces = texts if len(buffer) == len(joined) else [text.encode(errors="replace") for text in texts]
        lengths = np.fromiter(map(len, pieces), offset_type(len(buffer)), len(texts))
        stops = np.cumsum(lengths, dtype=lengths.dtype)
        return Cells(buffer, stops - lengths, stops)

    @staticmethod
    def join(parts: Sequence["Cells"]) -> "Cells":
        """The parts end to end."""
        stored = [part for part in parts if isinstance(part, StoredNumbers)]
        if len(stored) == len(parts) and len({part.values.dtype for part in stored}) == 1:
            return StoredNumbers(np.concatenate([part.values for part in stored]), stored[0].decimal)
        starts = np.concatenate([part.starts for part in parts])
        stops = np.concatenate([part.stops for part in parts])
        buffers = {id(part.buffer): part.buffer for part in parts}  # Most parts share theirs.
        if len(buffers) == 1:
            return Cells(parts[0].buffer, starts, stops)
        edges = np.cumsum([0, *map(len, buffers.values())], dtype=np.int64)
        shifts = dict(zip(buffers, edges.astype(offset_type(edges[-1])), strict=False))
        shift = np.repeat([shifts[id(part.buffer)] for part in parts], [len(part) for part in parts])
        return Cells(b"".join(buffers.values()), starts + shift, stops + shift)

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, index: Any) -> "Cells":
        return Cells(self.buffer, self.starts[index], self.stops[index])

    def reshape(self, *shape: int) -> "Cells":
        return Cells(self.buffer, self.starts.reshape(shape), self.stops.reshape(shape))

    def only(self, kept: Flags) -> "Cells":
        """With the other cells empty."""
        return Cells(self.buffer, self.starts, np.where(kept, self.stops, self.starts))

    @property
    def lengths(self) -> Offsets:
        return self.stops - self.starts

    def texts(self) -> list[str]:
        buffer = self.buffer
        spans = zip(self.starts.ravel().tolist(), self.stops.ravel().tolist(), strict=True)
        return [buffer[start:stop].decode() for start, stop in spans]

    def sample(self, count: int) -> list[str]:
        """Up to about `count` texts, evenly spread."""
        return self[:: max(1, len(self) // count)].texts()


class StoredNumbers(Cells):
    """Cells that came as numbers, with NaN for a blank. They are written out only if someone reads them.

    A part of them has a buffer of its own.
    """

    def __init__(self, values: np.ndarray, decimal: str) -> None:
        self.values, self.decimal = values, decimal

    @cached_property
    def _written(self) -> Cells:
        return Cells.of(self.texts()).reshape(*self.values.shape)

    def __getattr__(self, name: str) -> Any:
        if name not in ("buffer", "starts", "stops"):
            raise AttributeError(name)
        return getattr(self._written, name)

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: Any) -> Cells:
        return type(self)(np.asarray(self.values[index]), self.decimal)

    def reshape(self, *shape: int) -> Cells:
        return StoredNumbers(self.values.reshape(shape), self.decimal)

    def texts(self) -> list[str]:
        return [spell(value, self.decimal) for value in self.values.ravel().tolist()]


def spell(value: object, decimal: str) -> str:
    if isinstance(value, float):
        return float.__repr__(value).removesuffix(".0").replace(".", decimal) if value == value else ""
    if isinstance(value, str):
        return value
    if isinstance(value, bool):
        return "TRUE" if value else "FALSE"
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, datetime.timedelta):  # In hours, as a spreadsheet shows it.
        length = datetime.timedelta(seconds=abs(value.total_seconds()))
        hours, rest = str(length % datetime.timedelta(days=1)).split(":", 1)
        return f"{'-' if value.days < 0 else ''}{length.days * 24 + int(hours)}:{rest}"
    if isinstance(value, Decimal):
        return str(value).replace(".", decimal)
    if isinstance(value, bytes):  # Some programs write texts to Parquet without saying that they are.
        text = value.decode(errors="replace")
        return value.hex() if "\ufffd" in text else text
    return "" if value is None else str(value)


def columns_a_report(column: Cells) -> int:
    """How many columns as long as this can have a quick look between two reports of progress."""
    return 1 + TEXT_BLOCK // (len(column) + 100)


def cell_bytes(cells: Cells) -> list[bytes]:
    buffer = cells.buffer
    return [
        buffer[start:stop] for start, stop in zip(cells.starts.tolist(), cells.stops.tolist(), strict=True)
    ]


def byte_at(cells: Cells, place: int | Offsets) -> NDArray[np.uint8]:
    """Each cell's byte at `place`, from 0; or 0 if it has none there."""
    codes = np.frombuffer(cells.buffer or b" ", np.uint8).take(cells.starts + place, mode="clip")
    return codes * (cells.lengths > np.maximum(place, 0))


def has_byte(cells: Cells, place: int, among: bytes) -> Flags:
    wanted = np.zeros(256, np.bool_)
    wanted[list(among)] = True
    return wanted.take(byte_at(cells, place))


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
