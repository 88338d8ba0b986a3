"""A cycle becomes a point on a circle, so that 23:50 is near 00:10, and a place one on a globe."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import Self

import numpy as np

from covey.arrays import Floats
from covey.errors import CoveyError
from covey.prepare.draft import Draft, Feature
from covey.prepare.numerics import mean_and_sd, sine_and_cosine, total
from covey.prepare.roles import as_numbers
from covey.prepare.steps.base import BY_COLUMN, Step, Words
from covey.tables.cells import Cells
from covey.tables.dates import readings_as_days
from covey.tables.programs import heading_words
from covey.tables.table import Column, Table, distinct_names
from covey.wording import all_of, few_by_name, quoted

HOURS = 24

_LATITUDE = re.compile(r"(.* )?(lat|latitude|latitud|latitudine|breitengrad)( (deg|degrees|dd|n|wgs84))?")
_LONGITUDE = re.compile(
    r"(.* )?(lon|lng|long|longitude|longitud|longitudine|längengrad)( (deg|degrees|dd|e|wgs84))?"
)
_EARTH_RADIUS = 6371.0088
_AXES = ("East (km)", "North (km)", "Up (km)")


class Cycles(Step):
    periods: Mapping[str, float] = field(metadata=BY_COLUMN)
    radii: Mapping[str, float] = field(default_factory=dict, metadata=BY_COLUMN)
    """At which each has as much variance as a z-score."""

    def fit(self, draft: Draft) -> Self:
        circles = {column.name: self._on_circle(column) for column in draft.columns(self.periods)}
        return replace(
            self, radii={name: 1 / spread_of(each[:, draft.rows]) for name, each in circles.items()}
        )

    def apply(self, draft: Draft) -> None:
        for column in draft.columns(self.periods):
            parts = [Feature(column.name, part=part) for part in range(2)]
            draft.add(parts, self._on_circle(column) * self.radii[column.name])

    def describe(self, draft: Draft) -> Words:
        periods = all_of([f"{name} (period {period:g})" for name, period in self.periods.items()])
        sentence = f"We encoded {periods} as a sine and a cosine, scaled together to count as one column."
        return Words([sentence], f"{few_by_name(list(self.periods))} wrapped round")

    def _on_circle(self, column: Column) -> Floats:
        column.check()
        if (phases := phases_of(column)) is None:
            raise CoveyError(
                f"{quoted(column.name)} holds neither numbers nor times of day, so it cannot be a cycle. "
                "Leave that column out, or drop it from the cycles."
            )
        return np.array(sine_and_cosine(phases * (360 / self.periods[column.name])))


def phases_of(column: Column) -> Floats | None:
    """Its numbers, or its times of day in hours."""
    if column.numbers is not None:
        return column.numbers
    if column.blank.all():
        return np.full(len(column.cells), np.nan)
    readings = readings_as_days(column) if column.kind == "date" else []
    return readings[0] * HOURS if readings and np.fmax.reduce(readings[0]) <= 1 else None


def spread_of(lines: Floats) -> float:
    """The root of the total variance, or 1 if there is none."""
    sds = np.nan_to_num(mean_and_sd(lines)[1])
    return float(np.sqrt(total(sds * sds, 0))) or 1.0


class Globe(Step):
    """For places alone, which are then measured in kilometres."""

    coordinates: Sequence[str]
    """The columns of the latitude and the longitude."""
    names: Sequence[str] = ()
    axes: Sequence[Floats] = ()
    """East, north and up, at the middle of the places."""
    is_spent = True

    def fit(self, draft: Draft) -> Self | None:
        if any(column.role != "feature" for column in draft.columns(self.coordinates)):
            return None
        names = distinct_names([*(column.name for column in draft.table.columns), *_AXES])[-3:]
        points = _on_sphere(*draft.columns(self.coordinates))
        return replace(self, names=names, axes=list(_local_axes(points)))

    def apply(self, draft: Draft) -> None:
        ours = list(map(as_numbers, draft.columns(self.coordinates)))
        points, added = _on_sphere(*ours), []
        for name, axis, origin in zip(self.names, self.axes, (0, 0, 1), strict=True):
            kilometres = _EARTH_RADIUS * (total(points * axis[:, None], 0) - origin)
            texts = ["" if value != value else f"{value:.3f}" for value in kilometres.tolist()]
            added.append(Column(name, Cells.of(texts), "number", "feature", kilometres))
        draft.derive([*(replace(column, role="describe") for column in ours), *added])

    def describe(self, draft: Draft) -> Words:
        how = "turned into points on a sphere of radius 6,371 km, whose chords rank pairs as great circles do"
        return Words([f"Latitude and longitude were {how}."], "compared by distance on the globe")


class Position(Step):
    """For a place beside other columns. It has as much variance as its two columns would, z-scored."""

    coordinates: Sequence[str] = field(metadata=BY_COLUMN)
    axes: Sequence[Floats] = ()
    """As in `Globe`, each times the radius."""

    def fit(self, draft: Draft) -> Self:
        points = _on_sphere(*draft.columns(self.coordinates))[:, draft.rows]
        return replace(self, axes=list(_local_axes(points) * (np.sqrt(2) / spread_of(points))))

    def apply(self, draft: Draft) -> None:
        latitude, longitude = self.coordinates
        points = _on_sphere(*map(as_numbers, draft.columns(self.coordinates)))
        east, north, up = (total(points * axis[:, None], 0) for axis in self.axes)
        draft.add([Feature(latitude, part=0), Feature(latitude, part=1)], np.array([north, up]))
        draft.add([Feature(longitude, part=0)], east[None])

    def describe(self, draft: Draft) -> Words:
        how = "turned into points on a sphere, scaled together to count as two columns"
        return Words([f"Latitude and longitude were {how}."], "places compared on the globe")


def coordinates_of(table: Table) -> list[Column]:
    """The latitude and the longitude among the features, if there is just one of each; else nothing."""
    found = []
    features = [c for c in table.columns if c.role == "feature" and c.numbers is not None]
    candidates = [c for c in features if c.notation.compass or re.search("(?i)l[aonä]|breit", c.name)]
    for compass, pattern, least, most in (("NS", _LATITUDE, -90, 90), ("EW", _LONGITUDE, -180, 360)):
        named = [c for c in candidates if pattern.fullmatch(heading_words(c.name))]
        named += (c for c in candidates if c.notation.compass == compass and c not in named)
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
