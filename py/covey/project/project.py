"""An opened project: a table with the clusters that were found in it, and what the user added to them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

from covey.analysis.analyse import cluster, run_analysis
from covey.analysis.cache import Cache, cells_of
from covey.analysis.result import Result
from covey.prepare.prepare import Prepared
from covey.prepare.recipe.recipe import Recipe
from covey.project.saved_result import SavedResult
from covey.tables.table import Table
from covey.work import Work, finish


@dataclass(frozen=True)
class NamedFile:
    name: str
    type: str
    """A media type, such as image/png."""
    content: bytes = field(repr=False)


@dataclass(frozen=True)
class Keepsakes:
    """What a project keeps beside its table and its result."""

    names: Sequence[str] = ()
    """One a cluster; "" for one that goes by its number."""
    pictures: Sequence[NamedFile] = ()
    display: Mapping[str, Any] = field(default_factory=dict)
    """The page's choice of figure, axes and flipped branches."""


@dataclass(frozen=True, eq=False)
class Project:
    table: Table
    recipe: Recipe
    """The user's own choices, with the algorithm and the cut. `result.recipe` has every default settled."""
    keepsakes: Keepsakes
    saved: SavedResult = field(repr=False)
    prepared: Prepared = field(repr=False)
    key: str = field(repr=False)

    @property
    def names(self) -> Sequence[str]:
        """The names that the clusters were given."""
        return self.keepsakes.names

    @cached_property
    def result(self) -> Result:
        """As it was saved. Nothing is clustered again."""
        return finish(self.analyse(self.table, self.recipe, Cache()))

    def changed(self, choices: Mapping[str, Any]) -> Recipe:
        """The project's Recipe with these choices, and without those that they leave no room for."""
        values = self.recipe.to_values()
        if "k" in choices or "height" in choices:
            values |= {"k": None, "height": None}
        if choices.get("algorithm") == "kmeans":
            values |= dict.fromkeys(
                ["linkage", "metric", "height", *["blanks"] * (self.recipe.blanks == "pairwise")]
            )
        return Recipe.from_values(values | dict(choices))

    def analyse(self, table: Table, recipe: Recipe, cache: Cache) -> Work[Result]:
        """`run_analysis`, but from the saved matrix, tree and centroids for as long as they apply."""
        if recipe.algorithm is None:  # As from a link that names the file and little else.
            recipe = self.changed(
                {name: value for name, value in recipe.to_values().items() if name != "seed" or value}
            )
        if not self._has_the_cells_of(table) or not self._prepares_like(recipe):
            return (yield from run_analysis(table, recipe, cache))
        key = table, repr(recipe)
        return (
            yield from cache.get("result", key, cells_of(table), lambda: self._cluster(table, recipe, cache))
        )

    def _cluster(self, table: Table, recipe: Recipe, cache: Cache) -> Work[Result]:
        prepared, saved = self.prepared, self.saved
        if table is not self.table:
            prepared = yield from cache.get("matrix", table, cells_of(table), lambda: saved.prepared(table))
        late = {name: getattr(recipe, name) for name in self._late(recipe)}
        prepared = replace(prepared, recipe=replace(prepared.recipe, **late))
        fit = saved.fit if (recipe.k, recipe.seed) == (saved.recipe.k, saved.recipe.seed) else None
        return (yield from cluster(table, recipe, prepared, self.key, cache, saved.linkage, fit))

    def _has_the_cells_of(self, table: Table) -> bool:
        """Annotations add columns and leave these as they are; an edit makes them anew."""
        pairs = zip(self.table.columns, table.columns, strict=False)
        return table.left_out == self.table.left_out and all(old is new for old, new in pairs)

    def _prepares_like(self, recipe: Recipe) -> bool:
        unset: dict[str, Any] = dict.fromkeys(self._late(recipe))
        return replace(recipe, **unset) == replace(self.recipe, **unset)

    def _late(self, recipe: Recipe) -> list[str]:
        """The choices that leave the matrix and the tree as they are."""
        is_feature = self.saved.roles.get(recipe.truth or "", "feature") == "feature"
        is_aside = self.recipe.truth is None and not is_feature
        return ["k", "seed", "check", *["height"] * (self.saved.linkage is not None), *["truth"] * is_aside]
