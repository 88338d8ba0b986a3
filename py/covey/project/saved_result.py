"""A result as plain values and back.

Every decision is kept: which rows, how each feature was filled and scaled, the merges or the centroids.
Restoring only repeats arithmetic, so a later release shows these clusters even if it would find others.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from covey.algorithms.hierarchy.cut import cut_tree
from covey.algorithms.hierarchy.linkages import method_named
from covey.algorithms.hierarchy.walk import as_tree
from covey.algorithms.kmeans.fit import KMeansFit
from covey.analysis.result import Result
from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.prepare.draft import Draft, Feature, gather
from covey.prepare.prepare import Prepared, prepare
from covey.prepare.receipt import write_receipt
from covey.prepare.recipe.defaults import metric_of
from covey.prepare.recipe.recipe import ROLES, Recipe
from covey.prepare.roles import arranged
from covey.prepare.transform import Transform
from covey.tables.grid import check_cells
from covey.tables.table import Role, Table
from covey.work import Work, finish

_NUMBERS = ("fill", "offset", "factor", "weight")
_FEATURE_FIELDS = ("column", "level", "coded", "log", *_NUMBERS)


def describe_result(result: Result) -> tuple[dict[str, Any], dict[str, bytes]]:
    """JSON values, and the arrays by their names in the project."""
    prepared = result.prepared
    clusters = np.zeros(prepared.table.row_count, "<i4")
    clusters[prepared.rows] = result.labels + 1
    for number, group in enumerate(prepared.left_out, 1):
        clusters[group.rows] = -number
    arrays = {"clusters.i32": clusters.tobytes()}
    description: dict[str, Any] = {
        "recipe": replace(result.recipe, check=False).to_values(),
        "notes": list(prepared.notes),
        "reasons": [group.reason for group in prepared.left_out],
        "roles": {column.name: column.role for column in prepared.table.columns},
        "log_shift": prepared.transform.log_shift,
        "features": {name: [getattr(f, name) for f in prepared.features] for name in _FEATURE_FIELDS},
    }
    if result.linkage is not None:
        arrays["linkage.f64"] = result.linkage.astype("<f8").tobytes()
    if fit := result.fit:
        arrays["centroids.f64"] = fit.centroids.astype("<f8").tobytes()
        description["fit"] = {"inertia": fit.inertia, "converged": bool(fit.converged), "steps": fit.steps}
    return description, arrays


@dataclass(frozen=True, eq=False)
class SavedResult:
    recipe: Recipe
    notes: list[str]
    reasons: list[str]
    roles: Mapping[str, Role]
    transform: Transform
    clusters: Ints
    """For each row, its cluster from 1, or else minus the number of its reason."""
    linkage: Floats | None
    fit: KMeansFit | None

    @staticmethod
    def read(description: Any, arrays: Mapping[str, bytes]) -> "SavedResult":
        """Raises one of Python's own errors if anything is missing or does not fit the rest."""
        try:
            return SavedResult._read(description, arrays)
        except CoveyError as error:  # Its remedy is meant for someone who called the function.
            raise ValueError("its result cannot be read") from error

    @staticmethod
    def _read(description: Any, arrays: Mapping[str, bytes]) -> "SavedResult":
        recipe = Recipe.from_values(description["recipe"])
        clusters = np.frombuffer(arrays["clusters.i32"], "<i4").astype(np.int64)
        labels, reasons = clusters[clusters > 0] - 1, list(map(str, description["reasons"]))
        features = _features(description["features"])
        shift, roles = float(description["log_shift"]), dict(description["roles"])
        _require(clusters.all() and -len(reasons) <= clusters.min() and clusters.max() <= len(labels))
        _require(shift in (0, 1) and set(roles.values()) <= set(ROLES) and recipe.scale and recipe.blanks)
        _require(bool(features) != (metric_of(recipe).name == "precomputed"))
        linkage = fit = None
        if recipe.algorithm == "tree":
            method_named(str(recipe.linkage))
            linkage = as_tree(np.frombuffer(arrays["linkage.f64"], "<f8").reshape(-1, 4).copy())
            cut = finish(cut_tree(linkage, recipe.k if isinstance(recipe.k, int) else None, recipe.height))
            _require(recipe.metric and np.array_equal(cut.labels, labels))
        else:
            centroids = np.frombuffer(arrays["centroids.f64"], "<f8").reshape(-1, len(features)).copy()
            about = description["fit"]
            fit = KMeansFit(
                labels, centroids, float(about["inertia"]), bool(about["converged"]), int(about["steps"])
            )
            _require(recipe.algorithm and not recipe.metric and recipe.blanks != "pairwise")
            sizes = np.bincount(labels.astype(np.intp))
            _require(recipe.k == len(centroids) == len(sizes) and sizes.all())
            _require(np.isfinite(fit.inertia) and (abs(centroids) < 1e140).all())
        transform = Transform(features, recipe.transpose, shift, recipe.row_z, recipe.blanks == "drop")
        notes = list(map(str, description["notes"]))
        return SavedResult(recipe, notes, reasons, roles, transform, clusters, linkage, fit)

    def prepared(self, table: Table) -> Work[Prepared]:
        """`table` is the saved one, perhaps with describing columns added."""
        recipe, transform = self.recipe, self.transform
        if transform.features:
            draft = yield from self._draft(table)
            matrix = yield from draft.matrix()
            receipt = yield from write_receipt(draft, matrix, recipe, transform.log_shift)
            points = draft.table, matrix, draft.rows, draft.filled, draft.left_out
            prepared = Prepared(*points, self.notes, recipe, transform, receipt)
        else:
            prepared = replace((yield from prepare(table, recipe)), notes=self.notes)
        _require(np.array_equal(prepared.rows, np.flatnonzero(self.clusters > 0)))
        return prepared

    def _draft(self, table: Table) -> Work[Draft]:
        table, transform = (yield from arranged(table, self.recipe)), self.transform
        table = replace(
            table, columns=[replace(c, role=self.roles.get(c.name, c.role)) for c in table.columns]
        )
        numeric = {c.name: c.numbers is not None for c in table.columns if c.role == "feature"}
        _require(numeric == {feature.column: feature.numeric for feature in transform.features})
        _require(table.row_count == len(self.clusters))
        check_cells(table.row_count * len(transform.features))
        draft = Draft(table, transform.features, (yield from gather(table, transform.features)))
        for number, reason in enumerate(self.reasons, 1):
            yield from draft.leave_out(self.clusters[draft.rows] == -number, reason)
        yield from draft.take_logs(transform.log_shift)
        if self.recipe.blanks != "pairwise" and self.recipe.metric != "gower":
            yield from draft.fill(transform.each("fill"))
        if transform.row_z:
            yield from draft.z_score_rows()
        yield from draft.rescale(transform.each("offset"), transform.each("factor"), transform.each("weight"))
        return draft


def _features(lists: Any) -> list[Feature]:
    numbers = np.array([lists[name] for name in _NUMBERS], np.float64)
    _require(np.isfinite(numbers).all() and numbers[2:].all())
    return [
        Feature(
            str(column), None if level is None else str(level), bool(coded), bool(log), *map(float, fitted)
        )
        for column, level, coded, log, *fitted in zip(*(lists[name] for name in _FEATURE_FIELDS), strict=True)
    ]


def _require(holds: object) -> None:
    if not holds:
        raise ValueError("its result does not fit its table")
