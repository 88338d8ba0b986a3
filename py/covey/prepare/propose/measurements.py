"""Measurements: what a table is when it is nothing more particular."""

from covey.prepare.draft import Shaped
from covey.prepare.propose.base import Choices, Kind
from covey.prepare.propose.evidence.amounts import (
    blanks_mean_absent,
    share_a_unit,
    skewed_columns,
)
from covey.prepare.propose.evidence.codes import code_columns
from covey.prepare.propose.evidence.statistics import Statistics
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
        if blanks_mean_absent(stats):
            return {"blanks": "zero"}
        features = stats.features
        # A pixel that is only ever 0 or 1 is no flag.
        if recipe.transpose or share_a_unit(features):
            return {}
        codes = code_columns(features)
        if len(codes) == len(features.varying.names):
            return {}
        return {"roles": dict.fromkeys(codes, "describe")}

    def propose(self, stats: Statistics, recipe: Recipe, shaped: Shaped) -> Choices:
        if share_a_unit(stats):
            return {"wild": "limit", "scale": "none"}
        return {"wild": "limit", "scale": "z", "log": skewed_columns(stats)}
