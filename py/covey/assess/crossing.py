"""Walks from one cluster's centre to another's, and asks whether the rows thin out on the way.

The route, its width and the likeliest place for a gap are all chosen on the rows that were
clustered. Only other rows are then tested, so the clustering cannot have cut the gap itself.
"""

import math
from dataclasses import dataclass

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.assess.dip import dip_chance

BINS = 20
"""Positions run from -0.5 to 1.5, with the two centres at 0 and 1."""
_TUBE_SHARE = 0.9
_SOLVER_STEPS = 5


@dataclass(frozen=True)
class Crossing:
    chance: float
    """Of rows thinning out this much where there is really one hump."""
    bins: Ints
    """Each tested row's bin, or -1 if it lies off the route."""


def cross(fitted: Floats, first: Flags, second: Flags, tested: Floats, on_sphere: bool) -> Crossing | None:
    """`first` and `second` pick the two clusters out of `fitted`. None if their centres coincide."""
    locate = _along_arc if on_sphere else _along_line
    located = locate(fitted[first], fitted[second], np.concatenate([fitted, tested]))
    if located is None:
        return None
    positions, offsets = located
    # All rows in the tube count, whatever their cluster: members alone thin out where a third one begins.
    members = np.sort(offsets[: len(fitted)][first | second])
    inside = (offsets <= members[int(_TUBE_SHARE * (len(members) - 1))]) & (abs(positions - 0.5) < 1)
    bins = np.where(inside, np.clip((positions + 0.5) * (BINS / 2), 0, BINS - 1), -1).astype(np.int64)
    bands = _likeliest_valley(_counts(bins[: len(fitted)]))
    bins, positions = bins[len(fitted) :], positions[len(fitted) :]
    left, middle, right = (int(_counts(bins)[band].sum()) for band in bands)
    lower_hump = min(left, right)
    if middle >= lower_hump:
        return Crossing(1.0, bins)
    # The dip is the keener test for humps of like size, and the count for a small one beside a large.
    return Crossing(min(dip_chance(positions[bins >= 0]), _fair_coin_chance(middle, lower_hump)), bins)


def _along_line(first: Floats, second: Floats, points: Floats) -> tuple[Floats, Floats] | None:
    """Each point's position by Fisher's discriminant, and its squared distance from the line."""
    start, stop = first.mean(axis=0), second.mean(axis=0)
    step = stop - start
    if not _dot(step, step) > 0:
        return None
    direction = _discriminant(np.concatenate([first - start, second - stop]), step)
    points = points - start
    positions = _dot(points, direction) / _dot(step, direction)
    off = points - positions[:, None] * step
    return positions, _rounded(_dot(off, off) / _dot(step, step))


def _along_arc(first: Floats, second: Floats, points: Floats) -> tuple[Floats, Floats] | None:
    """The same along a great circle. A straight line would pass through the sphere's hollow."""
    start, stop = _unit(first.mean(axis=0)), _unit(second.mean(axis=0))
    ahead, sideways = _unit(start + stop), _unit(stop - start)
    if not (ahead.any() and sideways.any()):
        return None
    x, y = _dot(points, ahead), _dot(points, sideways)
    half = math.atan2(float(_dot(stop, sideways)), float(_dot(stop, ahead)))
    return 0.5 + np.arctan2(y, x) / (2 * half), _rounded(1 - x * x - y * y)


def _discriminant(residuals: Floats, step: Floats) -> Floats:
    """Solves (shrunken covariance) · direction = step by conjugate gradients, which need no BLAS."""
    rows, columns = residuals.shape
    variance = float(_dot(residuals, residuals).sum()) / residuals.size
    shrinkage = 0.05 + columns / rows
    if shrinkage >= 1 or not variance > 0:
        return step
    step = _unit(step)
    direction, error, heading = np.zeros(columns), step, step
    for _ in range(min(_SOLVER_STEPS, columns)):
        covaried = (residuals * _dot(residuals, heading)[:, None]).sum(axis=0) / (rows * variance)
        pushed = (1 - shrinkage) * covaried + shrinkage * heading
        before = _dot(error, error)
        length = before / _dot(heading, pushed)
        direction, error = direction + length * heading, error - length * pushed
        if _dot(error, error) < 1e-12:
            break
        heading = error + _dot(error, error) / before * heading
    return direction


def _likeliest_valley(counts: Ints) -> list[slice]:
    """Three bands of one width: a thin one between the centres, and the fullest on each side of it."""
    best, bands = -math.inf, []
    totals = [0, *np.cumsum(counts).tolist()]
    for width in (5, 4, 3, 2):
        held = [stop - start for start, stop in zip(totals, totals[width:], strict=False)]
        for middle in range(BINS // 4 + 1, 3 * BINS // 4 - width):
            left = max(range(middle - width + 1), key=held.__getitem__)
            right = max(range(middle + width, len(held)), key=held.__getitem__)
            hump = min(held[left], held[right])
            depth = (hump - held[middle]) / math.sqrt(hump + held[middle] + 1)
            if depth > best:
                best, bands = depth, [slice(start, start + width) for start in (left, middle, right)]
    return bands


def _fair_coin_chance(fewer: int, more: int) -> float:
    """Of `fewer` heads or less in `fewer + more` tosses, counting a tie as half (the mid-p value)."""
    tosses, ways, below = fewer + more, 1, 0
    for heads in range(fewer):
        below, ways = below + ways, ways * (tosses - heads) // (heads + 1)
    return (2 * below + ways) / (2 << tosses)


def _counts(bins: Ints) -> Ints:
    return np.bincount(bins[bins >= 0].astype(np.intp), minlength=BINS).astype(np.int64)


def _dot(points: Floats, other: Floats) -> Floats:
    products: Floats = (points * other).sum(axis=-1)
    return products


def _unit(vector: Floats) -> Floats:
    length = np.sqrt(_dot(vector, vector))
    return vector / length if length > 0 else vector


def _rounded(offsets: Floats) -> Floats:
    """Where every point is on the route, its rounding error must not decide which are in the tube."""
    return np.maximum(offsets, 1e-12)
