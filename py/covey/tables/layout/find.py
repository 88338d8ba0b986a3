"""Finding the table in a grid, among titles, blank rows and footers."""

from dataclasses import dataclass

import numpy as np

from covey.arrays import Flags, Ints
from covey.errors import CoveyError
from covey.tables.cells import Cells
from covey.tables.grid import Grid
from covey.tables.infer.numbers import STAGE
from covey.tables.layout.footer import (
    count_footnotes,
    find_comments,
    find_repeats,
    find_rules,
    find_second_table,
)
from covey.tables.layout.header import Top, find_top
from covey.tables.layout.header_search import SEARCHED_COLUMNS, numeric_columns
from covey.tables.layout.totals import find_totals
from covey.wording import flag, named, quoted
from covey.work import Progress, Work

_BLOCK_ROWS = 100_000


@dataclass(frozen=True, eq=False)
class Layout:
    names: list[str]
    columns: list[Cells]
    lines: Ints
    header: int
    """The header's line, or 0."""
    notes: list[str]
    annotations: dict[str, list[str]]
    """For each annotation of the columns, a text a column."""
    places: list[int]
    """Each column's place in the grid."""


def find_layout(grid: Grid, header_line: int | None, *, ragged: bool) -> Work[Layout]:
    """In a `ragged` grid, as from a CSV, a row's length is evidence: a long one has slipped."""
    blank = np.zeros(len(grid.widths), np.bool_)
    for start in range(0, len(blank), _BLOCK_ROWS):
        yield Progress(STAGE, 0)
        blank[start : start + _BLOCK_ROWS] = _blank_rows(grid.cells[start : start + _BLOCK_ROWS])
    rows = np.flatnonzero(~blank).astype(np.int64)
    rows = rows[~find_rules(grid, rows)] if len(rows) else rows
    if not len(rows):
        raise CoveyError("There is no table here: every cell is empty. Choose another file or sheet.")
    yield Progress(STAGE, 0)
    numeric = numeric_columns(grid, rows)
    yield Progress(STAGE, 0)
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

    yield Progress(STAGE, 0)
    if header is not None:
        skip(find_second_table(grid, body, numeric, header), "a second table")
    skip(np.arange(len(body)) >= len(body) - count_footnotes(grid, body, numeric), "text below the table")
    skip(find_comments(grid, body), "a comment")
    if header is not None:
        skip(find_repeats(grid, body, header), "the header again")
    yield Progress(STAGE, 0)
    skip((yield from find_totals(grid, body, numeric)), "a total or summary of other rows")

    names = top.names
    if ragged:
        names = _fit_names(grid, body, names, header, notes)
    gaps = np.flatnonzero(blank[body[0] : body[-1]]) + body[0]
    whole = grid.widths[gaps] >= max(2, grid.widths[body[0]])
    whole |= len(names) == 1 and len(gaps) < len(body) - 1
    # With no text to name the rows, only their places identify them: a row of blanks keeps its place.
    if ragged and len(numeric) == min(len(names), SEARCHED_COLUMNS) and whole.any():
        body, gaps = np.sort(np.concatenate([body, gaps[whole]])), gaps[~whole]
    if len(gaps) and len(gaps) < len(body) - 1:
        notes.append(f"Skipped the empty {named('line', grid.lines[gaps[:1000]].tolist())}.")

    cells = grid.cells[body[0] : body[-1] + 1] if body[-1] - body[0] < len(body) else grid.cells[body]
    used = [c for c, name in enumerate(names) if name or _has_text(cells[:, c])]
    about = {title: [texts[c] for c in used] for title, texts in top.annotations.items()}
    line = 0 if header is None else int(grid.lines[header])
    columns = [cells[:, c] for c in used]
    return Layout([names[c] for c in used], columns, grid.lines[body], line, notes, about, used)


def _blank_rows(block: Cells) -> Flags:
    """Narrows the candidates a column at a time, so that a full table costs one column."""
    codes = np.frombuffer(block.buffer or b" ", np.uint8)
    rows = np.arange(len(block))
    spaced = np.zeros(len(rows), np.bool_)
    for column in range(block.starts.shape[1]):
        if not len(rows):
            break
        cells = block[rows, column]
        filled = cells.lengths > 0
        # A cell of spaces both starts and ends with one. 0x1A ends some old files.
        ends = np.maximum(codes.take(cells.starts, mode="clip"), codes.take(cells.stops - 1, mode="clip"))
        spaced[rows[filled]] = True
        rows = rows[~filled | (ends <= ord(" "))]
    blank = np.zeros(len(spaced), np.bool_)
    blank[rows] = True
    doubtful = rows[spaced[rows]]
    blank[doubtful] = [not "".join(block[row].texts()).strip().strip("\x1a\0") for row in doubtful]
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
    if header is not None and width == usual + 1 and not names[usual] and grid.texts(header)[usual]:
        width = usual  # The header's first cell was a comment's mark.
    if (
        header is not None
        and widths.min() == widths.max() == width + 1
        and _has_text(grid.cells[body, width])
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
