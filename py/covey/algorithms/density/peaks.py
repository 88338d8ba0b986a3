"""Density peaks: each row climbs to a peak, and peaks merge unless a valley parts them.

After ToMATo (Chazal, Guibas, Oudot and Skraba, 2013), with a test of each border in place of a threshold
on prominence. It finds groups of any shape and density in a few dimensions, and needs no k. It misses
groups that overlap much, and those that many columns of noise hide.
"""

import heapq
from dataclasses import dataclass
from itertools import count

import numpy as np

from covey.arrays import Floats, Ints, follow
from covey.labels import NOISE, cluster_count, cluster_sizes, renumbered
from covey.metrics.dataset import Dataset
from covey.neighbours.borders import FEWEST_ROWS, border_strength
from covey.neighbours.landscape import Landscape, estimate_landscape, quantile
from covey.neighbours.sample import carried, draw_rows
from covey.work import Progress, Work, as_part

STAGE = "Finding peaks"
# A row climbs only to one of this many mutual neighbours, and so never across a narrow gap.
_CLIMBING = 4
# Borders that no mutual neighbours of this rank cross are taken last.
_TOUCHING = 8
# A row is noise if its neighbours are this many times as far as is usual in its cluster.
_STRAY = 6


@dataclass(frozen=True, eq=False)
class Peaks:
    basins: Ints
    """The local peak that each row climbs to."""
    links: Ints
    """The pairs of basins that were merged: a tree over them all."""
    strengths: Floats
    """The evidence of a valley at each link, when it was made."""
    sizes: Ints
    """The rows on the smaller side of each link."""

    def cut(self, links: Ints) -> Ints:
        """Each row's cluster, if just these `links` are made."""
        return renumbered(_components(len(self.links) + 1, self.links[links])[self.basins])


@dataclass(eq=False)
class _Border:
    level: float
    edges: Ints
    basins: tuple[int, int]
    waiting: bool = True


