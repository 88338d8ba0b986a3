"""Tests each pair of neighbouring clusters for a real gap."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.assess.agreement import cross_table, jaccards
from covey.assess.crossing import BINS, cross
from covey.assess.moat import moat_chance
from covey.assess.sample import Sample, Stream, centres, square
from covey.assess.space import STAGE, Category, Space, space_of
from covey.distances.pairwise import condensed
from covey.kmeans.lloyd import nearest
from covey.work import Progress, Work, as_part

LEVEL = 0.05
FEWEST_ROWS = 10
"""A smaller cluster cannot show a hump in half of its rows."""
HALVES = 10
_NEAREST = 3
_MEASURED_ROWS = 1000

Finding = Literal["gap", "none", "category", "unknown"]


@dataclass(frozen=True)
class Gap:
    first: int
    second: int
    finding: Finding
    chance: float
    """The p-value, corrected for the number of pairs."""
    column: str | None
    """The category that alone divides the two, if one does."""
    counts: Ints | None
    """The tested rows in each bin of a typical route: of the first cluster, the second, and others."""


@dataclass(frozen=True)
class Ground:
    """What the tests need of a sample, however it is clustered."""

    sample: Sample
    space: Space | None
    measured: Ints
    distances: Floats
    """Between the rows of the sample that are in `measured`."""


@dataclass(frozen=True)
class Gaps:
    pairs: list[Gap]
    groups: list[list[int]]
    """The tested clusters, joined wherever neighbours showed no gap."""
    small: list[int]
    """The clusters with too few rows to test."""
    round: bool
    """Whether a route between two centres means anything."""

    @property
    def found(self) -> bool:
        return any(pair.finding == "gap" for pair in self.pairs)


def survey(sample: Sample) -> Work[Ground]:
    space = yield from space_of(sample)
    measured = np.sort(sample.random(Stream.SAMPLE).permutation(len(sample))[:_MEASURED_ROWS])
    if space is None:
        return Ground(sample, None, measured, sample.matrix(measured))
    flat = yield from as_part(condensed(space.points[measured], "euclidean"), STAGE, 0, 0)
    return Ground(sample, space, measured, (yield from as_part(square(flat, len(measured)), STAGE, 0, 0)))


def find_gaps(ground: Ground, labels: Ints, k: int, level: float = LEVEL, halves: int = HALVES) -> Work[Gaps]:
    """`labels` are the sample's. `level` is the accepted risk of calling any gap where there is none."""
    space = ground.space
    sizes = np.bincount(labels.astype(np.intp), minlength=k)
    tested = np.flatnonzero(sizes >= FEWEST_ROWS).tolist()
    pairs = yield from _neighbours(ground, labels, tested)
    dividers = [_divider(space, labels == a, labels == b) for a, b in pairs]
    is_round = space is not None and _is_round(ground.sample, space, labels, tested)
    routes: list[tuple[float, Ints | None]] = [(1.0, None)] * len(pairs)
    if space and is_round and pairs:
        routes = yield from _walk_routes(ground.sample, space, labels, k, pairs, dividers, halves)

    gaps, measured = [], labels[ground.measured]
    corrected = _holm([chance for chance, _ in routes])
    for (a, b), divider, (_, counts), chance in zip(pairs, dividers, routes, corrected, strict=True):
        if not divider:
            chance = min(chance, moat_chance(ground.distances, measured == a, measured == b))
        otherwise: Finding = "category" if divider else "none" if is_round else "unknown"
        finding: Finding = "gap" if chance <= level else otherwise
        gaps.append(Gap(a, b, finding, chance, divider.name if divider else None, counts))
        yield Progress(STAGE, 1)
    groups = _joined(tested, [(gap.first, gap.second) for gap in gaps if gap.finding != "gap"])
    return Gaps(gaps, groups, np.flatnonzero(sizes < FEWEST_ROWS).tolist(), is_round)


