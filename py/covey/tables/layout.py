"""Finding the table in a grid, among titles, blank rows and footers."""

from dataclasses import dataclass

import numpy as np

from covey.arrays import Flags, Ints
from covey.errors import CoveyError
from covey.tables.cells import Cells
from covey.tables.footer import count_footnotes, find_comments, find_repeats, find_totals
from covey.tables.grid import Grid
from covey.tables.header import SEARCHED_COLUMNS, Top, find_top, numeric_columns
from covey.tables.wording import flag, named, quoted


@dataclass(frozen=True, eq=False)
class Layout:
    names: list[str]
    columns: list[Cells]
    lines: Ints
    header: int
    """The header's line, or 0."""
    notes: list[str]


def find_layout(grid: Grid, header_line: int | None, *, ragged: bool) -> Layout:
    """In a `ragged` grid, as from a CSV, a row's length is evidence: a long one has slipped."""
    blank = _blank_rows(grid)
    rows = np.flatnonzero(~blank).astype(np.int64)
    if not len(rows):
        raise CoveyError("There is no table here: every cell is empty. Choose another file or sheet.")
    numeric = numeric_columns(grid, rows)
    top = find_top(grid, rows, numeric, header_line)
    if top.first == len(rows):
        raise CoveyError("The table has a header but no rows. Add some, or choose another header line.")
    header = None if top.header is None else int(rows[top.header])
    notes = _top_notes(grid, rows, top, guessed=header_line is None)

    body = rows[top.first :]

    def skip(found: Flags, what: str) -> None:
        nonlocal body
        if found.any() and not found.all():
            opening = quoted(" ".join(grid.texts(body[found][0])[:8]))
            notes.append(f"Skipped {named('line', grid.lines[body[found]].tolist())}: {what} ({opening}).")
            body = body[~found]

    skip(np.arange(len(body)) >= len(body) - count_footnotes(grid, body, numeric), "text below the table")
    skip(find_comments(grid, body), "a comment")
    if header is not None:
        skip(find_repeats(grid, body, header), "the header again")
    skip(find_totals(grid, body, numeric), "a total or mean of other rows")

    names = top.names
    if ragged:
        names = _fit_names(grid, body, names, header, notes)
    gaps = np.flatnonzero(blank[body[0] : body[-1]]) + body[0]
    whole = grid.widths[gaps] >= max(2, grid.widths[body[0]])
    # With no text to name the rows, only their places identify them: a row of blanks keeps its place.
    if ragged and len(numeric) == min(len(names), SEARCHED_COLUMNS) and whole.any():
        body, gaps = np.sort(np.concatenate([body, gaps[whole]])), gaps[~whole]
    if len(gaps) and len(gaps) < len(body) - 1:
        notes.append(f"Skipped the empty {named('line', grid.lines[gaps[:1000]].tolist())}.")

    cells = grid.cells[body[0] : body[-1] + 1] if body[-1] - body[0] < len(body) else grid.cells[body]
    used = [c for c, name in enumerate(names) if name or _has_text(cells[:, c])]
    line = 0 if header is None else int(grid.lines[header])
    return Layout([names[c] for c in used], [cells[:, c] for c in used], grid.lines[body], line, notes)


def _blank_rows(grid: Grid) -> Flags:
    """Narrows the candidates a column at a time, so that a full table costs one column."""
    codes = np.frombuffer(grid.cells.buffer or b" ", np.uint8)
    rows = np.arange(len(grid.widths))
    spaced = np.zeros(len(rows), np.bool_)
    for column in range(grid.cells.starts.shape[1]):
        if not len(rows):
            break
        cells = grid.cells[rows, column]
        filled = cells.lengths > 0
        # A cell of spaces both starts and ends with one. 0x1A ends some old files.
        ends = np.maximum(codes.take(cells.starts, mode="clip"), codes.take(cells.stops - 1, mode="clip"))
        spaced[rows[filled]] = True
        rows = rows[~filled | (ends <= ord(" "))]
    blank = np.zeros(len(spaced), np.bool_)
    blank[rows] = True
    doubtful = rows[spaced[rows]]
    blank[doubtful] = [not "".join(grid.texts(row)).strip("\x1a\0") for row in doubtful]
    return blank


def _has_text(cells: Cells) -> bool:
    filled = cells[cells.lengths > 0]
    return any(map(str.strip, filled[:1].texts())) or any(map(str.strip, filled.texts()))


def _top_notes(grid: Grid, rows: Ints, top: Top, *, guessed: bool) -> list[str]:
    notes = []
    above = top.first if top.header is None else top.header
    if above:
        lines = named("line", grid.lines[rows[:above]].tolist())
        notes.append(f"Skipped {lines}, above the table ({quoted(' '.join(grid.texts(rows[0])[:8]))}).")
    if top.header is None:
        if guessed:
            notes.append(
                f"Line {grid.lines[rows[top.first]]} looks like data, so the columns have no names. "
                "If it names them, choose it as the header line."
            )
        return notes
    if top.first > top.header + 1:
        lines = named("line", grid.lines[rows[top.header + 1 : top.first]].tolist())
        notes.append(f"Read {lines} as part of the header, not as data.")
    if guessed and sum(name[:1].isdigit() for name in top.names) * 2 > len(top.names):
        notes.append(f"The numbers on line {grid.lines[rows[top.header]]} were read as the columns' names.")
    return notes


def _fit_names(grid: Grid, body: Ints, names: list[str], header: int | None, notes: list[str]) -> list[str]:
    """Lines the names up with the rows, and refuses rows that would put values in the wrong column."""
    widths = grid.widths[body]
    usual = int(np.bincount(widths.astype(np.intp)).argmax())
    width = usual if header is None else int(grid.widths[header])
    if (
        header is not None
        and widths.min() == widths.max() == width + 1
        and _has_text(grid.cells[body, width])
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
