"""How the file was read, and its cells, for the page to check and edit."""

import math
from contextlib import suppress

from covey.engine.operation import operation
from covey.engine.stages import Values, table_for
from covey.errors import CoveyError
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.roles import arranged
from covey.tables.infer.numbers import parse
from covey.tables.read import read_bytes
from covey.tables.table import Column, Findings, Table
from covey.work import Work, finish

_FAULTS_SHOWN = 3


@operation
def preview(data: Values, recipe: Values) -> Work[Values]:
    """Answers even when the file cannot be read, with what is known that helps to correct that."""
    try:
        table = yield from table_for(data, recipe)
    except CoveyError as error:
        found = Findings()
        with suppress(CoveyError):
            reading = Recipe.from_values(recipe).reading
            yield from read_bytes(data["file"].content, data["file"].name, reading, found)
        return {**vars(found), "problem": str(error), "table": None}
    table = _with_roles(table, recipe)
    columns = table.columns
    faults = [
        {"column": place, "row": c.fault_row, "message": c.fault, "stray": _is_stray(c, c.fault_row)}
        for place, c in enumerate(columns)
        if c.fault and c.role == "feature"
    ]
    summary = {
        "row_count": table.row_count,
        "columns": [{"name": c.name, "role": c.role, "kind": c.kind, "missing": c.missing} for c in columns],
        "is_distances": table.is_distances,
        "faults": faults[:_FAULTS_SHOWN],
        "notes": list(table.notes),
    }
    return {**vars(table.findings), "reading": table.reading, "problem": None, "table": summary}


@operation
def cells(data: Values, recipe: Values, rows: list[int], columns: list[int]) -> Work[Values]:
    """`rows` and `columns` are each a start and a stop, which may lie past the table's end."""
    table = yield from table_for(data, recipe)
    shown, wanted = range(table.row_count)[slice(*rows)], table.columns[slice(*columns)]
    return {
        "texts": [column.texts(shown) for column in wanted],
        "strays": [[row for row in shown if _is_stray(column, row)] for column in wanted],
        "left_out": [row for row in shown if row in table.left_out],
    }


def _with_roles(table: Table, recipe: Values) -> Table:
    """Names that the table lacks are ignored: after a change of reading, they must not block the preview."""
    known = {column.name for column in table.columns}
    asked = Recipe.from_values(recipe)
    chosen = Recipe.from_values(
        {
            "columns": asked.columns and ([name for name in asked.columns if name in known] or None),
            "roles": {name: role for name, role in (asked.roles or {}).items() if name in known},
            "categories": [name for name in asked.categories or () if name in known],
            "label": asked.label if asked.label in known else None,
            "truth": asked.truth if asked.truth in known else None,
        }
    )
    try:
        return finish(arranged(table, chosen))
    except CoveyError:  # Clustering reports the clash, and here is where the user resolves it.
        return table


def _is_stray(column: Column, row: int) -> bool:
    if column.numbers is None or not column.blank[row]:
        return False
    parsed = parse(column.texts([row])[0], column.decimal)
    return parsed is None or not math.isnan(parsed[0])
