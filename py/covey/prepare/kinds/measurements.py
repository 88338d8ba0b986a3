"""Measurements: what a table is when it is nothing more particular."""

from covey.prepare.kinds.base import Choices, Kind, Shaped
from covey.prepare.kinds.evidence.amounts import (
    are_comparable,
    blanks_mean_absent,
    share_a_unit,
    skewed_columns,
)
from covey.prepare.kinds.evidence.codes import code_columns
from covey.prepare.kinds.evidence.statistics import Statistics
from covey.prepare.recipe.recipe import Recipe


class Measurements(Kind):
    name = "measurements"
    title = "measurements"
    help = "Each column counts equally. Skewed amounts are logged, and wild values limited."
    aside = "flags and codes are not measurements"

    def recognises(self, stats: Statistics, recipe: Recipe) -> bool:
        return True

    def could_be(self, stats: Statistics, recipe: Recipe) -> bool:
        return bool(stats.features.varying.names)

    def arrange(self, stats: Statistics, recipe: Recipe) -> Choices:
        if recipe.blanks in (None, "zero") and blanks_mean_absent(stats):
            return {"blanks": "zero"}
        features = stats.features
        # Gower and Jaccard distance are made for codes, and a pixel that is only ever 0 or 1 is no flag.
        if recipe.transpose or recipe.distance.weighted or share_a_unit(features):
            return {}
        codes = code_columns(features)
        if len(codes) == len(features.varying.names):
            return {}
        return {"roles": dict.fromkeys(codes, "describe")}

    def propose(self, stats: Statistics, recipe: Recipe, shaped: Shaped) -> Choices:
        metric = recipe.distance
        # To ask for no scaling is to ask for the numbers as they are.
        if recipe.scale == "none" or recipe.row_z or metric.weighted:
            return {}
        if metric.angular and are_comparable(stats):
            return {}
        choices: Choices = {"wild": "limit", "scale": "z"}
        if share_a_unit(stats):
            return choices | {"scale": "none"}
        return choices if recipe.scale == "rank" else choices | {"log": skewed_columns(stats)}
