"""The columns' names, from a header of one row or several."""

import re
from dataclasses import dataclass, field

import numpy as np

from covey.arrays import Ints
from covey.errors import CoveyError
from covey.tables.grid import Grid
from covey.tables.layout.header_search import REMARK, Search

_MOST_SUBHEADINGS = 20
_SAYS_NOTHING = ("Response", "Open-Ended Response")
_GEO_ANNOTATIONS = ("!Sample_title", "!Sample_source_name", "!Sample_characteristics")


@dataclass(frozen=True)
class Top:
    names: list[str]
    """One for each column of the grid; empty where the file gives none."""
    header: int | None
    """Like `first`, an index into the rows that were searched."""
    first: int
    annotations: dict[str, list[str]] = field(default_factory=dict)
    """Rows that say something about each column, such as a sample's tissue."""


def find_top(grid: Grid, rows: Ints, numeric: list[int], line: int | None) -> Top:
    """`rows` are the grid's rows that are not blank. `line` is the user's choice of header, if any."""
    search = Search(grid, rows, numeric)
    if line is None:
        header, first = search.guess()
    elif line == 0:
        header, first = None, 0
    else:
        header = int(np.searchsorted(grid.lines[rows], line))
        if header == len(rows) or grid.lines[rows[header]] != line:
            raise CoveyError(f"Line {line:,} is empty, so it cannot be the header. Choose another.")
        first = header + 1
    if header is None:
        return Top([""] * grid.cells.starts.shape[1], None, first)

    names = grid.texts(rows[header])
    if search.is_commented_header(header):
        names = [*names[1:], ""] if names[0] == "#" else [names[0].removeprefix("# "), *names[1:]]
    if header and grid.lines[rows[header]] - grid.lines[rows[header - 1]] == 1:
        names = _under_groups(grid.texts(rows[header - 1]), names) or names
    annotations = _geo_annotations(grid, rows[:header])
    while first < min(len(rows) - 1, header + _MOST_SUBHEADINGS):
        below = grid.texts(rows[first])
        filled = [name for name in names[1:] if name]
        is_whole = len(set(filled)) == len(filled) and all(names[c] for c in numeric)
        if first > header + 1 and not names[0] and not any(below[1:]):
            names[0] = below[0]  # pandas gives the name of its index a row of its own.
        elif not search.is_subheading(first, expected=not is_whole):
            break
        elif not is_whole and not search.is_units(first):
            names = _under_groups(names, below) or names
        elif search.is_annotation(first):
            annotations[below[0]] = below
        first += 1
    return Top(names, header, first, annotations)


def _under_groups(groups: list[str], names: list[str]) -> list[str] | None:
    """The names of a header in two rows, if `names` do not tell the columns apart without `groups`."""
    if not any(groups[1:]) or REMARK.fullmatch(groups[0]):
        return None
    names = ["" if name in _SAYS_NOTHING else name for name in names]
    filled = [name for name in names if name]
    if len(set(filled)) == len(filled):
        return None if all(names) else [name or group for group, name in zip(groups, names, strict=True)]
    joined, current = [], ""
    for group, name in zip(groups, names, strict=True):
        current = group or current
        joined.append(f"{current} {name}".strip() if name else group)
    return joined


def _geo_annotations(grid: Grid, above: Ints) -> dict[str, list[str]]:
    """A GEO series matrix describes its samples above the table, in cells like "tissue: liver"."""
    found = {}
    for row, opening in zip(above, grid.cells[above, 0].texts(), strict=True):
        if opening.startswith(_GEO_ANNOTATIONS):
            texts = grid.texts(row)
            keys = {text.partition(": ")[0] if ": " in text else "" for text in texts[1:] if text}
            key = keys.pop() if len(keys) == 1 else ""
            title = key or re.sub(r"^!Sample_|_ch\d$", "", opening).replace("_", " ")
            found[title] = [text.removeprefix(f"{key}: ") for text in texts]
    return found
