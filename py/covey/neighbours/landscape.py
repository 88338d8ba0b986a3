"""The rows as a landscape: a graph of neighbours, with the density at each row as its height."""

from dataclasses import dataclass

import numpy as np

from covey.arrays import Flags, Floats, Indices, Ints
from covey.kernels.arithmetic import log
from covey.kernels.loader import loops
from covey.metrics.dataset import Dataset
from covey.metrics.embedding import embed
from covey.neighbours.nearest import FINDING, Neighbours, euclidean, nearest_neighbours
from covey.neighbours.spanning import spanning_tree
from covey.randomness import Random
from covey.work import Progress, Work, as_part

NEIGHBOURS = 16
"""Rows spread evenly along a curve leave a break wider than this many neighbours once in 65,000 rows."""
# The number of neighbours whose radius counts as the spacing of the rows.
_SPACING = 4


@dataclass(frozen=True, eq=False)
class Landscape:
    """Each row has edges to its `NEIGHBOURS` nearest and along the spanning tree, listed from both ends."""

    points: Floats
    near: Neighbours
    heights: Floats
    """Each row's log density, up to a constant."""
    dimensions: Floats
    """About how many dimensions each row's neighbours fill: 1 on a thin curve. Only a median is reliable."""
    starts: Indices
    """Row i's edges are those from `starts[i]` up to `starts[i + 1]`."""
    sources: Indices
    targets: Indices
    lengths: Floats
    ranks: Ints
    """The later of the places, from 0, at which an edge's ends list each other, or else `NEIGHBOURS`."""
    saddles: Floats
    """The lowest log density along each edge."""
    spacings: Floats
    """How far apart the rows lie at each edge's denser end."""
    gaps: Floats
    """How much longer each edge is than the room that any two rows there leave between them."""

    def __len__(self) -> int:
        return len(self.points)

    def borders(self, labels: Ints) -> list[tuple[int, int, Ints]]:
        """Each pair of clusters that edges join, lower first, with the edges from that to the other."""
        firsts, seconds = labels[self.sources], labels[self.targets]
        edges = np.flatnonzero(firsts < seconds).astype(np.int64)
        if not len(edges):
            return []
        count = int(labels.max()) + 1
        keys = firsts[edges] * count + seconds[edges]
        # NumPy sorts integers of up to 16 bits by radix, which is several times faster.
        order = np.argsort(keys.astype(np.min_scalar_type(-count * count)), kind="stable")
        starts = np.flatnonzero(np.diff(keys[order], prepend=keys.min() - 1))
        pairs, parts = keys[order[starts]], np.split(edges[order], starts[1:])
        return [(pair // count, pair % count, part) for pair, part in zip(pairs.tolist(), parts, strict=True)]

    def walk(self, inside: Flags, seeds: Indices, costs: Floats, limit: int) -> Floats:
        """The `limit` shortest distances to rows `inside`, along edges from `seeds` that start at `costs`."""
        found, heap = np.empty(limit), np.empty((len(self.targets) + len(seeds), 2))
        graph = self.starts, self.targets, self.lengths
        return found[: loops.walk(*graph, np.empty(len(self)), heap, inside, seeds, costs, found)]


def estimate_landscape(data: Dataset) -> Work[Landscape]:
    """The landscape of two or more rows. It takes time for every pair of them unless the columns are few."""
    points = yield from as_part(embed(data), FINDING, 0, 0.2)
    near = yield from as_part(nearest_neighbours(euclidean(points), NEIGHBOURS), FINDING, 0.2, 0.7)
    # A speck of difference parts identical rows, which would make the search for the tree quadratic.
    specks = Random(0).uniform(points.size).reshape(points.shape) * abs(points).max() * 1e-12
    tree = yield from as_part(spanning_tree(euclidean(points + specks)), FINDING, 0.7, 1)
    count, listed = near.indices.shape
    ends = np.repeat(np.arange(count, dtype=np.int64), listed), near.indices.ravel().astype(np.int64)
    firsts, seconds = np.append(ends[0], tree.pairs[:, 0]), np.append(ends[1], tree.pairs[:, 1])
    keys = np.append(firsts * count + seconds, seconds * count + firsts)
    keys, places, edge_of = np.unique(keys, return_index=True, return_inverse=True)
    yield Progress(FINDING, 1)
    sources, targets = (end.astype(np.int32) for end in np.divmod(keys, count))
    lengths = np.append(near.distances, tree.heights)[places % len(firsts)]
    ranks = np.full((2, len(keys)), NEIGHBOURS, np.int64)
    for side, edges in enumerate(edge_of.reshape(2, -1)):
        ranks[side, edges[: count * listed]] = np.tile(np.arange(listed), count)

    radii, dimensions = _radii_and_dimensions(near.distances)
    dimension = quantile(dimensions, 0.5)
    heights = -dimension * log(radii)
    saddles = np.minimum(np.minimum(heights[sources], heights[targets]), -dimension * log(lengths / 2))
    spacing = near.distances[:, min(_SPACING, listed) - 1]
    starts = sources.searchsorted(np.arange(count + 1)).astype(np.int32)
    spacings = np.minimum(spacing[sources], spacing[targets])
    # The nearest row is half a spacing away in a plane, and nearly a whole one in many dimensions.
    room = max(0.5, quantile(near.distances[:, 0] / np.maximum(spacing, 1e-300), 0.5))
    along = sources, targets, lengths, ranks.max(axis=0), saddles, spacings
    return Landscape(
        points, near, heights, dimensions, starts, *along, np.maximum(0, lengths - room * spacings)
    )


def quantile(values: Floats, share: float) -> float:
    """One of the values, with no interpolation."""
    place = int(len(values) * share)
    return float(np.partition(values, place)[place])


def _radii_and_dimensions(distances: Floats) -> tuple[Floats, Floats]:
    """Each row's root mean square distance to its neighbours, and the power of it that volume grows by."""
    count, listed = distances.shape
    # In a short table, a full list of neighbours would reach across every group.
    used = min(listed, max(2, count // 8))
    radii = np.sqrt(np.square(distances[:, :used]).cumsum(axis=1)[:, -1] / used)
    growth = log(distances[:, used - 1]) - log(distances[:, used // 2 - 1])
    return radii, np.divide(log(2.0), growth, out=np.ones(count), where=growth > 0)
