"""Work that a browser stored opens with the clusters that it had, whatever default has changed since."""

from contextlib import suppress

from covey.engine.operation import operation
from covey.engine.requests import Data
from covey.engine.stages import project_for, result_for, table_for
from covey.engine.wire import File
from covey.errors import CoveyError
from covey.prepare.recipe.values import RecipeValues
from covey.tables.formats.project import is_project
from covey.tables.table import Table
from covey.work import Work


@operation
def migrate(data: Data, recipe: RecipeValues) -> Work[RecipeValues]:
    """The Recipe of work stored in format 1, with the defaults of that time spelled out."""
    recipe = {"kind": "plain", **recipe}
    if not is_project(data["file"].content, data["file"].name):  # That holds its cells as they were read.
        recipe["reader"] = 1
    # One that was refused then is refused now, and the page offers a way on.
    with suppress(CoveyError):
        recipe.setdefault("algorithm", _format_1_algorithm((yield from table_for(data, recipe)), recipe))
        if "k" not in recipe and "height" not in recipe:
            recipe["k"] = yield from _format_1_k(data, recipe)
    return recipe


@operation
def reproduce(
    data: Data, recipe: RecipeValues, settled: RecipeValues, project: File | None = None
) -> Work[RecipeValues | None]:
    """The user's own Recipe if it still gives the stored result, else the `settled` one if that does.

    `project` holds that result. Without it, only the settled choices can be compared.
    """
    stored = (yield from project_for(project)) if project else None
    for candidate in (recipe, settled):
        with suppress(CoveyError):
            result = yield from result_for(data, candidate)
            if candidate is recipe and result.recipe.to_values() != settled:
                continue
            if not stored or result.clusters == stored.result.clusters:
                return candidate
    return None


def _format_1_algorithm(table: Table, recipe: RecipeValues) -> str:
    roles = {column.name: column.role for column in table.columns} | dict(recipe.get("roles", {}))
    has_pictures = "picture" in roles.values() and not recipe.get("transpose")
    is_asked = {"linkage", "metric", "height"} & set(recipe) or recipe.get("blanks") == "pairwise"
    return "tree" if is_asked or has_pictures or table.is_distances else "kmeans"


def _format_1_k(data: Data, recipe: RecipeValues) -> Work[int]:
    """3, or as many rows as differ."""
    for k in (3, 2):
        with suppress(CoveyError):
            linkage = (yield from result_for(data, {**recipe, "k": k})).linkage
            if linkage is None or (linkage[:, 2] != 0).sum() >= k - 1:
                return k
    # Either all rows are alike, or something else was refused.
    yield from result_for(data, {**recipe, "k": 1})
    return 1
