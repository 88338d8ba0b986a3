"""Rows below the header that are not data: footnotes, comments, rules, the header again, a second table."""

import re

import numpy as np

from covey.arrays import Flags, Ints
from covey.tables.grid import Grid
from covey.tables.infer.numbers import is_number, is_word, parse
from covey.tables.layout.header_search import SEARCHED_COLUMNS

_FOOTNOTE = re.compile(
    r"[*†©#!]|[=_]{3}|-{4}|(foot)?notes$|\(?\d+ rows?\b|(data )?(sources?|notes?|quelle|fuente)\s*:"
    r"|(copyright|generated|exported|downloaded|last updated|end of)\b",
    re.IGNORECASE,
)
_RULE = re.compile(r"\s*[-+=]{5,}\s*")
_MOST_REPEATS = 5_000
_MOST_GAPS = 200


def count_footnotes(grid: Grid, body: Ints, numeric: list[int]) -> int:
    """How many rows at the foot of `body` are remarks. A row that is merely blank is not one."""
    width = int(np.median(grid.widths[body]))
    labels = grid.cells[body[: max(1, len(body) // 2)][:200], 0]
    longest, count = int(labels.lengths.max()), 0
    for index in range(len(body) - 1, max(len(body) - 60, 0), -1):
        row = body[index]
        texts = [text.strip() for text in grid.cells[row, :SEARCHED_COLUMNS].texts()]
        filled = sum(map(bool, texts))
        marked = _FOOTNOTE.match(texts[0]) and (filled < width or numeric == [0]) and is_wordy(texts[0])
        if not marked and (any(is_number(texts[c]) for c in numeric) or filled > min(2, width // 2)):
            break
        set_apart = row - body[index - 1] > 1 and body[index - 1] - body[max(index - 2, 0)] <= 1
        prose = len(texts[0]) > max(20, 1.5 * longest) or (0 in numeric and " " in texts[0])
        if marked or (is_wordy(texts[0]) and (set_apart or prose)):
            count = len(body) - index
    return count


def is_wordy(text: str) -> bool:
    return bool(text) and not parse(text, ".")


def find_comments(grid: Grid, body: Ints) -> Flags:
    """Which rows are a line like "# second batch", too short to be a row of the table."""
    found = np.zeros(len(body), np.bool_)
    short = np.flatnonzero(grid.widths[body] < np.median(grid.widths[body]))
    found[short] = [text.startswith("#") for text in grid.cells[body[short], 0].texts()]
    return found


def find_repeats(grid: Grid, body: Ints, header: int) -> Flags:
    """Which rows are the header again, as when files are joined end to end."""
    leading = grid.cells[:, :8]
    alike = np.arange(len(body))
    for column, length in enumerate(leading[header].lengths):
        alike = alike[leading[body[alike], column].lengths == length]
    found = np.zeros(len(body), np.bool_)
    names = grid.texts(header)
    if len(names) > 1 and len(alike) < _MOST_REPEATS and not any(map(is_number, names[:2])):
        found[alike] = [grid.texts(row) == names for row in body[alike]]
    return found


def find_second_table(grid: Grid, body: Ints, numeric: list[int], header: int) -> Flags:
    """Which rows follow a blank line and a header with other names."""
    found = np.zeros(len(body), np.bool_)
    names, gaps = grid.texts(header), np.flatnonzero(np.diff(body[:-1]) > 1) + 1
    for index in gaps[:_MOST_GAPS] if len(gaps) * 3 <= len(body) else ():
        # The second table may have a title of its own.
        for row in body[index : min(index + 2, len(body) - 1)]:
            texts = grid.texts(row)
            if not any(texts[1:]):
                continue
            words = {texts[c] for c in numeric if is_word(texts[c])}
            is_heading = len(words) > 1 or (words and grid.widths[row] != grid.widths[header])
            is_new = any(texts[c] != names[c] for c in numeric)
            if is_heading and is_new and not any(is_number(texts[c]) for c in numeric):
                found[index:] = True
                return found
            break
    return found


def find_rules(grid: Grid, rows: Ints) -> Flags:
    """Which rows are lines like +---+---+, as a database draws around its answer."""
    found = np.zeros(len(rows), np.bool_)
    single = np.flatnonzero(grid.widths[rows] == 1)[:_MOST_GAPS]
    found[single] = [bool(_RULE.fullmatch(text)) for text in grid.cells[rows[single], 0].texts()]
    return found