def _walk_routes(
    sample: Sample,
    space: Space,
    labels: Ints,
    k: int,
    pairs: list[tuple[int, int]],
    dividers: list[Category | None],
    halves: int,
) -> Work[list[tuple[float, Ints | None]]]:
    """Each pair's median p-value over the halves, with the counts of the half that gave it."""
    tries: list[list[tuple[float, Ints | None]]] = [[] for _ in pairs]
    for turn in range(halves):
        order = sample.random(Stream.HALVES, turn // 2).permutation(len(sample))
        fitted, tested = np.sort(order[turn % 2 :: 2]), order[1 - turn % 2 :: 2]
        refit = yield from as_part(sample.refit(fitted, k, turn), STAGE, turn / halves, turn / halves)
        twins = jaccards(cross_table(labels[fitted], refit.labels, k)).argmax(axis=1)
        for (a, b), divider, found in zip(pairs, dividers, tries, strict=True):
            points = space.points
            if divider and not space.on_sphere:
                points = points * ~divider.axes
            first, second = refit.labels == twins[a], refit.labels == twins[b]
            if crossing := cross(points[fitted], first, second, points[tested], space.on_sphere):
                whose = np.where(labels[tested] == a, 0, np.where(labels[tested] == b, 1, 2))
                found.append((crossing.chance, cross_table(whose, crossing.bins + 1, 3, BINS + 1)[:, 1:]))
            else:
                found.append((1.0, None))
            yield Progress(STAGE, turn / halves)
    return [sorted(found, key=lambda one: (one[0], one[1] is None))[(halves - 1) // 2] for found in tries]


def _neighbours(ground: Ground, labels: Ints, tested: list[int]) -> Work[list[tuple[int, int]]]:
    """Each cluster's few nearest that have no third in between, and enough more to link them all."""
    if len(tested) < 2:
        return []
    apart, measured = np.zeros((len(tested), len(tested))), labels[ground.measured]
    if ground.space:
        middles = centres(ground.space.points, labels, max(tested) + 1)[tested]
    for row, cluster in enumerate(tested):
        if ground.space:
            apart[row] = np.square(middles - middles[row]).sum(axis=1)
        else:
            reach = ground.distances[measured == cluster].min(axis=0, initial=np.inf)
            apart[row] = [reach[measured == other].min(initial=np.inf) for other in tested]
        yield Progress(STAGE, 0)
    np.fill_diagonal(apart, np.inf)
    links = {
        (row, other)
        for row in range(len(tested))
        for other in np.argsort(apart[row], kind="stable")[: min(_NEAREST, len(tested) - 1)].tolist()
        if not (ground.space and (apart[row] + apart[other] < apart[row, other]).any())
    }
    linked = [0]
    while rest := sorted(set(range(len(tested))) - set(linked)):
        row, other = divmod(int(apart[np.ix_(linked, rest)].argmin()), len(rest))
        links.add((linked[row], rest[other]))
        linked.append(rest[other])
    return sorted({(tested[min(link)], tested[max(link)]) for link in links if link[0] != link[1]})


def _divider(space: Space | None, first: Flags, second: Flags) -> Category | None:
    """The category whose levels sort nearly every row of the two clusters into the right one."""
    best, least = None, 0.05
    for category in space.categories if space else ():
        known = (first | second) & (category.codes >= 0)
        if (known & first).any() and (known & second).any():
            table = cross_table(second[known].astype(np.int64), category.codes[known])
            overlap = (table / table.sum(axis=1, keepdims=True)).min(axis=0).sum()
            if overlap < least:
                best, least = category, overlap
    return best


def _is_round(sample: Sample, space: Space, labels: Ints, tested: list[int]) -> bool:
    """Only single linkage follows rings and chains. Its clusters must be their centres' nearest rows."""
    if sample.prepared.recipe.linkage != "single":
        return True
    if len(tested) < 2:
        return False
    closest = np.array(tested)[
        nearest(space.points, centres(space.points, labels, max(tested) + 1)[tested])[0]
    ]
    return all((closest[labels == cluster] == cluster).mean() >= 0.95 for cluster in tested)


def _holm(chances: list[float]) -> list[float]:
    corrected, highest = [1.0] * len(chances), 0.0
    for rank, index in enumerate(sorted(range(len(chances)), key=chances.__getitem__)):
        corrected[index] = highest = min(1.0, max(highest, chances[index] * (len(chances) - rank)))
    return corrected


def _joined(clusters: list[int], links: list[tuple[int, int]]) -> list[list[int]]:
    group_of = {cluster: {cluster} for cluster in clusters}
    for a, b in links:
        both = group_of[a] | group_of[b]
        group_of |= dict.fromkeys(both, both)
    return [sorted(group) for cluster, group in group_of.items() if cluster == min(group)]
