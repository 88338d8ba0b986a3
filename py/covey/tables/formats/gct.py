"""GCT 1.2 and 1.3: a matrix whose second line says how many rows and columns annotate it."""

import re

import numpy as np

from covey.errors import CoveyError
from covey.tables.grid import Grid
from covey.tables.table import Located, Origin, Role

IS_GCT = re.compile(rb"#1\.[23][\t ,;]*[\r\n]+\d").match


def locate_gct(grid: Grid, decimal: str | None) -> Located:
    rows = np.flatnonzero(grid.cells.lengths.any(axis=1))
    sizes = " ".join(grid.texts(rows[1])).split() if len(rows) > 2 else []
    if len(sizes) not in (2, 4) or not all(re.fullmatch(r"[0-9]{1,9}", size) for size in sizes):
        raise CoveyError("Line 2 of a GCT file must give its size, with the table below. Export it again.")
    # Version 1.2 always has one annotating column, the description.
    height, width, row_notes, column_notes = [*map(int, sizes), 1, 0][:4]
    names, body = grid.texts(rows[2]), rows[3 + column_notes :]
    first, stop = 1 + row_notes, 1 + row_notes + width
    found = int(np.flatnonzero(grid.cells[rows[2:]].lengths.any(axis=0))[-1]) + 1
    if (len(body), found) != (height, stop) or not height:
        raise CoveyError(
            f"Line 2 of this GCT file promises {height:,} rows and {width:,} columns of values, but it has "
            f"{len(body):,} and {max(found - first, 0):,}. If it is cut short, get it again."
        )

    roles: dict[int, Role] = {place: "describe" if place < first else "feature" for place in range(stop)}
    about = {texts[0]: texts[:stop] for texts in map(grid.texts, rows[3 : 3 + column_notes])}
    origin = Origin(names[:stop], [], roles | {0: "label"}, grid.lines[body], decimal, annotations=about)
    cells = grid.cells[body]
    return [cells[:, place] for place in range(stop)], origin
