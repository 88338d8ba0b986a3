"""What each line of a file is, why it is no row, and the user's corrections to that."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from covey.arrays import Ints
from covey.errors import CoveyError
from covey.tables.cells import Cells
from covey.wording import flag, listed, quoted

Uses = NDArray[np.uint8]
"""A `Use` for each of some lines."""
_FEW_EMPTY_LINES = 5
_RANGE = re.compile(r"\s*([0-9]{1,10})(?:\s*-\s*([0-9]{1,10}))?\s*")


class Use(IntEnum):
    """What a line of the file is."""

    ROW = 0
    HEADER = 1
    EMPTY = 2
    RULE = 3
    TITLE = 4
    SUBHEADER = 5
    ANNOTATION = 6
    COMMENT = 7
    REPEATED_HEADER = 8
    TOTAL = 9
    BOOKKEEPING = 10
    FOOTNOTE = 11
    SECOND_TABLE = 12
    CHOSEN = 13


REASONS = {
    Use.EMPTY: "empty",
    Use.RULE: "a ruled line",
    Use.TITLE: "above the table",
    Use.SUBHEADER: "part of the header",
    Use.ANNOTATION: "an annotation of the columns",
    Use.COMMENT: "a comment",
    Use.REPEATED_HEADER: "the header again",
    Use.TOTAL: "a total or summary of other rows",
    Use.BOOKKEEPING: "a program's bookkeeping",
    Use.FOOTNOTE: "text below the table",
    Use.SECOND_TABLE: "a second table",
    Use.CHOSEN: "chosen to be skipped",
}
_CHOICES = {"row": Use.ROW, "annotation": Use.ANNOTATION, "skip": Use.CHOSEN}


def overruled(found: Uses, lines: Ints, choices: Mapping[str, str]) -> Uses:
    """What each of `lines` is, after choices such as 14=row and 30-35=skip. One line's beats a range's."""
    uses = found.copy()
    for spelling, choice in sorted(choices.items(), key=lambda pair: "-" not in str(pair[0])):
        span = _RANGE.fullmatch(str(spelling))
        if not span or choice not in _CHOICES or not 0 < int(span[1]) <= int(span[2] or span[1]):
            raise CoveyError(
                f"{quoted(f'{spelling}={choice}')} does not say what a line is. Give a line's number or a "
                "range, and row, annotation or skip, as in 14=row or 2-3=skip."
            )
        first, last = int(span[1]), int(span[2] or span[1])
        # A line that the file lacks is passed over, since a table at an address may shrink.
        within = slice(int(np.searchsorted(lines, first)), int(np.searchsorted(lines, last, side="right")))
        if first == last and (found[within] == Use.HEADER).any():
            raise CoveyError(f"Line {first:,} is the header. Choose another header first{flag('--header')}.")
        uses[within] = np.where(found[within] == Use.HEADER, Use.HEADER, _CHOICES[choice])
    return uses


@dataclass(frozen=True, eq=False)
class SkippedLines:
    """Arrays and a view of the grid, so that a million lines cost no Python objects."""

    lines: Ints
    """In the file, from 1, rising."""
    uses: Uses
    cells: Cells
    """Lines by the grid's columns."""

    def reason(self, index: int) -> str:
        return REASONS[Use(self.uses[index])]

    def text(self, index: int) -> str:
        """The first few cells that hold anything."""
        cells = self.cells[index]
        return " ".join(filter(None, map(str.strip, cells[cells.lengths > 0][:8].texts())))

    def listed(self, row_count: int) -> tuple[Ints, Ints]:
        """The first and last index of each entry in a list of these lines, where adjacent empty ones are one.

        Empty lines that are as many as the rows are only doubled line ends, and are not listed.
        """
        is_empty = self.uses == Use.EMPTY
        is_first = np.ones(len(self.lines), np.bool_)
        is_first[1:] = (np.diff(self.lines) > 1) | ~(is_empty[1:] & is_empty[:-1])
        firsts, lasts = np.flatnonzero(is_first), np.flatnonzero(np.roll(is_first, -1))
        kept = ~is_empty[firsts] | (np.count_nonzero(is_empty[firsts]) < max(row_count - 1, _FEW_EMPTY_LINES))
        return firsts[kept].astype(np.int64), lasts[kept].astype(np.int64)

    def notes(self, rows: Ints) -> list[str]:
        """A sentence for each reason. `rows` are the lines of the table's rows."""
        notes = []
        for use in map(Use, np.unique(self.uses).tolist()):
            chosen = self.uses == use
            if use == Use.EMPTY:
                chosen &= (self.lines > rows[0]) & (self.lines < rows[-1])
            indices = np.flatnonzero(chosen)
            lines = f"line{'s' * (len(indices) > 1)} {listed(self.lines[indices[:5]].tolist(), len(indices))}"
            if use == Use.EMPTY:
                if 0 < len(indices) < len(rows) - 1:  # More are only doubled line ends.
                    notes.append(f"Skipped the empty {lines}.")
            elif use in (Use.SUBHEADER, Use.ANNOTATION):
                notes.append(f"Read {lines} as {REASONS[use]}, not as data.")
            elif use != Use.RULE:
                notes.append(f"Skipped {lines}: {REASONS[use]} ({quoted(self.text(indices[0]))}).")
        return notes
