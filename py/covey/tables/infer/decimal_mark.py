"""Whether 1.234 is about one or over a thousand."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from covey.tables.cells import Cells
from covey.tables.infer.numbers import EITHER_MARK, is_number, parse
from covey.tables.table import Column, Origin, Reading
from covey.wording import flag, listed, quoted

_ENOUGH_VOTES = 100


def choose_decimal(
    columns: Sequence[Cells], origin: Origin, reading: Reading, notes: list[str]
) -> str | None:
    """The mark that was chosen; or that a number shows; or, with a note, that of the user's language."""
    if origin.decimal:
        return origin.decimal
    found, mark = find_decimal(columns), reading.locale_decimal
    # A workbook's true numbers have points, whatever its numbers kept as text have.
    if found == "." or (found and reading.separator):
        return found
    if not mark or (reading.separator == "," and len(columns) > 1):
        return None
    texts = (text for cells in columns for text in cells.sample(200))
    if not (example := next((t for t in texts if EITHER_MARK.fullmatch(t) and is_number(t)), None)):
        return None
    meaning = "marks decimals" if mark in example else "separates thousands"
    notes.append(
        f"{quoted(example)} could be read in two ways. Going by your browser’s language, its "
        f"{'comma' if ',' in example else 'point'} {meaning}. "
        f"If not, choose the decimal mark{flag('--decimal')}."
    )
    return mark


def comma_notes(columns: Sequence[Column], origin: Origin, reading: Reading) -> list[str]:
    """Says so if the mark was found to be a comma."""
    if origin.decimal or not (reading.decimal == "," or origin.decimal_commas):
        return []
    commas = [column for column in columns[:100] if column.decimal == ","]
    grouped = [quoted(column.name) for column in commas if ambiguous_row(column.cells[:200], ".") is not None]
    points = f", and points separate thousands in {listed(grouped)}" if grouped else ""
    return [f"The decimal mark is a comma{points}."]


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
