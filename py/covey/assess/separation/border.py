"""A valley on the route between two clusters does not always part them. This checks that it does."""

from typing import Literal

import numpy as np

from covey.arrays import Flags, Floats
from covey.assess.separation.axis import BINS, dot, lay_route, unit

_MOST_ASTRAY = 0.25
_FEWEST_ON_A_BRIDGE, _FEWEST_IN_A_CROWD = 2, 5
_LEAST_DENSITY = 0.58
# The bend times the valley's density seldom reaches this between real groups. Along curves it is about 1.5.
_MOST_BEND = 0.8
_SPARSE_CONTACT = 0.33
_CONTACTS = 5
_NEIGHBOURS = 8
_PROBES = 150
_POWER_STEPS = 8


def inspect_border(
    points: Floats, first: Flags, second: Flags, on_sphere: bool
) -> Literal["gap", "bridged", "aside"]:
    """Gives "aside" if the valley lies inside one of the two, and "bridged" if their rows go round it.

    A ring or an arch makes a valley when seen from the side, but the rows in that valley are as
    crowded as any, and lie off to one side. In a real gap they are sparse, and lie between the two.
    """
    route = lay_route(points, first, second, on_sphere)
    if route is None:
        return "gap"
    members = first | second
    steps = (route.positions[members] + 0.5) * (BINS / 2)
    left, valley, right = ((steps >= band.start) & (steps < band.stop) for band in route.bands)
    if min(left.sum(), right.sum()) > _NEIGHBOURS and valley.sum() >= _FEWEST_ON_A_BRIDGE:
        plane = _flattened(points[members], points[second].mean(axis=0) - points[first].mean(axis=0))
        near, middle, far = (_room(plane, plane[:, band]) for band in (left, valley, right))
        hump = max(near, far)
        first_hump, held, second_hump = route.held(slice(None))
        # Where the rows only thin out, their density falls as their count does. Few rows blur both.
        thinned = held / max(1, min(first_hump, second_hump))
        crowded = hump >= middle * (max(_LEAST_DENSITY, thinned**0.5) + 25 / len(steps))
        crowded &= bool(valley.sum() >= _FEWEST_IN_A_CROWD)
        bent = hump * _bend(plane, left, valley, right) > middle * _MOST_BEND
        # A curve can have a real break that is narrower than the valley.
        if (crowded or bent) and hump >= _SPARSE_CONTACT * _room(plane, _contacts(plane, first[members])):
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


def _bend(plane: Floats, *bands: Flags) -> float:
    """How far the middle band lies off the line between the other two, in SDs about their path."""
    middles, squares = [], 0.0
    for band in bands:
        middles.append(plane[:, band].mean(axis=1))
        along, across = plane[:, band] - middles[-1][:, None]
        squares += float(dot(across, across) - dot(across, unit(along)) ** 2)
    (x0, y0), (x1, y1), (x2, y2) = middles
    if x0 == x2 or squares <= 0:
        return 0
    off = y1 - y0 - (y2 - y0) * (x1 - x0) / (x2 - x0)
    return float(abs(off) / (squares / np.sum(bands)) ** 0.5)


def _contacts(plane: Floats, first: Flags) -> Floats:
    """The places halfway between the two clusters' closest rows."""
    ours, theirs = plane[:, first], plane[:, ~first]
    squared = _squared_distances(ours, theirs)
    closest = np.argsort(squared.min(axis=1), kind="stable")[:_CONTACTS]
    halfway: Floats = (ours[:, closest] + theirs[:, squared[closest].argmin(axis=1)]) / 2
    return halfway


def _room(plane: Floats, places: Floats) -> float:
    """The area that a typical one of these places needs to reach the rows around it."""
    squared = _squared_distances(places[:, :: 1 + places.shape[1] // _PROBES], plane)
    return float(np.median(np.partition(squared, _NEIGHBOURS, axis=1)[:, _NEIGHBOURS]))


def _squared_distances(places: Floats, others: Floats) -> Floats:
    squared: Floats = np.square(places[0, :, None] - others[0]) + np.square(places[1, :, None] - others[1])
    return squared
