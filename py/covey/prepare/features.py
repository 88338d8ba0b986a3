"""Decides which columns become which features."""

from collections.abc import Sequence

import numpy as np

from covey import limits
from covey.chunks import in_parts
from covey.errors import CoveyError
from covey.prepare.draft import Feature
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.roles import require_names, with_role
from covey.tables.table import Column, Table
from covey.wording import quoted, quoted_list
from covey.work import Work

_MOST_LEVELS = 1000
# A category whose columns of 0s and 1s would pass this many cells gets them only for its commonest levels.
_MOST_LEVEL_CELLS, _KEPT_LEVELS = 4_000_000, 40


def feature_columns(table: Table) -> list[Column]:
    return [column for column in table.columns if column.role == "feature"]


def without_idle_columns(table: Table, recipe: Recipe) -> Work[tuple[Table, list[str]]]:
    """Sets aside the features of weight 0, and the mostly blank ones that the user did not ask for."""
    weights = recipe.weights or {}
    logged = recipe.logged
    require_names([*weights, *logged], [column.name for column in table.columns])
    asked = {*(recipe.columns or ()), *(recipe.roles or ())}
    columns = [column for column in feature_columns(table) if weights.get(column.name) != 0]
    kept = ~np.isin(np.arange(table.row_count), list(table.left_out))
    rows, sparse = np.count_nonzero(kept), []

    def examine(part: slice) -> None:
        for column in columns[part]:
            column.check()
            if column.name not in asked and 2 * np.count_nonzero(column.blank & kept) > rows:
                sparse.append(column.name)

    for column in columns:
        if column.numbers is None:
            yield from column.find_levels()
    yield from in_parts(len(columns), table.row_count + 200, examine)
    notes = []
    if sparse:
        ending = (
            "is more than half blank, so it is" if len(sparse) == 1 else "are over half blank, so they are"
        )
        notes.append(f"{quoted_list(sparse)} {ending} not used.")
    if len(sparse) == len(columns):
        raise CoveyError(" ".join([*notes, "No column is left to cluster by. Choose at least one feature."]))
    used = {column.name for column in columns}.difference(sparse)
    if idle := [name for name in [*weights, *logged] if name not in used and weights.get(name) != 0]:
        notes.append(
            f"Only features take a weight or a log, so {quoted_list(list(dict.fromkeys(idle)))} got none."
        )
    return with_role(table, {c.name for c in feature_columns(table)} - used, "describe"), notes


def features_of(table: Table, recipe: Recipe) -> list[Feature]:
    """One for a column of numbers; for a category, one a level, or one in all under Gower distance."""
    logged = set(recipe.logged)
    columns, features = feature_columns(table), []
    for column in columns:
        name = column.name
        if column.numbers is not None:
            features.append(Feature(name, log=recipe.log is True or name in logged))
        elif name in logged:
            raise CoveyError(f"{quoted(name)} is not a column of numbers, so it has no log.")
        elif recipe.distance.mixed:
            features.append(Feature(name, coded=True))
        else:
            levels = column.levels()[0]
            if recipe.kind != "plain" and len(levels) * table.row_count > _MOST_LEVEL_CELLS:
                levels = _commonest(column)
            _check_room(table, len(columns) + len(features) + len(levels), column)
            features += [Feature(name, level) for level in levels or [""]]
    _check_numbers(features, recipe)
    return features


def _commonest(category: Column) -> list[str]:
    levels, codes = category.levels()
    counts = np.bincount(codes[codes >= 0].astype(np.intp), minlength=len(levels))
    return [levels[code] for code in np.sort(np.argsort(-counts, kind="stable")[:_KEPT_LEVELS])]


def _check_room(table: Table, width: int, category: Column) -> None:
    levels = len(category.levels()[0])
    if levels > _MOST_LEVELS or table.row_count * width > limits.current().cells:
        raise CoveyError(
            f"{quoted(category.name)} has {levels:,} different values, too many for a category that is a "
            "feature. Let it describe the clusters instead."
        )


def _check_numbers(features: Sequence[Feature], recipe: Recipe) -> None:
    numbers = sum(feature.numeric for feature in features)
    for wanted, least, what in (
        (recipe.log, 1, "Taking logs"),
        (recipe.row_z, 2, "Z-scoring each row"),
        (recipe.top, 2, "Keeping the most variable rows"),
    ):
        if wanted and numbers < least:
            raise CoveyError(
                f"{what} needs {'a column' if least == 1 else 'two columns'} of numbers among the features. "
                "Add one, or turn it off."
            )
    if recipe.distance.centred and len(features) < 3:
        raise CoveyError(
            "A correlation between two rows needs at least three features: over two, it can only be 1 or −1. "
            "Use Euclidean distance."
        )
