"""How surely the rows thin out along the straight line between two compact clusters.

One line holds all that parts two such clusters, so this sees valleys that overlap, or columns of noise,
hide from each row's neighbours.
"""

import numpy as np

from covey.arrays import Flags, Floats, Ints, ascending
from covey.kernels.arithmetic import discriminant, log, multiply
from covey.metrics.embedding import centre_of, directions, lengths_of
from covey.neighbours.borders import FEWEST_ROWS, thinning
from covey.neighbours.landscape import NEIGHBOURS, Landscape, quantile

# Each row is placed by a line that was fitted without it, or many columns would part any two sets.
_FOLDS = 5
# A cluster's core is what is left without this share at each end.
_TAIL = 0.2
# A stretch is a valley only if it is thinner than this share of both cores.
_THINNING = 0.9
_VALLEY_ROWS = np.unique((1.4 ** np.arange(22)).astype(np.int64)) - 1
# What the best of many clusterings reaches in noise of any shape in fewer than 1 table in 20.
_ALLOWANCE = 1.15
# A clustering can tilt its border along each axis to dodge rows. From this many rows an axis the folds learn
# that tilt, so this much more is allowed for each factor of e in the axes beyond two.
_ROWS_AN_AXIS, _FOR_AXES = 15, 0.4
# Where neighbours lie within this share of the line's length, they show the density on it. There is then no
# valley if the border's log density is within this of the clusters' denser parts.
_RESOLVED, _LEVEL = 0.3, 0.45


def line_places(landscape: Landscape, first: Flags, second: Flags) -> tuple[Floats, Floats]:
    """Where each cluster's rows lie on Fisher's discriminant, about -1/2 and 1/2."""
    rows, split = np.vstack([landscape.points[first], landscape.points[second]]), int(np.count_nonzero(first))
    places = discriminant(rows - rows[0], split, _FOLDS)
    return places[:split], places[split:]


def line_strength(landscape: Landscape, first: Flags, second: Flags, edges: Ints) -> float:
    """The evidence of a valley between the cores, in standard errors beyond what chance allows."""
    places = line_places(landscape, first, second)
    sizes, axes = [len(side) for side in places], landscape.points.shape[1]
    for_axes = _FOR_AXES * float(log(max(1, axes / 2))) * min(1, sum(sizes) / (_ROWS_AN_AXIS * axes))
    cores = np.array(
        [ascending(side)[[int(_TAIL * len(side)), -1 - int(_TAIL * len(side))]] for side in places]
    )
    strength = _dip(ascending(np.append(*places)), cores) - _ALLOWANCE - for_axes
    if strength <= -_ALLOWANCE or axes == 1:
        return strength
    sides = landscape.points[first], landscape.points[second]
    is_level = _is_level_in_tube(sides, np.append(*places), cores)
    return -np.inf if is_level or _is_bridged(landscape, first, second, edges) else strength


def _is_bridged(landscape: Landscape, first: Flags, second: Flags, edges: Ints) -> bool:
    """Whether neighbours join the two in a way that the line cannot see, as a horseshoe's arms are joined."""
    links = edges[landscape.ranks[edges] < NEIGHBOURS // 2]
    if not len(links):
        return False
    bridge = np.union1d(landscape.sources[links], landscape.targets[links])
    length = lengths_of(centre_of(landscape.points[second]) - centre_of(landscape.points[first]))[0]
    is_resolved = quantile(landscape.near.distances[bridge, -1], 0.5) < _RESOLVED * length
    lower = min(quantile(landscape.heights[side], 1 - _TAIL) for side in (first, second))
    if is_resolved and quantile(landscape.heights[bridge], 0.5) > lower - _LEVEL:
        return True
    return _is_curved(landscape, first) or _is_curved(landscape, second)


def _is_curved(landscape: Landscape, rows: Flags) -> bool:
    """A curve's centre lies off it, and along a line it looks denser at its ends than it is."""
    side = landscape.points[rows]
    nearest = lengths_of(side - centre_of(side)).min()
    return bool(nearest > quantile(landscape.near.distances[rows, FEWEST_ROWS - 1], 0.5))


def _is_level_in_tube(sides: tuple[Floats, Floats], places: Floats, cores: Floats) -> bool:
    """Whether the rows between the cores are as dense as a core's, at their own distance from the line."""
    margin = (cores[1, 0] - cores[0, 1]) / 4
    stretches = np.vstack([[cores[0, 1] + margin, cores[1, 0] - margin], cores])
    inside = (places >= stretches[:, :1]) & (places <= stretches[:, 1:])
    if np.count_nonzero(inside[0]) < FEWEST_ROWS:
        return False
    offsets = _offsets(np.vstack(sides), *map(centre_of, sides))
    low, high = (quantile(offsets[inside[0]], share) for share in (_TAIL, 1 - _TAIL))
    counts = np.count_nonzero(inside & (offsets >= low) & (offsets <= high), axis=1)
    widths = np.diff(stretches)[:, 0]
    return bool((counts[0] * widths[1:] >= _THINNING * counts[1:] * widths[0]).any())


def _offsets(rows: Floats, start: Floats, end: Floats) -> Floats:
    """How far each row is from the line, in about the direction in which they stray most."""
    axis, rows = directions(end - start).T, rows - start
    rows -= multiply(rows, axis) * axis.T
    widest = rows[:, abs(rows).max(axis=0).argmax(), None]
    return multiply(rows, directions(multiply(widest.T, rows)).T)[:, 0]


def _dip(both: Floats, cores: Floats) -> float:
    """Tries the widest stretch between the cores that holds no row, one row, two, and so on."""
    between = both[both.searchsorted(cores[0, 1]) : both.searchsorted(cores[1, 0], "right")]
    inner = _VALLEY_ROWS[len(between) - 1 > _VALLEY_ROWS]
    if cores[0, 1] >= cores[1, 0]:
        return -np.inf
    widths = np.array([(between[rows + 1 :] - between[: -rows - 1]).max() for rows in inner.tolist()])
    flanks = both.searchsorted(cores[:, 1:], "right") - both.searchsorted(cores[:, :1]) - 0.625
    scores = thinning(inner, _THINNING * widths, flanks, np.diff(cores)).min(axis=0)
    # A narrow stretch had more places to be thin by chance (Dümbgen and Spokoiny, 2001).
    return float((scores - np.sqrt(2 * np.maximum(0, log((cores[1, 1] - cores[0, 0]) / widths)))).max())
