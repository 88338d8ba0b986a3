"""What a column holds: numbers, categories, dates or free text."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from covey.arrays import Flags, Floats
from covey.tables.cells import Cells, StoredNumbers, has_byte
from covey.tables.infer.blanks import AMONG_NUMBERS
from covey.tables.infer.durations import are_durations
from covey.tables.infer.notation import (
    PLAIN,
    Notation,
    apply_notation,
    find_blank_codes,
    find_compass,
    find_notation,
    is_notated,
    read_notated,
)
from covey.tables.infer.numbers import EITHER_MARK, is_number, parse, plain_numbers, read_numbers
from covey.tables.infer.summary import Summary
from covey.tables.table import ColumnType
from covey.work import Work

SAMPLE = 200
_ENOUGH_VOTES = 100
MOST_EXACT = 1e15
"""A whole number below this keeps all its digits."""
_MONTH = r"(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DAY = (
    r"\d{4}([-/.])\d\d?\2\d\d?|\d\d?([-/.])\d\d?\3(\d{4}|\d\d)|\d{4}[-/][01]\d|[01]?\d/\d{4}|\d{4}[- ]?Q[1-4]"
    rf"|(\d\d?[-. ]+)?{_MONTH}[- ]\d{{2,4}}|(\w{{3,9}},? )?{_MONTH} \d\d?(st|nd|rd|th)?,? \d{{4}}"
)
_TIME = r"\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([AP]M)? ?(Z|[A-Z]{3,4})?([-+]\d\d?:?(\d\d)?)?"
_DATE = re.compile(rf"({_DAY})([T ,]+{_TIME})?|{_TIME}", re.IGNORECASE)
_MONTH_AND_YEAR = re.compile(r"(0[1-9]|1[0-2])\.(19|20)\d\d")
_ALMOST_NUMBER = re.compile(
    r"[<>≤≥~≈]?=? ?[-+]?[$€£]?\d[\d,]*(\.\d+)?( ?[^\d\s,._-][^\d]{0,11}| ?[±/] ?[\d.,]+)?"
)


@dataclass(frozen=True, eq=False)
class ColumnContents:
    kind: ColumnType
    numbers: Floats | None = None
    decimal: str = "."
    strays: Flags | None = None
    """Set where some cells of a column of numbers are words, even if that made it text."""
    notation: Notation = PLAIN
    summary: Summary | None = None
    """Of `numbers`, if it came with them."""


@dataclass(frozen=True)
class Hints:
    """What is known of a column before its cells are read."""

    name: str
    """Its heading's words."""
    is_measure: bool
    """If so, 007 is seven."""
    is_duration: bool
    """Whether its file stores it as lengths of time."""
    may_differ: bool
    """If so, a column that only reads with the other decimal mark gets that one."""
    keeps_codes: bool


def find_decimal(columns: Sequence[Cells]) -> str | None:
    """The decimal mark, if any number in a sample of the table can be read in only one way."""
    votes: Counter[str] = Counter()
    for cells in columns[:60]:
        if len(votes) == 1 and votes.total() > _ENOUGH_VOTES:
            break
        texts = cells.sample(40)
        marked = [text for text in texts if "." in text or "," in text]
        if marked and sum(map(is_number, marked)) * 2 > len(marked):
            votes.update(mark for text in marked if (mark := _only_mark(text)))
    return max(votes, key=votes.__getitem__, default=None)


def _only_mark(text: str) -> str | None:
    point, comma = parse(text, "."), parse(text, ",")
    return None if bool(point) == bool(comma) else "." if point else ","


def ambiguous_row(cells: Cells, mark: str) -> int | None:
    """The first row like 1,234 or 1.234, if no row shows whether `mark` is the decimal mark."""
    rows = np.flatnonzero(cells.lengths > 1)
    first = None
    for start in range(0, len(rows), 1000):
        block = rows[start : start + 1000]
        for row, text in zip(block.tolist(), cells[block].texts(), strict=True):
            if mark in text and _only_mark(text):
                return None
            if first is None and mark in text and EITHER_MARK.fullmatch(text):
                first = row
    return first


def are_months(cells: Cells) -> bool:
    """Whether the cells are like 03.2024, which would also pass for a number."""
    if len(cells) < 3 or cells.stops[0] - cells.starts[0] != len("03.2024"):
        return False
    return all(map(_MONTH_AND_YEAR.fullmatch, cells.sample(SAMPLE)))


