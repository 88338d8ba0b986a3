"""Latitude and longitude become three coordinates on the globe."""

from collections.abc import Sequence
from dataclasses import field, replace
from typing import Self

import numpy as np

from covey.arrays import Floats
from covey.prepare.draft import Draft, Feature
from covey.prepare.numerics import sine_and_cosine, total
from covey.prepare.roles import as_numbers
from covey.prepare.steps.base import BY_COLUMN, Step, Words
from covey.prepare.steps.encoders.cycles import spread_of
from covey.tables.cells import Cells
from covey.tables.table import Column, distinct_names
from covey.work import Work

_EARTH_RADIUS = 6371.0088
_AXES = ("East (km)", "North (km)", "Up (km)")


class Globe(Step):
    """For places alone, which are then measured in kilometres."""

    coordinates: Sequence[str]
    """The columns of the latitude and the longitude."""
    names: Sequence[str] = ()
    axes: Sequence[Floats] = ()
    """East, north and up, at the middle of the places."""
    is_spent = True

    def fit(self, draft: Draft) -> Work[Self | None]:
        yield from ()
        if any(column.role != "feature" for column in draft.columns(self.coordinates)):
            return None
        names = distinct_names([*(column.name for column in draft.table.columns), *_AXES])[-3:]
        return replace(
            self, names=names, axes=list(_local_axes(_on_sphere(*draft.columns(self.coordinates))))
        )

    def apply(self, draft: Draft) -> Work[None]:
        yield from ()
        ours = list(map(as_numbers, draft.columns(self.coordinates)))
        points, added = _on_sphere(*ours), []
        for name, axis, origin in zip(self.names, self.axes, (0, 0, 1), strict=True):
            kilometres = _EARTH_RADIUS * (total(points * axis[:, None], 0) - origin)
            texts = ["" if value != value else f"{value:.3f}" for value in kilometres.tolist()]
            added.append(Column(name, Cells.of(texts), "number", "feature", kilometres))
        draft.derive([*(replace(column, role="describe") for column in ours), *added])

    def describe(self, draft: Draft) -> Words:
        return Words(
            [
                "Latitude and longitude were turned into points on a sphere of radius 6,371 km, so that "
                "distances are chords, which rank pairs as great circles do."
            ],
            "compared by distance on the globe",
        )


class Position(Step):
    """For a place beside other columns. It has as much variance as its two columns would, z-scored."""

    coordinates: Sequence[str] = field(metadata=BY_COLUMN)
    axes: Sequence[Floats] = ()
    """As in `Globe`, each times the radius."""

    def fit(self, draft: Draft) -> Work[Self]:
        yield from ()
        points = _on_sphere(*draft.columns(self.coordinates))[:, draft.rows]
        return replace(self, axes=list(_local_axes(points) * (np.sqrt(2) / spread_of(points))))

    def apply(self, draft: Draft) -> Work[None]:
        yield from ()
        latitude, longitude = self.coordinates
        points = _on_sphere(*map(as_numbers, draft.columns(self.coordinates)))
        east, north, up = (total(points * axis[:, None], 0) for axis in self.axes)
        draft.add([Feature(latitude, part=0), Feature(latitude, part=1)], np.array([north, up]))
        draft.add([Feature(longitude, part=0)], east[None])

    def describe(self, draft: Draft) -> Words:
        how = "turned into points on a sphere, scaled together to count as two columns"
        return Words([f"Latitude and longitude were {how}."], "places compared on the globe")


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
