"""What a column holds: numbers, categories, dates or free text."""

import re
from collections import Counter
from dataclasses import replace

import numpy as np

from covey.arrays import Flags, Floats
from covey.tables.cells import Cells, StoredNumbers, has_byte
from covey.tables.infer.blanks import AMONG_NUMBERS
from covey.tables.infer.durations import are_durations
from covey.tables.infer.headings import names_a_measure
from covey.tables.infer.notation import (
    Notation,
    apply_notation,
    find_blank_codes,
    find_compass,
    find_notation,
    is_notated,
    read_notated,
)
from covey.tables.infer.numbers import is_number, parse, plain_numbers, read_numbers
from covey.tables.programs import heading_words
from covey.tables.table import Column, ColumnType, Origin, Reading
from covey.work import Work

SAMPLE = 200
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


def are_months(cells: Cells) -> bool:
    """Whether the cells are like 03.2024, which would also pass for a number."""
    if len(cells) < 3 or cells.stops[0] - cells.starts[0] != len("03.2024"):
        return False
    return all(map(_MONTH_AND_YEAR.fullmatch, cells.sample(SAMPLE)))


def find_type(column: Column, place: int, origin: Origin, reading: Reading) -> Work[Column]:
    """`column` with its kind, and its numbers if it has any. It stands at `place` in its file."""
    cells, decimal = column.cells, "," if place in origin.decimal_commas else reading.decimal or "."
    name, is_feature = heading_words(column.name), origin.roles.get(place) == "feature"
    if are_months(cells):
        return replace(column, kind="date")
    filled = _filled_sample(cells, decimal)
    if words := [text for text in filled if not is_number(text)]:
        compass = find_compass(filled)
        if compass or are_durations(filled, name, is_declared=is_feature or place in origin.durations):
            notation = Notation(durations=not compass, compass=compass)
            return (yield from with_numbers(column, decimal, notation))
        if sum(not is_notated(text) for text in words) * 2 > len(filled):
            return replace(column, kind=text_kind(cells))

    numbers, strays = yield from read_numbers(cells, decimal)
    if strays.any() and not origin.decimal:  # A column that only reads with the other mark gets that one.
        other = "." if decimal == "," else ","
        if all(parse(text, other) or is_notated(text.strip()) for text in cells[strays].sample(20)):
            retry, left = yield from read_numbers(cells, other)
            if left.sum() < strays.sum() and not (left & ~strays).any():
                numbers, strays, decimal = retry, left, other
    notation = find_notation(cells[strays], numbers, decimal)
    if reading.blank_codes != "keep":
        notation = replace(notation, codes=find_blank_codes(numbers))
    yield from apply_notation(cells, numbers, strays, decimal, notation)
    if not (count := int(np.count_nonzero(~np.isnan(numbers)))):
        return replace(column, kind=text_kind(cells))
    if not (is_feature or names_a_measure(name)) and _are_codes(cells, numbers):
        return replace(column, kind="category" if text_kind(cells) == "category" else "text")
    column = replace(column, strays=np.flatnonzero(strays))
    if _is_mixed(cells, numbers, strays, count):
        return replace(column, kind=text_kind(cells))
    return replace(column, kind="number", numbers=numbers, decimal=decimal, notation=notation)


def with_numbers(column: Column, decimal: str, notation: Notation) -> Work[Column]:
    """`column` read in a way that is known."""
    numbers, strays = yield from read_notated(column.cells, decimal, notation)
    rows = np.flatnonzero(strays)
    return replace(column, kind="number", numbers=numbers, decimal=decimal, strays=rows, notation=notation)


def _filled_sample(cells: Cells, decimal: str) -> list[str]:
    """Some of the cells that are not blank, or none if they are all plain numbers."""
    sample = cells[:: max(1, len(cells) // SAMPLE)]
    if not np.isnan(plain_numbers(sample, decimal)).any():
        return []
    filled = _filled(sample.texts())
    if len(filled) < 10 and len(cells) > len(sample):  # A sparse column: look where it has something.
        filled += _filled(cells[cells.lengths > 2].sample(SAMPLE))
    return filled


def _filled(texts: list[str]) -> list[str]:
    return [text for text in map(str.strip, texts) if text.lower() not in AMONG_NUMBERS]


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
    filled = _filled(cells.sample(50))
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
    filled = _filled(cells.sample(2000))
    some = filled[:: max(1, len(filled) // 50)]
    if some and sum(bool(_DATE.fullmatch(text)) for text in some) >= 0.8 * len(some):
        return "date"
    distinct = len(set(filled))
    repeats = distinct * 2 <= len(filled) or (distinct < len(filled) and distinct <= 6)
    return "category" if filled and repeats else "text"
