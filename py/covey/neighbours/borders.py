"""How surely the rows thin out at the border between two clusters of any shape."""

import numpy as np

from covey.arrays import Flags, Floats, Ints, ascending
from covey.kernels.loader import loops
from covey.neighbours.landscape import NEIGHBOURS, Landscape, quantile

FEWEST_ROWS = 5
"""A smaller cluster can show no valley."""

# A band is a valley only if it is thinner than this share of the bands beside it.
_THINNING = 0.6
_ROWS_WALKED = 512
_VALLEY_ROWS = np.array([0, 1, 2, 3, 5, 8, 12, 18, 27, 40, 60, 90, 135, 200, 300])
_FLANK_ROWS = np.array([5, 7, 10, 14, 20, 28, 40, 56, 80, 112, 160, 224, 320, 448])
# A cluster's height is this quantile of its rows', which chance lifts less than it does the highest.
_TOP = 0.8
# These three come from a logistic regression on true and false borders in shapes and in noise. The allowance
# is what a search for the best border reaches in noise of any shape in fewer than 1 table in 20.
_PER_DEPTH, _PER_LINK, _ALLOWANCE = 2.0, 0.5, 3.2
# One chance gap breaks a thin curve, and a longer one has more of them. So this much more is allowed for
# each factor of e in its rows, beyond about this many.
_FOR_CURVES, _CURVE_ROWS = 0.8, 100


def thinning(inner: Floats | Ints, inner_width: Floats, flank: Floats, flank_width: Floats) -> Floats:
    """By how many standard errors `inner` rows are fewer than `flank` rows would suggest, for their widths.

    The square roots of Poisson counts have a standard error of 1/2, and 3/8 is Anscombe's correction.
    """
    difference = np.sqrt(flank * inner_width) - np.sqrt((inner + 0.375) * flank_width)
    scores: Floats = 2 * difference / np.sqrt(inner_width + flank_width + 1e-300)
    return scores


def border_strength(landscape: Landscape, first: Flags, second: Flags, edges: Ints) -> float:
    """The evidence of a valley along `edges`, in standard errors beyond what chance allows. Above 0 is real.

    Rows are counted in bands by their distance from the border, along the graph and so around any bend.
    The band at the border must be thinner than those on both sides. A low saddle counts for a valley,
    and every pair of mutual neighbours across the border against it.
    """
    mutual, saddles = landscape.ranks[edges] < NEIGHBOURS, landscape.saddles[edges]
    links, heights = np.count_nonzero(mutual), [landscape.heights[side] for side in (first, second)]
    depth = min(quantile(side, _TOP) for side in heights) - saddles[mutual if links else slice(None)].max()
    strength = _PER_DEPTH * depth - _PER_LINK * loops.natural_log(1.0 + links) - _ALLOWANCE
    if depth < 0 and links > NEIGHBOURS:
        # The border is as high as the clusters and as well linked, so there is no need to count.
        return float(strength)
    thinness = min(1, max(0, 2 - max(quantile(landscape.dimensions[side], 0.5) for side in (first, second))))
    strength -= _FOR_CURVES * thinness * loops.natural_log(1 + sum(map(len, heights)) / _CURVE_ROWS)
    return float(strength + _banding(landscape, first, second, edges))


def _banding(landscape: Landscape, first: Flags, second: Flags, edges: Ints) -> float:
    """By how many standard errors the band at the border is thinner than both sides, at its best width."""
    sources, targets, spacings = landscape.sources[edges], landscape.targets[edges], landscape.spacings[edges]
    costs, forward = landscape.gaps[edges] / 2, first[sources]
    sides = (
        landscape.walk(first, np.where(forward, sources, targets), costs, _ROWS_WALKED),
        landscape.walk(second, np.where(forward, targets, sources), costs, _ROWS_WALKED),
    )
    both = ascending(np.concatenate(sides))
    reaches = both[_VALLEY_ROWS[len(both) > _VALLEY_ROWS]][:, None]
    inner, spacing, scores = both.searchsorted(reaches), quantile(spacings, 0.5), []
    for side in sides:
        start = side.searchsorted(reaches)
        stop = np.minimum(start + _FLANK_ROWS, len(side))
        # Paths grow by whole edges, so no band is narrower than one.
        widths = np.maximum(side[stop - 1] - reaches, 0) + spacing
        scores.append(thinning(inner, 2 * _THINNING * reaches, stop - start, widths).max(axis=1))
    return float(np.minimum(*scores).max())