def find_contents(cells: Cells, decimal: str, hints: Hints) -> Work[ColumnContents]:
    if are_months(cells):
        return ColumnContents("date")
    sample = cells[:: max(1, len(cells) // SAMPLE)]
    if np.isnan(plain_numbers(sample, decimal)).any():
        texts = [text.strip() for text in sample.texts()]
        filled = [text for text in texts if text.lower() not in AMONG_NUMBERS]
        if len(filled) < 10 and len(cells) > len(sample):  # A sparse column: look where it has something.
            texts = [text.strip() for text in cells[cells.lengths > 2].sample(SAMPLE)]
            filled += [text for text in texts if text.lower() not in AMONG_NUMBERS]
        words = [text for text in filled if not is_number(text)]
        if words:
            compass = find_compass(filled)
            if compass or are_durations(filled, hints.name, is_declared=hints.is_duration):
                notation = Notation(durations=not compass, compass=compass)
                numbers, strays = yield from read_notated(cells, decimal, notation)
                return ColumnContents("number", numbers, decimal, strays if strays.any() else None, notation)
            words = [text for text in words if not is_notated(text)]
        if len(words) * 2 > len(filled):
            return ColumnContents(text_kind(cells))

    numbers, strays = yield from read_numbers(cells, decimal)
    if hints.may_differ and strays.any():
        other = "." if decimal == "," else ","
        unread = [text.strip() for text in cells[strays].sample(20) if not parse(text, other)]
        if all(map(is_notated, unread)):
            retry, left = yield from read_numbers(cells, other)
            if left.sum() < strays.sum() and not (left & ~strays).any():
                numbers, strays, decimal = retry, left, other
    notation = PLAIN
    if strays.any():
        notation = find_notation(cells[strays], numbers, decimal)
    if not hints.keeps_codes:
        notation = replace(notation, codes=find_blank_codes(numbers))
    if notation != PLAIN:
        yield from apply_notation(cells, numbers, strays, decimal, notation)
    count, stray_count = int(np.count_nonzero(~np.isnan(numbers))), int(np.count_nonzero(strays))
    if not count:
        return ColumnContents(text_kind(cells))
    if not hints.is_measure and _are_codes(cells, numbers):
        return ColumnContents("category" if text_kind(cells) == "category" else "text")
    if not stray_count:
        return ColumnContents("number", numbers, decimal, notation=notation)
    if _is_mixed(cells, numbers, strays, count):
        return ColumnContents(text_kind(cells), strays=strays)
    return ColumnContents("number", numbers, decimal, strays, notation)


def _is_mixed(cells: Cells, numbers: Floats, strays: Flags, count: int) -> bool:
    """Whether the words are too many, or too regular, to be slips: age bands, or chromosomes X and Y."""
    words = Counter(text.strip() for text in cells[strays].sample(2000) if not is_number(text))
    if not words:
        return False
    are_levels = all(len(word) <= 2 or any(map(str.isdigit, word)) for word in words)
    if are_levels and len(words) <= 3 and min(words.values()) >= 3:
        levels = np.unique(numbers[~np.isnan(numbers)])
        if len(levels) <= 25 and np.isin(levels, np.arange(26)).all():
            return True
    return len(words) > 3 and int(strays.sum()) * 4 > count


def _are_codes(cells: Cells, numbers: Floats) -> bool:
    """Whether the cells have digits that a number would not keep, as 00123 and card numbers do."""
    if (numbers[:50] % 1 > 0).any():
        return False
    if any(text.startswith(('="0', "'0")) and len(text) > 4 for text in cells.sample(50)):
        return not (numbers % 1 > 0).any()
    too_long = any(text.strip().isdigit() for text in cells[np.abs(numbers) >= MOST_EXACT].sample(20))
    return too_long or (has_zero_ahead(cells, 3) and not (numbers % 1 > 0).any())


def almost_numbers(cells: Cells) -> str | None:
    """An example, if a column of text is nearly all like "7.5k", "<0.01" or "12.5 ± 0.2"."""
    filled = [text for text in map(str.strip, cells.sample(50)) if text.lower() not in AMONG_NUMBERS]
    like = [text for text in filled if _ALMOST_NUMBER.fullmatch(text)]
    return (
        next((text for text in like if not is_number(text)), None) if len(like) > 0.8 * len(filled) else None
    )


def has_zero_ahead(cells: Cells, digits: int) -> bool:
    """Whether a cell is at least so many digits, of which the first is a zero."""
    if isinstance(cells, StoredNumbers):
        return False
    return any(map(str.isdigit, cells[has_byte(cells, 0, b"0") & (cells.lengths >= digits)].sample(20)))


def text_kind(cells: Cells) -> ColumnType:
    texts = [text.strip() for text in cells.sample(2000)]
    filled = [text for text in texts if text.lower() not in AMONG_NUMBERS]
    some = filled[:: max(1, len(filled) // 50)]
    if some and sum(bool(_DATE.fullmatch(text)) for text in some) >= 0.8 * len(some):
        return "date"
    distinct = len(set(filled))
    repeats = distinct * 2 <= len(filled) or (distinct < len(filled) and distinct <= 6)
    return "category" if filled and repeats else "text"
