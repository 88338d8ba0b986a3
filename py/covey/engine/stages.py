"""From a request's `data` and `recipe` to its Table and Result, redoing as little as possible.

The page holds all state, so anything here can be dropped at any time and made again.
The parts of a request that most operations share arrive as plain dictionaries.
"""

import json
import os
from dataclasses import replace
from typing import TYPE_CHECKING, Literal, NamedTuple, NotRequired, TypedDict
from weakref import WeakValueDictionary

from covey.analysis.analyse import run_analysis
from covey.analysis.cache import Cache, cells_of
from covey.analysis.result import Result
from covey.engine.wire import File
from covey.prepare.recipe.recipe import Recipe, RecipeValues
from covey.tables.read import is_project, read_bytes
from covey.tables.table import FileFacts, Reading, Table
from covey.work import Work

if TYPE_CHECKING:
    from covey.project.project import Project

# Each file that was read has a cache of its own, so that all that came from it goes when it does.
_files = Cache()


class SetCell(TypedDict):
    kind: Literal["set"]
    line: int
    column: int
    text: str


class AddRow(TypedDict):
    kind: Literal["add_row"]


class AddColumn(TypedDict):
    kind: Literal["add_column"]
    name: str


class RenameColumn(TypedDict):
    kind: Literal["rename"]
    column: int
    name: str


class LeaveOutRow(TypedDict):
    kind: Literal["leave_out"]
    line: int
    out: bool


Edit = SetCell | AddRow | AddColumn | RenameColumn | LeaveOutRow


class Data(TypedDict):
    """The user's table. The page holds it, so a restarted engine has lost nothing."""

    file: File
    """A table in any format, or a `.covey` project."""
    edits: NotRequired[list[Edit]]
    """Changes made in the page. Lines are as `row_lines` has them, and columns count from 0."""
    annotations: NotRequired[list[File]]
    """Tables that describe the rows or the columns, matched by name."""


class Subject(TypedDict):
    """What most operations are about. The engine caches each stage, so repeating it is cheap."""

    data: Data
    recipe: RecipeValues


class _OpenFile(NamedTuple):
    table: Table
    cache: Cache
    project: "Project | None" = None


class HeldTable:
    """A Result's table, which stays with the engine. A page names it by a file that holds only `handle`."""

    def __init__(self, result: Result, cache: Cache) -> None:
        # Only a file can be read another way, so none is offered.
        if "pairs" in result.table.findings.choices:
            result = replace(result, table=replace(result.table, findings=FileFacts()))
        self.table, self.cache = result.table, cache
        # The page asks for the verdict by itself, without holding up the figure.
        self.recipe = replace(result.put_to_auto or result.asked, check=False)
        self.handle = os.urandom(_HANDLE_BYTES // 2).hex().encode()
        self._given = result
        _held[self.handle] = self

    def analyse(self, recipe: Recipe) -> Work[Result]:
        """Its first Recipe gives the very clusters that it came with, which a project may have saved."""
        if recipe == self.recipe:
            return self._given
        return (yield from run_analysis(self.table, recipe, self.cache))


_HANDLE_BYTES = 32
_held: WeakValueDictionary[bytes, HeldTable] = WeakValueDictionary()


def table_for(data: Data, recipe: RecipeValues) -> Work[Table]:
    """The table as read, with the page's edits and annotations, and before the Recipe's roles."""
    table, cache, _ = yield from _open(data["file"], Recipe.from_values(recipe).reading)
    edits, annotations = data.get("edits") or [], data.get("annotations") or []
    if not edits and not annotations:
        return table
    key = json.dumps(edits), *(annotation.key for annotation in annotations)
    return (yield from cache.get("edited", key, cells_of(table), lambda: _edited(table, edits, annotations)))


def result_for(data: Data, recipe: RecipeValues) -> Work[Result]:
    """The clustering. A project gives its saved one for as long as the table and the Recipe fit it."""
    asked = Recipe.from_values(recipe)
    if held := _held_as(data["file"]):
        return (yield from held.analyse(asked))
    table = yield from table_for(data, recipe)
    _, cache, project = yield from _open(data["file"], asked.reading)
    return (yield from (project.analyse if project else run_analysis)(table, asked, cache))


def cached_result_for(data: Data, recipe: RecipeValues) -> Work[tuple[Result, Cache]]:
    """The clustering, and where to keep what is worked out from it."""
    return (yield from result_for(data, recipe)), (yield from cache_for(data, recipe))


def project_for(file: File) -> Work["Project | None"]:
    """None if the file is a plain table."""
    return (yield from _open(file, Reading())).project


def cache_for(data: Data, recipe: RecipeValues) -> Work[Cache]:
    """Where to keep anything else that is worked out from this file. `Result.key` makes a good key."""
    return (yield from _open(data["file"], Recipe.from_values(recipe).reading)).cache


def _held_as(file: File) -> HeldTable | None:
    return _held.get(file.content) if len(file.content) == _HANDLE_BYTES else None


def _open(file: File, reading: Reading) -> Work[_OpenFile]:
    if held := _held_as(file):
        return _OpenFile(held.table, held.cache)
    saved = is_project(file.content, file.name)

    def read() -> Work[_OpenFile]:
        if not saved:
            return _OpenFile((yield from read_bytes(file.content, file.name, reading)), Cache())
        from covey.project.file import read_project

        project = yield from read_project(file.content, file.name)
        return _OpenFile(project.table, Cache(), project)

    # A packed file can hold a cell in a byte, and each cell leads to several more in its cache.
    return (yield from _files.get("file", (file.key, file.name, saved or reading), len(file.content), read))


def _edited(table: Table, edits: list[Edit], annotations: list[File]) -> Work[Table]:
    from covey.tables.annotations import annotated
    from covey.tables.edits import apply_edits

    table = yield from apply_edits(table, edits)
    for annotation in annotations:
        table = annotated(table, (yield from read_bytes(annotation.content, annotation.name, Reading())))
    return table
