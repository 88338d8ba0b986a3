"""How format 1 read a file and which lines were rows, as choices that make today's reader do the same."""

import re
from collections.abc import Callable

import numpy as np

from covey.arrays import Flags, Ints
from covey.prepare.recipe.recipe import RecipeValues
from covey.project.migrate.format1_totals import find_totals
from covey.tables.edits import row_lines
from covey.tables.formats.compressed import unpack
from covey.tables.formats.delimited import split, split_again, without_fence
from covey.tables.formats.encoding import as_utf8
from covey.tables.formats.records import IS_JSON
from covey.tables.formats.separators import find_separator
from covey.tables.formats.workbook.read import load_sheet
from covey.tables.grid import Grid
from covey.tables.infer.numbers import is_number, parse
from covey.tables.layout.body import find_repeats, find_rules, find_second_table
from covey.tables.layout.find import blank_rows
from covey.tables.layout.header_search import COMMENT_MARKS, SEARCHED_COLUMNS, SEARCHED_ROWS, HeaderSearch
from covey.tables.table import FileFacts, Reading, Table
from covey.work import Work

_MOST_SUBHEADERS = 20
_FOOTNOTE = re.compile(
    r"[*†©#!]|[=_]{3}|-{4}|(foot)?notes$|\(?\d+ rows?\b|(data )?(sources?|notes?|quelle|fuente)\s*:"
    r"|(copyright|generated|exported|downloaded|last updated|end of)\b",
    re.IGNORECASE,
)


def find_reading(
    content: bytes, recipe: RecipeValues, read: Callable[[RecipeValues], Work[Table]]
) -> Work[RecipeValues]:
    """Only the choices that make a difference."""
    today = yield from read({**recipe, "pairs": "no", "hidden": "include"})
    choices: dict[str, object] = {"hidden": "include"} if "hidden" in today.findings.choices else {}
    content = yield from unpack(content)
    if today.findings.choices == ("encoding",) and not IS_JSON(
        text := as_utf8(content, today.reading.encoding)[0]
    ):
        choices["separator"] = find_separator(text)  # ARFF and PHYLIP were split like any other text.
        today = yield from read({**recipe, **choices, "pairs": "no"})
    if today.origin is None or today.origin.lines is None:  # A project or JSON, in which nothing is sought.
        return {}
    grid = yield from _grid(content, today.reading, recipe)
    header, rows = yield from find_rows(grid, recipe.get("header"))
    if header != today.reading.header:
        choices["header"] = header
        today = yield from read({"pairs": "no", **recipe, **choices})
    # A line of blanks between rows kept its place, as it does now.
    blank, now = grid.lines[~grid.cells.lengths.any(axis=1)], row_lines(today)
    lines = {str(line): "row" for line in np.setdiff1d(rows, now)}
    lines |= {str(line): "skip" for line in np.setdiff1d(now, np.union1d(rows, blank))}
    if lines:
        choices["lines"] = lines | dict(recipe.get("lines", {}))
    if any(column.notation.codes for column in today.columns):
        choices["blank_codes"] = "keep"
    # It knew only whole squares of distances, and their triangles.
    found = yield from read({**recipe, **choices})
    if found.is_distances and (found.reading.pairs != "distances" or found.row_count != len(rows)):
        choices["pairs"] = "no"
    return choices


def _grid(content: bytes, reading: Reading, recipe: RecipeValues) -> Work[Grid]:
    if reading.sheet:
        grid = (yield from load_sheet(content, FileFacts(reading))).grid
    else:
        grid = yield from split(without_fence(as_utf8(content, reading.encoding)[0]), str(reading.separator))
    return grid if "separator" in recipe else (yield from split_again(grid, []))


def find_rows(grid: Grid, header_line: int | None) -> Work[tuple[int, Ints]]:
    """The header's line, or 0, and the rows' lines. `header_line` is the user's choice."""
    rows = np.flatnonzero(~blank_rows(grid)).astype(np.int64)
    rows = rows[~find_rules(grid, rows)]
    openings = grid.cells[rows[:SEARCHED_ROWS], 0].texts()
    comments = next((index for index, text in enumerate(openings) if not text.startswith(COMMENT_MARKS)), 0)
    search = HeaderSearch(grid, rows, comments)
    header, first = search.find(header_line)
    if header is None:
        body = rows[first:]
    else:
        below = range(first, min(len(rows) - 1, header + _MOST_SUBHEADERS))
        body = rows[
            next((index for index in below if not _is_subheader(search, header, index)), below.stop) :
        ]
        body = _without(body, find_second_table(grid, body, search.numeric, int(rows[header])))
    body = _without(body, np.arange(len(body)) >= len(body) - _count_footnotes(grid, body, search.numeric))
    body = _without(body, _find_comments(grid, body))
    if header is not None:
        body = _without(body, find_repeats(grid, body, int(rows[header])))
    body = _without(body, (yield from find_totals(grid, body, search.numeric)))
    return 0 if header is None else int(grid.lines[rows[header]]), grid.lines[body]


def _without(body: Ints, found: Flags) -> Ints:
    return body if found.all() else body[~found]


def _is_subheader(search: HeaderSearch, header: int, index: int) -> bool:
    names, texts, (numbers, words) = search.texts(header), search.texts(index), search.tally(index)
    if texts[0] == "EWEIGHT" or all(re.fullmatch(r":?-{2,}:?|={3,}|", text) for text in texts):
        return any(len(text) > 2 for text in texts)
    if numbers or search.is_units(index):
        return not numbers
    filled = [name for name in names[1:] if name]
    is_whole = len(set(filled)) == len(filled) and all(names[c] for c in search.numeric)
    annotates = (
        texts[0] and 0 not in search.numeric and words >= 4 and len({texts[c] for c in search.numeric}) > 1
    )
    is_wordy = words >= 2 and words * 2 > len(search.numeric)
    is_index_name = not names[0] and not any(texts[1:])
    return is_index_name or (is_wordy and bool(not is_whole or search.is_heading(index) or annotates))


def _count_footnotes(grid: Grid, body: Ints, numeric: list[int]) -> int:
    """How many rows at the foot of `body` are remarks. A row that is merely blank is not one."""
    width = int(np.median(grid.widths[body]))
    labels = grid.cells[body[: max(1, len(body) // 2)][:200], 0]
    longest, count = int(labels.lengths.max()), 0
    for index in range(len(body) - 1, max(len(body) - 60, 0), -1):
        row = body[index]
        texts = [text.strip() for text in grid.cells[row, :SEARCHED_COLUMNS].texts()]
        filled = sum(map(bool, texts))
        marked = _FOOTNOTE.match(texts[0]) and (filled < width or numeric == [0]) and _is_wordy(texts[0])
        if not marked and (any(is_number(texts[c]) for c in numeric) or filled > min(2, width // 2)):
            break
        set_apart = row - body[index - 1] > 1 and body[index - 1] - body[max(index - 2, 0)] <= 1
        prose = len(texts[0]) > max(20, 1.5 * longest) or (0 in numeric and " " in texts[0])
        if marked or (_is_wordy(texts[0]) and (set_apart or prose)):
            count = len(body) - index
    return count


def _is_wordy(text: str) -> bool:
    return bool(text) and not parse(text, ".")


def _find_comments(grid: Grid, body: Ints) -> Flags:
    """Which rows are a line like "# second batch", too short to be a row of the table."""
    found = np.zeros(len(body), np.bool_)
    short = np.flatnonzero(grid.widths[body] < np.median(grid.widths[body]))
    found[short] = [text.startswith("#") for text in grid.cells[body[short], 0].texts()]
    return found
