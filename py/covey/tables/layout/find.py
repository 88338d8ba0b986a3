"""Finding the table in a grid: what each line is, among titles, blank lines, totals and notes."""

import re
from collections.abc import Iterator

import numpy as np

from covey.arrays import Flags, Ints
from covey.errors import CoveyError
from covey.tables.cells import Cells, byte_at
from covey.tables.grid import Grid
from covey.tables.infer.numbers import STAGE
from covey.tables.infer.prose import is_free_text
from covey.tables.layout.body import (
    find_comments,
    find_footnotes,
    find_repeats,
    find_rules,
    find_second_table,
)
from covey.tables.layout.header import read_top
from covey.tables.layout.header_search import SEARCHED_COLUMNS, HeaderSearch, count_comments
from covey.tables.layout.skipped import SkippedLines, Use, Uses, overruled
from covey.tables.layout.totals import find_totals
from covey.tables.layout.vocabulary import GEO_ANNOTATIONS, statistics_named
from covey.tables.programs import find_bookkeeping
from covey.tables.table import Located, Origin, Reading, distinct_names
from covey.wording import flag, named, quoted
from covey.work import Progress, Work

# Each becomes a text for every column, and a strip over the heatmap.
_MOST_ANNOTATIONS = 200


def find_layout(grid: Grid, reading: Reading) -> Work[Located]:
    """The user's choices of lines apply last, so that each changes one line and leaves the others be."""
    uses = np.where(blank_rows(grid), Use.EMPTY, Use.ROW).astype(np.uint8)
    if len(rows := _lines_of(uses)):
        uses[rows[find_rules(grid, rows)]] = Use.RULE
    if not len(rows := _lines_of(uses)):
        raise CoveyError("There is no table here: every cell is empty. Choose another file or sheet.")
    yield Progress(STAGE, 0)
    search = HeaderSearch(grid, rows, count_comments(grid, rows))
    names, top = read_top(search, reading.header)
    uses[rows[: len(top)]] = top
    header = int(rows[top.index(Use.HEADER)]) if Use.HEADER in top else None
    if len(rows) > len(top):
        yield from _skip_in_body(grid, uses, search.numeric, header, reading.decimal)
        if reading.separator is not None:
            uses[_blank_rows_in_place(search, uses, names[0])] = Use.ROW

    found, uses = _lines_of(uses), overruled(uses, grid.lines, reading.lines or {})
    if reading.lines and len(_lines_of(uses, Use.ANNOTATION)) > _MOST_ANNOTATIONS:
        raise CoveyError(f"At most {_MOST_ANNOTATIONS} lines can be annotations. Choose fewer.")
    if not len(body := _lines_of(uses)):
        if reading.lines:
            raise CoveyError("No line is left as a row. Skip fewer lines.")
        raise CoveyError("The table has a header but no rows. Add some, or choose another header line.")
    notes = list(_doubts(grid, names, header, body, reading))
    if reading.separator is not None:  # In a text file a row's length is evidence: a long one has slipped.
        names = _fit_names(grid, body, names, header, notes)
    # A database keeps the spaces around a heading, so a query must too.
    spelt = {} if header is None else dict(enumerate(grid.cells[header].texts()))
    names = [spelt[c] if name and spelt.get(c, "").strip() == name else name for c, name in enumerate(names)]

    cells = grid.cells[body[0] : body[-1] + 1] if body[-1] - body[0] < len(body) else grid.cells[body]
    places = [c for c, name in enumerate(names) if name or _has_text(grid.cells[found, c])]
    # Edits go by a column's position, so one that only a chosen line fills comes last.
    places += [c for c in sorted(set(range(len(names))) - set(places)) if _has_text(cells[:, c])]
    others = np.flatnonzero((uses != Use.ROW) & (uses != Use.HEADER))
    skipped = SkippedLines(grid.lines[others], uses[others], grid.cells[others])
    return [cells[:, c] for c in places], Origin(
        names=[names[c] for c in places],
        decimal=reading.decimal,
        lines=grid.lines[body],
        header=0 if header is None else int(grid.lines[header]),
        notes=[*skipped.notes(grid.lines[body]), *notes],
        annotations=_annotations(search, _lines_of(uses, Use.ANNOTATION), places),
        places=places,
        skipped=skipped,
    )


def _lines_of(uses: Uses, use: Use = Use.ROW) -> Ints:
    return np.flatnonzero(uses == use).astype(np.int64)


def _skip_in_body(
    grid: Grid, uses: Uses, numeric: list[int], header: int | None, decimal: str | None
) -> Work[None]:
    """Changes `uses`. Each rule sees the rows that those before it left."""
    body = _lines_of(uses)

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
    body = skip(find_bookkeeping(grid.cells[:, 0], body), Use.BOOKKEEPING)
    body = skip((yield from find_totals(grid, body, numeric, decimal)), Use.TOTAL)
    if grid.hidden is not None and (is_shown := ~grid.hidden[body]).any() and not is_shown.all():
        is_shown[is_shown] = yield from find_totals(grid, body[is_shown], numeric, decimal)
        skip(is_shown, Use.TOTAL)  # Under a filter, a spreadsheet sums only the rows that it shows.


