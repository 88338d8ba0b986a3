"""Genie (Gagolewski, Bartoszuk and Cena, 2016): single linkage that keeps the clusters' sizes in balance.

While the Gini index of the sizes is too high, a smallest cluster must merge next. So stray rows are
absorbed early, where under single linkage each would be left as a cluster.
"""

import numpy as np

from covey.algorithms.distinct import distinct_space
from covey.algorithms.hierarchy.merges import BUILDING, Merges
from covey.arrays import Floats
from covey.kernels.loader import loops
from covey.neighbours.nearest import Space
from covey.neighbours.spanning import spanning_tree
from covey.work import Progress, Work, as_part

# The authors' default.
GINI_THRESHOLD = 0.3
_MERGES_A_STEP = 10_000


def genie(space: Space, weights: Floats | None = None) -> Work[Merges]:
    """Identical rows merge first."""
    distinct = yield from as_part(distinct_space(space, weights), BUILDING, 0, 0)
    edges = yield from as_part(spanning_tree(distinct.space), BUILDING, 0, 0.95)
    pairs, heights = yield from as_part(genie_order(Merges(*edges), distinct.sizes), BUILDING, 0.95, 1)
    copies = distinct.copies
    return Merges(
        np.concatenate([copies.pairs, distinct.originals[pairs]]), np.append(copies.heights, heights)
    )


def genie_order(edges: Merges, sizes: Floats, threshold: float = GINI_THRESHOLD) -> Work[Merges]:
    """The edges of a minimum spanning tree, in the order that Genie takes them.

    A merge that was forced early is lowered to the lowest later one, so that heights never fall.
    """
    pairs, lengths = edges.by_height()
    count = len(sizes)
    taken, rows = np.empty(count - 1, dtype=np.int32), np.arange(count, dtype=np.int32)
    run = loops.genie_merge.bind(
        pairs, taken, np.roll(rows, -1), rows, sizes.copy(), np.zeros((count, 2)), np.zeros(4)
    )
    total = sizes.cumsum()[-1]
    for first in range(0, count - 1, _MERGES_A_STEP):
        run(total, threshold, first, min(first + _MERGES_A_STEP, count - 1))
        yield Progress(BUILDING, first / count)
    return Merges(pairs[taken], np.minimum.accumulate(lengths[taken][::-1])[::-1])
