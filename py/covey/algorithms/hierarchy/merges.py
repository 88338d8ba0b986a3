"""Merges, each named by one row from either side, and the linkage matrix that they amount to."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Floats, Ints
from covey.work import Progress, Work

BUILDING = "Building the tree"
_BLOCK = 5_000


class Merges(NamedTuple):
    pairs: Ints
    heights: Floats

    def by_height(self) -> "Merges":
        order = np.argsort(self.heights, kind="stable")
        return Merges(self.pairs[order], self.heights[order])


def as_linkage(merges: Merges) -> Work[Floats]:
    """Replays the merges in order, with a union-find whose roots are the tree's own nodes."""
    count = len(merges.heights) + 1
    linkage = np.empty((count - 1, 4))
    above = list(range(2 * count - 1))
    sizes = [1] * count
    for first in range(0, count - 1, _BLOCK):
        yield Progress(BUILDING, first / count)
        lefts, rights = merges.pairs[first : first + _BLOCK].T.tolist()
        for at, (a, b) in enumerate(zip(lefts, rights, strict=True)):
            node = count + first + at
            # Every node on the way to a root is about to belong to `node`, so it may point there now.
            while (parent := above[a]) != a:
                above[a], a = node, parent
            while (parent := above[b]) != b:
                above[b], b = node, parent
            above[a] = above[b] = node
            lefts[at], rights[at] = a, b
            sizes.append(sizes[a] + sizes[b])
        block = linkage[first : first + _BLOCK]
        block[:, 0], block[:, 1], block[:, 3] = lefts, rights, sizes[count + first :]
        block[:, 0], block[:, 1] = np.minimum(block[:, 0], block[:, 1]), np.maximum(block[:, 0], block[:, 1])
    linkage[:, 2] = merges.heights
    return linkage
