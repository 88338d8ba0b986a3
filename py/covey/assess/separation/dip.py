"""Hartigan's dip: how far a sample is from having one hump.

Hartigan and Hartigan, "The dip test of unimodality", Annals of Statistics 13 (1985). It needs no
bandwidth and finds humps of like size well, but overlooks a small hump beside a large one.
"""

import math

import numpy as np

from covey.arrays import Floats

# The dip of n uniform values exceeds (_LIMIT + _SLOPE / √n) / √n with each chance in _CHANCES.
# Fitted to 40,000 or more simulated samples at each of seven sizes from 12 to 2,000.
_CHANCES = (0.99, 0.9, 0.7, 0.5, 0.3, 0.1, 0.05, 0.01, 0.001, 0.0001)
_LIMIT = np.array([0.2442, 0.2904, 0.3379, 0.3771, 0.4224, 0.5026, 0.5456, 0.6328, 0.7323, 0.8208])
_SLOPE = -np.array([0.1439, 0.1512, 0.1942, 0.2168, 0.2357, 0.3037, 0.3352, 0.411, 0.5005, 0.6133])
_FEWEST, _ENOUGH = 10, 300


def dip(values: Floats) -> float:
    """The least distance between the values' cumulative distribution and any with one hump."""
    x, counts = np.unique(values, return_counts=True)
    through = np.cumsum(counts).astype(np.float64)
    before = through - counts
    earlier = _hull_links(x.tolist(), before.tolist())
    # The concave hull above is the convex hull below, of the curve turned half a circle.
    later = [len(x) - 1 - link for link in _hull_links((-x[::-1]).tolist(), (-through[::-1]).tolist())][::-1]

    low, high, widest = 0, len(x) - 1, 0.0
    while low < high:
        below, above = _follow(earlier, high, low)[::-1], _follow(later, low, high)
        floor, ceiling = np.interp(x, x[below], before[below]), np.interp(x, x[above], through[above])
        corners = below + above
        apart = (ceiling - floor)[corners]
        corner = corners[int(apart.argmax())]
        if apart.max() <= max(widest, 1):
            break
        start = max(index for index in below if index <= corner)
        stop = min(index for index in above if index >= corner)
        widest = max(
            widest,
            float((through - floor)[low:start].max(initial=0)),
            float((ceiling - before)[stop + 1 : high + 1].max(initial=0)),
        )
        low, high = start, stop
    return widest / (2 * len(values))


def quick_dip(values: Floats) -> float:
    """The dip of every few of many values, less what those wider steps add to it."""
    step = max(1, len(values) // _ENOUGH)
    return max(0.0, dip(np.sort(values)[step // 2 :: step]) - (step - 1) / (2 * len(values)))


def dip_chance(values: Floats) -> float:
    """The p-value: the chance of so deep a dip in uniform noise, the hardest case with one hump."""
    return chance_of(quick_dip(values), len(values)) if len(values) else 1.0


def chance_of(depth: float, count: int) -> float:
    if count < _FEWEST:
        return 1.0
    root = math.sqrt(count)
    squared, steps = (depth * root) ** 2, (_LIMIT + _SLOPE / root) ** 2
    logs = [math.log(chance) for chance in _CHANCES]
    # Far out, the logarithm of the chance falls in proportion to the squared dip.
    beyond = max(squared - steps[-1], 0) * (logs[-1] - logs[-3]) / (steps[-1] - steps[-3])
    return math.exp(float(np.interp(squared, steps, logs, left=0)) + beyond)


def _hull_links(x: list[float], y: list[float]) -> list[int]:
    """For each point, the corner before it on the lower convex hull of the points up to it."""
    links = [0] * len(x)
    for point in range(1, len(x)):
        last, here_x, here_y = point - 1, x[point], y[point]
        while last:
            prior = links[last]
            if (here_x - x[last]) * (y[last] - y[prior]) < (x[last] - x[prior]) * (here_y - y[last]):
                break
            last = prior
        links[point] = last
    return links


def _follow(links: list[int], start: int, stop: int) -> list[int]:
    corners = [start]
    while (corners[-1] - stop) * (start - stop) > 0:
        corners.append(links[corners[-1]])
    return corners