def _blank_rows_in_place(search: HeaderSearch, uses: Uses, name: str) -> Ints:
    """With no text to name the rows, only their places identify them: a row of blanks keeps its place."""
    grid, body, is_column = search.grid, _lines_of(uses), search.width == 1
    gaps = _lines_of(uses[body[0] : body[-1]], Use.EMPTY) + body[0]
    is_prose = is_column and is_free_text(name, grid.cells[body, 0])
    if not is_prose and len(search.numeric) < min(search.width, SEARCHED_COLUMNS):
        return body[:0]
    is_whole = grid.widths[gaps] >= max(2, grid.widths[body[0]])
    kept: Ints = gaps[is_whole | (is_column and len(gaps) < len(body) - 1)]
    return kept


def _annotations(search: HeaderSearch, rows: Ints, places: list[int]) -> dict[str, list[str]]:
    titles, lines = [], []
    for row in rows.tolist():
        texts = search.grid.texts(row)
        title = "" if places[0] in search.numeric else texts[places[0]]
        if texts[0].startswith(GEO_ANNOTATIONS):  # Its cells may all be like "tissue: liver".
            keys = {text.partition(": ")[0] if ": " in text else "" for text in texts[1:] if text}
            key = keys.pop() if len(keys) == 1 else ""
            title = key or re.sub(r"^!Sample_|_ch\d$", "", texts[0]).replace("_", " ")
            texts = [text.removeprefix(f"{key}: ") for text in texts]
        titles.append(title or f"Line {search.grid.lines[row]}")
        lines.append([texts[c] for c in places])
    return dict(zip(distinct_names(titles), lines, strict=True))


def _doubts(grid: Grid, names: list[str], header: int | None, body: Ints, reading: Reading) -> Iterator[str]:
    """Notes on guesses that the user may want to overrule."""
    if reading.header is None and header is None:
        yield (
            f"Line {grid.lines[body[0]]} looks like data, so the columns have no names. "
            "If it names them, choose it as the header line."
        )
    elif reading.header is None and sum(name[:1].isdigit() for name in names) * 2 > len(names):
        yield f"The numbers on line {grid.lines[header]} were read as the columns' names."
    line, label, usual = grid.lines[body[-1]], grid.texts(body[-1])[0], grid.texts(body[len(body) // 2])[0]
    if not reading.lines and "sum" in statistics_named(label) and "sum" not in statistics_named(usual):
        yield (
            f"Line {line} is called {quoted(label)}, but its numbers are not the sums of the others, so it "
            f"is a row. If it is a total, skip it{flag(f'--lines {line}=skip')}."
        )


def _fit_names(grid: Grid, body: Ints, names: list[str], header: int | None, notes: list[str]) -> list[str]:
    """Lines the names up with the rows, and refuses rows that would put values in the wrong column."""
    widths = grid.widths[body]
    usual = int(np.bincount(widths.astype(np.intp)).argmax())
    width = usual if header is None else int(grid.widths[header])
    if header is not None and width == usual + 1 and not names[usual] and grid.texts(header)[usual]:
        width = usual  # The header's first cell was a comment's mark.
    is_one_short = header is not None and widths.min() == widths.max() == width + 1
    if is_one_short and _has_text(grid.cells[body, width]) and _could_be_from_r(grid.cells[body[:200]]):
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
    has_commas = b"," in rows.buffer[rows.stops[0, 0] : rows.starts[0, 1]]
    return not (has_commas and any("".join(rows[:, c : c + 2].texts()).isdigit() for c in threes))


def _has_text(cells: Cells) -> bool:
    filled = cells[cells.lengths > 0]
    return any(map(str.strip, filled[:1].texts())) or any(map(str.strip, filled.texts()))


def blank_rows(grid: Grid) -> Flags:
    """Narrows the candidates a column at a time, so that a full table costs one column."""
    rows, blank = np.flatnonzero(grid.initials <= ord(" ")), np.zeros(len(grid.widths), np.bool_)
    for column in range(grid.cells.starts.shape[1]):
        if not len(rows):
            break
        cells = grid.cells[rows, column]  # A cell of spaces both starts and ends with one.
        rows = rows[np.maximum(byte_at(cells, 0), byte_at(cells, cells.lengths - 1)) <= ord(" ")]
    blank[rows] = True
    for row in rows[grid.cells[rows].lengths.any(axis=1)]:
        blank[row] = not "".join(grid.texts(row)).strip("\x1a\0")  # 0x1A ends some old files.
    return blank
