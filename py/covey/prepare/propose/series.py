"""Series: one quantity at many times, whether the times run across the table or down it."""

import numpy as np

from covey.errors import CoveyError
from covey.prepare.draft import Shaped
from covey.prepare.numerics import mean_and_sd
from covey.prepare.propose.base import Choices, Kind, Offer
from covey.prepare.propose.evidence.amounts import is_skewed, level_share, logged
from covey.prepare.propose.evidence.panels import find_panel
from covey.prepare.propose.evidence.statistics import Statistics
from covey.prepare.propose.evidence.times import time_columns
from covey.prepare.recipe.recipe import Recipe
from covey.wording import flag

# Amounts of very different sizes, such as populations, would be sorted by size and nothing else.
_ALL_LEVEL = 0.9
# The mean squared step from one time to the next, over the variance, is 2 for noise (von Neumann's ratio).
_SMOOTH = 1.2


class Series(Kind):
    name = "series"
    title = "series"
    help = "Values over time, across the table or down it. The times keep their order and one scale."
    aside = "only what runs over time is clustered"
    figure = "lines"
    ordered = True

    def recognises(self, stats: Statistics, recipe: Recipe) -> bool:
        if recipe.transpose:
            return False
        return bool(recipe.subject or time_columns(stats) or find_panel(stats, recipe))

    def arrange(self, stats: Statistics, recipe: Recipe) -> Choices:
        choices: Choices = {} if recipe.transpose else {"blanks": "interpolate"}
        times = set() if recipe.subject or recipe.time else set(time_columns(stats))
        if times:
            others = [name for name in stats.features.names if name not in times]
            return choices | {"roles": dict.fromkeys(others, "describe")}
        if panel := not recipe.transpose and find_panel(stats, recipe):
            subject, time = panel
            fixed = _fixed_by_subject(stats, subject)
            return choices | {"subject": subject, "time": time, "roles": dict.fromkeys(fixed, "describe")}
        if recipe.subject or recipe.time:
            raise CoveyError(
                "A long table needs a column that says whose each row is, and one that says when, and is "
                f"not transposed. Name both{flag('--subject and --time')}."
            )
        return choices

    def propose(self, stats: Statistics, recipe: Recipe, shaped: Shaped) -> Choices:
        variables = [shaped.variables.get(name) for name in stats.names]
        parts = [stats.where(np.equal(variables, each)) for each in dict.fromkeys(variables)]  # type: ignore[arg-type]
        skewed = [
            name for part in parts if part.low.min() >= 0 and is_skewed(part.pooled) for name in part.names
        ]
        if len(parts) != 1:
            return {"log": skewed, "scale": "z", "wild": "limit"}
        by_pattern = bool(skewed) and _differ_in_size_and_course(stats)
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
    return len(ratios) > 0 and bool(np.median(ratios) < _SMOOTH)


def _fixed_by_subject(stats: Statistics, subject: str) -> list[str]:
    """The features that never change for a subject, such as a year of birth. They are no series."""
    owners = next(column for column in stats.table.columns if column.name == subject).levels()[1]
    order = np.argsort(owners, kind="stable")
    same = np.diff(owners[order]) == 0
    return [
        column.name
        for column in stats.features.columns
        if not (abs(np.diff(np.asarray(column.numbers)[order]))[same] > 0).any()
    ]
