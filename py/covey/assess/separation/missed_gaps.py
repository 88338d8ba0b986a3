"""Looks for gaps that the clusters do not follow, so that "no gap" is never said of rings."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from covey.algorithms.hierarchy.build import build_tree
from covey.arrays import Floats, Ints
from covey.assess.sample import Sample
from covey.assess.separation.adjacency import Ground, survey
from covey.assess.separation.axis import dot
from covey.assess.separation.columns import humped_columns
from covey.assess.separation.dip import dip_chance
from covey.assess.separation.gaps import FEWEST_ROWS, Gaps, find_gaps
from covey.assess.separation.margin import moat_chance
from covey.assess.separation.space import STAGE
from covey.assess.stability.branches import runs_of
from covey.work import Progress, Work, as_part

_LEVEL = 0.01
# The moat's chance is a loose bound, and a false alarm here only turns "none" into "unknown".
_MOAT_LEVEL = 0.25
_SPLITS = 3
_MOST_DIRECTIONS = 30


@dataclass(frozen=True)
class Hint:
    kind: Literal["column", "direction", "shape", "inside"]
    column: str | None = None


def look_elsewhere(ground: Ground, labels: Ints, gaps: Gaps) -> Work[Hint | None]:
    """`labels` are the surveyed sample's."""
    space = ground.space
    if (yield from _falls_apart(ground)):
        return Hint("shape")
    if space is None:
        return None
    graded = space.points[:, list(space.graded.values())]
    if _is_hollow(graded):
        return Hint("shape")
    if gaps.has("aside"):
        return Hint("inside")
    # Any curve has humps when seen from the side.
    if gaps.has("bridged") or gaps.has("gap"):
        return None
    if columns := (yield from humped_columns(ground)):
        return Hint("column", columns[0])
    if (yield from _has_humped_direction(graded)):
        return Hint("direction")
    if not gaps.pairs and (yield from _splits_in_two(ground, labels[ground.kept], gaps)):
        return Hint("inside")
    return None


def _is_hollow(points: Floats) -> bool:
    """Whether the distances from the middle have two humps, as those of nested rings do."""
    if not 1 < points.shape[1] <= _MOST_DIRECTIONS:
        return False
    points = points - points.mean(axis=0)
    squared = dot(points, points)
    # The mean of a few rows misses the rings' centre. From the centre, no side is further than another.
    centre = np.linalg.lstsq(2 * points, squared - squared.mean())[0]
    return any(dip_chance(np.sqrt(dot(off, off))) <= _LEVEL for off in (points, points - centre))


def _has_humped_direction(points: Floats) -> Work[bool]:
    """Tries each principal axis: two long groups that lie side by side are parted along a lesser one."""
    if not 1 < points.shape[1] <= _MOST_DIRECTIONS:
        return False
    points = points - points.mean(axis=0)
    variances, axes = np.linalg.eigh(points.T @ points)
    for axis in axes.T[variances > 1e-9 * variances[-1]]:
        yield Progress(STAGE, 1)
        if dip_chance(dot(points, axis)) * len(axes) <= _LEVEL:
            return True
    return False


def _falls_apart(ground: Ground) -> Work[bool]:
    """Whether one of single linkage's last splits into two sizeable parts crosses empty space."""
    count = len(ground.distances)
    if count < 2 * FEWEST_ROWS or (ground.space and ground.space.categories):
        return False
    linkage = yield from as_part(build_tree(ground.distances, "single", "precomputed"), STAGE, 1, 1)
    runs = yield from as_part(runs_of(linkage), STAGE, 1, 1)
    children = linkage[:, :2].astype(np.int64)
    for pair in children[runs.sizes[children].min(axis=1) >= FEWEST_ROWS][-_SPLITS:]:
        first, second = runs.under(pair, np.arange(count, dtype=np.int64))
        if moat_chance(ground.distances, first, second) <= _MOAT_LEVEL:
            return True
    return False


def _splits_in_two(ground: Ground, labels: Ints, gaps: Gaps) -> Work[bool]:
    """Where the clusters only peel outliers off the bulk, tests the bulk itself."""
    whole = ground.sample
    bulk = whole.points[~np.isin(labels, gaps.small)]
    if len(bulk) < 2 * FEWEST_ROWS:
        return False
    prepared = whole.prepared
    if prepared.recipe.linkage:
        linkage = "ward" if prepared.recipe.metric == "euclidean" else "complete"
        prepared = replace(prepared, recipe=replace(prepared.recipe, linkage=linkage))
    sample = Sample(prepared, bulk)
    split, _ = yield from as_part(sample.refit(np.arange(len(bulk)), 2, 0), STAGE, 1, 1)
    inner = yield from as_part(survey(sample), STAGE, 1, 1)
    return (yield from as_part(find_gaps(inner, split, 2), STAGE, 1, 1)).found
