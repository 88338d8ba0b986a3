"""Finding the table in a grid: what each line is, among titles, blank lines, totals and notes."""

import numpy as np

from covey.arrays import Flags, Ints
from covey.errors import CoveyError
from covey.tables.cells import Cells
from covey.tables.grid import Grid
from covey.tables.infer.numbers import STAGE
from covey.tables.infer.prose import is_free_text
from covey.tables.layout.choices import chosen_uses
from covey.tables.layout.footer import find_comments, find_footnotes, find_rules
from covey.tables.layout.header import Top, chosen_header, guess_header, read_top
from covey.tables.layout.header_search import SEARCHED_COLUMNS, HeaderSearch, count_comments
from covey.tables.layout.later_headers import find_repeats, find_second_table
from covey.tables.layout.skipped import SkippedLines, Use, Uses
from covey.tables.layout.totals import find_totals
from covey.tables.layout.vocabulary import statistics_named
from covey.tables.layout.widths import fit_names, has_text
from covey.tables.programs import find_bookkeeping
from covey.tables.table import Origin, Reading, distinct_names
from covey.wording import flag, quoted
from covey.work import Progress, Work

_BLOCK_ROWS = 100_000


def find_layout(grid: Grid, reading: Reading) -> Work[tuple[list[Cells], Origin]]:
    """The table's columns.

    The user's choices of lines apply last, so that each changes one line and leaves the others be.
    """
    uses, search, top = yield from _find_uses(grid, reading)
    found = np.flatnonzero(uses == Use.ROW)
    headers = np.flatnonzero(uses == Use.HEADER)
    header = int(headers[0]) if len(headers) else None
    chosen = chosen_uses(reading.lines or {}, grid.lines, uses)
    body = np.flatnonzero(chosen == Use.ROW).astype(np.int64)
    if not len(body):
        raise CoveyError("The table has a header but no rows. Add some, or choose another header line.")

    notes = _header_notes(grid, top, header, body) if reading.header is None else []
    if not reading.lines:
        notes += _kept_total_notes(grid, body)
    names = top.names
    # In a text file a row's length is evidence: a long one has slipped.
    if reading.separator is not None:
        names = fit_names(grid, body, names, header, notes)
        is_prose = len(names) == 1 and is_free_text(names[0], grid.cells[found, 0])
        if (is_prose or len(search.numeric) == min(len(names), SEARCHED_COLUMNS)) and len(found):
            uses[_blank_rows_in_place(grid, uses, found, len(names))] = Use.ROW
            chosen = chosen_uses(reading.lines or {}, grid.lines, uses)
            body = np.flatnonzero(chosen == Use.ROW).astype(np.int64)

    cells = grid.cells[body[0] : body[-1] + 1] if body[-1] - body[0] < len(body) else grid.cells[body]
    places = [c for c, name in enumerate(names) if name or has_text(grid.cells[found, c])]
    # Edits go by a column's position, so one that only a chosen line fills comes last.
    places += [c for c in sorted(set(range(len(names))) - set(places)) if has_text(cells[:, c])]
    others = np.flatnonzero((chosen != Use.ROW) & (chosen != Use.HEADER))
    if header is not None:
        # A database keeps the spaces around a heading, so a query must too.
        spelt = dict(enumerate(grid.cells[header].texts()))
        names = [
            spelt[c] if name and spelt.get(c, "").strip() == name else name for c, name in enumerate(names)
        ]
    skipped = SkippedLines(grid.lines[others], chosen[others], grid.cells[others])
    return [cells[:, c] for c in places], Origin(
        names=[names[c] for c in places],
        decimal=reading.decimal,
        lines=grid.lines[body],
        header=0 if header is None else int(grid.lines[header]),
        notes=[*skipped.notes(grid.lines[body]), *notes],
        annotations=_annotations(grid, chosen, search, top, places),
        places=places,
        skipped=skipped,
    )


