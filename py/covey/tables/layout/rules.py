"""The rules that say what each line is, in the order in which they apply."""

import numpy as np

from covey.arrays import Flags, Ints
from covey.tables.grid import Grid
from covey.tables.layout.footer import find_comments, find_footnotes
from covey.tables.layout.later_headers import find_repeats, find_second_table
from covey.tables.layout.skipped import Use, Uses
from covey.tables.layout.totals import find_totals
from covey.tables.programs import find_bookkeeping
from covey.work import Work


class Body:
    """The lines below the header, of which `rows` are not yet known to be anything else."""

    def __init__(self, rows: Ints) -> None:
        self.rows = rows
        self.uses: Uses = np.zeros(len(rows), np.uint8)

    def skip(self, found: Flags, use: Use) -> None:
        """`found` has a flag for each of `rows`. What is true of every row is no reason to skip one."""
        if found.any() and not found.all():
            self.uses[np.flatnonzero(self.uses == Use.ROW)[found]] = use
            self.rows = self.rows[~found]


def body_uses(
    grid: Grid, rows: Ints, numeric: list[int], header: int | None, decimal: str | None
) -> Work[Uses]:
    body = Body(rows)
    if header is not None:
        body.skip(find_second_table(grid, body.rows, numeric, header), Use.SECOND_TABLE)
    body.skip(find_footnotes(grid, body.rows, numeric), Use.FOOTNOTE)
    body.skip(find_comments(grid, body.rows), Use.COMMENT)
    if header is not None:
        body.skip(find_repeats(grid, body.rows, header), Use.REPEATED_HEADER)
    body.skip(find_bookkeeping(grid.cells[:, 0][body.rows]), Use.BOOKKEEPING)
    body.skip((yield from find_totals(grid, body.rows, numeric, decimal)), Use.TOTAL)
    if grid.hidden is not None and (is_shown := ~grid.hidden[body.rows]).any() and not is_shown.all():
        is_shown[is_shown] = yield from find_totals(grid, body.rows[is_shown], numeric, decimal)
        body.skip(is_shown, Use.TOTAL)  # Under a filter, a spreadsheet sums only the rows that it shows.
    return body.uses
