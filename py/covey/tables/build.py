"""From named columns of cells to a Table: kinds, roles, and what is wrong with the numbers."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from covey.arrays import Flags, Floats
from covey.tables.cells import Cells
from covey.tables.infer.column_types import (
    SAMPLE,
    Contents,
    almost_numbers,
    ambiguous_row,
    find_contents,
    find_decimal,
    has_zero_ahead,
    text_kind,
)
from covey.tables.infer.matrix import as_distances
from covey.tables.infer.numbers import EITHER_MARK, STAGE, is_number
from covey.tables.infer.roles import find_roles, names_a_measure
from covey.tables.table import Column, Origin, Reading, Table, distinct_names
from covey.wording import flag, listed, quoted
from covey.work import Progress, Work, as_part

_BLANK_CODES = {sign * (10.0**digits - 1) for digits in range(2, 9) for sign in (-1, 1)}


def build_table(
    name: str,
    columns: Sequence[Cells],
    origin: Origin,
    reading: Reading,
    left_out: frozenset[int] = frozenset(),
) -> Work[Table]:
    names = distinct_names(origin.names)
    notes = list(origin.notes)
    repeated = [
        quoted(new)
        for old, new in zip(origin.names, names, strict=True)
        if new.endswith(")") and not old.strip().endswith(new[-3:])
    ]
    if repeated:
        notes.append(f"Columns with the same name were numbered: {listed(repeated)}.")

    decimal = origin.decimal or find_decimal(columns)
    if decimal == "," and not origin.decimal and reading.separator is None:
        decimal = None  # A workbook's true numbers have points, whatever its numbers kept as text have.
    if decimal is None and reading.locale_decimal and (reading.separator != "," or len(columns) == 1):
        decimal = _decimal_by_locale(columns, reading.locale_decimal, notes)
    found: list[Contents] = []
    for place, cells in enumerate(columns):
        is_measure = origin.roles.get(place) == "feature" or names_a_measure(names[place])
        mark = "," if place in origin.decimal_commas else decimal or "."
        work = find_contents(cells, mark, may_differ=not origin.decimal, is_measure=is_measure)
        found.append((yield from as_part(work, STAGE, place / len(columns), (place + 1) / len(columns))))
    typed = [
        Column(title, cells, contents.kind, "feature", contents.numbers, contents.decimal)
        for title, cells, contents in zip(names, columns, found, strict=True)
    ]
    if (decimal == "," or origin.decimal_commas) and not origin.decimal:
        grouped = [
            quoted(column.name)
            for column in typed[:100]
            if column.decimal == "," and column.numbers is not None
            if ambiguous_row(column.cells[:200], ".") is not None
        ]
        points = f", and points separate thousands in {listed(grouped)}" if grouped else ""
        notes.append(f"The decimal mark is a comma{points}.")

    matrix = as_distances(typed, reading, has_names=any(origin.names))
    square = matrix.columns
    if square:
        placed = square
    else:
        unnamed_first = any(origin.names) and not origin.names[0].strip()
        misread = [place for place, cells in enumerate(columns) if _is_misread(cells, found[place])]
        placing = find_roles(typed, origin.roles, misread, unnamed_first=unnamed_first)
        placed = yield from as_part(placing, STAGE, 1, 1)

    checker = _Checker(origin, reading, placed, notes + matrix.notes, unsure=decimal is None)
    strays = {title: contents.strays for title, contents in zip(names, found, strict=True)}
    for flags in strays.values():
        if flags is not None:
            flags[sorted(left_out)] = False
    checked = []
    for row, column in enumerate(placed, -1):
        flags = strays.get(column.name)
        if square and 0 <= row < len(column.cells) and flags is not None:
            flags[row] = False  # People put a cross on the diagonal.
        yield Progress(STAGE, 1)
        checked.append(checker.check(column, flags))
        yield from as_part(checked[-1].find_blank(), STAGE, 1, 1)
    if checker.thousands:
        checker.notes.append(
            f"Commas separate thousands in {listed(checker.thousands)}. If not, choose the decimal mark."
        )
    if square:  # The label may be new, and the columns in another order.
        headings = dict(zip(names, origin.names, strict=True))
        if not any(origin.names):
            headings = dict(zip((column.name for column in square[1:]), square[0].texts(), strict=False))
        origin = replace(origin, names=[headings.get(c.name, c.name) for c in checked], places=())
    reading = replace(reading, decimal=decimal, pairs=matrix.pairs or reading.pairs)
    return Table(
        name, checked, checker.notes, reading, is_distances=bool(square), left_out=left_out, origin=origin
    )


def _decimal_by_locale(columns: Sequence[Cells], mark: str, notes: list[str]) -> str | None:
    """`mark`, with a note, if some number could be read in two ways."""
    texts = (text for cells in columns for text in cells.sample(SAMPLE))
    example = next((text for text in texts if EITHER_MARK.fullmatch(text) and is_number(text)), None)
    if example is None:
        return None
    meaning = "marks decimals" if mark in example else "separates thousands"
    notes.append(
        f"{quoted(example)} could be read in two ways. Going by your browser’s language, its "
        f"{'comma' if ',' in example else 'point'} {meaning}. "
        f"If not, choose the decimal mark{flag('--decimal')}."
    )
    return mark


def _is_misread(cells: Cells, contents: Contents) -> bool:
    """Whether a column is mostly numbers, if those with another unit or decimal mark count too."""
    if contents.numbers is None or contents.strays is None:
        return False
    is_full = np.count_nonzero(contents.strays | ~np.isnan(contents.numbers)) * 2 >= len(cells)
    return bool(is_full) and all(map(is_number, cells[contents.strays].sample(20)))


class _Checker:
    """Words the faults of columns, and the notes on what was assumed about them."""

    def __init__(
        self, origin: Origin, reading: Reading, columns: Sequence[Column], notes: list[str], *, unsure: bool
    ) -> None:
        self.origin, self.reading, self.notes = origin, reading, notes
        self.label = next((column for column in columns if column.role == "label"), None)
        self.thousands: list[str] = []
        # With no number that settles the decimal mark, these marks are in doubt wherever they appear.
        buffer = columns[-1].cells.buffer
        marks = ",." if reading.separator in (";", "\t") else ","
        self.doubted = [mark for mark in marks if unsure and mark.encode() in buffer]

    def check(self, column: Column, strays: Flags | None) -> Column:
        is_code = column.role == "label" or (
            column.role == "ignore" and column.numbers is not None and column.missing * 2 < len(column.cells)
        )
        # An invoice number may have a letter in it, and a code like 07 must keep its zero.
        if is_code and column.numbers is not None and (strays is not None or has_zero_ahead(column.cells, 2)):
            return replace(column, kind=text_kind(column.cells), numbers=None)
        if strays is not None and strays.any():
            return self.check_strays(column, strays)
        if column.numbers is None:
            if column.kind != "date" and (example := almost_numbers(column.cells)):
                self.notes.append(
                    f"{quoted(column.name)} is not read as numbers: it has values like {quoted(example)}."
                )
            return column
        if column.role == "feature":
            self.check_for_blank_codes(column, column.numbers)
        if not self.doubted or (column.decimal == "," and self.origin.decimal_commas):
            return column
        # Bare digits hold no mark, so only cells longer than their number's digits need a look.
        digits = np.searchsorted(10.0 ** np.arange(1, 16), np.abs(column.numbers), side="right") + 1
        marked = np.flatnonzero(column.cells.lengths > digits + (column.numbers < 0))
        for mark in self.doubted:
            index = ambiguous_row(column.cells[marked], mark)
            if index is None:
                continue
            # Beside whole numbers like 987, three digits after every mark are thousands.
            beside_whole = any(is_number(text) and mark not in text for text in column.cells.sample(200))
            separator = self.reading.separator
            if mark == "," and (separator == "," or (beside_whole and separator != ";")):
                self.thousands.append(quoted(column.name))
            elif mark == "," or separator == ";" or (beside_whole and len(marked) > 2):
                return replace(
                    column,
                    fault=f"{self.cell(column, int(marked[index]))}, where “{mark}” could mark decimals or "
                    f"thousands. Choose the decimal mark{flag('--decimal')}.",
                    fault_row=int(marked[index]),
                )
        return column

    def check_for_blank_codes(self, column: Column, numbers: Floats) -> None:
        low, high = np.fmin.reduce(numbers), np.fmax.reduce(numbers)
        for code in _BLANK_CODES.intersection([low, high]):
            rest = numbers[~np.isnan(numbers) & (numbers != code)]
            if len(rest) >= 5 and ((code < 0 and rest.min() >= 0) or np.abs(rest).max() * 5 < abs(code)):
                rows = np.flatnonzero(numbers == code)
                others = f", as do {len(rows) - 1:,} more rows" if len(rows) > 2 else ""
                self.notes.append(
                    f"{self.cell(column, int(rows[0]))}{others}. That was read as a number, but it looks "
                    "like a code for a blank. If it is, empty those cells."
                )

    def check_strays(self, column: Column, strays: Flags) -> Column:
        rows = np.flatnonzero(strays)
        cell = self.cell(column, int(rows[0]))
        if column.numbers is None:
            if column.role != "label":
                self.notes.append(
                    f"{cell}. With {len(rows):,} such cells, the column is not read as numbers."
                )
            return column

        text = column.texts(rows[:1])[0]
        if not is_number(text):
            problem = "is not a number"
        elif any(map(str.isdigit, text)) and "e" not in text.lower():
            problem = "has another unit or decimal mark than the rest of the column"
        else:
            problem = "is not a finite number"
        others = f" The column has {len(rows):,} such cells." if len(rows) > 1 else ""
        if self.reading.strays == "blank":
            self.notes.append(f"{cell}, which {problem}, so it was read as a blank.{others}")
            return column
        return replace(
            column,
            fault=f"{cell}, which {problem}.{others} Correct it, leave the column out, "
            f"or read such cells as blanks{flag('--strays blank')}.",
            fault_row=int(rows[0]),
        )

    def cell(self, column: Column, row: int) -> str:
        lines = self.origin.lines
        places = [quoted(self.label.texts([row])[0])] if self.label and self.label.name != column.name else []
        places += [f"line {lines[row]:,} of the file"] if lines is not None and row < len(lines) else []
        where = f" ({', '.join(places)})" if places else ""
        return f"Row {row + 1:,}{where}, column {quoted(column.name)}, holds {quoted(column.texts([row])[0])}"
