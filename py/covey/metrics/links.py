"""Links between rows that were given, rather than found from the rows' distances."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from covey.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Links:
    """Each is listed once from either end, in order of `sources`."""

    sources: NDArray[np.int32]
    targets: NDArray[np.int32]
    weights: Floats
    count: int
    """Of the nodes."""

    @staticmethod
    def between(one: Ints, other: Ints, weights: Floats, count: int) -> "Links":
        """The weights of a pair add up, whichever way round it is given."""
        pairs, places = np.unique(np.append(one * count + other, other * count + one), return_inverse=True)
        summed = np.bincount(places, np.tile(weights, 2)).astype(np.float64)
        return Links((pairs // count).astype(np.int32), (pairs % count).astype(np.int32), summed, count)

    def take(self, nodes: Ints) -> "Links":
        """Those among these nodes, which are numbered anew."""
        places = np.full(self.count, -1, np.int64)
        places[nodes] = np.arange(len(nodes))
        one, other = places[self.sources], places[self.targets]
        kept = (one >= 0) & (one < other)
        return Links.between(one[kept], other[kept], self.weights[kept], len(nodes))
