"""Work that a browser stored opens with the clusters that it had, whatever default has changed since."""

from contextlib import suppress
from functools import partial
from typing import Any

from covey.engine.operation import operation
from covey.engine.requests import Data
from covey.engine.stages import project_for, result_for, table_for
from covey.engine.wire import File
from covey.errors import CoveyError
from covey.prepare.recipe.values import RecipeValues
from covey.work import Work


@operation
def migrate(record: Any, file: File) -> Work[Any]:
    """A record of an earlier format, as the page would store it today. `file` is its table's."""
    from covey.project.migrate.stored_work import migrate_record

    return (yield from migrate_record(record, file.content, partial(table_for, {"file": file})))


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
