"""An opened project: a table with the clusters that were found in it, and what the user added to them."""

import mimetypes
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

from covey.algorithms.base import Model
from covey.analysis.analyse import cluster_prepared, run_analysis
from covey.analysis.cache import Cache, cells_of
from covey.analysis.result import Result
from covey.errors import CoveyError
from covey.prepare.prepare import Prepared
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.steps.encoders.text import ONLY_A_MAP
from covey.prepare.steps.points.network import NO_LINKS, NodePositions
from covey.project.saved_result import SavedResult
from covey.reprs import Brief
from covey.tables.table import Table
from covey.work import Work, finish


@dataclass(frozen=True)
class NamedFile:
    name: str
    type: str
    """A media type, such as image/png."""
    content: bytes = field(repr=False)


def picture(name: str, content: bytes) -> NamedFile:
    """A browser tells one kind of bitmap from another by its content, so any type of image does for those."""
    found = mimetypes.guess_type(name)[0] or ""
    return NamedFile(name, found if found.startswith("image/") else "image/png", content)


def name_for(source: str, ending: str) -> str:
    """A name that every system accepts, with no folder in it, whatever `source` holds."""
    stem = re.sub(r"(\.\w{1,5})?(\.gz|\.zip)?$", "", re.split(r"[/\\]", source)[-1], count=1)
    return (re.sub(r"[^\w (),.+-]+", "_", stem)[:50].strip(" .") or "table") + ending


@dataclass(frozen=True)
class Presentation:
    """How the user shows a result. A project keeps it beside the table and the clusters."""

    names: Sequence[str] = ()
    """One a cluster; "" for one that goes by its number."""
    pictures: Sequence[NamedFile] = ()
    display: Mapping[str, Any] = field(default_factory=dict)
    """The page's choice of figure, axes and flipped branches."""


@dataclass(frozen=True, eq=False)
class Project(Brief):
    table: Table
    recipe: Recipe
    """The user's choices, with the kind and what the algorithm chose. `result.recipe` has all defaults."""
    presentation: Presentation
    saved: SavedResult = field(repr=False)
    prepared: Prepared = field(repr=False)
    model: Model = field(repr=False)
    key: str = field(repr=False)
    auto_sentence: str | None = field(default=None, repr=False)

    @property
    def names(self) -> Sequence[str]:
        """The names that the clusters were given."""
        return self.presentation.names

    @cached_property
    def result(self) -> Result:
        """As it was saved. Nothing is clustered again."""
        return finish(self.analyse(self.table, self.recipe, Cache()))

    def analyse(self, table: Table, recipe: Recipe, cache: Cache) -> Work[Result]:
        """`run_analysis`, but from the saved matrix and Model for as long as they apply."""
        if recipe.algorithm is None:  # As from a link that names the file and little else.
            given = {name: value for name, value in recipe.to_values().items() if name != "seed" or value}
            recipe = self.recipe.changed(given)
        if recipe.kind is None:
            recipe = replace(recipe, kind=self.recipe.kind)
        if replace(recipe, truth=self.recipe.truth) != self.recipe:
            if self.prepared.text_map:
                raise CoveyError(ONLY_A_MAP)
            if self.prepared.plan.has(NodePositions) and not self.prepared.shaped.links:
                raise CoveyError(NO_LINKS)
        if not self._has_the_cells_of(table) or not self._prepares_like(recipe):
            return (yield from run_analysis(table, recipe, cache))
        cluster = partial(self._cluster, table, recipe, cache)
        return (yield from cache.get("result", (table, repr(vars(recipe))), cells_of(table), cluster))

    def _cluster(self, table: Table, recipe: Recipe, cache: Cache) -> Work[Result]:
        prepared = self.prepared
        if table is not self.table:
            prepared = yield from cache.get(
                "matrix", table, cells_of(table), partial(self.saved.prepared, table)
            )
        prepared = replace(prepared, recipe=replace(prepared.recipe, truth=recipe.truth))
        result = yield from cluster_prepared(table, recipe, prepared, self.key, cache, self.model)
        is_as_saved = result.model.unmerged is self.model
        return replace(result, saved_sentence=self.auto_sentence) if is_as_saved else result

    def _has_the_cells_of(self, table: Table) -> bool:
        """Annotations add columns and leave these as they are; an edit makes them anew."""
        pairs = zip(self.table.columns, table.columns, strict=False)
        return table.left_out == self.table.left_out and all(old is new for old, new in pairs)

    def _prepares_like(self, recipe: Recipe) -> bool:
        # Comparing with a column that was no feature leaves the matrix as it is.
        others = {column.name for column in self.prepared.table.columns if column.role != "feature"}
        if self.recipe.truth is None and recipe.truth in others:
            recipe = replace(recipe, truth=None)
        return recipe.up_to("prepare") == self.recipe.up_to("prepare")
