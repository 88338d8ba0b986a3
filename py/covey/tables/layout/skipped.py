"""The lines of a file that are not rows, each with its reason."""

from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from covey.arrays import Ints
from covey.tables.cells import Cells

Uses = NDArray[np.uint8]
"""A `Use` for each of some lines."""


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
    Use.BOOKKEEPING: "bookkeeping by the program that wrote the file",
    Use.FOOTNOTE: "text below the table",
    Use.SECOND_TABLE: "a second table",
    Use.CHOSEN: "skipped by choice",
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

    def runs(self) -> list[tuple[int, int]]:
        """The first and last index of each run of adjacent lines that have one reason."""
        is_first = np.ones(len(self.lines), np.bool_)
        is_first[1:] = (np.diff(self.lines) > 1) | (self.uses[1:] != self.uses[:-1])
        firsts, lasts = np.flatnonzero(is_first), np.flatnonzero(np.roll(is_first, -1))
        return list(zip(firsts.tolist(), lasts.tolist(), strict=True))
