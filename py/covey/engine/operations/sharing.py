"""Reports and packed links, which hold less than the table."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from covey.engine.engine import operation
from covey.engine.operations import assess
from covey.engine.stages import Data, cached_result_for, result_for
from covey.engine.wire import File
from covey.export.formats import FORMATS
from covey.export.report import Views, write_report
from covey.export.sharing.disclosure import (
    DisclosureValues,
    default_disclosure,
    disclosed_display,
    naming_columns,
    optional_columns,
)
from covey.export.sharing.redact import clustered_rows_only, redact
from covey.export.sharing.texts import without_texts
from covey.prepare.recipe.recipe import RecipeValues
from covey.project.file import write_project
from covey.project.project import NamedFile, Presentation, name_for, picture
from covey.work import Work, as_part


@dataclass(frozen=True)
class Contents:
    """What a report or a link would hold, and what else it could."""

    disclosure: DisclosureValues
    """Unless the user changes it."""
    rows: int
    rows_left_out: int
    features: list[str]
    texts: list[str]
    """The features of which it holds only the words and typical texts that it shows."""
    optional: list[str]
    label: str | None
    """The column that names the file's rows."""


@operation
def contents(data: Data, recipe: RecipeValues, display: Any) -> Work[Contents]:
    result = yield from result_for(data, recipe)
    prepared, labels = result.prepared, naming_columns(result)
    return Contents(
        default_disclosure(result, display, by_role=False),
        len(prepared.rows),
        prepared.table.row_count - len(prepared.rows),
        [line.name for line in prepared.receipt.features],
        [column.name for column in prepared.texts],
        optional_columns(result),
        labels[-1].name if labels else None,
    )


@operation
def project(
    data: Data,
    recipe: RecipeValues,
    disclosure: DisclosureValues,
    names: Sequence[str],
    pictures: Sequence[File],
    display: Any,
) -> Work[NamedFile]:
    """A project of the clustered rows and columns, and of what `disclosure` adds."""
    result, cache = yield from cached_result_for(data, recipe)
    shared = clustered_rows_only((yield from redact(result, disclosure)))
    shared = yield from without_texts(shared, result, cache)
    kept = [picture(each.name, each.content) for each in pictures if disclosure["row_names"]]
    content = yield from write_project(
        shared, Presentation(names, kept, disclosed_display(shared.table, display))
    )
    return NamedFile(name_for(data["file"].name, ".covey"), FORMATS["covey"].media_type, content)


@operation
def report(
    data: Data,
    recipe: RecipeValues,
    disclosure: DisclosureValues,
    names: Sequence[str],
    pictures: Sequence[File],
    display: Any,
    script: str,
    style: str,
) -> Work[bytes]:
    """An HTML file. `script` and `style` are the site's report.js and report.css."""
    verdict = yield from as_part(assess.verdict(data, recipe), assess.CHECKING, 0, 1)
    result, cache = yield from cached_result_for(data, recipe)
    views = Views(script, style)
    shown = Presentation(names, [picture(each.name, each.content) for each in pictures], display)
    return (yield from write_report(result, shown, disclosure, verdict=verdict, views=views, cache=cache))
