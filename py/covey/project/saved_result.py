"""A result as plain values and back.

Every decision is kept: which rows, each step of the Plan with what it estimated, and the Model.
Restoring only repeats arithmetic, so a later release shows these clusters even if it would find others.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from covey.algorithms.base import Model, State, require
from covey.analysis.result import Result
from covey.arrays import Ints
from covey.labels import cluster_sizes
from covey.prepare.draft import LeftOut, Shaped
from covey.prepare.plan import Plan
from covey.prepare.prepare import Prepared, as_prepared
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.steps.base import restored
from covey.tables.table import Table
from covey.work import Work, as_work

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
