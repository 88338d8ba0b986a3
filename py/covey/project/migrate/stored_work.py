"""Work that a browser stored: a file's bytes, with choices that left the rest to the defaults of the time."""

import math
import re
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from covey.arrays import Floats
from covey.errors import CoveyError
from covey.prepare.recipe.recipe import Recipe, RecipeValues
from covey.project.file import write_project
from covey.project.migrate.format1_reading import find_reading
from covey.project.migrate.lost_results import format1_result, format2_result
from covey.project.migrate.project import settle_later_choices
from covey.project.migrate.roles import earlier_roles
from covey.project.project import Presentation
from covey.tables.edits import by_line, row_lines
from covey.tables.table import Table
from covey.work import Work

Values = dict[str, Any]
Read = Callable[[RecipeValues, list[Values]], Work[Table]]
"""Gives the record's table under a Recipe, with these edits."""
_HIDDEN, _REJECTED = "hidden in the workbook", "marked as a decoy or a contaminant"
_SUMMED_COLUMNS, _LONGEST_SECTION, _ROUNDING = 12, 5000, 0.002


def migrate_record(record: Values, content: bytes, read: Read, has_project: bool) -> Work[bytes | None]:
    """Brings `record` to today's form, in place. Gives its result as a project, if none was kept."""
    recipe, shelved = record["recipe"], record.pop("shelved", None) or {}
    shelved |= {"only": recipe["only"]} if "only" in recipe else {}
    record.update({"anchors": [], "spare_names": []} | record)
    recipes = [*(record.pop("outer", None) or []), recipe]
    record["earlier"] = [*recipes[:-1], shelved]
    if record.get("settled"):
        recipes.append(record["settled"]["recipe"])
        settle_later_choices(recipes[-1])
    # Format 2 marked the work that it had taken over from format 1.
    version = min(each.pop("reader", record["version"]) for each in recipes)
    if record["version"] == 1:
        recipe.setdefault("kind", "plain")

    # Work that was refused then is refused now, and the page offers a way on.
    with suppress(CoveyError):
        table = yield from _pin_rows(record, recipes, version, content, read)
        if table.origin and table.origin.lines is not None and not table.is_distances:
            roles = earlier_roles(table, version)
            # What the user asked in format 2 is tried first as it is, and may still give the same.
            for each in recipes if version == 1 else recipes[-1:]:
                _pin_roles(each, roles)
        if record["version"] == 1:
            result = yield from format1_result(table, Recipe.from_values(recipe))
            record["recipe"] = result.asked.to_values()
            record["settled"] = {"recipe": record["recipe"], "summary": ""}
            return (yield from write_project(result, Presentation()))
        if record.get("settled") and not has_project:
            result = yield from format2_result(table, Recipe.from_values(recipes[-1]))
            return (yield from write_project(result, Presentation()))
    return None


def _pin_rows(record: Values, recipes: list[Values], version: int, content: bytes, read: Read) -> Work[Table]:
    """Makes the same lines rows again, and has the edits go by line. Gives the edited table."""
    if version == 1:
        choices = yield from find_reading(content, recipes[-1], lambda recipe: read(recipe, []))
    else:
        table = yield from read(recipes[-1], [])
        skipped = {*table.set_aside.get(_REJECTED, ())}
        skipped.update(_unnamed_totals(table, table.row_count - len(skipped) - _rows_then(record)))
        lines = dict.fromkeys(map(str, row_lines(table)[sorted(skipped)]), "skip")
        choices = {"lines": lines | recipes[-1].get("lines", {})} if lines else {}
    for each in recipes:
        each |= choices
    table = yield from read(recipes[-1], [])
    # Only a workbook's hidden rows were set aside then.
    aside = {row for reason, rows in table.set_aside.items() if reason != _HIDDEN for row in rows}
    back = [{"kind": "leave_out", "row": row, "out": False} for row in sorted(aside)]
    record["edits"] = by_line(table, back + record["edits"])
    return (yield from read(recipes[-1], record["edits"]))


def _rows_then(record: Values) -> float:
    """How many rows format 2 found in the file. NaN if its summary, "1,200 rows in...", does not tell."""
    settled = record.get("settled") or {}
    if "summary" not in settled or not settled["recipe"].keys().isdisjoint({"transpose", "subject"}):
        return math.nan
    added = sum(edit["kind"] == "add_row" for edit in record["edits"])
    return int(re.sub(r"\D", "", settled["summary"].partition(" in ")[0]) or 0) - added


def _unnamed_totals(table: Table, surplus: float) -> list[int]:
    """Format 2 skipped a row for summing up its section, whatever its name. `surplus` is how many it did."""
    columns = [c.numbers for c in table.columns if c.role == "feature" and c.numbers is not None]
    if surplus <= 0 or not columns or table.is_distances:
        return []
    rows = np.nan_to_num(np.column_stack(columns[:_SUMMED_COLUMNS]))
    for step in (1, -1):  # Totals may also head their sections.
        totals = _section_ends(rows[::step], or_means=not math.isnan(surplus))
        # With no count to go by, the sections must be several, and cover the table.
        if len(totals) == surplus or (math.isnan(surplus) and totals[1:] and totals[-1] == len(rows) - 1):
            return [range(len(rows))[::step][total] for total in totals]
    return []


def _section_ends(rows: Floats, or_means: bool) -> list[int]:
    """The rows that are the sum or mean of those since the last such, or the sum of all sections so far."""
    ends, start, whole = list[int](), 0, np.zeros(rows.shape[1])
    while len(window := rows[start : start + _LONGEST_SECTION]):
        sums, parts = window.cumsum(axis=0) - window, np.arange(len(window))[:, None]
        sums[0] = whole
        agrees = abs(sums - window) < _ROUNDING * abs(window)
        if or_means:
            agrees |= abs(sums / parts.clip(1) - window) < _ROUNDING / 10 * abs(window)
        found = np.flatnonzero((agrees.mean(axis=1) > 0.5) & (parts[:, 0] != 1))
        if not len(found):
            break
        ends.append(start + int(found[0]))
        start, whole = ends[-1] + 1, whole + window[: found[0]].sum(axis=0)
    return ends


def _pin_roles(recipe: Values, roles: Values) -> None:
    named = {recipe.get("label"), recipe.get("truth"), *recipe.get("categories", ())}
    unnamed = {name: role for name, role in roles.items() if name not in named}
    if unnamed and "columns" not in recipe:
        recipe["roles"] = unnamed | recipe.get("roles", {})