def _find_uses(grid: Grid, reading: Reading) -> Work[tuple[Uses, HeaderSearch, Top]]:
    uses = np.zeros(len(grid.widths), np.uint8)
    for start in range(0, len(uses), _BLOCK_ROWS):
        yield Progress(STAGE, 0)
        block = slice(start, start + _BLOCK_ROWS)
        uses[block][blank_rows(grid.cells[block])] = Use.EMPTY
    rows = np.flatnonzero(uses == Use.ROW).astype(np.int64)
    if len(rows):
        uses[rows[find_rules(grid, rows)]] = Use.RULE
        rows = rows[uses[rows] == Use.ROW]
    if not len(rows):
        raise CoveyError("There is no table here: every cell is empty. Choose another file or sheet.")
    yield Progress(STAGE, 0)
    search = HeaderSearch(grid, rows, count_comments(grid, rows))
    yield Progress(STAGE, 0)
    header, first = guess_header(search) if reading.header is None else chosen_header(search, reading.header)
    top = read_top(search, header, first)
    uses[rows[: len(top.uses)]] = top.uses
    if len(rows) > len(top.uses):
        header_row = None if header is None else int(rows[header])
        yield from _skip_in_body(grid, uses, search.numeric, header_row, reading.decimal)
    return uses, search, top


def _skip_in_body(
    grid: Grid, uses: Uses, numeric: list[int], header: int | None, decimal: str | None
) -> Work[None]:
    """Changes `uses`. Each rule sees the rows that those before it left."""
    body = np.flatnonzero(uses == Use.ROW).astype(np.int64)

    def skip(found: Flags, use: Use) -> Ints:
        if found.all() or not found.any():  # What is true of every row is no reason to skip one.
            return body
        uses[body[found]] = use
        return body[~found]

    if header is not None:
        body = skip(find_second_table(grid, body, numeric, header), Use.SECOND_TABLE)
    body = skip(find_footnotes(grid, body, numeric), Use.FOOTNOTE)
    body = skip(find_comments(grid, body), Use.COMMENT)
    if header is not None:
        body = skip(find_repeats(grid, body, header), Use.REPEATED_HEADER)
    body = skip(find_bookkeeping(grid.cells[:, 0][body]), Use.BOOKKEEPING)
    body = skip((yield from find_totals(grid, body, numeric, decimal)), Use.TOTAL)
    if grid.hidden is not None and (is_shown := ~grid.hidden[body]).any() and not is_shown.all():
        is_shown[is_shown] = yield from find_totals(grid, body[is_shown], numeric, decimal)
        skip(is_shown, Use.TOTAL)  # Under a filter, a spreadsheet sums only the rows that it shows.


def _blank_rows_in_place(grid: Grid, uses: Uses, body: Ints, width: int) -> Ints:
    """With no text to name the rows, only their places identify them: a row of blanks keeps its place."""
    gaps = np.flatnonzero(uses[body[0] : body[-1]] == Use.EMPTY) + body[0]
    is_whole = grid.widths[gaps] >= max(2, grid.widths[body[0]])
    kept: Ints = gaps[is_whole | (width == 1 and len(gaps) < len(body) - 1)]
    return kept


def _annotations(
    grid: Grid, uses: Uses, search: HeaderSearch, top: Top, places: list[int]
) -> dict[str, list[str]]:
    found = {int(search.rows[index]): annotation for index, annotation in top.annotations.items()}
    lines = []
    for row in np.flatnonzero(uses == Use.ANNOTATION).tolist():
        texts = grid.texts(row)
        title = "" if places[0] in search.numeric else texts[places[0]]
        lines.append(found.get(row) or (title or f"Line {grid.lines[row]}", texts))
    titles = distinct_names(title for title, _ in lines)
    return {title: [texts[c] for c in places] for title, (_, texts) in zip(titles, lines, strict=True)}


def _header_notes(grid: Grid, top: Top, header: int | None, body: Ints) -> list[str]:
    if header is None:
        return [
            f"Line {grid.lines[body[0]]} looks like data, so the columns have no names. "
            "If it names them, choose it as the header line."
        ]
    if sum(name[:1].isdigit() for name in top.names) * 2 > len(top.names):
        return [f"The numbers on line {grid.lines[header]} were read as the columns' names."]
    return []


def _kept_total_notes(grid: Grid, body: Ints) -> list[str]:
    line, label = grid.lines[body[-1]], grid.texts(body[-1])[0]
    if "sum" not in statistics_named(label) or "sum" in statistics_named(grid.texts(body[len(body) // 2])[0]):
        return []
    return [
        f"Line {line} is called {quoted(label)}, but its numbers are not the sums of the others, so it is a "
        f"row. If it is a total, skip it{flag(f'--lines {line}=skip')}."
    ]


def blank_rows(block: Cells) -> Flags:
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
