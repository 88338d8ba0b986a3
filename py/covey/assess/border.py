"""A valley on the route between two clusters does not always part them. This checks that it does."""

from typing import Literal

import numpy as np

from covey.arrays import Flags, Floats
from covey.assess.route import BINS, dot, lay_route, unit

_MOST_ASTRAY = 0.25
_FEWEST_ON_A_BRIDGE = 5
_LEAST_DENSITY = 0.58
_NEIGHBOURS = 8
_PROBES = 150
_POWER_STEPS = 8


def inspect_border(
    points: Floats, first: Flags, second: Flags, on_sphere: bool
) -> Literal["gap", "bridged", "aside"]:
    """Gives "aside" if the valley lies inside one of the two, and "bridged" if their rows go round it.

    A ring or an arch makes a valley when seen from the side, but the rows in that valley are as
    crowded as any. In a real gap they are sparse.
    """
    route = lay_route(points, first, second, on_sphere)
    if route is None:
        return "gap"
    members = first | second
    steps = (route.positions[members] + 0.5) * (BINS / 2)
    left, valley, right = ((steps >= band.start) & (steps < band.stop) for band in route.bands)
    if min(left.sum(), right.sum()) > _NEIGHBOURS and valley.sum() >= _FEWEST_ON_A_BRIDGE:
        plane = _flattened(points[members], points[second].mean(axis=0) - points[first].mean(axis=0))
        near, middle, far = (_room(plane, band) for band in (left, valley, right))
        first_hump, held, second_hump = route.held(slice(None))
        # Where the rows only thin out, their density falls as their count does. Few rows blur both.
        thinned = held / max(1, min(first_hump, second_hump))
        if max(near, far) >= middle * (max(_LEAST_DENSITY, thinned**0.5) + 25 / len(steps)):
            return "bridged"
    beyond, before = steps >= route.bands[1].stop, steps < route.bands[1].start
    astray = max(beyond[first[members]].mean(), before[second[members]].mean())
    return "aside" if astray > _MOST_ASTRAY else "gap"


def _flattened(points: Floats, step: Floats) -> Floats:
    """Two lines of equal spread: along `step`, and the way in which the rows stray most from that."""
    rest = points - points.mean(axis=0)
    along = unit(dot(rest, step))
    rest = rest - along[:, None] * dot(rest.T, along)
    # Starting from the bend finds an arch at once, even among columns of wider noise.
    across = along * along
    for _ in range(_POWER_STEPS):
        across = unit(dot(rest, dot(rest.T, across)))
    return np.array([along, across])


def _room(plane: Floats, rows: Flags) -> float:
    """The area that a typical one of these rows needs to reach its neighbours."""
    probes = plane[:, rows][:, :: 1 + int(rows.sum()) // _PROBES]
    squared = np.square(probes[0, :, None] - plane[0]) + np.square(probes[1, :, None] - plane[1])
    return float(np.median(np.partition(squared, _NEIGHBOURS, axis=1)[:, _NEIGHBOURS]))
