"""Tickets, reviews and open answers: a column of free text, with little else to cluster."""

import numpy as np

from covey.prepare.propose.base import Choices
from covey.prepare.propose.evidence.statistics import Statistics
from covey.prepare.propose.presets import Measurements
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.steps.encoders.scales import scale_of
from covey.prepare.steps.encoders.text import is_text
from covey.tables.infer.roles import FREE_TEXT
from covey.tables.table import Column

# What other columns offer to cluster by. A ticket's handling time, priority, rating and channel come to less
# than enough; two measurements, or six questions, are enough.
_ENOUGH, _MEASUREMENT, _RATING, _CATEGORY = 12, 6, 2, 1
_MOST_RATINGS = 11


class Text(Measurements):
    name = "text"
    title = "text"
    help = "Tickets, reviews or open answers, grouped by what they are about."
    aside = "the topics come from the text"

    def recognises(self, stats: Statistics, recipe: Recipe) -> bool:
        if not (column := _main_text(stats, recipe)):
            return False
        if recipe.columns is not None:
            return not stats.features.names
        numbers = np.where(stats.features.varying.distinct > _MOST_RATINGS, _MEASUREMENT, _RATING).sum()
        categories = [each.levels()[0] for each in stats.table.columns if each.kind == "category"]
        worded = sum(_RATING if scale_of(dict.fromkeys(each, 1)) else _CATEGORY for each in categories)
        is_filled = 2 * column.missing < stats.table.row_count
        return bool(numbers + worded < _ENOUGH and (is_filled or not numbers))

    def could_be(self, stats: Statistics, recipe: Recipe) -> bool:
        return recipe.columns is None and _main_text(stats, recipe) is not None

    def arrange(self, stats: Statistics, recipe: Recipe) -> Choices:
        if not (column := _main_text(stats, recipe)):
            return {}
        others = [each.name for each in stats.table.columns if each.role == "feature"]
        return {"roles": dict.fromkeys(others, "describe") | {column.name: "feature"}}


def _main_text(stats: Statistics, recipe: Recipe) -> Column | None:
    """The one with the most to say. Answers to several questions would blur each other's topics."""
    columns = [column for column in stats.table.columns if column.name != recipe.truth]
    if recipe.columns is not None:
        texts = [column for column in columns if column.role == "feature" and is_text(column)]
    elif stats.columns or any(column.kind == "category" for column in columns):
        texts = [column for column in columns if column.aside == FREE_TEXT]
    else:  # With nothing else at all, titles and names will do.
        texts = [column for column in columns if is_text(column)]
    return None if recipe.transpose else max(texts, key=lambda c: int(c.cells.lengths.sum()), default=None)