def least_size(rows: int) -> int:
    """A smaller group is a few strays: under 10 rows, a tenth of a short table or 1 in 200 of a long one."""
    return max(min(10, rows // 10), rows // 200, 2)


def fit_peaks(data: Dataset, k: int | None, smallest: int | None) -> Work[Ints]:
    """Labels that are found on a sample of a long table, and carried to the other rows."""
    if len(data) < 2:
        return np.zeros(len(data), np.int64)
    rows, drawn = yield from draw_rows(data, k or 0)
    landscape = yield from as_part(estimate_landscape(drawn), STAGE, 0, 0.4)
    peaks = yield from as_part(find_peaks(landscape), STAGE, 0.4, 0.8)
    min_size = max(2, smallest * len(rows) // len(data)) if smallest else least_size(len(rows))
    labels = natural_groups(landscape, peaks, min_size)
    if k and k != cluster_count(labels):
        if k > len(peaks.links) + 1:
            peaks = yield from as_part(find_peaks(landscape, k), STAGE, 0.8, 0.8)
        labels = _strongest_groups(peaks, k, min_size)
    return (yield from as_part(carried(data, rows, labels), STAGE, 0.8, 1))


def find_peaks(landscape: Landscape, fewest: int = 1) -> Work[Peaks]:
    """Merges basins from the densest border down, and last those that valleys part, weakest first.

    If there are under `fewest` basins, each row starts as its own.
    """
    sources, targets, lengths = landscape.sources, landscape.targets, landscape.lengths
    distances = landscape.near.distances
    radii = distances[:, min(distances.shape[1], max(5, int(0.4 * np.sqrt(len(landscape))))) - 1]
    levels = np.maximum(np.maximum(radii[sources], radii[targets]), lengths)
    levels = levels / (2 * levels.max() or 1) + (landscape.ranks >= _TOUCHING)
    basins = _pooled(landscape, _climb(landscape, radii), levels)
    if basins.max() + 1 < fewest:
        basins = np.arange(len(landscape), dtype=np.int64)

    owners, sizes = np.arange(basins.max() + 1), cluster_sizes(basins).tolist()
    borders: list[dict[int, _Border]] = [{} for _ in sizes]
    queue: list[tuple[bool, float, int, _Border]] = []
    turns = count()
    for a, b, edges in landscape.borders(basins):
        borders[a][b] = borders[b][a] = border = _Border(float(levels[edges].min()), edges, (a, b))
        queue.append((False, border.level, next(turns), border))
    heapq.heapify(queue)
    links: list[tuple[int, int]] = []
    strengths: list[float] = []
    smaller: list[int] = []
    while queue:
        postponed, before, _, border = heapq.heappop(queue)
        a, b = (int(owners[basin]) for basin in border.basins)
        if borders[a].get(b) is not border:
            continue
        border.waiting, strength = False, -np.inf
        if min(sizes[a], sizes[b]) >= FEWEST_ROWS:
            labels = owners[basins]
            strength = border_strength(landscape, labels == a, labels == b, border.edges)
            yield Progress(STAGE, len(links) / len(sizes))
        if strength > (before if postponed else 0):
            heapq.heappush(queue, (True, strength, next(turns), border))
            continue
        links.append(border.basins)
        strengths.append(strength)
        smaller.append(min(sizes[a], sizes[b]))
        a, b = (a, b) if len(borders[a]) >= len(borders[b]) else (b, a)
        owners[owners == b] = a
        sizes[a] += sizes[b]
        for joined in _join(borders, a, b):
            heapq.heappush(queue, (False, joined.level, next(turns), joined))
    return Peaks(
        basins, np.array(links, np.int64).reshape(-1, 2), np.array(strengths), np.array(smaller, np.int64)
    )


def natural_groups(landscape: Landscape, peaks: Peaks, min_size: int) -> Ints:
    """The clusters that valleys part. Small ones, and far rows, are noise."""
    labels = peaks.cut(np.flatnonzero(peaks.strengths <= 0))
    radii = landscape.near.distances[:, min(min_size, landscape.near.distances.shape[1]) - 1]
    for cluster, size in enumerate(cluster_sizes(labels).tolist()):
        rows = labels == cluster
        if cluster and size < min_size:
            labels[rows] = NOISE
        elif usual := quantile(radii[rows], 0.5):
            labels[rows & (radii > _STRAY * usual)] = NOISE
    return renumbered(labels)


def _strongest_groups(peaks: Peaks, k: int, min_size: int) -> Ints:
    """The k clusters that the strongest valleys part, taking those of `min_size` first. None is noise."""
    order = np.lexsort((peaks.sizes, peaks.strengths, peaks.sizes >= min_size)).astype(np.int64)
    return peaks.cut(order[: len(order) + 1 - k])


def _climb(landscape: Landscape, radii: Floats) -> Ints:
    order = np.argsort(np.argsort(radii, kind="stable"))
    rising = np.flatnonzero(
        (landscape.ranks < _CLIMBING) & (order[landscape.sources] > order[landscape.targets])
    )
    rising = rising[np.argsort(landscape.lengths[rising], kind="stable")]
    rows, shortest = np.unique(landscape.sources[rising], return_index=True)
    parents = np.arange(len(landscape))
    parents[rows] = landscape.targets[rising[shortest]]
    return np.unique(follow(parents), return_inverse=True)[1].astype(np.int64)


def _pooled(landscape: Landscape, basins: Ints, levels: Floats) -> Ints:
    """Basins too small to test merge across their densest borders, all at once, which is quicker."""
    edges = np.argsort(levels, kind="stable")
    while True:
        firsts, seconds = basins[landscape.sources[edges]], basins[landscape.targets[edges]]
        leaving = (firsts != seconds) & (cluster_sizes(basins)[firsts] < FEWEST_ROWS)
        if not leaving.any():
            return basins
        edges = edges[leaving]
        small, densest = np.unique(firsts[leaving], return_index=True)
        basins = _components(basins.max() + 1, np.column_stack([small, seconds[leaving][densest]]))[basins]


def _components(count: int, links: Ints) -> Ints:
    """Which connected part each of `count` nodes is in, from 0."""
    parents = list(range(count))
    for pair in links.tolist():
        for side, node in enumerate(pair):
            while parents[node] != node:
                parents[node] = parents[parents[node]]
                node = parents[node]
            pair[side] = node
        parents[max(pair)] = min(pair)
    return np.unique(follow(np.array(parents)), return_inverse=True)[1].astype(np.int64)


def _join(borders: list[dict[int, _Border]], a: int, b: int) -> list[_Border]:
    """Gives b's borders to a, and returns those that must be tested afresh."""
    del borders[a][b], borders[b][a]
    fresh = []
    for other, border in borders[b].items():
        del borders[other][b]
        if (own := borders[a].get(other)) or not border.waiting:
            parts = [border, own] if own else [border]
            edges = np.concatenate([part.edges for part in parts])
            border = _Border(min(part.level for part in parts), edges, border.basins)
            fresh.append(border)
        borders[a][other] = borders[other][a] = border
    return fresh
