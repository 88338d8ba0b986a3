"""The clustering and its figures."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from covey.analysis.figures import preview as previews
from covey.analysis.figures import scatter as scatters
from covey.analysis.figures.dendrogram import RowStrips, row_strips
from covey.analysis.figures.display import Display
from covey.analysis.figures.summary import Analysis, summarise
from covey.arrays import Ints
from covey.chunks import in_parts
from covey.engine.operation import operation
from covey.engine.requests import Data
from covey.engine.stages import cache_for, result_for, table_for
from covey.prepare.draft import row_names
from covey.prepare.recipe.defaults import asks_for_auto
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.recipe.values import RecipeValues
from covey.work import Work


@dataclass(frozen=True)
class RowWindow:
    cells: list[list[str]]
    """Row by row, the cells of the columns asked for."""
    reasons: list[str | None]
    """Why each row was left out, if it was."""


@operation
def analyse(data: Data, recipe: RecipeValues) -> Work[Analysis]:
    result = yield from result_for(data, recipe)
    return (yield from summarise(result, (yield from cache_for(data, recipe))))


@operation
def preview(data: Data, recipe: RecipeValues) -> Work[previews.Unclustered | None]:
    """The rows with no clusters yet, if Auto is to choose."""
    table, asked = (yield from table_for(data, recipe)), Recipe.from_values(recipe)
    if not asks_for_auto(table, asked):
        return None
    return (yield from previews.preview(table, asked, (yield from cache_for(data, recipe))))


@operation
def scatter(data: Data, recipe: RecipeValues, display: Display | None = None) -> Work[scatters.Scatter]:
    result = yield from result_for(data, recipe)
    return (yield from scatters.scatter(result, (yield from cache_for(data, recipe)), display or {}))


@operation
def strips(data: Data, recipe: RecipeValues, display: Display) -> Work[RowStrips]:
    """For the dendrogram."""
    result = yield from result_for(data, recipe)
    return (yield from row_strips(result, (yield from cache_for(data, recipe)), display))


@operation
def rows(data: Data, recipe: RecipeValues, rows: Ints, columns: Sequence[int]) -> Work[RowWindow]:
    prepared = (yield from result_for(data, recipe)).prepared
    texts = [prepared.table.columns[column].texts(rows) for column in columns]
    reasons = np.full(len(rows), None, object)
    for group in prepared.left_out:
        reasons[group.rows.take(np.searchsorted(group.rows, rows), mode="clip") == rows] = group.reason
    return RowWindow([[column[row] for column in texts] for row in range(len(rows))], reasons.tolist())


@operation
def search(data: Data, recipe: RecipeValues, text: str) -> Work[Ints]:
    """The points whose name contains `text`, whatever the case."""
    prepared = (yield from result_for(data, recipe)).prepared
    wanted, found = text.casefold(), np.empty(len(prepared.rows), bool)

    def mark_matches(part: slice) -> None:
        found[part] = [wanted in name.casefold() for name in row_names(prepared.table, prepared.rows[part])]

    yield from in_parts(len(found), 8, mark_matches, "Searching")
    return np.flatnonzero(found)
