"""Where valleys lie in any labelling: between neighbouring clusters, and through each one.

A valley is a band that holds fewer rows than the bands on both sides of it. Bands are laid out two ways:
along the graph of neighbours, which follows any shape (`neighbours.borders`), and along the straight line
between two clusters, which sees through overlap and columns of noise (`line`). Either gives a *strength*:
standard errors beyond what a search for the best border finds in structureless data. So a valley is
real where its strength is above 0, however the labels were found, and nothing is clustered again.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from covey.algorithms.kmeans.fit import fit_kmeans
from covey.arrays import Flags, Ints, distinct_rows
from covey.assess.separation.line import line_strength
from covey.labels import NOISE, cluster_count, cluster_sizes, renumbered
from covey.neighbours.borders import FEWEST_ROWS, border_strength
from covey.neighbours.landscape import Landscape
from covey.work import Progress, Work, as_part

STAGE = "Looking for valleys"
SURE = 0.3
"""From this strength, the best of Auto's candidates likelier follows a valley than not."""
ENDORSED = 0.8
"""The verdict calls it a gap from this, which rows along a curve reach in fewer than 1 table in 20."""
SURE_AFTER_SEARCH = 1.0
"""And from this where many were looked for: through each cluster, in each column, under other settings."""
# A valley runs through a cluster only if it cuts off this share of it. Less is a few strays.
LEAST_PART = 0.05
_TRIAL_SPLITS = (2, 3)

Test = Callable[[Flags, Flags, Ints], float]
"""Like `strength`, in a given landscape."""


@dataclass(frozen=True)
class Border:
    first: int
    second: int
    strength: float
    """Above 0, a valley parts the two. It is -inf if either has under `FEWEST_ROWS` rows."""


@dataclass(frozen=True)
class Valleys:
    k: int
    borders: list[Border]
    """One for each pair of neighbouring clusters. Every cluster has a neighbour, however far."""

    def groups(self, least: float = 0) -> list[list[int]]:
        """The clusters, joined wherever a border is no stronger than `least`."""
        group_of = {cluster: {cluster} for cluster in range(self.k)}
        for border in self.borders:
            if border.strength <= least:
                both = group_of[border.first] | group_of[border.second]
                group_of |= dict.fromkeys(both, both)
        return [sorted(group) for cluster, group in group_of.items() if cluster == min(group)]

    def parting_strength(self) -> float:
        """The greatest strength at which the clusters fall into several groups."""
        for level in sorted(border.strength for border in self.borders):
            if len(self.groups(level)) == 1:
                return level
        # No edge joins them.
        return np.inf if self.k > 1 else -np.inf


def find_valleys(landscape: Landscape, labels: Ints) -> Work[Valleys]:
    """Tests the border of each pair of neighbouring clusters.

    A noise row counts with its nearest cluster, or calling rows noise would dig a valley anywhere.
    """
    labels = without_noise(landscape, labels)
    pairs, borders = landscape.borders(labels), []
    for first, second, edges in pairs:
        borders.append(Border(first, second, strength(landscape, labels == first, labels == second, edges)))
        yield Progress(STAGE, len(borders) / len(pairs))
    return Valleys(cluster_count(labels), borders)


def inner_valleys(
    landscape: Landscape, labels: Ints, peaks: Ints, test: Test | None = None
) -> Work[list[float]]:
    """For each cluster, the strength of the valley that runs through it. Above 0, it holds several groups.

    Each is split as `peaks` splits it, which are the labels of `natural_groups`, and by k-means.
    """
    peaks, found, test = without_noise(landscape, peaks), [], test or partial(strength, landscape)
    for cluster in range(cluster_count(labels)):
        inside = labels == cluster
        best, points = _parting(landscape, inside, peaks[inside], test), landscape.points[inside]
        for k in _TRIAL_SPLITS:
            if best <= SURE_AFTER_SEARCH and len(points) >= k * FEWEST_ROWS and distinct_rows(points, k) == k:
                fit = yield from as_part(fit_kmeans(points, k, effort="quick"), STAGE, 1, 1)
                level = _parting(landscape, inside, fit.labels, test)
                # Unlike two peaks, parts that no edge joins may yet meet through another cluster.
                best = max(best, level if level < np.inf else best)
        found.append(best)
        yield Progress(STAGE, 1)
    return found


def strength(landscape: Landscape, first: Flags, second: Flags, edges: Ints) -> float:
    """The evidence of a valley between two sets of rows, which `edges` join."""
    if min(np.count_nonzero(first), np.count_nonzero(second)) < FEWEST_ROWS:
        return -np.inf
    return max(
        line_strength(landscape, first, second, edges), border_strength(landscape, first, second, edges)
    )


def strength_in(landscape: Landscape, first: Flags, second: Flags) -> float:
    """For two sets of rows that need not be neighbours there."""
    edges = np.flatnonzero(first[landscape.sources] & second[landscape.targets]).astype(np.int64)
    if len(edges):
        return strength(landscape, first, second, edges)
    return line_strength(landscape, first, second, edges)


def without_noise(landscape: Landscape, labels: Ints) -> Ints:
    """With each noise row in the cluster that the shortest edges lead to."""
    labels = labels.copy() if labels.max() > NOISE else np.zeros_like(labels)
    while (labels == NOISE).any():
        edges = np.flatnonzero((labels[landscape.sources] == NOISE) & (labels[landscape.targets] != NOISE))
        edges = edges[np.argsort(landscape.lengths[edges], kind="stable")]
        rows, shortest = np.unique(landscape.sources[edges], return_index=True)
        labels[rows] = labels[landscape.targets[edges[shortest]]]
    return labels


def _parting(landscape: Landscape, inside: Flags, parts: Ints, test: Test) -> float:
    """The greatest strength at which the sizeable `parts` of the rows `inside` fall into several groups."""
    parts = renumbered(parts)
    count = int(np.count_nonzero(cluster_sizes(parts) >= max(FEWEST_ROWS, LEAST_PART * len(parts))))
    if count < 2:
        return -np.inf
    labels = np.full(len(landscape), count, np.int64)
    labels[inside] = np.minimum(parts, count)
    borders = [
        Border(a, b, test(labels == a, labels == b, edges))
        for a, b, edges in landscape.borders(labels)
        if b < count
    ]
    return Valleys(count, borders).parting_strength()
