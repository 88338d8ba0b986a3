"""Places: latitude and longitude, compared on the sphere."""

import re
from dataclasses import replace

import numpy as np

from covey.arrays import Floats
from covey.errors import CoveyError
from covey.prepare.kinds.base import Choices, Kind, Shaped
from covey.prepare.kinds.evidence.statistics import Statistics
from covey.prepare.numerics import sine_and_cosine, total
from covey.prepare.recipe.recipe import Recipe
from covey.tables.cells import Cells
from covey.tables.programs import heading_words
from covey.tables.table import Column, Table, distinct_names
from covey.work import Work

_LATITUDE = re.compile(r"(.* )?(lat|latitude|latitud|latitudine|breitengrad)( (deg|degrees|dd|n|wgs84))?")
_LONGITUDE = re.compile(
    r"(.* )?(lon|lng|long|longitude|longitud|longitudine|längengrad)( (deg|degrees|dd|e|wgs84))?"
)
_EARTH_RADIUS = 6371.0088
_AXES = ("East (km)", "North (km)", "Up (km)")
# Beside more measurements than this, where a row is seems to be just one more fact about it.
_MOST_OTHERS = 3


class Places(Kind):
    name = "places"
    title = "places"
    help = "Latitude and longitude, compared on the globe. Other columns describe."
    aside = "places are clustered by where they are"
    figure = "scatter"

    def recognises(self, stats: Statistics, recipe: Recipe) -> bool:
        shaped_by_hand = recipe.log or recipe.row_z or recipe.weights or recipe.scale not in (None, "none")
        if shaped_by_hand or not recipe.distance.sum_of_squares or not self.could_be(stats, recipe):
            return False
        ours = {column.name for column in coordinates_of(stats.table)}
        others = {column.name for column in stats.table.columns if column.role == "feature"} - ours
        return len(others) <= _MOST_OTHERS and others.isdisjoint(
            [*(recipe.columns or ()), *(recipe.roles or ())]
        )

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

    def reshape(self, shaped: Shaped, recipe: Recipe, fitted: Table) -> Work[Shaped]:
        yield from ()
        table, known = shaped.table, coordinates_of(fitted)
        ours = [next(c for c in table.columns if c.name == column.name) for column in known]
        for column in ours:
            column.check()
        points = _on_sphere(*ours)
        axes = _local_axes(_on_sphere(*known))
        names = distinct_names([*(column.name for column in fitted.columns), *_AXES])[-3:]
        added = []
        for name, axis, origin in zip(names, axes, (0, 0, 1), strict=True):
            kilometres = _EARTH_RADIUS * (total(points * axis[:, None], 0) - origin)
            texts = ["" if value != value else f"{value:.3f}" for value in kilometres.tolist()]
            added.append(Column(name, Cells.of(texts), "number", "feature", kilometres))
        columns = [
            replace(c, role="describe") if c in ours else c for c in table.columns if c.name not in names
        ]
        return replace(shaped, table=replace(table, columns=[*columns, *added]))

    def propose(self, stats: Statistics, recipe: Recipe, shaped: Shaped) -> Choices:
        # A column that the user adds to the three has another unit.
        return {"scale": "none" if len(stats.names) <= len(_AXES) else "z"}

    def steps(self, recipe: Recipe, shaped: Shaped) -> list[str]:
        return ["compared by distance on the globe"]

    def methods_text(self, recipe: Recipe, shaped: Shaped) -> list[str]:
        return [
            "Latitude and longitude were turned into points on a sphere of radius 6,371 km, so that "
            "distances are chords, which rank pairs as great circles do."
        ]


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


def _on_sphere(latitude: Column, longitude: Column) -> Floats:
    """Three lines of a unit vector for each row. A position that does not exist is a blank."""
    north, east = np.asarray(latitude.numbers), np.asarray(longitude.numbers)
    north = np.where((abs(north) <= 90) & (abs(east) <= 360), north, np.nan)
    (up, out), (across, along) = sine_and_cosine(north), sine_and_cosine(east)
    return np.array([out * along, out * across, up])


def _local_axes(points: Floats) -> Floats:
    """East, north and up, at the middle of the points."""
    x, y, z = total(np.nan_to_num(points), 1).tolist()
    if not (out := np.sqrt(x * x + y * y)):
        x, out = 1.0, 1.0
    length = np.sqrt(out * out + z * z)
    east = [-y / out, x / out, 0]
    north = [-z * x / out / length, -z * y / out / length, out / length]
    return np.array([east, north, [x / length, y / length, z / length]])
