"""What is wrong with a column's numbers, and what was assumed about them, in words."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from covey.arrays import Floats, Ints
from covey.tables.cells import StoredNumbers, columns_a_report, has_byte
from covey.tables.infer.column_types import almost_numbers, has_zero_ahead, text_kind
from covey.tables.infer.decimal_mark import ambiguous_row
from covey.tables.infer.notation import PLAIN
from covey.tables.infer.numbers import STAGE, is_number
from covey.tables.infer.role_rules import ID, POSTCODE, SERIAL
from covey.tables.table import Column, Origin, Reading, Table
from covey.wording import flag, listed, quoted
from covey.work import Progress, Work

LEAVE_IT_OUT = ", leave the column out,"
_MOST_SLIPS = 0.1
AS_WORDS = "not read as numbers"


@dataclass(frozen=True)
class OddCell:
    row: int
    column: int
    sentence: str


def first_odd_cell(table: Table, features: Collection[str]) -> OddCell | None:
    """Among the `features`, the first word that was read as a blank."""
    odd = [
        (place, column, rows)
        for place, column in enumerate(table.columns)
        if column.name in features and column.numbers is not None and not column.fault
        if len(rows := _strays_in_use(column, table.left_out))
    ]
    if not odd:
        return None
    place, column, rows = odd[0]
    cell = f"{quoted(column.texts(rows[:1])[0])} in row {rows[0] + 1:,} of {quoted(column.name)}"
    others = ", as were other odd cells" if len(odd) > 1 or len(rows) > 1 else ""
    return OddCell(int(rows[0]), place, f"{cell} was read as a blank{others}.")


def _strays_in_use(column: Column, left_out: Collection[int]) -> Ints:
    return np.setdiff1d(column.strays, list(left_out)) if len(column.strays) else column.strays


def check_columns(
    columns: Sequence[Column], origin: Origin, reading: Reading, left_out: Collection[int], notes: list[str]
) -> Work[list[Column]]:
    """The columns with their faults. Adds to `notes` what was assumed about them."""
    checker = _Checker(origin, reading, columns, notes)
    checked, step = [], columns_a_report(columns[0].cells)
    for place, column in enumerate(columns):
        if len(column.strays) or checker.doubted or not place % step:
            yield Progress(STAGE, 1)
        checked.append(checker.check(column, _strays_in_use(column, left_out)))
        if checked[-1].numbers is None:
            yield from checked[-1].find_blank()
    if checker.thousands:
        notes.append(
            f"Commas separate thousands in {listed(checker.thousands)}. If not, choose the decimal mark."
        )
    names: dict[str, list[str]] = {}
    for column in checked:
        for sentence in _notation_notes(column) if column.numbers is not None else ():
            names.setdefault(sentence, []).append(quoted(column.name))
    notes += [f"In {listed(each)}, {sentence}" for sentence, each in names.items()]
    return checked


class _Checker:
    def __init__(self, origin: Origin, reading: Reading, columns: Sequence[Column], notes: list[str]) -> None:
        self.origin, self.reading, self.notes = origin, reading, notes
        self.label = next((column for column in columns if column.role == "label"), None)
        self.thousands: list[str] = []
        # With no number that settles the decimal mark, these marks are in doubt wherever they appear.
        buffer = b"" if reading.decimal else columns[-1].cells.buffer
        marks = ",." if reading.separator in (";", "\t") else ","
        self.doubted = [mark for mark in marks if mark.encode() in buffer]

    def check(self, column: Column, strays: Ints) -> Column:
        if column.numbers is not None and _is_code(column):
            return replace(column, kind=text_kind(column.cells), numbers=None, notation=PLAIN)
        if len(strays):
            return self.check_strays(column, strays)
        if column.numbers is not None:
            is_settled = not self.doubted or (column.decimal == "," and self.origin.decimal_commas)
            return column if is_settled else self.check_mark(column, column.numbers)
        if column.kind != "date" and (example := almost_numbers(column.cells)):
            self.notes.append(f"{quoted(column.name)} is {AS_WORDS}: it has values like {quoted(example)}.")
        return column

    def check_mark(self, column: Column, numbers: Floats) -> Column:
        # Bare digits hold no mark, so only cells longer than their number's digits need a look.
        digits = np.searchsorted(10.0 ** np.arange(1, 16), np.abs(numbers), side="right") + 1
        marked = np.flatnonzero(column.cells.lengths > digits + (numbers < 0))
        separator = self.reading.separator
        for mark in self.doubted:
            if (index := ambiguous_row(column.cells[marked], mark)) is None:
                continue
            # Beside whole numbers like 987, three digits after every mark are thousands.
            beside_whole = any(is_number(text) and mark not in text for text in column.cells.sample(200))
            if mark == "," and (separator == "," or (beside_whole and separator != ";")):
                self.thousands.append(quoted(column.name))
            elif mark == "," or separator == ";" or (beside_whole and len(marked) > 2):
                row, remedy = int(marked[index]), f"Choose the decimal mark{flag('--decimal')}."
                fault = f"{self.cell(column, row)}, where “{mark}” could mark decimals or thousands. {remedy}"
                return replace(column, fault=fault, fault_row=row)
        return column

    def check_strays(self, column: Column, rows: Ints) -> Column:
        cell = self.cell(column, int(rows[0]))
        if column.numbers is None:
            if column.role != "label":
                self.notes.append(f"{cell}. With {len(rows):,} such cells, the column is {AS_WORDS}.")
            return column

        text = column.texts(rows[:1])[0]
        if not is_number(text):
            problem, is_slip = "is not a number", True
        elif any(map(str.isdigit, text)) and "e" not in text.lower():
            # Many of these mean that the column was misread.
            problem = "has another unit or decimal mark than the rest of the column"
            is_slip = len(rows) <= max(1, _MOST_SLIPS * len(column.cells))
        else:  # To fill it as a blank would put the most extreme row among the usual ones.
            problem, is_slip = "is not a finite number", False
        others = f" The column has {len(rows):,} such cells." if len(rows) > 1 else ""
        if self.reading.strays == "blank" or (is_slip and not self.reading.strays):
            self.notes.append(f"{cell}, which {problem}, so it was read as a blank.{others}")
            return column
        lines, skip = self.origin.lines, ""
        if lines is not None and rows[0] in (0, len(lines) - 1):
            skip = f" If the line is no row, skip it{flag(f'--lines {lines[rows[0]]}=skip')}."
        return replace(
            column,
            fault=f"{cell}, which {problem}.{others} Correct it{LEAVE_IT_OUT} "
            f"or read such cells as blanks{flag('--strays blank')}.{skip}",
            fault_row=int(rows[0]),
        )

    def cell(self, column: Column, row: int) -> str:
        lines = self.origin.lines
        places = [quoted(self.label.texts([row])[0])] if self.label and self.label.name != column.name else []
        places += [f"line {lines[row]:,} of the file"] if lines is not None and row < len(lines) else []
        where = f" ({', '.join(places)})" if places else ""
        return f"Row {row + 1:,}{where}, column {quoted(column.name)}, holds {quoted(column.texts([row])[0])}"


def _is_code(column: Column) -> bool:
    """An invoice number may have a letter in it, and a code like 07 must keep its zero."""
    if column.role != "label" and (column.role != "ignore" or column.missing * 2 >= len(column.cells)):
        return False
    is_notated = column.aside in (ID, SERIAL, POSTCODE) and column.notation != PLAIN
    return len(column.strays) > 0 or is_notated or has_zero_ahead(column.cells, 2)


def _notation_notes(column: Column) -> Iterator[str]:
    """Each completes "In these columns, ..."."""
    notation = column.notation
    if notation.durations:
        yield "times such as 25:10 or 1:05:00 were read as durations, in seconds."
    if notation.compass:
        yield "degrees south and west were read as negative."
    if notation.flags:
        yield "flags after numbers, as in “9.0 b” or “12*”, were passed over."
    if notation.limits:
        yield "a value such as “<0.5” was read as half its limit, and one such as “>50” as its limit."
    for mark in notation.marks:
        yield f"{quoted(mark)} was read as a blank."
    for code in notation.codes:
        yield (
            f"{code:.10g} is far from the other values, and was read as a code for a blank. "
            f"If it is a value, keep such codes{flag('--blank-codes keep')}."
        )
    if not column.missing or isinstance(column.cells, StoredNumbers):
        return
    blanks = column.cells[column.blank]
    if (has_byte(blanks, 0, b"-") & (blanks.lengths == 1)).any():
        yield f"“-” was read as a blank. If it means none, fill blanks with zero{flag('--blanks zero')}."
