"""Files to take away, projects and new rows."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from covey.analysis.assign import assign_file
from covey.arrays import Ints
from covey.engine.engine import operation
from covey.engine.operations.assess import CHECKING, verdict
from covey.engine.operations.tables import Preview
from covey.engine.stages import Data, cached_result_for, project_for, result_for
from covey.engine.wire import File
from covey.errors import CoveyError
from covey.export.formats import FORMATS, Export, write_sheet
from covey.export.script import Source
from covey.export.tables.columns import column_sheet
from covey.export.tables.sheet import assigned_sheet
from covey.export.tables.workbook import check_fits
from covey.prepare.draft import row_names
from covey.prepare.recipe.recipe import Recipe, RecipeValues
from covey.project.project import NamedFile, Presentation, name_for, picture
from covey.tables.formats.compressed import unpack
from covey.tables.read import is_project
from covey.tables.table import FileFacts
from covey.work import Work, as_part, in_parts


@dataclass(frozen=True)
class OpenedProject:
    recipe: RecipeValues
    names: Sequence[str]
    pictures: Sequence[NamedFile]
    display: Mapping[str, Any]


@dataclass(frozen=True)
class AssignedRows:
    download: NamedFile
    sizes: Sequence[int]
    """How many of the new rows fell in each cluster."""
    notes: Sequence[str]


@operation
def file(
    data: Data,
    recipe: RecipeValues,
    format: str,
    names: Sequence[str] = (),
    pictures: Sequence[File] = (),
    display: Any = None,
    has_file: bool = True,
    with_confidence: bool = False,
) -> Work[NamedFile]:
    """`has_file` is false for a sample or a pasted table, which a script must then hold itself.

    A table waits for the verdict only `with_confidence`, so its columns do not depend on timing.
    """
    result, cache = yield from cached_result_for(data, recipe)
    upload = data["file"]
    if format == "xlsx" and result.prepared.shaped.has_file_rows:
        check_fits(result.table)
    if with_confidence or format == "methods":
        with suppress(CoveyError):  # The rows come back even if they cannot be checked.
            checked = yield from as_part(verdict(data, recipe), CHECKING, 0, 1)
            result = replace(result, checked=checked)
    saved = is_project(upload.content, upload.name)
    source = Source(
        upload.name,
        saved,
        None if has_file or saved else (yield from unpack(upload.content)),
        data.get("edits") or (),
        [other.name for other in data.get("annotations") or ()],
    )
    images = [picture(each.name, each.content) for each in pictures]
    export = Export(result, source, Presentation(names, images, display or {}), cache)
    file_format = FORMATS[format]
    return NamedFile(
        name_for(upload.name, file_format.ending),
        file_format.media_type,
        (yield from file_format.content(export)),
    )


@operation
def names(data: Data, recipe: RecipeValues, points: Ints) -> Work[str]:
    """The names of these points, one a line."""
    prepared = (yield from result_for(data, recipe)).prepared
    rows = prepared.rows[points]
    lines: list[str] = []

    def add_lines(part: slice) -> None:
        lines.extend(" ".join(name.splitlines()) for name in row_names(prepared.table, rows[part]))

    yield from in_parts(len(rows), 8, add_lines, "Copying the names")
    return "\n".join(lines)


@operation
def column_clusters(data: Data, recipe: RecipeValues, k: int) -> Work[NamedFile]:
    """A CSV of the clusters that the heatmap's tree of columns is cut into."""
    sheet = column_sheet(*(yield from cached_result_for(data, recipe)), k)
    name = name_for(data["file"].name, "-column-clusters.csv")
    return NamedFile(name, FORMATS["csv"].media_type, (yield from write_sheet("csv", sheet)))


@operation
def open_project(file: File) -> Work[OpenedProject]:
    """The project's table is then read by passing the same file as `Data.file`."""
    project = yield from project_for(file)
    if project is None:
        raise CoveyError(f"{file.name} is not a Covey project. Open it as a table.")
    return OpenedProject(project.recipe.to_values(), **vars(project.presentation))


@operation
def assign(
    data: Data,
    recipe: RecipeValues,
    file: File,
    format: str,
    names: Sequence[str] = (),
    reading: RecipeValues | None = None,
) -> Work[AssignedRows]:
    """`reading` has the user's choices for reading `file`."""
    result = yield from result_for(data, recipe)
    assigned = yield from assign_file(
        result, file.content, file.name, Recipe.from_values(reading or {}).reading
    )
    content = yield from write_sheet(format, assigned_sheet(assigned, names))
    download = NamedFile(name_for(file.name, FORMATS[format].ending), FORMATS[format].media_type, content)
    return AssignedRows(download, assigned.sizes, assigned.notes)


@operation
def preview_assign(data: Data, recipe: RecipeValues, file: File, reading: RecipeValues) -> Work[Preview]:
    """How `assign` would read `file`, and why it would refuse it."""
    result, found = (yield from result_for(data, recipe)), FileFacts()
    try:
        yield from assign_file(result, file.content, file.name, Recipe.from_values(reading).reading, found)
    except CoveyError as error:
        return Preview(**vars(found), problem=str(error))
    return Preview(**vars(found))
