"""Which lines were rows in format 1."""

import re

import numpy as np

from covey.arrays import Flags, Ints
from covey.tables.format1.totals import find_totals
from covey.tables.grid import Grid
from covey.tables.infer.numbers import is_number, parse
from covey.tables.layout.header_search import COMMENT_MARKS, SEARCHED_COLUMNS, SEARCHED_ROWS, Search
from covey.tables.layout.later_headers import find_repeats, find_second_table
from covey.tables.layout.rules import Body, LineRules
from covey.tables.layout.skipped import Use, Uses
from covey.tables.layout.subheader import Subheaders
from covey.work import Work

_FOOTNOTE = re.compile(
    r"[*†©#!]|[=_]{3}|-{4}|(foot)?notes$|\(?\d+ rows?\b|(data )?(sources?|notes?|quelle|fuente)\s*:"
    r"|(copyright|generated|exported|downloaded|last updated|end of)\b",
    re.IGNORECASE,
)


class _Subheaders(Subheaders):
    def use_of(self, index: int, *, is_expected: bool) -> Use:
        search = self.search
        texts, (numbers, words) = search.texts(index), search.tally(index)
        is_named = bool(texts[0]) and 0 not in self.numeric and not search.is_units(index)
        annotates = is_named and not numbers and words >= 4 and len({texts[c] for c in self.numeric}) > 1
        if texts[0] == "EWEIGHT" or all(re.fullmatch(r":?-{2,}:?|={3,}|", text) for text in texts):
            is_skipped = texts[0] == "EWEIGHT" or any(len(text) > 2 for text in texts)
        elif numbers or search.is_units(index):
            is_skipped = not numbers
        else:
            is_wordy = words >= 2 and words * 2 > len(self.numeric)
            is_skipped = is_wordy and (is_expected or search.is_heading(index) or annotates)
        if not is_skipped:
            return Use.ROW
        return Use.ANNOTATION if annotates and not is_expected else Use.SUBHEADER


class Format1Rules(LineRules):
    subheaders = _Subheaders

    @staticmethod
    def guess_header(search: Search) -> tuple[int | None, int]:
        return search.guess()

    @staticmethod
    def count_comments(grid: Grid, rows: Ints) -> int:
        openings = grid.cells[rows[:SEARCHED_ROWS], 0].texts()
        return next((index for index, text in enumerate(openings) if not text.startswith(COMMENT_MARKS)), 0)

    def body_uses(
        self, grid: Grid, rows: Ints, numeric: list[int], header: int | None, decimal: str | None
    ) -> Work[Uses]:
        body = Body(rows)
        if header is not None:
            body.skip(find_second_table(grid, body.rows, numeric, header, no_value=None), Use.SECOND_TABLE)
        first_note = len(body.rows) - _count_footnotes(grid, body.rows, numeric)
        body.skip(np.arange(len(body.rows)) >= first_note, Use.FOOTNOTE)
        body.skip(_find_comments(grid, body.rows), Use.COMMENT)
        if header is not None:
            body.skip(find_repeats(grid, body.rows, header), Use.REPEATED_HEADER)
        body.skip((yield from find_totals(grid, body.rows, numeric)), Use.TOTAL)
        return body.uses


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
