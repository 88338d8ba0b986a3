"""Looks for gaps that the clusters do not follow, so that "no gap" is never said of rings."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from covey.arrays import Ints
from covey.assess.branches import spans
from covey.assess.dip import dip_chance
from covey.assess.gaps import FEWEST_ROWS, Gaps, Ground, find_gaps, survey
from covey.assess.moat import moat_chance
from covey.assess.sample import Sample
from covey.assess.space import STAGE, Space
from covey.hierarchy.build import build_tree
from covey.work import Progress, Work, as_part

_LEVEL = 0.01
# The moat's chance is a loose bound, and a false alarm here only turns "none" into "unknown".
_MOAT_LEVEL = 0.25
_SPLITS = 3


@dataclass(frozen=True)
class Hint:
    kind: Literal["column", "shape", "inside"]
    column: str | None = None


def look_elsewhere(ground: Ground, labels: Ints, gaps: Gaps) -> Work[Hint | None]:
    space = ground.space
    if space and (columns := (yield from humped_columns(space))):
        return Hint("column", columns[0])
    if (space and _is_hollow(space)) or (yield from _falls_apart(ground)):
        return Hint("shape")
    if space and not gaps.pairs and (yield from _splits_in_two(ground, labels, gaps)):
        return Hint("inside")
    return None


def humped_columns(space: Space) -> Work[list[str]]:
    """The columns whose own values have a gap, clearest first."""
    chances = {}
    for name, axis in space.graded.items():
        chances[name] = dip_chance(space.points[:, axis]) * len(space.graded)
        yield Progress(STAGE, 1)
    return sorted((name for name, chance in chances.items() if chance <= _LEVEL), key=chances.__getitem__)


def _is_hollow(space: Space) -> bool:
    """Whether the distances from the middle have two humps, as those of nested rings do."""
    points = space.points[:, list(space.graded.values())]
    if points.shape[1] < 2:
        return False
    return dip_chance(np.sqrt(np.square(points - points.mean(axis=0)).sum(axis=1))) <= _LEVEL


def _falls_apart(ground: Ground) -> Work[bool]:
    """Whether one of single linkage's last splits into two sizeable parts crosses empty space."""
    count = len(ground.distances)
    if count < 2 * FEWEST_ROWS or (ground.space and ground.space.categories):
        return False
    linkage = yield from as_part(build_tree(ground.distances, "single", "precomputed"), STAGE, 1, 1)
    starts, sizes = spans(linkage)
    children = linkage[:, :2].astype(np.int64)
    for pair in children[sizes[children].min(axis=1) >= FEWEST_ROWS][-_SPLITS:]:
        first, second = (
            (starts[:count] >= starts[c]) & (starts[:count] < starts[c] + sizes[c]) for c in pair
        )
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
    if prepared.recipe.algorithm == "tree":
        linkage = "ward" if prepared.recipe.metric == "euclidean" else "complete"
        prepared = replace(prepared, recipe=replace(prepared.recipe, linkage=linkage))
    sample = Sample(prepared, bulk)
    split = yield from as_part(sample.refit(np.arange(len(bulk)), 2, 0), STAGE, 1, 1)
    inner = yield from as_part(survey(sample), STAGE, 1, 1)
    return (yield from as_part(find_gaps(inner, split.labels, 2), STAGE, 1, 1)).found
