"""Lines among and below the rows that lack the table's shape: notes, comments, rules and further headers."""

import re
from collections import Counter

import numpy as np

from covey.arrays import Flags, Ints
from covey.tables.cells import has_byte
from covey.tables.grid import Grid
from covey.tables.infer.numbers import is_number, is_word
from covey.tables.infer.prose import is_free_text
from covey.tables.layout.vocabulary import NO_VALUE, NOTE

_RULE = re.compile(r"\s*[-+=]{5,}\s*")
# Each is looked at in Python, and more than this many are a feature of the data.
_MOST_LINES, _MOST_BREAKS = 5_000, 200
# In spaces. A name may be "The United Kingdom of Great Britain and Northern Ireland", or end in "Ltd."
_SENTENCE, _PROSE = 6, 12


def find_footnotes(grid: Grid, body: Ints, numeric: list[int]) -> Flags:
    """Which lines at the foot are notes. One with only a name is a row of blanks."""
    rows = body[: max(1, len(body) // 2)][:200]
    widths, usual = set(grid.widths[rows].tolist()), np.median((grid.cells[rows].lengths > 0).sum(axis=1))
    usual_mark = Counter(map(_mark, grid.cells[rows, 0].texts())).most_common(1)[0][0]
    found = np.zeros(len(body), np.bool_)
    # Among people's own words, any row may look like a note.
    if not numeric and is_free_text("", grid.cells[body, 0]):
        return found
    for index in range(len(body) - 1, max(len(body) - _MOST_LINES, 0), -1):
        texts = grid.texts(body[index])
        filled = [text for text in texts if text] or [""]
        is_marked = _mark(filled[0]) not in ("", usual_mark)
        is_apart = body[index] - body[index - 1] > 1 and body[index - 1] - body[max(index - 2, 0)] <= 1
        fits = grid.widths[body[index]] in widths
        if any(is_number(texts[column]) for column in numeric):
            if not is_marked or (fits and not (is_apart and len(filled) < usual)):
                break
        elif fits and not is_marked and (len(filled) > max(1, usual / 2) or (usual == 1 and not numeric)):
            break
        is_misplaced = not fits or (0 in numeric and is_word(texts[0]))
        is_prose = filled[0].count(" ") >= (_SENTENCE if filled[0].endswith(".") else _PROSE)
        if is_marked or ((is_apart or is_prose) and usual > 1) or (is_misplaced and " " in filled[0]):
            found[index:] = True
    return found


def _mark(text: str) -> str:
    return ("a word" if text[0].isalpha() else text[0]) if NOTE.match(text) else ""


def find_comments(grid: Grid, body: Ints) -> Flags:
    """Which lines are like "# second batch", among rows that are not named so."""
    found: Flags = grid.initials[body] == ord("#")
    if not len(marked := body[found]):
        return found
    first, rest = grid.cells[marked, 0], grid.cells[marked, 1:]
    is_thin = (grid.widths[marked] < np.median(grid.widths[body])) | ~rest.lengths.any(axis=1)
    are_odd = len(marked) * 2 < len(body) and rest.starts.shape[1] > 0
    found[found] = is_thin & (has_byte(first, 1, b" #") | (are_odd & ~has_byte(first, 1, b"0123456789")))
    return found


def find_rules(grid: Grid, rows: Ints) -> Flags:
    """Which rows are lines like +---+---+, as a database draws around its answer."""
    found = np.zeros(len(rows), np.bool_)
    single = np.flatnonzero(grid.widths[rows] == 1)[:_MOST_BREAKS]
    found[single] = [bool(_RULE.fullmatch(text)) for text in grid.cells[rows[single], 0].texts()]
    return found


def find_repeats(grid: Grid, body: Ints, header: int) -> Flags:
    """Which rows are the header again, as when files are joined end to end."""
    leading = grid.cells[:, :8]
    alike = np.flatnonzero(grid.initials[body] == grid.initials[header])
    for column, length in enumerate(leading[header].lengths):
        alike = alike[leading[body[alike], column].lengths == length]
    found = np.zeros(len(body), np.bool_)
    names = grid.texts(header)
    if len(names) > 1 and len(alike) < _MOST_LINES and not any(map(is_number, names[:2])):
        found[alike] = [grid.texts(row) == names for row in body[alike]]
    return found


def find_second_table(grid: Grid, body: Ints, numeric: list[int], header: int) -> Flags:
    """Which rows follow a blank line and a header with other names. A word for no value heads nothing."""
    names, gaps = grid.texts(header), np.flatnonzero(np.diff(body[:-1]) > 1) + 1
    for index in gaps[:_MOST_BREAKS] if len(gaps) * 3 <= len(body) else ():
        # The second table may have a title of its own.
        row = next((row for row in body[:-1][index : index + 2] if any(grid.texts(row)[1:])), header)
        texts = grid.texts(row)
        words = {texts[c] for c in numeric if is_word(texts[c]) and not NO_VALUE.fullmatch(texts[c])}
        is_heading = len(words) > 1 or (words and grid.widths[row] != grid.widths[header])
        differs = any(texts[c] != names[c] for c in numeric)
        if is_heading and differs and not any(is_number(texts[c]) for c in numeric):
            return np.arange(len(body)) >= int(index)
    return np.zeros(len(body), np.bool_)
