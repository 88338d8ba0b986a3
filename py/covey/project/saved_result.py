"""A result as plain values and back.

Every decision is kept: which rows, how each feature was filled and scaled, and the Model.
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
from covey.prepare.draft import Draft, Feature, gather
from covey.prepare.kinds.base import Shaped
from covey.prepare.prepare import Prepared, prepare
from covey.prepare.receipt import write_receipt
from covey.prepare.recipe.recipe import ROLES, Recipe
from covey.prepare.shaping import shape, with_used_columns
from covey.prepare.transform import Transform
from covey.tables.grid import check_cells
from covey.tables.table import Role, Table
from covey.work import Work

_NUMBERS = ("fill", "offset", "shift", "factor", "weight")
_FEATURE_FIELDS = ("column", "level", "coded", "log", "low", "high", *_NUMBERS)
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
        "roles": {column.name: column.role for column in prepared.table.columns},
        "features": {name: [getattr(f, name) for f in prepared.features] for name in _FEATURE_FIELDS},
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
    roles: Mapping[str, Role]
    transform: Transform
    clusters: Ints
    """For each row, its cluster from 1 before any merge, 0 for noise, or minus its reason's number."""
    state: State

    @staticmethod
    def read(description: Any, arrays: Mapping[str, bytes]) -> "SavedResult":
        """Raises one of Python's own errors if anything is missing or does not fit the rest."""
        recipe = Recipe.from_values(description["recipe"])
        clusters = np.frombuffer(arrays["clusters.i32"], "<i4").astype(np.int64)
        reasons = list(map(str, description["reasons"]))
        features = _features(description["features"])
        roles = dict(description["roles"])
        require(-len(reasons) <= clusters.min() and clusters.max() <= len(clusters))
        require(recipe.kind and set(roles.values()) <= set(ROLES) and recipe.scale and recipe.blanks)
        require(bool(features) != recipe.distance.precomputed)
        algorithm = type(recipe.method)
        require(bool(recipe.metric) == bool(algorithm.metrics) and not recipe.unsuited_to(algorithm))
        state = dict(description.get("fit", {}))
        for member, content in arrays.items():
            name, _, suffix = member.rpartition(".")
            if suffix in ARRAY_TYPES:
                state[name] = np.frombuffer(content, ARRAY_TYPES[suffix]).copy()
        notes = list(map(str, description["notes"]))
        return SavedResult(recipe, notes, reasons, roles, Transform(features, recipe), clusters, state)

    def model(self, prepared: Prepared) -> Work[Model]:
        labels = self.clusters[self.clusters >= 0] - 1
        require(cluster_sizes(labels).all())
        return self.recipe.method.restore(prepared.dataset, labels, self.state)

    def prepared(self, table: Table) -> Work[Prepared]:
        """`table` is the saved one, perhaps with describing columns added."""
        recipe, transform = self.recipe, self.transform
        if transform.features:
            draft, shaped = yield from self._draft(table)
            transform = replace(transform, source=shaped.source, ranked=(yield from transform.repeat(draft)))
            matrix = yield from draft.matrix()
            receipt = yield from write_receipt(draft, matrix, recipe, shaped)
            points = draft.table, matrix, draft.rows, draft.filled, draft.left_out
            prepared = Prepared(*points, self.notes, shaped, recipe, transform, receipt)
        else:
            prepared = replace((yield from prepare(table, recipe)), notes=self.notes)
        require(np.array_equal(prepared.rows, np.flatnonzero(self.clusters >= 0)))
        return prepared

    def _draft(self, table: Table) -> Work[tuple[Draft, Shaped]]:
        shaped, transform = (yield from shape(table, self.recipe)), self.transform
        table = shaped.table
        table = replace(
            table, columns=[replace(c, role=self.roles.get(c.name, c.role)) for c in table.columns]
        )
        numeric = {c.name: c.numbers is not None for c in table.columns if c.role == "feature"}
        require(numeric == {feature.column: feature.numeric for feature in transform.features})
        require(table.row_count == len(self.clusters))
        check_cells(table.row_count * len(transform.features))
        draft = Draft(table, transform.features, (yield from gather(table, transform.features)))
        for number, reason in enumerate(self.reasons, 1):
            yield from draft.leave_out(self.clusters[draft.rows] == -number, reason)
        return draft, with_used_columns(shaped, table)


def _features(lists: Any) -> list[Feature]:
    numbers = np.array([lists[name] for name in _NUMBERS], np.float64)
    require(np.isfinite(numbers).all() and numbers[3:].all())
    return [
        Feature(
            str(column),
            None if level is None else str(level),
            bool(coded),
            bool(log),
            low=None if low is None else float(low),
            high=None if high is None else float(high),
            **dict(zip(_NUMBERS, map(float, fitted), strict=True)),
        )
        for column, level, coded, log, low, high, *fitted in zip(
            *(lists[name] for name in _FEATURE_FIELDS), strict=True
        )
    ]
