"""Which clusters are parted by gaps, and which have one running through them."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.assess.scores.agreement import cross_table
from covey.assess.separation.line import line_places, line_strength
from covey.assess.separation.sample import DensitySample, density_sample
from covey.assess.separation.valleys import (
    ENDORSED,
    LEAST_PART,
    STAGE,
    SURE_AFTER_SEARCH,
    Border,
    Valleys,
    inner_valleys,
    without_noise,
)
from covey.labels import NOISE, cluster_count, cluster_sizes, renumbered
from covey.neighbours.borders import FEWEST_ROWS, border_strength
from covey.neighbours.landscape import Landscape, quantile
from covey.prepare.prepare import Prepared
from covey.randomness import Random
from covey.reprs import Brief
from covey.work import Progress, Work, as_part

ENOUGH_ROWS = 20
"""In a smaller cluster, finding no gap means little."""
# The halves of an even spread lie 3.5 standard deviations apart, and two touching discs 4. Between groups
# this far apart, a gap often fails to show in fewer rows than this.
_APART, _TOO_FEW_TO_SHOW = 4, 200
BINS = 24
_CHARTED = 12
# A cluster with fewer rows than this in the sample of a long table is tested among its own surroundings.
_RARE, _MOST_RARE, _SURROUNDINGS = 15, 10, 500

Finding = Literal["gap", "none", "scant"]
"""Among few rows, "none" is "scant"."""


@dataclass(frozen=True)
class Gap:
    first: int
    second: int
    finding: Finding
    strength: float | None
    """Standard errors beyond what chance allows: a gap is above 0. None if the rows never thin out."""
    counts: Ints | None = None
    """The rows of each cluster in each step of the way from the one to the other."""


@dataclass(frozen=True)
class Gaps(Brief):
    pairs: list[Gap] = field(default_factory=list)
    groups: list[list[int]] = field(default_factory=list)
    """The tested clusters, joined wherever neighbours show no gap."""
    small: list[int] = field(default_factory=list)
    """The clusters with too few rows to test."""

    @property
    def found(self) -> bool:
        """A gap that the rows can go round by way of other clusters, as in a horseshoe, is not enough."""
        return len(self.groups) > 1


def find_gaps(
    sample: DensitySample, labels: Ints, k: int, margin: float = ENDORSED, charts: bool = False
) -> Work[Gaps]:
    """`labels` are the sample's. A gap must be stronger than `margin`."""
    landscape, sizes = sample.landscape, cluster_sizes(labels, k)
    tested = np.flatnonzero(sizes >= FEWEST_ROWS).astype(np.int64)
    # Like noise, the rows of a tiny cluster count with their neighbours, so that they bridge nothing.
    labels = without_noise(landscape, renumbered(_without_strays(labels, sample.peaks), tested))
    borders, pairs = [], list[Gap]()
    for a, b, edges in landscape.borders(labels):
        first, second = labels == a, labels == b
        level = sample.strength(first, second, edges)
        borders.append(Border(a, b, level))
        ends = int(tested[a]), int(tested[b])
        finding: Finding = "gap" if level > margin else "none"
        if finding == "none" and (sizes[[*ends]].min() < ENOUGH_ROWS or _lie_apart(landscape, first, second)):
            finding = "scant"
        counts = _counts(landscape, first, second, edges) if charts and len(pairs) < _CHARTED else None
        pairs.append(Gap(*ends, finding, float(level - margin) if np.isfinite(level) else None, counts))
        yield Progress(STAGE, 1)
    groups = [tested[group].tolist() for group in Valleys(len(tested), borders).groups(margin)]
    return Gaps(pairs, groups, np.flatnonzero(sizes < FEWEST_ROWS).tolist())


def _lie_apart(landscape: Landscape, first: Flags, second: Flags) -> bool:
    """Whether two smallish clusters are further apart than slices of one cloud, though no gap has shown."""
    if np.count_nonzero(first | second) > _TOO_FEW_TO_SHOW:
        return False
    near, far = line_places(landscape, first, second)
    return bool(far.mean() - near.mean() > _APART * (near.std() + far.std()) / 2)


