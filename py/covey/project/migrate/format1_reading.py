"""How format 1 read a file, as choices that make today's reader do the same."""

from collections.abc import Callable

import numpy as np

from covey.prepare.recipe.recipe import RecipeValues
from covey.project.migrate.format1_lines import find_rows
from covey.tables.edits import row_lines
from covey.tables.formats.compressed import unpack
from covey.tables.formats.delimited import split, split_again, without_fence
from covey.tables.formats.encoding import as_utf8
from covey.tables.formats.records import IS_JSON
from covey.tables.formats.separators import find_separator
from covey.tables.formats.workbook.read import load_sheet
from covey.tables.grid import Grid
from covey.tables.table import FileFacts, Reading, Table
from covey.work import Work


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
