"""An opened project: a table with the clusters that were found in it, and what the user added to them.

Its result is saved as plain values. Every decision is kept: which rows, each step of the Plan with what it
estimated, and the Model.
Restoring only repeats arithmetic, so a later release shows these clusters even if it would find others.
"""

import mimetypes
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import Any

import numpy as np

from covey.algorithms.base import Model, State, require
from covey.analysis.analyse import cluster_prepared, run_analysis
from covey.analysis.cache import Cache, cells_of
from covey.analysis.result import Result
from covey.arrays import Ints
from covey.errors import CoveyError
from covey.labels import cluster_sizes
from covey.prepare.draft import LeftOut, Shaped
from covey.prepare.plan import Plan
from covey.prepare.prepare import Prepared, as_prepared
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.steps.base import restored
from covey.prepare.steps.encoders.text import ONLY_A_MAP
from covey.prepare.steps.points.network import NO_LINKS, NodePositions
from covey.reprs import Brief
from covey.tables.table import Table
from covey.work import Work, as_work, finish

ARRAY_TYPES = {"f64": "<f8", "i64": "<i8"}
"""By the suffix of a Model's arrays in the project."""


def describe_result(result: Result) -> tuple[dict[str, Any], dict[str, bytes]]:
    """JSON values, and the arrays by their names in the project."""
    prepared = result.prepared
    clusters = np.zeros(prepared.table.row_count, "<i4")
    clusters[prepared.rows] = result.model.unmerged.labels + 1
    for number, group in enumerate(prepared.left_out, 1):
        clusters[group.rows] = -number
    arrays = {"clusters.i32": clusters.tobytes()}
    description: dict[str, Any] = {
        "recipe": replace(result.recipe, check=False).to_values(),
        "notes": list(prepared.notes),
        "reasons": [group.reason for group in prepared.left_out],
        "steps": [step.saved() for step in prepared.plan.steps],
    }
    for name, value in result.model.state().items():
        if isinstance(value, np.ndarray):
            suffix = "f64" if value.dtype.kind == "f" else "i64"
            arrays[f"{name}.{suffix}"] = value.astype(ARRAY_TYPES[suffix]).tobytes()
        else:
            description.setdefault("fit", {})[name] = value
    return description, arrays


@dataclass(frozen=True, eq=False)
class SavedResult:
    recipe: Recipe
    notes: list[str]
    reasons: list[str]
    plan: Plan
    clusters: Ints
    """For each row, its cluster from 1 before any merge, 0 for noise, or minus its reason's number."""
    state: State

    @staticmethod
    def read(description: Any, arrays: Mapping[str, bytes]) -> "SavedResult":
        """Raises one of Python's own errors if anything is missing or does not fit the rest."""
        recipe = Recipe.from_values(description["recipe"])
        clusters = np.frombuffer(arrays["clusters.i32"], "<i4").astype(np.int64)
        reasons = list(map(str, description["reasons"]))
        plan = Plan(list(map(restored, description["steps"])))
        require(-len(reasons) <= clusters.min() and clusters.max() <= len(clusters))
        require(recipe.kind and recipe.scale and recipe.blanks)
        algorithm = type(recipe.method)
        require(bool(recipe.metric) == bool(algorithm.metrics) and not recipe.unsuited_to(algorithm))
        state = dict(description.get("fit", {}))
        for member, content in arrays.items():
            name, _, suffix = member.rpartition(".")
            if suffix in ARRAY_TYPES:
                state[name] = np.frombuffer(content, ARRAY_TYPES[suffix]).copy()
        notes = list(map(str, description["notes"]))
        return SavedResult(recipe, notes, reasons, plan, clusters, state)

    def model(self, prepared: Prepared) -> Work[Model]:
        labels = self.clusters[self.clusters >= 0] - 1
        require(cluster_sizes(labels).all())
        return (yield from as_work(self.recipe.method.restore(prepared.dataset, labels, self.state)))

    def prepared(self, table: Table) -> Work[Prepared]:
        """`table` is the saved one, perhaps with describing columns added."""
        left_out = [
            LeftOut(reason, np.flatnonzero(self.clusters == -number))
            for number, reason in enumerate(self.reasons, 1)
        ]
        plan, draft = yield from self.plan.repeat(Shaped(table, table), left_out)
        require(bool(draft.features) != self.recipe.distance.precomputed and draft.values.size)
        require(draft.table.row_count == len(self.clusters))
        require(np.array_equal(draft.rows, np.flatnonzero(self.clusters >= 0)))
        require(self.recipe.skips_blanks or not np.isnan(draft.values.min()) or not draft.features)
        return replace((yield from as_prepared(plan, draft, self.recipe)), notes=self.notes)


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
