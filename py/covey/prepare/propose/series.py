"""Series: one quantity at many times, whether the times run across the table or down it."""

import numpy as np

from covey.prepare.draft import Shaped
from covey.prepare.numerics import mean_and_sd
from covey.prepare.propose.base import Choices, Kind, Offer
from covey.prepare.propose.evidence.amounts import is_skewed, level_share, logged
from covey.prepare.propose.evidence.patterns import calls_for_patterns
from covey.prepare.propose.evidence.statistics import Statistics
from covey.prepare.propose.evidence.times import time_columns
from covey.prepare.propose.points.findings import SMOOTH
from covey.prepare.recipe.recipe import Recipe

# Amounts of very different sizes, such as populations, would be sorted by size and nothing else.
_ALL_LEVEL = 0.9


class Series(Kind):
    name = "series"
    title = "series"
    help = "Values over time, across the table or down it. The times keep their order and one scale."
    aside = "only what runs over time is clustered"
    figure = "lines"
    ordered = True

    def recognises(self, stats: Statistics, recipe: Recipe) -> bool:
        return not recipe.transpose and bool(time_columns(stats))

    def arrange(self, stats: Statistics, recipe: Recipe) -> Choices:
        times = set(time_columns(stats))
        roles = {name: "describe" for name in stats.features.names if times and name not in times}
        return {"roles": roles} | ({} if recipe.transpose else {"blanks": "interpolate"})

    def propose(self, stats: Statistics, recipe: Recipe, shaped: Shaped) -> Choices:
        variables = [shaped.variables.get(name) for name in stats.names]
        parts = [stats.where(np.equal(variables, each)) for each in dict.fromkeys(variables)]  # type: ignore[arg-type]
        skewed = [
            name for part in parts if part.low.min() >= 0 and is_skewed(part.pooled) for name in part.names
        ]
        if len(parts) != 1:
            return {"log": skewed, "scale": "z", "wild": "limit"}
        by_pattern = _differ_in_size_and_course(stats) if skewed else calls_for_patterns(stats)
        return {
            "log": skewed,
            "scale": "none",
            "row_z": by_pattern,
            "wild": "keep" if by_pattern else "limit",
        }

    def offers(self, recipe: Recipe) -> list[Offer]:
        if recipe.scale != "none" or recipe.transpose or recipe.distance.angular:
            return []
        return [
            Offer("Compare levels too" if recipe.row_z else "Compare by pattern", {"row_z": not recipe.row_z})
        ]


def _differ_in_size_and_course(stats: Statistics) -> bool:
    values = logged(stats)
    if level_share(values) < _ALL_LEVEL:
        return False
    values -= mean_and_sd(values)[0][:, None]
    sd, steps = mean_and_sd(values.T)[1], mean_and_sd(np.diff(values, axis=0).T ** 2)[0]
    ratios = steps[sd > 0] / sd[sd > 0] ** 2
    return len(ratios) > 0 and bool(np.median(ratios) < SMOOTH)
