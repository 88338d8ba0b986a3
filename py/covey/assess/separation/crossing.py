"""Walks from one cluster's centre to another's, and asks whether the rows thin out on the way.

The route, its width and the likeliest place for a gap are all chosen on one half of the rows, and
only the other half is counted, so the clustering cannot have cut the gap itself. The halves then
change places, and both counts are pooled.
"""

from dataclasses import dataclass

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.assess.separation.axis import lay_route
from covey.assess.separation.dip import chance_of, quick_dip

_BEYOND_DOUBT = 1e-9


@dataclass(frozen=True)
class Crossing:
    """Of the rows that were held out."""

    bins: Ints
    positions: Floats
    """Of those on the route."""
    held: list[int]
    """By the first hump, the valley and the second hump."""


def cross(fitted: Floats, first: Flags, second: Flags, tested: Floats, on_sphere: bool) -> Crossing | None:
    """`first` and `second` pick the two clusters out of `fitted`. None if their centres coincide."""
    route = lay_route(np.concatenate([fitted, tested]), first, second, on_sphere)
    if route is None:
        return None
    rest = slice(len(fitted), None)
    return Crossing(route.bins[rest], route.positions[rest][route.bins[rest] >= 0], route.held(rest))


def thinning_chance(crossings: list[Crossing]) -> float:
    """Of the rows thinning out this much where there is really one hump."""
    # Each half must show both humps itself. One hump, placed differently on two routes, would pool into two.
    middle = sum(crossing.held[1] for crossing in crossings)
    lower_hump = sum(min(crossing.held[0], crossing.held[2]) for crossing in crossings)
    if middle >= lower_hump:
        return 1.0
    # The dip is the keener test for humps of like size, and the count for a small one beside a large.
    by_count = _fair_coin_chance(middle, lower_hump)
    if by_count < _BEYOND_DOUBT:
        return by_count
    halves = [crossing.positions for crossing in crossings if len(crossing.positions)]
    pooled = np.concatenate(halves)
    depth = quick_dip(pooled)
    if chance_of(depth, len(pooled)) >= by_count:
        return by_count
    depth = min(depth, sum(quick_dip(half) * len(half) for half in halves) / len(pooled))
    return min(chance_of(depth, len(pooled)), by_count)


def _fair_coin_chance(fewer: int, more: int) -> float:
    """Of `fewer` heads or less in `fewer + more` tosses, counting a tie as half (the mid-p value)."""
    tosses, ways, below = fewer + more, 1, 0
    for heads in range(fewer):
        below, ways = below + ways, ways * (tosses - heads) // (heads + 1)
    return (2 * below + ways) / (2 << tosses)
