"""Places as a scatter of latitude against longitude, with north up."""

import numpy as np

from covey.analysis.figures.values import Axis
from covey.arrays import Floats
from covey.prepare.prepare import Prepared
from covey.prepare.propose.presets import Places
from covey.prepare.steps.encoders.cycles import coordinates_of

# Nearer to a pole than this, a degree of longitude is drawn no narrower.
_HIGHEST_PARALLEL = 80


def is_places(prepared: Prepared) -> bool:
    """Whether the rows are clustered by their three coordinates on the globe, and nothing else."""
    return prepared.recipe.kind == Places.name and len(prepared.features) <= 3


def geographic(prepared: Prepared) -> tuple[Floats, list[Axis]]:
    """The equirectangular projection that is true at the middle latitude.

    It is cut at the date line, unless the places lie in one hemisphere that spans it.
    """
    latitude, longitude = coordinates_of(prepared.source)
    north, east = (np.asarray(column.numbers)[prepared.rows] for column in (latitude, longitude))
    meridians = np.unique((east + 180) % 360 - 180)
    gaps = np.diff(meridians, prepend=meridians[-1] - 360)
    west = meridians[gaps.argmax() if gaps.max() > 180 else 0]
    # The margin keeps rounding from sending the westernmost place round the globe.
    east = west + (east - west + 1e-9) % 360 - 1e-9
    middle = min(_HIGHEST_PARALLEL, abs(north.min() + north.max()) / 2)
    factor = float(1 / np.cos(np.radians(middle)))
    axes = [Axis(longitude.name, longitude.name, factor=factor), Axis(latitude.name, latitude.name)]
    return np.column_stack([east / factor, north]), axes
