"""Tests each pair of neighbouring clusters for a real gap."""

from dataclasses import dataclass, field

import numpy as np

from covey.algorithms.kmeans.lloyd import nearest
from covey.arrays import Flags, Floats, Ints
from covey.assess.sample import Sample, Stream, centres
from covey.assess.scores.agreement import cross_table, jaccard_matrix
from covey.assess.separation.adjacency import Ground, neighbours
from covey.assess.separation.axis import BINS
from covey.assess.separation.border import inspect_border
from covey.assess.separation.crossing import cross, thinning_chance
from covey.assess.separation.findings import Finding
from covey.assess.separation.margin import moat_chance
from covey.assess.separation.space import STAGE, Category, Space
from covey.labels import cluster_sizes
from covey.work import Progress, Work, as_part

LEVEL = 0.05
FEWEST_ROWS = 10
"""A smaller cluster cannot show a hump in half of its rows."""
ENOUGH_ROWS = 20
"""In a smaller cluster, finding no gap means little."""
SPLITS = 5


@dataclass(frozen=True)
class Gap:
    first: int
    second: int
    finding: Finding
    p_value: float
    """Corrected for the number of pairs."""
    column: str | None
    """The category that alone divides the two, if one does."""
    counts: Ints | None
    """The tested rows in each bin of a typical route: of the first cluster, the second, and others."""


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
        """A gap that the rows can go round by way of other clusters, as in a horseshoe, is not enough."""
        return len(self.groups) > 1

    def has(self, finding: Finding) -> bool:
        return any(pair.finding == finding for pair in self.pairs)


def find_gaps(ground: Ground, labels: Ints, k: int, level: float = LEVEL, splits: int = SPLITS) -> Work[Gaps]:
    """`labels` are the surveyed sample's. `level` is the accepted risk of calling a gap that is not there."""
    space, labels = ground.space, labels[ground.kept]
    sizes = cluster_sizes(labels, k)
    tested = np.flatnonzero(sizes >= FEWEST_ROWS).tolist()
    links = yield from neighbours(ground, labels, tested)
    pairs = []
    for a, b in links:
        pairs.append(_Pair(a, b, _divider(space, labels == a, labels == b)))
        yield Progress(STAGE, 0)
    is_round = space is not None and _is_round(ground.sample, space, labels, tested)
    if space and is_round and pairs:
        for split in range(splits):
            walk = _walk_routes(ground.sample, space, labels, k, pairs, split)
            yield from as_part(walk, STAGE, split / splits, (split + 1) / splits)

    gaps, measured = [], labels[ground.measured]
    for pair, p_value in zip(
        pairs, _benjamini_hochberg([pair.median.p_value for pair in pairs]), strict=True
    ):
        a, b, divider = pair.first, pair.second, pair.divider
        moat = 1.0 if divider else moat_chance(ground.distances, measured == a, measured == b)
        finding: Finding = "category" if divider else "none" if is_round else "unknown"
        if finding == "none" and min(sizes[a], sizes[b]) < ENOUGH_ROWS:
            finding = "scant"
        if moat <= level:
            finding = "gap"
        elif space and p_value <= level:
            finding = inspect_border(pair.points(space), labels == a, labels == b, space.on_sphere)
        column = divider.name if divider else None
        gaps.append(Gap(a, b, finding, min(p_value, moat), column, pair.median.counts))
        yield Progress(STAGE, 1)
    groups = _joined(tested, [(gap.first, gap.second) for gap in gaps if gap.finding != "gap"])
    return Gaps(gaps, groups, np.flatnonzero(sizes < FEWEST_ROWS).tolist(), is_round)


@dataclass(frozen=True)
class _Try:
    p_value: float
    counts: Ints | None


@dataclass(frozen=True)
class _Pair:
    first: int
    second: int
    divider: Category | None
    tries: list[_Try] = field(default_factory=list)

    @property
    def median(self) -> _Try:
        ranked = sorted(self.tries, key=lambda one: (one.p_value, one.counts is None))
        return ranked[len(ranked) // 2] if ranked else _Try(1.0, None)

    def points(self, space: Space) -> Floats:
        """Without the category that divides the two, so that only the other columns can show a gap."""
        return space.points * ~self.divider.axes if self.divider and not space.on_sphere else space.points


def _walk_routes(
    sample: Sample, space: Space, labels: Ints, k: int, pairs: list[_Pair], split: int
) -> Work[None]:
    """Halves the rows, and gives each pair one more try."""
    order = sample.random(Stream.HALVES, split).permutation(len(sample))
    halves = np.sort(order[::2]), np.sort(order[1::2])
    refits = []
    for turn, fitted in enumerate(halves):
        found = (yield from as_part(sample.refit(fitted, k, 2 * split + turn), STAGE, 0, 0))[0]
        refits.append((found, jaccard_matrix(labels[fitted], found, k).argmax(axis=1)))
    for pair in pairs:
        a, b, points = pair.first, pair.second, pair.points(space)
        crossings, counts = [], np.zeros((3, BINS), np.int64)
        whose = np.where(labels == a, 0, np.where(labels == b, 1, 2))
        for (found, twins), fitted, tested in zip(refits, halves, halves[::-1], strict=True):
            first, second = found == twins[a], found == twins[b]
            if crossing := cross(points[fitted], first, second, points[tested], space.on_sphere):
                crossings.append(crossing)
                counts += cross_table(whose[tested], crossing.bins + 1, 3, BINS + 1)[:, 1:]
            yield Progress(STAGE, 0)
        pair.tries.append(_Try(thinning_chance(crossings), counts if crossings else None))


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


def _benjamini_hochberg(p_values: list[float]) -> list[float]:
    """Benjamini and Hochberg's correction. Where no pair has a gap, it bounds the risk of calling any."""
    corrected, lowest = [1.0] * len(p_values), 1.0
    for rank, index in reversed(list(enumerate(np.argsort(p_values, kind="stable").tolist(), 1))):
        corrected[index] = lowest = min(lowest, p_values[index] * len(p_values) / rank)
    return corrected


def _joined(clusters: list[int], links: list[tuple[int, int]]) -> list[list[int]]:
    group_of = {cluster: {cluster} for cluster in clusters}
    for a, b in links:
        both = group_of[a] | group_of[b]
        group_of |= dict.fromkeys(both, both)
    return [sorted(group) for cluster, group in group_of.items() if cluster == min(group)]
