"""Links between rows: those that were given, or those to each row's nearest neighbours."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covey.arrays import Floats, Indices, Ints


@dataclass(frozen=True, eq=False)
class Graph:
    """In compressed sparse rows. Every edge is listed from both its ends."""

    starts: Indices
    """Node i's edges are those from `starts[i]` up to `starts[i + 1]`."""
    targets: Indices
    weights: Floats

    @property
    def count(self) -> int:
        """Of the nodes."""
        return len(self.starts) - 1

    @cached_property
    def sources(self) -> Indices:
        """The node that each edge is listed from."""
        return np.repeat(np.arange(self.count, dtype=np.int32), np.diff(self.starts))

    @staticmethod
    def between(one: Ints, other: Ints, weights: Floats, count: int) -> "Graph":
        """The weights of a pair add up, whichever way round it is given."""
        pairs, places = np.unique(np.append(one * count + other, other * count + one), return_inverse=True)
        summed = np.bincount(places, np.tile(weights, 2)).astype(np.float64)
        starts = pairs.searchsorted(np.arange(count + 1, dtype=np.int64) * count)
        return Graph(starts.astype(np.int32), (pairs % count).astype(np.int32), summed)

    def take(self, nodes: Ints) -> "Graph":
        """The edges among these nodes, which are numbered anew."""
        places = np.full(self.count, -1, np.int64)
        places[nodes] = np.arange(len(nodes))
        one, other = places[self.sources], places[self.targets]
        kept = (one >= 0) & (one < other)
        return Graph.between(one[kept], other[kept], self.weights[kept], len(nodes))
