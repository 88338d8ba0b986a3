"""From a request's `data` and `recipe` to its Table and Result, redoing as little as possible.

The page holds all state, so anything here can be dropped at any time and made again.
"""

import json
from typing import TYPE_CHECKING

from covey.analysis.analyse import run_analysis
from covey.analysis.cache import Cache, cells_of
from covey.analysis.result import Result
from covey.engine.requests import Data, Edit
from covey.engine.wire import File
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.recipe.values import RecipeValues
from covey.tables.annotations import annotated
from covey.tables.edits import apply_edits
from covey.tables.formats.project import is_project
from covey.tables.read import read_bytes
from covey.tables.table import Reading, Table
from covey.work import Work

if TYPE_CHECKING:
    from covey.project.project import Project

# Each file that was read has a cache of its own, so that all that came from it goes when it does.
_files = Cache()


def table_for(data: Data, recipe: RecipeValues) -> Work[Table]:
    """The table as read, with the page's edits and annotations, and before the Recipe's roles."""
    table, cache, _ = yield from _opened(data["file"], Recipe.from_values(recipe).reading)
    edits, others = data.get("edits") or [], data.get("annotations") or []
    if not edits and not others:
        return table
    key = json.dumps(edits), *(other.key for other in others)
    return (yield from cache.get("edited", key, cells_of(table), lambda: _changed(table, edits, others)))


def result_for(data: Data, recipe: RecipeValues) -> Work[Result]:
    table = yield from table_for(data, recipe)
    asked = Recipe.from_values(recipe)
    _, cache, project = yield from _opened(data["file"], asked.reading)
    return (yield from (project.analyse if project else run_analysis)(table, asked, cache))


def project_for(file: File) -> Work["Project | None"]:
    return (yield from _opened(file, Reading()))[2]


def cache_for(data: Data, recipe: RecipeValues) -> Work[Cache]:
    """Where to keep anything else that is worked out from this file. `Result.key` makes a good key."""
    return (yield from _opened(data["file"], Recipe.from_values(recipe).reading))[1]


def _opened(file: File, reading: Reading) -> Work[tuple[Table, Cache, "Project | None"]]:
    saved = is_project(file.content, file.name)

    def read() -> Work[tuple[Table, Cache, "Project | None"]]:
        if not saved:
            return (yield from read_bytes(file.content, file.name, reading)), Cache(), None
        from covey.project.file import read_project

        project = yield from read_project(file.content, file.name)
        return project.table, Cache(), project

    # A packed file can hold a cell in a byte, and each cell leads to several more in its cache.
    return _files.get("file", (file.key, file.name, saved or reading), len(file.content), read)


def _changed(table: Table, edits: list[Edit], others: list[File]) -> Work[Table]:
    table = yield from apply_edits(table, edits)
    for other in others:
        table = annotated(table, (yield from read_bytes(other.content, other.name, Reading())))
    return table
