"""Which clusters are parted by gaps.

A gap is a valley: a band that holds fewer rows than the bands on both sides of it. Bands are laid out along
the graph of neighbours, which follows any shape (`neighbours.borders`), and along the straight line between
two clusters, which sees through overlap and columns of noise (`line`). Where no valley could show, it is a
concord of columns (`concord`). Each gives a strength, beyond what a search for the best border finds in
structureless data. So it does not matter how the labels were found, and nothing is clustered again.
"""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from covey.arrays import Flags, Ints
from covey.assess.separation.concord import APART, ENOUGH_CONCORD, apartness, concord
from covey.assess.separation.line import line_places, line_strength
from covey.labels import NOISE, cluster_count, cluster_sizes, renumbered
from covey.neighbours.borders import FEWEST_ROWS, border_strength
from covey.neighbours.landscape import Landscape, quantile
from covey.neighbours.sample import Sample
from covey.randomness import Random
from covey.reprs import Brief
from covey.work import Progress, Work

STAGE = "Looking for gaps"
ENOUGH_ROWS = 20
"""In a smaller cluster, finding no gap means little."""
TESTED_ROWS = 3
"""A smaller cluster has no spread to measure."""
BINS = 24
# Rows along a curve reach this strength in fewer than 1 table in 20.
_ENDORSED = 0.8
# The most concord that two corners of a sphere have, where each cluster is high in one column.
_CORNERS = 1.3
# A cluster is tested at its longest borders. A valley is likelier at any other.
_BORDERS = 3

Finding = Literal["gap", "none", "scant"]
"""Among few rows, "none" is "scant"."""


@dataclass(frozen=True)
class Gap:
    first: int
    second: int
    finding: Finding
    strength: float | None
    """How far beyond what chance allows: a gap is above 0. None if the rows never thin out."""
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


def find_gaps(sample: Sample, labels: Ints, k: int = 0, charts: int = 0) -> Work[Gaps]:
    """`labels` are the sample's. The first `charts` pairs get their counts."""
    landscape, sizes = sample.landscape, cluster_sizes(labels, k)
    tested = np.flatnonzero(sizes >= (FEWEST_ROWS if len(sample) > 100 else TESTED_ROWS)).astype(np.int64)
    # Like noise, the rows of a tiny cluster count with their neighbours, so that they bridge nothing.
    labels = without_noise(landscape, renumbered(labels, tested))
    owners, pairs = np.arange(len(tested)), list[Gap]()
    for a, b, edges in _main_borders(landscape, labels):
        first, second, ends = labels == a, labels == b, tested[[a, b]]
        level = _strength(sample, first, second, edges)
        finding: Finding = "gap"
        if level <= 0:
            is_scant = sizes[ends].min() < ENOUGH_ROWS or (charts and _lie_apart(landscape, first, second))
            finding = "scant" if is_scant else "none"
            owners[owners == owners[b]] = owners[a]
        counts = _counts(landscape, first, second, edges) if len(pairs) < charts else None
        pairs.append(Gap(int(ends[0]), int(ends[1]), finding, level if np.isfinite(level) else None, counts))
        yield Progress(STAGE, 1)
    groups = sorted(tested[owners == owner].tolist() for owner in set(owners.tolist()))
    # Where rows can go round a gap by way of other clusters, it parts nothing.
    homes = dict(zip(tested.tolist(), owners.tolist(), strict=True))
    pairs = [pair for pair in pairs if pair.finding != "gap" or homes[pair.first] != homes[pair.second]]
    return Gaps(pairs, groups, np.setdiff1d(np.arange(len(sizes)), tested).tolist())


def without_noise(landscape: Landscape, labels: Ints) -> Ints:
    """With each noise row in the nearest cluster, or calling rows noise would dig a gap anywhere."""
    labels = labels.copy() if labels.max() > NOISE else np.zeros_like(labels)
    while (labels == NOISE).any():
        edges = np.flatnonzero((labels[landscape.sources] == NOISE) & (labels[landscape.targets] != NOISE))
        edges = edges[np.argsort(landscape.lengths[edges], kind="stable")]
        rows, shortest = np.unique(landscape.sources[edges], return_index=True)
        labels[rows] = labels[landscape.targets[edges[shortest]]]
    return labels


def _main_borders(landscape: Landscape, labels: Ints) -> list[tuple[int, int, Ints]]:
    """Each cluster's longest borders, and the longest that join them all up."""
    k, kept = cluster_count(labels), []
    met, owners = np.zeros(k), np.arange(k)
    for a, b, edges in sorted(landscape.borders(labels), key=lambda border: -len(border[2])):
        if min(met[a], met[b]) < _BORDERS or owners[a] != owners[b]:
            kept.append((a, b, edges))
            met[[a, b]] += 1
            owners[owners == owners[b]] = owners[a]
    return sorted(kept, key=lambda border: border[:2])


def _strength(sample: Sample, first: Flags, second: Flags, edges: Ints) -> float:
    landscape, columns, level = sample.landscape, sample.columns, -np.inf
    fewest = min(np.count_nonzero(first), np.count_nonzero(second))
    if fewest >= FEWEST_ROWS:
        tests = line_strength, border_strength
        level = max(test(landscape, first, second, edges) for test in tests) - _ENDORSED
    if level > 0 and columns is not None and sample.is_on_small_sphere:
        # Rows of one length pile up in the corners, where one column outweighs the rest.
        return min(level, concord(columns, apartness(columns, first, second)[1]) - _CORNERS)
    is_tiny = len(sample) <= 2 * ENOUGH_ROWS
    if level <= 0 and columns is not None and (sample.is_coarse or is_tiny):
        apart, step = apartness(columns, first, second)
        if apart > 0 and (not sample.is_coarse or concord(columns, step) >= ENOUGH_CONCORD):
            return apart
    return level


def _lie_apart(landscape: Landscape, first: Flags, second: Flags) -> bool:
    """Whether two smallish clusters are further apart than slices of one cloud, though no gap has shown."""
    if np.count_nonzero(first | second) > 10 * ENOUGH_ROWS:
        return False
    near, far = line_places(landscape, first, second)
    return bool(far.mean() - near.mean() > APART * (near.std() + far.std()) / 2)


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
