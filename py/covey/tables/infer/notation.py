"""What a column's cells mean beyond plain numbers: durations, flags, limits, and marks or codes for a blank.

Each is found from the column as a whole, and kept, so that the same cells can be read again in the same way.
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from covey.arrays import Flags, Floats
from covey.tables.cells import Cells, read_each
from covey.tables.infer.durations import parse_duration
from covey.tables.infer.numbers import parse, read_numbers
from covey.work import Work

# Statistical offices put letters in alphabetical order after a figure: "9.0 bp" is a break, and provisional.
_FLAG = re.compile(r"(.*?[\d%:]) *(?: (?=[a-z])a?b?c?d?e?f?i?n?p?r?s?u?z?|[*†‡]+|\([a-zA-Z]\)|\[[a-z]\])")
_LIMIT = re.compile(r"(?:([<≤])=?|[>≥]=?) *(.+)|(.*\d)\+")
_WITHHELD = re.compile(r"\*+|[†‡]|\([A-Z]{1,2}\)|\[[a-z]{1,3}\]|:[a-z]{1,3}")
_SYMBOLS = re.compile(r"(?!\++$)[^\w\s]{1,8}|[xX]{1,3}")
_PART = r"(\d{1,3}(?:[.,]\d+)?) ?"
_DEGREES = re.compile(
    rf"""([NSEW]?) ?{_PART}(?:[°º˚] ?(?:{_PART}['′’] ?(?:{_PART}(?:["″”]|'') ?)?)?)?([NSEW]?)"""
)
_SAMPLE = 4_000

_NINES = [10.0**digits - 1 for digits in range(2, 10)]
_CODES = {
    sign * code for code in (*_NINES, 99.9, 99.99, 999.9, 999.99, 9999.9, 999.25) for sign in (-1, 1)
} | {-9}
# Surveys number their other kinds of blank, such as "refused", next to the first.
_FURTHER_CODES = {
    sign * code for n in _NINES for code in (n - 1, n - 2, n / 9 * 8, n / 9 * 7) for sign in (-1, 1)
}
# How far outside the other values a code lies, in their range: if it is repeated, and if it comes once.
_FAR, _VERY_FAR = 3, 10
_FEWEST_VALUES = 5


@dataclass(frozen=True)
class Notation:
    durations: bool = False
    """25:10 and 1:05:00 are so many seconds."""
    flags: bool = False
    """A flag after a number, as in "9.0 b" or "12*", is passed over."""
    limits: bool = False
    """"<0.5" is half its limit, as is usual below a limit of detection. ">50" and "50+" are the limit."""
    marks: tuple[str, ...] = ()
    """Blanks, such as "**"."""
    codes: tuple[float, ...] = ()
    """Numbers that stand for a blank, such as -999."""
    compass: str = ""
    """"NS" for latitudes such as 0.29° S, and "EW" for longitudes. South and west are negative."""

    def parse(self, text: str, decimal: str) -> float:
        """What it makes of a cell that is no plain number: NaN for a blank, and infinity for a stray."""
        text, value = text.strip(), None
        if text in self.marks:
            return math.nan
        if self.durations:
            value = parse_duration(text)
        elif self.compass:
            value = _parse_degrees(text, self.compass)
        elif self.flags:
            value = parse_flagged(text, decimal)
        if value is None and self.limits:
            value = parse_limit(text, decimal)
        return math.inf if value is None else value


PLAIN = Notation()


def _parse_degrees(text: str, compass: str) -> float | None:
    found = _DEGREES.fullmatch(text)
    if not found or (letter := found[1] + found[5]) not in ("", *compass):
        return None
    parts = (float(part.replace(",", ".")) for part in found.groups("0")[1:4])
    degrees = sum(part / unit for part, unit in zip(parts, (1, 60, 3600), strict=True))
    if degrees > (90 if compass == "NS" else 360):
        return None
    return -degrees if letter == compass[1] else degrees


def find_compass(texts: Sequence[str]) -> str:
    """The `Notation.compass` of a column's filled cells, if they are latitudes or longitudes."""
    for compass in ("NS", "EW"):
        marked = "\n".join(
            t for t in texts if _parse_degrees(t, compass) is not None and t.strip(compass) != t
        )
        # With no degree sign, 12.5 N may be newtons and 12E a seat.
        is_plain = re.search("[°º˚]", marked) or (set(compass) <= set(marked) and re.search("[.,]", marked))
        if is_plain and marked.count("\n") + 1 > 0.8 * len(texts):
            return compass
    return ""


def parse_flagged(text: str, decimal: str) -> float | None:
    flagged = _FLAG.fullmatch(text[:60])
    number = _parse_either(flagged[1], decimal) if flagged else None
    return number[0] if number and (parse(text, decimal) or (0, "s"))[1] == "s" else None


def parse_limit(text: str, decimal: str) -> float | None:
    limit = _LIMIT.fullmatch(text[:60])
    number = _parse_either(limit[2] or limit[3], decimal) if limit else None
    if not limit or not number or not math.isfinite(number[0]):
        return None
    return number[0] / 2 if limit[1] and number[0] > 0 else number[0]


def _parse_either(text: str, decimal: str) -> tuple[float, str] | None:
    """A spreadsheet saves numbers with its own decimal mark, but leaves a text like "<0.5" as typed."""
    return parse(text, decimal) or parse(text, "," if decimal == "." else ".")


def is_notated(text: str) -> bool:
    """Whether some notation could read `text`."""
    readings = (read(text, ".") for read in (parse_flagged, parse_limit))
    return bool(_WITHHELD.fullmatch(text)) or any(value is not None for value in readings)


def find_notation(strays: Cells, numbers: Floats, decimal: str) -> Notation:
    """The notation that reads most of a column's `strays`, given the `numbers` in its other cells."""
    if not (counts := Counter(text.strip() for text in strays.sample(_SAMPLE))):
        return PLAIN
    values = numbers[~np.isnan(numbers)]
    is_levels = len(values) and np.isin(values[:_SAMPLE], np.arange(26)).all()  # X is then a chromosome.
    marks = [
        text
        for text, count in counts.items()
        if _WITHHELD.fullmatch(text)
        or (count > 1 and _SYMBOLS.fullmatch(text) and not (is_levels and text == "X"))
    ]
    return Notation(
        flags=any(parse_flagged(text, decimal) is not None for text in counts),
        # With no number beside them, "<18" and "65+" are the names of bands.
        limits=bool(len(values)) and any(parse_limit(text, decimal) is not None for text in counts),
        marks=tuple(sorted(marks)),
    )


def could_hold_codes(low: float, high: float) -> bool:
    return low in _CODES or high in _CODES


def find_blank_codes(numbers: Floats) -> tuple[float, ...]:
    """Those of -999, 99 and the like that are far outside the column's other values."""
    if not could_hold_codes(np.fmin.reduce(numbers), np.fmax.reduce(numbers)):
        return ()
    is_suspect = np.isin(numbers, [*_CODES, *_FURTHER_CODES])
    rest = numbers[~is_suspect & ~np.isnan(numbers)]
    if len(rest) < _FEWEST_VALUES or rest.min() == rest.max():
        return ()
    low, high, codes = rest.min(), rest.max(), []
    for code, count in Counter(numbers[is_suspect].tolist()).items():
        distance = max(low - code, code - high) / (high - low)
        is_telling = count > 1 or abs(code) >= (999 if code < 0 else 9999)
        # Among counts that are often 0, one large count is ordinary.
        is_far = distance > _FAR if is_telling else distance > _VERY_FAR and (code < 0 or np.median(rest) > 0)
        if is_far or (code < 0 <= low and (is_telling or (distance > 1 and code != -9))):
            codes.append(code)
    return () if _CODES.isdisjoint(codes) else tuple(sorted(codes))


def apply_notation(
    cells: Cells, numbers: Floats, strays: Flags, decimal: str, notation: Notation
) -> Work[None]:
    """Changes `numbers` and `strays`, which are as `read_numbers` gives them."""
    if notation == PLAIN:
        return
    numbers[strays] = yield from read_each(cells[strays], lambda text: notation.parse(text, decimal))
    strays &= np.isinf(numbers)
    numbers[strays] = np.nan
    if notation.codes:
        numbers[np.isin(numbers, notation.codes)] = np.nan


def read_notated(cells: Cells, decimal: str, notation: Notation) -> Work[tuple[Floats, Flags]]:
    """As `read_numbers`, in a notation that is known."""
    numbers, strays = yield from read_numbers(cells, decimal)
    if notation.durations:  # A bare number among durations could be minutes or seconds.
        strays |= np.abs(numbers) > 0
    yield from apply_notation(cells, numbers, strays, decimal, notation)
    return numbers, strays