def _without_strays(labels: Ints, peaks: Ints) -> Ints:
    """A few of a cluster's rows on the far side of a gap become noise, or they would hide that gap."""
    table = cross_table(labels + 1, peaks + 1)
    few = (table < LEAST_PART * table.sum(axis=0)) & (table < LEAST_PART * table.sum(axis=1, keepdims=True))
    return np.where(few[labels + 1, peaks + 1], NOISE, labels)


def confirmed_peaks(sample: DensitySample) -> Work[Ints]:
    """The sample's density peaks, joined wherever the gap between them is in doubt."""
    count = cluster_count(sample.peaks)
    numbers = np.full(count + 1, NOISE, np.int64)
    for number, group in enumerate(
        (yield from find_gaps(sample, sample.peaks, count, SURE_AFTER_SEARCH)).groups
    ):
        numbers[group] = number
    return numbers[sample.peaks]


def gaps_through(sample: DensitySample, labels: Ints, k: int, peaks: Ints) -> Work[Floats]:
    """For each cluster, the strength of the gap that runs through it, or -inf."""
    found = np.full(k, -np.inf)
    levels = yield from inner_valleys(sample.landscape, labels, peaks, sample.strength)
    found[: len(levels)] = levels
    return found


def with_rare_groups(prepared: Prepared, labels: Ints, seen: Ints, gaps: Gaps) -> Work[Gaps]:
    """Tests each cluster of which the sample has `seen` few rows again, among the rows nearest to it."""
    sizes, data = cluster_sizes(labels), prepared.dataset
    rare = [c for c in range(len(sizes)) if seen[c] < min(_RARE, sizes[c]) and sizes[c] >= FEWEST_ROWS]
    for cluster in [c for c in rare if [c] not in gaps.groups and not data.metric.precomputed][:_MOST_RARE]:
        members = np.flatnonzero(labels == cluster)[:_SURROUNDINGS].astype(np.int64)
        _, distances = yield from as_part(data.nearest(data.matrix, members[:_RARE]), STAGE, 1, 1)
        others = np.flatnonzero(labels != cluster)
        others = others[np.argsort(distances[others], kind="stable")[:_SURROUNDINGS]]
        local = yield from as_part(density_sample(prepared, np.union1d(members, others)), STAGE, 1, 1)
        found = yield from find_gaps(local, (labels[local.points] == cluster).astype(np.int64), 2)
        if found.found and (beside := [c for c in labels[others].tolist() if c != NOISE]):
            first, second = sorted((beside[0], cluster))
            rest = [[c for c in group if c != cluster] for group in gaps.groups]
            pairs = [pair for pair in gaps.pairs if cluster not in (pair.first, pair.second)]
            gaps = Gaps(
                [*pairs, replace(found.pairs[0], first=first, second=second)],
                [*rest, [cluster]],
                [c for c in gaps.small if c != cluster],
            )
    return gaps


def _counts(landscape: Landscape, first: Flags, second: Flags, edges: Ints) -> Ints:
    """Along the line between the two, or by distance from their border if that is the better witness."""
    places = line_places(landscape, first, second)
    at_border = border_strength(landscape, first, second, edges)
    if line_strength(landscape, first, second, edges) < at_border:
        costs = landscape.gaps[edges] / 2
        near = landscape.walk(first, landscape.sources[edges], costs, len(landscape))
        far = landscape.walk(second, landscape.targets[edges], costs, len(landscape))
        if at_border <= 0:
            # Paths grow by whole edges, which would draw false valleys. So each row is spread over one edge.
            step, random = quantile(landscape.lengths[edges], 0.5), Random(0)
            near, far = (abs(side + step * (random.uniform(len(side)) - 0.5)) for side in (near, far))
        # On the scale of a much wider cluster, a valley would be narrower than a bar.
        narrow, wide = sorted(quantile(side, 0.5) for side in (near, far))
        reach = 2 * (narrow if at_border > 0 else wide) or 1
        places = -near / reach, far / reach
    return np.concatenate([np.histogram(side, BINS, (-1, 1))[0] for side in places]).astype(np.int64)
