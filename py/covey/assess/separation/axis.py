"""The route from one cluster's centre to another's, and where each row lies along it."""

import math
from dataclasses import dataclass

import numpy as np

from covey.arrays import Flags, Floats, Ints

BINS = 20
"""Positions run from -0.5 to 1.5, with the two centres at 0 and 1."""
_TUBE_SHARE = 0.9
_SOLVER_STEPS = 5


@dataclass(frozen=True)
class Route:
    positions: Floats
    bins: Ints
    """Each row's, or -1 if it lies off the route."""
    bands: list[slice]
    """Three runs of bins of one width: the likeliest valley, between the fullest on each side of it."""

    def held(self, rows: slice) -> list[int]:
        """How many of these rows are in each band."""
        counts = _counts(self.bins[rows])
        return [int(counts[band].sum()) for band in self.bands]


def lay_route(points: Floats, first: Flags, second: Flags, on_sphere: bool) -> Route | None:
    """`first` and `second` pick two clusters out of the leading rows, which alone shape the route.

    None if their centres coincide.
    """
    fitted, locate = slice(len(first)), _along_arc if on_sphere else _along_line
    located = locate(points[fitted][first], points[fitted][second], points)
    if located is None:
        return None
    positions, offsets = located
    # A row pulls its own centre towards it, so a newcomer lies further off, most of all in a small cluster.
    sizes = np.where(first, first.sum(), second.sum())
    members = np.sort((offsets[fitted] * (sizes + 1) / np.maximum(1, sizes - 1))[first | second])
    # All rows in the tube count, whatever their cluster: members alone thin out where a third one begins.
    inside = (offsets <= members[int(_TUBE_SHARE * len(members))]) & (abs(positions - 0.5) < 1)
    bins = np.where(inside, np.clip((positions + 0.5) * (BINS / 2), 0, BINS - 1), -1).astype(np.int64)
    return Route(positions, bins, _likeliest_valley(_counts(bins[fitted])))


def _along_line(first: Floats, second: Floats, points: Floats) -> tuple[Floats, Floats] | None:
    """Each point's position by Fisher's discriminant, and its squared distance from the line."""
    start, stop = first.mean(axis=0), second.mean(axis=0)
    step = stop - start
    if not dot(step, step) > 0:
        return None
    direction = _discriminant(np.concatenate([first - start, second - stop]), step)
    points = points - start
    positions = dot(points, direction) / dot(step, direction)
    off = points - positions[:, None] * step
    return positions, _rounded(dot(off, off) / dot(step, step))


def _along_arc(first: Floats, second: Floats, points: Floats) -> tuple[Floats, Floats] | None:
    """The same along a great circle. A straight line would pass through the sphere's hollow."""
    start, stop = unit(first.mean(axis=0)), unit(second.mean(axis=0))
    ahead, sideways = unit(start + stop), unit(stop - start)
    if not (ahead.any() and sideways.any()):
        return None
    x, y = dot(points, ahead), dot(points, sideways)
    half = math.atan2(float(dot(stop, sideways)), float(dot(stop, ahead)))
    return 0.5 + np.arctan2(y, x) / (2 * half), _rounded(1 - x * x - y * y)


def _discriminant(residuals: Floats, step: Floats) -> Floats:
    """Solves (shrunken covariance) · direction = step by conjugate gradients, which need no BLAS."""
    rows, columns = residuals.shape
    variance = float(dot(residuals, residuals).sum()) / residuals.size
    shrinkage = 0.05 + columns / rows
    if shrinkage >= 1 or not variance > 0:
        return step
    step = unit(step)
    direction, error, heading = np.zeros(columns), step, step
    for _ in range(min(_SOLVER_STEPS, columns)):
        covaried = (residuals * dot(residuals, heading)[:, None]).sum(axis=0) / (rows * variance)
        pushed = (1 - shrinkage) * covaried + shrinkage * heading
        before = dot(error, error)
        length = before / dot(heading, pushed)
        direction, error = direction + length * heading, error - length * pushed
        if dot(error, error) < 1e-12:
            break
        heading = error + dot(error, error) / before * heading
    return direction


def _likeliest_valley(counts: Ints) -> list[slice]:
    totals = np.append(0, counts.cumsum())
    best, bands = -math.inf, []
    for width in (5, 4, 3, 2):
        held = (totals[width:] - totals[:-width]).tolist()
        for middle in range(BINS // 4 + 1, 3 * BINS // 4 - width):
            before, after = held[: middle - width + 1], held[middle + width :]
            hump = min(max(before), max(after))
            depth = (hump - held[middle]) / math.sqrt(hump + held[middle] + 1)
            if depth > best:
                starts = before.index(max(before)), middle, middle + width + after.index(max(after))
                best, bands = depth, [slice(start, start + width) for start in starts]
    return bands


def _counts(bins: Ints) -> Ints:
    return np.bincount(bins[bins >= 0].astype(np.intp), minlength=BINS).astype(np.int64)


def dot(points: Floats, other: Floats) -> Floats:
    products: Floats = (points * other).sum(axis=-1)
    return products


def unit(vector: Floats) -> Floats:
    length = np.sqrt(dot(vector, vector))
    return vector / length if length > 0 else vector


def _rounded(offsets: Floats) -> Floats:
    """Where every point is on the route, its rounding error must not decide which are in the tube."""
    return np.maximum(offsets, 1e-12)
