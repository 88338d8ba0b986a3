"""A1 notation: how spreadsheets name columns and ranges of cells."""

import re

from covey.errors import CoveyError
from covey.wording import quoted

_RANGE = re.compile(r"([A-Z]{0,3})([1-9]\d{0,8}|):([A-Z]{0,3})([1-9]\d{0,8}|)")


def column_index(letters: bytes) -> int:
    """0 for A, 26 for AA."""
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters))) - 1


def column_letters(index: int) -> str:
    """A for 0, AA for 26."""
    return (column_letters(index // 26 - 1) if index >= 26 else "") + chr(ord("A") + index % 26)


def parse_range(text: str) -> tuple[slice, slice]:
    """The rows and columns, from 0, of a range such as B2:F40, B:F, 2:40 or B2:F."""
    match = _RANGE.fullmatch(text.strip().upper().replace("$", ""))
    if not match or not (match[1] or match[2]) or not (match[3] or match[4]):
        raise CoveyError(f"{quoted(text)} is not a range of cells. Write it like B2:F40.")
    left, top, right, bottom = match.groups()
    return (
        slice(int(top or 1) - 1, int(bottom) if bottom else None),
        slice(column_index(left.encode() or b"A"), column_index(right.encode()) + 1 if right else None),
    )
