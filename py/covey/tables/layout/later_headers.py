"""Headers among the rows: the first one again, or a second table's."""

import numpy as np

from covey.arrays import Flags, Ints
from covey.tables.grid import Grid
from covey.tables.infer.numbers import is_number, is_word
from covey.tables.layout.vocabulary import NO_VALUE

# Each is looked at in Python, and more than this many are a feature of the data.
_MOST_REPEATS, _MOST_GAPS = 5_000, 200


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
    """Which rows follow a blank line and a header with other names. A word for no value heads nothing."""
    names, gaps = grid.texts(header), np.flatnonzero(np.diff(body[:-1]) > 1) + 1
    for index in gaps[:_MOST_GAPS] if len(gaps) * 3 <= len(body) else ():
        # The second table may have a title of its own.
        row = next((row for row in body[:-1][index : index + 2] if any(grid.texts(row)[1:])), header)
        texts = grid.texts(row)
        words = {texts[c] for c in numeric if is_word(texts[c]) and not NO_VALUE.fullmatch(texts[c])}
        is_heading = len(words) > 1 or (words and grid.widths[row] != grid.widths[header])
        if (
            is_heading
            and any(texts[c] != names[c] for c in numeric)
            and not any(is_number(texts[c]) for c in numeric)
        ):
            return np.arange(len(body)) >= int(index)
    return np.zeros(len(body), np.bool_)
