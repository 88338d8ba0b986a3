"""Distances or similarities between pairs of things. The reader has already made them a square."""

from covey.errors import CoveyError
from covey.prepare.propose.base import Choices, Kind
from covey.prepare.propose.evidence.statistics import Statistics
from covey.prepare.recipe.recipe import Recipe
from covey.wording import flag


class Pairs(Kind):
    name = "pairs"
    title = "pairs"
    help = "Distances or similarities, as a square, a triangle or a list."

    def recognises(self, stats: Statistics, recipe: Recipe) -> bool:
        return stats.table.is_distances

    def arrange(self, stats: Statistics, recipe: Recipe) -> Choices:
        raise CoveyError(
            "This table was not read as pairs. They must form a square, a triangle, or a list of two names "
            f"and a number; then say what they hold{flag('--pairs distances, or similarities')}."
        )
