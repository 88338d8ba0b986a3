"""The lines of a file that are not rows, each with its reason."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from covey.arrays import Ints
from covey.tables.cells import Cells
from covey.wording import listed, quoted

Uses = NDArray[np.uint8]
"""A `Use` for each of some lines."""
_FEW_EMPTY_LINES = 5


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
