"""Fills in the Recipe's defaults. A choice that cannot apply is refused or noted, never just ignored."""

from dataclasses import replace
from typing import Any

from covey.algorithms.hierarchy.build import default_method
from covey.algorithms.hierarchy.linkages import method_named
from covey.errors import CoveyError
from covey.metrics.registry import Metric, metric_named
from covey.prepare.recipe.recipe import Recipe
from covey.tables.table import Table
from covey.wording import listed


def settle(table: Table, recipe: Recipe) -> tuple[Recipe, list[str]]:
    """Settles all but k. `table` has the Recipe's roles."""
    metric = None if recipe.metric is None else metric_named(recipe.metric).name
    linkage = None if recipe.linkage is None else method_named(recipe.linkage).name
    recipe = replace(recipe, metric=metric, linkage=linkage, blanks=recipe.blanks or "fill")
    settle_method = _for_tree if algorithm_for(table, recipe) == "tree" else _for_kmeans
    recipe, notes = settle_method(table, recipe)
    unscaled = recipe.row_z or not metric_of(recipe).z_scored
    return replace(recipe, scale=recipe.scale or ("none" if unscaled else "z")), notes


def metric_of(recipe: Recipe) -> Metric:
    """For a settled Recipe, in which k-means has no metric of its own."""
    return metric_named(recipe.metric or "euclidean")


def algorithm_for(table: Table, recipe: Recipe) -> str:
    """k-means, unless the table or another choice calls for a tree."""
    roles = {} if recipe.transpose else {c.name: c.role for c in table.columns} | dict(recipe.roles or {})
    asked = recipe.linkage or recipe.metric or recipe.height is not None or recipe.blanks == "pairwise"
    return recipe.algorithm or (
        "tree" if asked or table.is_distances or "picture" in roles.values() else "kmeans"
    )


def _for_kmeans(table: Table, recipe: Recipe) -> tuple[Recipe, list[str]]:
    if table.is_distances:
        raise CoveyError("This table holds distances, and k-means needs each row's own values. Use a tree.")
    if recipe.metric not in (None, "euclidean", "sqeuclidean"):
        raise CoveyError(
            f"k-means works only with Euclidean distance. Use a tree for {recipe.metric}, or drop the metric."
        )
    if recipe.blanks == "pairwise":
        raise CoveyError("k-means cannot skip blanks pair by pair. Fill or drop them, or use a tree.")
    recipe, notes = _without(recipe, "k-means builds no tree", linkage=None, height=None)
    return replace(recipe, algorithm="kmeans", metric=None), notes


def _for_tree(table: Table, recipe: Recipe) -> tuple[Recipe, list[str]]:
    mixed = any(column.role == "feature" and column.numbers is None for column in table.columns)
    by_gower = mixed and not (recipe.linkage and method_named(recipe.linkage).euclidean)
    metric = recipe.metric or ("precomputed" if table.is_distances else "gower" if by_gower else "euclidean")
    linkage = recipe.linkage or default_method(metric)
    recipe = replace(recipe, algorithm="tree", metric=metric, linkage=linkage)
    if metric == "precomputed":
        return _for_distances(recipe)
    if table.is_distances:
        raise CoveyError(f"This table already holds distances, so the metric {metric} cannot apply. Drop it.")
    if metric == "gower":
        return _without(recipe, "Gower distance scales each column by its range", scale="none")
    if metric == "jaccard" and (recipe.row_z or recipe.scale not in (None, "none")):
        raise CoveyError("Jaccard distance needs plain 0s and 1s. Turn off scaling and row z-scores.")
    return recipe, []


def _for_distances(recipe: Recipe) -> tuple[Recipe, list[str]]:
    recipe, notes = _without(
        recipe,
        "Distances are used as they are",
        scale="none",
        blanks="fill",
        log=False,
        row_z=False,
        transpose=False,
        top=None,
        weights=None,
    )
    if (method := method_named(str(recipe.linkage))).euclidean:
        notes.append(f"{method.title} assumes that these distances are Euclidean.")
    return recipe, notes


def _without(recipe: Recipe, cause: str, **neutral: Any) -> tuple[Recipe, list[str]]:
    given = [name for name, value in neutral.items() if getattr(recipe, name) not in (None, value, {})]
    ending = "setting was" if len(given) == 1 else "settings were"
    return replace(recipe, **neutral), [f"{cause}, so the {listed(given)} {ending} not used."] * bool(given)
