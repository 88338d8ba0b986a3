"""How format 1 read a file, as choices that make today's reader do the same."""

from collections.abc import Callable

import numpy as np

from covey.prepare.recipe.values import RecipeValues
from covey.project.migrate.format1_lines import find_rows
from covey.tables.formats.compressed import unpack
from covey.tables.formats.delimited import split, split_again, without_fence
from covey.tables.formats.encoding import as_utf8
from covey.tables.formats.workbook.read import load_sheet, open_book
from covey.tables.grid import Grid
from covey.tables.infer import role_rules as rules
from covey.tables.infer.numbers import is_number
from covey.tables.infer.summary import summarise
from covey.tables.programs import heading_words
from covey.tables.table import Column, Reading, Role, Table
from covey.work import Work

_REASONS = (
    None,
    rules.POSITION,
    rules.SPARSE,
    rules.RESULT,
    rules.CLASS,
    rules.ID,
    rules.DATE,
    rules.POSTCODE,
    rules.COUNTER,
)


def find_reading(
    content: bytes, today: Table, recipe: RecipeValues, read: Callable[[RecipeValues], Work[Table]]
) -> Work[RecipeValues]:
    """Only the choices that make a difference. `today` is the file read as ordinary rows."""
    grid = yield from _grid((yield from unpack(content)), today.reading, recipe)
    header, rows = yield from find_rows(grid, recipe.get("header"))
    choices: dict[str, object] = {"hidden": "include"} if "hidden" in today.findings.choices else {}
    if header != today.reading.header:
        choices["header"] = header
        today = yield from read({"pairs": "no", **recipe, **choices})
    assert today.origin and today.origin.lines is not None
    # A line of blanks between rows kept its place, as it does now.
    blank = grid.lines[~grid.cells.lengths.any(axis=1)]
    lines = {str(line): "row" for line in np.setdiff1d(rows, today.origin.lines)}
    lines |= {str(line): "skip" for line in np.setdiff1d(today.origin.lines, [*rows, *blank])}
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
        grid = (yield from load_sheet((yield from open_book(content)), reading.sheet, reading)).grid
    else:
        grid = yield from split(without_fence(as_utf8(content, reading.encoding)[0]), str(reading.separator))
    return grid if "separator" in recipe else (yield from split_again(grid, []))


def find_roles(table: Table, recipe: RecipeValues) -> dict[str, Role]:
    """Of the columns that were features then and are not now, or the other way round."""
    if "columns" in recipe:
        return {}
    words = [heading_words(column.name) for column in table.columns]
    if any(table.headings) and not table.headings[0].strip():
        words[0] = "unnamed 0"
    facts, roles = rules.TableFacts(table.columns, words), dict[str, Role]()
    for place, column in enumerate(table.columns):
        if column.numbers is None or column.name == recipe.get("label"):
            continue
        role: Role = "ignore"
        if _has_plain_numbers(column):
            summary = summarise(column.numbers[None])[0]
            own = rules.Facts(column.numbers, summary, words[place], place, facts, is_misread=False)
            role = next(rule.role for rule in rules.RULES if rule.reason in _REASONS and rule.applies(own))
        roles[column.name] = role
    if "feature" not in roles.values():  # The last resorts are as they were.
        return {}
    now = {column.name: column.role for column in table.columns}
    return {name: role for name, role in roles.items() if (role == "feature") != (now[name] == "feature")}


def _has_plain_numbers(column: Column) -> bool:
    """A duration, or a number such as <0.5, was text."""
    texts = column.cells[~column.blank].sample(200)
    return 2 * sum(is_number(text.strip()) for text in texts) >= len(texts)
