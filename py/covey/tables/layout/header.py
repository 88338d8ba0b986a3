"""The columns' names, from a header of one row or several."""

import re
from dataclasses import dataclass, field

import numpy as np

from covey.arrays import Ints
from covey.errors import CoveyError
from covey.tables.grid import Grid
from covey.tables.layout.header_search import REMARK, HeaderSearch
from covey.tables.layout.skipped import Use
from covey.tables.layout.subheader import Subheaders

_MOST_SUBHEADERS = 20
_SAYS_NOTHING = ("Response", "Open-Ended Response")
_GEO_ANNOTATIONS = ("!Sample_title", "!Sample_source_name", "!Sample_characteristics")


@dataclass(frozen=True)
class Top:
    """An index here counts the rows that were searched."""

    names: list[str]
    """One for each column of the grid; empty where the file gives none."""
    uses: list[Use]
    """Of each line above the first row."""
    annotations: dict[int, tuple[str, list[str]]] = field(default_factory=dict)
    """Lines that say something about each column, such as a sample's tissue: their titles and texts."""


def guess_header(search: HeaderSearch) -> tuple[int | None, int]:
    """The header, if any, and the first line below it."""
    header, first = search.guess()
    if header is None:
        while (
            first and search.tally(first - 1)[0] and search.is_as_wide(first - 1) and first > search.comments
        ):
            if search.texts(first - 1)[0].endswith(":"):
                break
            first -= 1
        return None, first
    above = search.texts(header - 1)[: search.width] if header else []
    if not search.numeric and above[1:] and not above[0] and all(above[1:]):
        return header - 1, header  # R leaves the rows' names without a heading.
    # A first row of words is fuller than a header that does not name the rows' names.
    is_second = header and search.is_heading(header - 1) and not search.is_remark(header - 1)
    if is_second and search.is_heading(header) and Subheaders(search, header - 1).is_plainly_a_row(header):
        return header - 1, header
    return header, first


def chosen_header(search: HeaderSearch, line: int) -> tuple[int | None, int]:
    """As `guess_header`, for the user's choice of line, or 0 for none."""
    if line == 0:
        return None, 0
    lines = search.grid.lines[search.rows]
    header = int(np.searchsorted(lines, line))
    if header == len(lines) or lines[header] != line:
        raise CoveyError(f"Line {line:,} is empty, so it cannot be the header. Choose another.")
    return header, header + 1


def read_top(search: HeaderSearch, header: int | None, first: int) -> Top:
    grid, rows = search.grid, search.rows
    if header is None:
        return Top([""] * grid.cells.starts.shape[1], [Use.TITLE] * first)

    names, uses = grid.texts(rows[header]), [*[Use.TITLE] * header, Use.HEADER]
    if search.is_commented_header(header):
        names = [*names[1:], ""] if names[0] == "#" else [names[0].removeprefix("# "), *names[1:]]
    is_adjacent = header and grid.lines[rows[header]] - grid.lines[rows[header - 1]] == 1
    if is_adjacent and (joined := _under_groups(grid.texts(rows[header - 1]), names)):
        names, uses[header - 1] = joined, Use.SUBHEADER
    annotations = _geo_annotations(grid, rows[:header])
    uses = [Use.ANNOTATION if index in annotations else use for index, use in enumerate(uses)]
    subheaders = Subheaders(search, header)
    for index in range(first, min(len(rows) - 1, header + _MOST_SUBHEADERS)):
        below = grid.texts(rows[index])
        filled = [name for name in names[1:] if name]
        is_whole = len(set(filled)) == len(filled) and all(names[c] for c in search.numeric)
        if index > first and not names[0] and not any(below[1:]):
            names[0], use = below[0], Use.SUBHEADER  # pandas gives the name of its index a row of its own.
        elif (use := subheaders.use_of(index, is_expected=not is_whole)) == Use.ROW:
            break
        elif use == Use.ANNOTATION:
            annotations[index] = below[0], below
        elif use == Use.SUBHEADER and not is_whole and not search.is_units(index):
            names = _under_groups(names, below) or names
        uses.append(use)
    return Top(names, uses, annotations)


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


def _geo_annotations(grid: Grid, above: Ints) -> dict[int, tuple[str, list[str]]]:
    """A GEO series matrix describes its samples above the table, in cells like "tissue: liver"."""
    found = {}
    for index, opening in enumerate(grid.cells[above, 0].texts()):
        if opening.startswith(_GEO_ANNOTATIONS):
            texts = grid.texts(above[index])
            keys = {text.partition(": ")[0] if ": " in text else "" for text in texts[1:] if text}
            key = keys.pop() if len(keys) == 1 else ""
            title = key or re.sub(r"^!Sample_|_ch\d$", "", opening).replace("_", " ")
            found[index] = title, [text.removeprefix(f"{key}: ") for text in texts]
    return found
