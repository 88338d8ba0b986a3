"""What a table is when it is nothing more particular: columns that each count by their own type."""

import re

from covey.prepare.draft import Shaped
from covey.prepare.propose.base import Choices, Kind, Offer
from covey.prepare.propose.column_types import ColumnTypes, column_types
from covey.prepare.propose.evidence.amounts import (
    are_tallies,
    blanks_mean_absent,
    is_skewed,
    share_a_unit,
    skewed_columns,
)
from covey.prepare.propose.evidence.patterns import calls_for_patterns
from covey.prepare.propose.evidence.seriation import orders_of
from covey.prepare.propose.evidence.statistics import Statistics
from covey.prepare.propose.weights import column_weights, evidence_rows
from covey.prepare.recipe.recipe import Recipe
from covey.tables.programs import heading_words
from covey.work import Work

# What became of a row is for checking the groups, not for making them.
OUTCOME = r"(.* )?(label|cluster|target|churn|outcome|segment|consent)|(true |known )?class|finished"
# Two rows differ in two columns of a one-hot set, and that must count as one difference.
ONE_OF_A_SET = 0.7071


class Mixed(Kind):
    name = "mixed"
    title = "an ordinary table"
    help = "Amounts, answers, categories, times and places together. Columns count by what they share."
    aside = "a label or two beside measurements, or a category that is unrelated to the rest, makes no groups"

    def recognises(self, stats: Statistics, recipe: Recipe) -> bool:
        return True

    def arrange(self, stats: Statistics, recipe: Recipe) -> Work[Choices]:
        if blanks_mean_absent(stats):
            return {"blanks": "zero"}
        types = yield from column_types(stats, recipe)
        if _is_matrix(stats, types):
            return {}
        columns = stats.table.named
        outcomes = _take_outcomes(types) if recipe.columns is None else []
        types.order(orders_of([columns[name] for name in types.categories], evidence_rows(stats, types)))
        if recipe.transpose:
            return _ordered_answers(types)
        if recipe.columns is None:
            weights = dict.fromkeys(outcomes, 0.0) | (yield from column_weights(stats, types))
        else:
            weights = {name: 1.0 for name, column in columns.items() if column.role == "feature"}
        weights |= dict.fromkeys(types.position, 1.0)
        weights |= {name: round(weights[name] * ONE_OF_A_SET, 4) for each in types.one_hot for name in each}
        used = {name for name, weight in weights.items() if weight}
        has_only_numbers = recipe.columns is not None or used <= {*types.amounts, *types.ratings}
        return {
            "roles": {name: "feature" if weight else "describe" for name, weight in weights.items()},
            "weights": {name: weights[name] for name in columns if weights.get(name, 0) not in (0, 1)},
            "categories": types.codes,
            "levels": types.levels or None,
            "cycles": types.cycles or None,
            "scale": None if has_only_numbers and len(types.amounts) > len(types.ratings) / 2 else "typed",
        }

    def propose(self, stats: Statistics, recipe: Recipe, shaped: Shaped) -> Choices:
        if recipe.scale is None and calls_for_patterns(stats):
            is_logged = bool(stats.low.min() >= 0) and is_skewed(stats.pooled)
            # After transposing, `row_z` is the other side's.
            return {"scale": "none", "log": is_logged, "row_z": not recipe.transpose}
        return for_amounts(stats, recipe)

    def offers(self, recipe: Recipe) -> list[Offer]:
        return [Offer("Compare sizes too", {"row_z": False})] if recipe.row_z and not recipe.transpose else []


def for_amounts(stats: Statistics, recipe: Recipe) -> Choices:
    """The logs, limits and scaling, where `recipe.scale` is any that the types of the columns call for."""
    if recipe.scale == "none" or (recipe.scale is None and share_a_unit(stats)):
        return {"wild": "limit", "scale": "none"}
    logged = [name for name in skewed_columns(stats) if name not in (recipe.cycles or ())]
    return {"wild": "limit", "scale": recipe.scale or "z", "log": logged}


def _is_matrix(stats: Statistics, types: ColumnTypes) -> bool:
    """Whether most columns are amounts in one unit. Then a pixel that is only 0 or 1 is no flag."""
    others = len(types.ratings) + len(types.answers) + len(types.labels)
    is_numeric = len(types.answers) + len(types.categories) < len(stats.features.names) / 2
    if are_tallies(stats.features):
        return is_numeric
    is_one_unit = share_a_unit(stats.features) or calls_for_patterns(stats.features)
    return is_numeric and is_one_unit and len(types.amounts) > others


def _ordered_answers(types: ColumnTypes) -> Choices:
    """Only numbers can be transposed, and these become numbers."""
    ordered = [*types.ratings, *types.answers, *types.flags]
    if len(ordered) <= max(2, len(types.amounts)):
        return {}
    others = [*types.amounts, *types.categories, *types.codes]
    roles = dict.fromkeys(others, "describe") | dict.fromkeys(ordered, "feature")
    return {"roles": roles, "levels": types.levels or None, "scale": "none"}


def _take_outcomes(types: ColumnTypes) -> list[str]:
    """Removes them from `types`, unless they are all that there is."""
    lists = types.flags, types.categories, types.codes, types.answers
    outcomes = [name for names in lists for name in names if re.fullmatch(OUTCOME, heading_words(name))]
    if len(outcomes) == sum(map(len, (*lists, types.amounts, types.ratings))) + len(types.one_hot):
        return []
    for names in lists:
        names[:] = [name for name in names if name not in outcomes]
    return outcomes
