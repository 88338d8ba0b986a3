"""Fills in the Recipe's defaults. A choice that cannot apply is refused or noted, never just ignored."""

from dataclasses import replace
from typing import Any

from covey.algorithms.base import Algorithm
from covey.algorithms.registry import ALGORITHMS
from covey.errors import CoveyError
from covey.metrics.registry import METRICS
from covey.prepare.recipe.recipe import AUTO, Recipe, foreign_parameters
from covey.tables.table import Table
from covey.wording import capitalised, listed

_FOR_FEATURES: dict[str, Any] = {"scale": "none", "blanks": "fill", "log": False, "row_z": False}
_FOR_FEATURES |= {"transpose": False, "top": None, "weights": None, "wild": None, "depth": None}


def with_defaults(table: Table, recipe: Recipe) -> tuple[Recipe, list[str]]:
    """Fills in all but what the algorithm chooses as it fits, with notes. `table` has the Recipe's roles."""
    recipe = replace(recipe, algorithm=default_algorithm(table, recipe), blanks=recipe.blanks or "fill")
    algorithm = recipe.method
    mixed = any(column.role == "feature" and column.numbers is None for column in table.columns)
    metric = METRICS[
        recipe.metric or ("precomputed" if table.is_distances else algorithm.default_metric(mixed))
    ]
    if table.is_distances and not metric.precomputed and algorithm.metrics:
        raise CoveyError(
            f"This table already holds distances, so the metric {metric.name} cannot apply. Drop it."
        )
    _check_suits(algorithm, table, replace(recipe, metric=metric.name))
    foreign = dict.fromkeys(foreign_parameters(type(algorithm)))
    recipe, notes = _without(recipe, f"The algorithm is {algorithm.title}", foreign)
    parameters: dict[str, Any] = vars(algorithm.with_defaults(metric)) | {"k": recipe.k}
    recipe = replace(recipe, metric=metric.name if algorithm.metrics else None, **parameters)

    unused: list[str] = []
    if metric.precomputed:
        recipe, unused = _without(recipe, "Distances are used as they are", _FOR_FEATURES)
    elif metric.mixed:
        recipe, unused = _without(
            recipe, f"{metric.title} scales each column by its range", {"scale": "none"}
        )
    elif metric.binary and (recipe.row_z or recipe.scale not in (None, "none")):
        raise CoveyError(f"{metric.title} needs plain 0s and 1s. Turn off scaling and row z-scores.")
    if recipe.row_z and recipe.transpose and recipe.kind != "plain":
        # The rows of the file are the features now.
        recipe = replace(recipe, row_z=False, scale="z" if recipe.scale in (None, "none") else recipe.scale)
    recipe = replace(recipe, log=recipe.log or False, row_z=bool(recipe.row_z))
    unscaled = recipe.row_z or not metric.z_scored
    return replace(recipe, scale=recipe.scale or ("none" if unscaled else "z")), notes + unused


def asks_for_auto(table: Table, recipe: Recipe) -> bool:
    """Whether Auto is named, or there is no algorithm and no k. A height leaves it nothing to choose."""
    is_open = recipe.algorithm is None and recipe.k is None and not calls_for_tree(table, recipe)
    return recipe.height is None and (recipe.algorithm == AUTO or is_open)


def calls_for_tree(table: Table, recipe: Recipe) -> bool:
    """Whether the table holds distances or pictures."""
    roles = {} if recipe.transpose else {c.name: c.role for c in table.columns} | dict(recipe.roles or {})
    return table.is_distances or "picture" in roles.values()


def default_algorithm(table: Table, recipe: Recipe) -> str:
    """A tree if the table calls for one, or else the first algorithm that takes every choice made.

    Under Auto, the table is prepared as for this one.
    """
    if recipe.algorithm and recipe.algorithm != AUTO:
        return recipe.algorithm
    if calls_for_tree(table, recipe):
        return "tree"
    return min(ALGORITHMS.values(), key=lambda algorithm: len(recipe.unsuited_to(algorithm))).name


def _check_suits(algorithm: Algorithm, table: Table, recipe: Recipe) -> None:
    title, metric, unsuited = algorithm.title, recipe.distance, recipe.unsuited_to(type(algorithm))
    if table.is_distances and metric.name not in algorithm.metrics:
        raise CoveyError(f"This table holds distances, and {title} needs each row's own values. Use a tree.")
    if "metric" in unsuited and (algorithm.metrics or not metric.sum_of_squares):
        takes = listed(
            [METRICS[name].title for name in algorithm.metrics or ["euclidean"]], most=len(METRICS)
        )
        raise CoveyError(
            f"{capitalised(title)} works only with {takes}. Use a tree for {metric.name}, or drop the metric."
        )
    if "blanks" in unsuited:
        raise CoveyError(
            f"{capitalised(title)} cannot skip blanks pair by pair. Fill or drop them, or use a tree."
        )


def _without(recipe: Recipe, cause: str, neutral: dict[str, Any]) -> tuple[Recipe, list[str]]:
    given = [name for name, value in neutral.items() if getattr(recipe, name) not in (None, value, {})]
    ending = "setting was" if len(given) == 1 else "settings were"
    return replace(recipe, **neutral), [
        f"{cause}, so the {listed(given)} {ending} not used."
    ] if given else []
