"""Places: latitude and longitude, compared on the sphere."""

import re

import numpy as np

from covey.errors import CoveyError
from covey.prepare.draft import Shaped
from covey.prepare.propose.base import Choices, Kind
from covey.prepare.propose.evidence.statistics import Statistics
from covey.prepare.recipe.recipe import Recipe
from covey.tables.programs import heading_words
from covey.tables.table import Column, Table

_LATITUDE = re.compile(r"(.* )?(lat|latitude|latitud|latitudine|breitengrad)( (deg|degrees|dd|n|wgs84))?")
_LONGITUDE = re.compile(
    r"(.* )?(lon|lng|long|longitude|longitud|longitudine|längengrad)( (deg|degrees|dd|e|wgs84))?"
)
# Beside more measurements than this, where a row is seems to be just one more fact about it.
_MOST_OTHERS = 3


class Places(Kind):
    name = "places"
    title = "places"
    help = "Latitude and longitude, compared on the globe. Other columns describe."
    aside = "places are clustered by where they are"
    figure = "scatter"

    def recognises(self, stats: Statistics, recipe: Recipe) -> bool:
        if not self.could_be(stats, recipe):
            return False
        ours = {column.name for column in coordinates_of(stats.table)}
        others = {column.name for column in stats.table.columns if column.role == "feature"} - ours
        return len(others) <= (0 if recipe.columns else _MOST_OTHERS)

    def could_be(self, stats: Statistics, recipe: Recipe) -> bool:
        return not recipe.transpose and bool(coordinates_of(stats.table))

    def arrange(self, stats: Statistics, recipe: Recipe) -> Choices:
        if not self.could_be(stats, recipe):
            raise CoveyError(
                "Places need one feature called latitude and one called longitude, both in degrees, in a "
                "table that is not transposed. Rename the columns, or choose another kind."
            )
        ours = {column.name for column in coordinates_of(stats.table)}
        others = [name for name in stats.features.names if name not in ours]
        # Half a position, filled in with a median, would be somewhere else altogether.
        return {"roles": dict.fromkeys(others, "describe"), "blanks": "drop"}

    def propose(self, stats: Statistics, recipe: Recipe, shaped: Shaped) -> Choices:
        # A column that the user adds to the three has another unit.
        return {"scale": "none" if len(stats.names) <= 3 else "z"}


def coordinates_of(table: Table) -> list[Column]:
    """The latitude and the longitude among the features, if there is just one of each; else nothing."""
    found = []
    candidates = [c for c in table.columns if c.role == "feature" and re.search("(?i)l[aonä]|breit", c.name)]
    for pattern, least, most in ((_LATITUDE, -90, 90), (_LONGITUDE, -180, 360)):
        named = [c for c in candidates if c.numbers is not None and pattern.fullmatch(heading_words(c.name))]
        if len(named) != 1 or (numbers := named[0].numbers) is None:
            return []
        if np.count_nonzero((numbers < least) | (numbers > most)) > len(numbers) / 100:
            return []
        found += named
    return found
