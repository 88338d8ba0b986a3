"""The method's defaults. A choice that cannot apply is refused or noted, never just ignored."""

from dataclasses import replace
from typing import Any

from covey.algorithms.base import Algorithm
from covey.algorithms.registry import ALGORITHMS
from covey.errors import CoveyError
from covey.metrics.registry import METRICS
from covey.prepare.recipe.recipe import AUTO, Recipe, foreign_parameters
from covey.prepare.steps.encoders.text import is_text
from covey.tables.table import Table
from covey.wording import capitalised, listed


def with_distance(table: Table, recipe: Recipe, is_one_space: bool = False) -> Recipe:
    """With the algorithm, the metric and the linkage settled. `table` has the features to cluster.

    Categories call for Gower distance, unless they are scaled into one space with the rest.
    """
    recipe = replace(recipe, algorithm=default_algorithm(table, recipe))
    algorithm = recipe.method
    worded = [column for column in table.columns if column.role == "feature" and column.numbers is None]
    mixed = bool(worded) and not any(map(is_text, worded))
    usual = algorithm.default_metric(mixed and not is_one_space and recipe.scale != "typed")
    metric = METRICS[recipe.metric or ("precomputed" if table.is_distances else usual)]
    if table.is_distances and not metric.precomputed and algorithm.metrics:
        raise CoveyError(
            f"This table already holds distances, so the metric {metric.name} cannot apply. Drop it."
        )
    if metric.weighted and worded and not mixed:
        raise CoveyError(f"{metric.title} cannot compare free text. Use Euclidean distance, or leave it out.")
    _check_suits(algorithm, table, replace(recipe, metric=metric.name))
    linkage = getattr(algorithm.with_defaults(metric), "linkage", recipe.linkage)
    return replace(recipe, metric=metric.name if algorithm.metrics else None, linkage=linkage)


def with_parameters(recipe: Recipe) -> tuple[Recipe, list[str]]:
    """With the algorithm's defaults, but for what it chooses as it fits; and without others' parameters."""
    algorithm = recipe.method
    foreign = dict.fromkeys(foreign_parameters(type(algorithm)))
    recipe, notes = without(recipe, f"The algorithm is {algorithm.title}", foreign)
    parameters: dict[str, Any] = vars(algorithm.with_defaults(recipe.distance)) | {"k": recipe.k}
    return replace(recipe, **parameters), notes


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
        titles = [METRICS[name].title for name in algorithm.metrics or ["euclidean"]]
        remedy = f"Use a tree for {metric.name}, or drop the metric."
        raise CoveyError(f"{capitalised(title)} works only with {listed(titles, most=len(titles))}. {remedy}")
    if "blanks" in unsuited:
        remedy = "Fill or drop them, or use a tree."
        raise CoveyError(f"{capitalised(title)} cannot skip blanks pair by pair. {remedy}")


def without(recipe: Recipe, cause: str, neutral: dict[str, Any]) -> tuple[Recipe, list[str]]:
    """With the `neutral` values, and a note if the user had chosen others."""
    given = [name for name, value in neutral.items() if getattr(recipe, name) not in (None, value, {})]
    ending = "setting was" if len(given) == 1 else "settings were"
    notes = [f"{cause}, so the {listed(given)} {ending} not used."] if given else []
    return replace(recipe, **neutral), notes
