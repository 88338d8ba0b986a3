"""A set of rows as text: numbers and ranges from 1, such as "3,7-9".

Scattered rows of a large table would make a link too long, so they may also be "bits:" and one bit a row,
first row highest, in URL-safe Base64 without padding.
"""

import re
from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Iterable, Mapping

import numpy as np

from covey.arrays import Flags, Ints
from covey.prepare.recipe.parsers import Expected

_BITS = "bits:"
_PACKED = re.compile(rf"{_BITS}[\w-]+", re.ASCII)
_RANGE = re.compile(r"([1-9][0-9]{0,14})(?:-([1-9][0-9]{0,14}))?")
# Up to this many ranges stay legible, even where bits would be shorter.
_LEGIBLE_RANGES = 200
_RANGE_CHARACTERS, _ROWS_A_CHARACTER = 7, 6
_EXPECTED = "row numbers from 1, such as 3,7-9"


def parse(value: object) -> str:
    """From the text, from row numbers, or from one bool a row."""
    if isinstance(value, str):
        if value.startswith(_BITS):
            # One character more than a multiple of four is no Base64.
            if not _PACKED.fullmatch(value) or len(value.removeprefix(_BITS)) % 4 == 1:
                raise Expected(_EXPECTED)
            return value
        _ranges(text := re.sub(r"\s*([,-])\s*", r"\1", value.strip()))
        return text
    many = isinstance(value, Iterable) and not isinstance(value, Mapping)
    numbers = np.array(list(value) if many else [value], object)  # type: ignore[call-overload]
    if all(isinstance(each, bool | np.bool_) for each in numbers) and many and numbers.any():
        return spell(np.flatnonzero(numbers))
    if not len(numbers) or not all(_RANGE.fullmatch(str(each)) and str(each).isdigit() for each in numbers):
        raise Expected(_EXPECTED)
    return spell(np.unique(numbers.astype(np.int64)) - 1)


def spell(rows: Ints) -> str:
    """`rows` count from 0, and rise. There is at least one."""
    breaks = np.flatnonzero(np.diff(rows) > 1)
    if len(breaks) > max(_LEGIBLE_RANGES, rows[-1] / (_RANGE_CHARACTERS * _ROWS_A_CHARACTER)):
        flags = np.zeros(rows[-1] + 1, bool)
        flags[rows] = True
        return _BITS + urlsafe_b64encode(np.packbits(flags).tobytes()).decode().rstrip("=")
    firsts, lasts = rows[np.append(0, breaks + 1)] + 1, rows[np.append(breaks, -1)] + 1
    pairs = zip(firsts.tolist(), lasts.tolist(), strict=True)
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in pairs)


def last_row(text: str) -> int:
    """Counted from 1."""
    if text.startswith(_BITS):
        return int(np.flatnonzero(_unpacked(text)).max(initial=-1)) + 1
    return max(last for _, last in _ranges(text))


def flags_of(text: str | None, count: int) -> Flags:
    """One flag for each of the first `count` rows."""
    flags = np.zeros(count, bool)
    if text and text.startswith(_BITS):
        bits = _unpacked(text)[:count]
        flags[: len(bits)] = bits
    elif text:
        for first, last in _ranges(text):
            flags[first - 1 : last] = True
    return flags


def _unpacked(text: str) -> Flags:
    packed = urlsafe_b64decode(text.removeprefix(_BITS) + "==")
    return np.unpackbits(np.frombuffer(packed, np.uint8)).astype(bool)


def _ranges(text: str) -> list[tuple[int, int]]:
    ranges = []
    for part in text.split(","):
        if not (match := _RANGE.fullmatch(part)) or int(match[1]) > int(match[2] or match[1]):
            raise Expected(_EXPECTED)
        ranges.append((int(match[1]), int(match[2] or match[1])))
    return ranges
