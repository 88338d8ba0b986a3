"""Rows of a text file that have more or fewer cells than its header."""

import numpy as np

from covey.arrays import Ints
from covey.errors import CoveyError
from covey.tables.cells import Cells
from covey.tables.grid import Grid
from covey.tables.layout.header_search import SEARCHED_COLUMNS
from covey.wording import flag, named


def fit_names(grid: Grid, body: Ints, names: list[str], header: int | None, notes: list[str]) -> list[str]:
    """Lines the names up with the rows, and refuses rows that would put values in the wrong column."""
    widths = grid.widths[body]
    usual = int(np.bincount(widths.astype(np.intp)).argmax())
    width = usual if header is None else int(grid.widths[header])
    if header is not None and width == usual + 1 and not names[usual] and grid.texts(header)[usual]:
        width = usual  # The header's first cell was a comment's mark.
    if (
        header is not None
        and widths.min() == widths.max() == width + 1
        and has_text(grid.cells[body, width])
        and _could_be_from_r(grid.cells[body[:200]])
    ):
        notes.append("The header is one name short, as R writes it, so the first column names the rows.")
        return ["", *names[:width]]
    longer = body[widths > width]
    spilled = longer[grid.cells[longer, width:].lengths.any(axis=1)]
    for row in spilled:
        if any(grid.texts(row)[width:]):
            raise CoveyError(
                f"Line {grid.lines[row]:,} has {grid.widths[row]:,} cells, but "
                f"{'most lines have' if header is None else 'the header has'} {width:,}. Put quotes around "
                "any value that holds the separator, or choose another separator or header line"
                f"{flag('--separator, --header')}."
            )
    shorter = body[widths < min(width, usual)]
    if len(shorter):
        lines = named("line", grid.lines[shorter].tolist())
        notes.append(f"Cells are missing from {lines}. They were taken to be the last ones, and blank.")
    return names[:width]


def _could_be_from_r(rows: Cells) -> bool:
    """R's row names differ from each other. A column of threes beside one of digits is 1,200 unquoted."""
    if len(set(rows[:, 0].texts())) < len(rows):
        return False
    lengths = rows.lengths[:, 1:SEARCHED_COLUMNS]
    threes = np.flatnonzero((lengths[:, 1:] == 3).all(axis=0) & (lengths[:, :-1] <= 3).all(axis=0)) + 1
    return not any("".join(rows[:, column : column + 2].texts()).isdigit() for column in threes) or bool(
        rows.buffer[rows.stops[0, 0] : rows.starts[0, 1]] != b","
    )


def has_text(cells: Cells) -> bool:
    filled = cells[cells.lengths > 0]
    return any(map(str.strip, filled[:1].texts())) or any(map(str.strip, filled.texts()))
