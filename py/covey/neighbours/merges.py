"""Merges, each named by one row from either side, as the edges of a spanning tree are."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.kernels.loader import loops

BUILDING = "Building the tree"


class Merges(NamedTuple):
    pairs: Ints
    heights: Floats

    def by_height(self) -> "Merges":
        order = np.argsort(self.heights, kind="stable")
        return Merges(self.pairs[order], self.heights[order])

    def as_linkage(self) -> Floats:
        """SciPy's linkage matrix, if they are made in this order."""
        tree, nodes = np.empty((len(self.heights), 4)), np.arange(2 * len(self.heights) + 1, dtype=np.int32)
        loops.link_merges(np.ascontiguousarray(self.pairs, np.int64), nodes, tree)
        tree[:, 2] = self.heights
        return tree
