"""Work that a browser stored: a file's bytes, with choices that left the rest to the defaults of the time."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

import numpy as np

from covey.analysis.analyse import run_analysis
from covey.analysis.cache import Cache
from covey.errors import CoveyError
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.recipe.values import RecipeValues
from covey.project.migrate.format1_reading import find_reading, find_roles
from covey.tables.edits import apply_edits
from covey.tables.table import Table
from covey.work import Work

Read = Callable[[RecipeValues], Work[Table]]


def migrate_record(record: Any, content: bytes, read: Read) -> Work[Any]:
    """The record in today's form. `read` makes a table of `content`, which may be a project."""
    record = {"anchors": [], "spare_names": []} | record
    # Format 2 marked the work that it had taken over from format 1.
    if record["recipe"].get("reader", record["version"]) == 1:
        for holder in filter(None, (record, record.get("settled"))):
            holder["recipe"] = yield from _from_format_1(holder["recipe"], content, read, record["edits"])
        record["outer"] = None
    shelf = {**(record.pop("shelved", None) or {}), "only": record["recipe"].get("only")}
    record["earlier"] = [
        *(record.pop("outer", None) or []),
        {n: v for n, v in shelf.items() if v is not None},
    ]
    return {name: value for name, value in record.items() if value is not None}


def _from_format_1(
    stored: RecipeValues, content: bytes, read: Read, edits: Sequence[Mapping[str, Any]]
) -> Work[RecipeValues]:
    """With the defaults of that time spelled out."""
    recipe: dict[str, Any] = {"kind": "plain", **stored}
    recipe.pop("reader", None)
    # One that was refused then is refused now, and the page offers a way on.
    with suppress(CoveyError):
        table = yield from read({"pairs": "no", "hidden": "include", **recipe})
        is_file = table.origin is not None and table.origin.lines is not None
        if is_file:
            recipe |= yield from find_reading(content, table, recipe, read)
        table = yield from apply_edits((yield from read(recipe)), edits)
        if is_file and not table.is_distances and (roles := find_roles(table, recipe)):
            recipe["roles"] = roles | dict(recipe.get("roles", {}))
        recipe.setdefault("algorithm", _default_algorithm(table, recipe))
        if "k" not in recipe and "height" not in recipe:
            recipe["k"] = yield from _default_k(table, recipe)
    return recipe


def _default_algorithm(table: Table, recipe: RecipeValues) -> str:
    roles = {column.name: column.role for column in table.columns} | dict(recipe.get("roles", {}))
    has_pictures = "picture" in roles.values() and not recipe.get("transpose")
    is_asked = {"linkage", "metric", "height"} & set(recipe) or recipe.get("blanks") == "pairwise"
    return "tree" if is_asked or has_pictures or table.is_distances else "kmeans"


def _default_k(table: Table, recipe: RecipeValues) -> Work[int]:
    """3, or as many rows as differ."""
    cache = Cache()
    for k in (3, 2):
        with suppress(CoveyError):
            linkage = (yield from run_analysis(table, Recipe.from_values({**recipe, "k": k}), cache)).linkage
            if linkage is None or np.count_nonzero(linkage[:, 2]) >= k - 1:
                return k
    # Either all rows are alike, or something else was refused.
    yield from run_analysis(table, Recipe.from_values({**recipe, "k": 1}), cache)
    return 1
