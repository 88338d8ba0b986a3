"""Work that a browser stored opens with the clusters that it had, whatever default has changed since."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import numpy as np

from covey.analysis.result import Result
from covey.engine.engine import operation
from covey.engine.stages import Data, project_for, result_for, table_for
from covey.engine.wire import File
from covey.errors import CoveyError
from covey.prepare.recipe.recipe import RecipeValues
from covey.project.project import NamedFile, name_for
from covey.tables.table import Table
from covey.work import Work


@dataclass(frozen=True)
class Migrated:
    record: Any
    project: NamedFile | None
    """Its result, where none was kept."""


@operation
def migrate(
    record: Any, file: File, annotations: Sequence[File] = (), has_project: bool = False
) -> Work[Migrated]:
    """A record of an earlier format, as the page would store it today. The files are those that it names."""
    from covey.project.migrate.stored_work import migrate_record

    def read(recipe: RecipeValues, edits: Any) -> Work[Table]:
        return table_for({"file": file, "annotations": list(annotations), "edits": edits}, recipe)

    content = yield from migrate_record(record, file.content, read, has_project)
    project = NamedFile(name_for(file.name, ".covey"), "", content) if content else None
    return Migrated(record, project)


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
            if stored and _is_same(result, stored.result):
                return candidate
            if not stored and (candidate is settled or result.recipe.to_values() == settled):
                return candidate
    return None


def _is_same(result: Result, stored: Result) -> bool:
    """Equal clusters are not enough, since new rows are assigned by the method and the matrix."""
    now, then = result.prepared.matrix, stored.prepared.matrix
    return (
        (result.clusters, result.recipe.algorithm) == (stored.clusters, stored.recipe.algorithm)
        and now.shape == then.shape
        and np.allclose(now, then, equal_nan=True)
    )
