"""Genie (Gagolewski, Bartoszuk and Cena, 2016): single linkage that keeps the clusters' sizes in balance.

While the Gini index of the sizes is too high, a smallest cluster must merge next. So stray rows are
absorbed early, where under single linkage each would be left as a cluster.
"""

from functools import partial

import numpy as np

from covey.arrays import Floats
from covey.kernels.distances import Points
from covey.kernels.loader import loops
from covey.kernels.threads import in_steps
from covey.neighbours.distinct import distinct_points
from covey.neighbours.merges import BUILDING, Merges
from covey.neighbours.spanning import spanning_tree
from covey.work import Work, as_part

# The authors' default.
GINI_THRESHOLD = 0.3
_MERGES_A_STEP = 10_000


def genie(points: Points, weights: Floats | None = None) -> Work[Merges]:
    """The edges of a minimum spanning tree, in the order that Genie takes them. Identical rows merge first.

    A merge that was forced early is lowered to the lowest later one, so that heights never fall.
    """
    distinct = yield from as_part(distinct_points(points, weights), BUILDING, 0, 0)
    pairs, lengths = (yield from as_part(spanning_tree(distinct.points), BUILDING, 0, 0.95)).by_height()
    sizes, count = distinct.sizes.copy(), len(distinct.sizes)
    taken, rows = np.empty(count - 1, dtype=np.int32), np.arange(count, dtype=np.int32)
    census, state = np.zeros((count, 2)), np.zeros(4)
    merge = loops.genie_merge.bind(pairs, taken, np.roll(rows, -1), rows, sizes, census, state)
    merge = partial(merge, sizes.cumsum()[-1], GINI_THRESHOLD)
    yield from as_part(in_steps(merge, count - 1, _MERGES_A_STEP, BUILDING), BUILDING, 0.95, 1)
    return distinct.after_copies(Merges(pairs[taken], np.minimum.accumulate(lengths[taken][::-1])[::-1]))
