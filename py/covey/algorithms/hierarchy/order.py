"""Which child of each merge to draw first, so that neighbouring leaves are alike.

The optimal leaf order (Bar-Joseph, Gifford and Jaakkola, 2001) takes cubic time and quadratic memory.
Leaves are numbered by their place in the tree as given, so that each node is a range. `paths[i, j]`
is the shortest way through all the leaves under the merge that joins i and j, from i to j.
"""

import numpy as np
from numpy.typing import ArrayLike

from covey import limits
from covey.algorithms.hierarchy.walk import (
    as_tree,
    children_of,
    first_positions,
    node_sizes,
    parents_of,
    sum_to_root,
)
from covey.arrays import Flags, Floats, Ints
from covey.errors import CoveyError
from covey.kernels.distances import Points
from covey.kernels.loader import LANES, loops
from covey.kernels.threads import in_steps
from covey.metrics.condensed import measure_square
from covey.metrics.dataset import Dataset
from covey.work import Progress, Work, as_part, finish

OPTIMAL_ROWS = 2_000
"""`arrange` finds the best order for up to this many rows. That takes cubic time."""
ORDERING = "Ordering the leaves"
_SUMS_A_STEP = 50_000_000

Span = tuple[int, int]


def leaves(tree: Floats) -> Ints:
    """The rows from first to last, when every merge draws its first child first."""
    order = np.empty(len(tree) + 1, dtype=np.int64)
    order[first_positions(tree)[: len(order)]] = np.arange(len(order))
    return order


def leaf_order(Z: ArrayLike, d: ArrayLike) -> Ints:
    """Find the optimal leaf order: of those that the tree allows, the shortest path through the rows.

    Parameters
    ----------
    Z : array-like of shape (n_rows - 1, 4)
        A linkage matrix.
    d : array-like
        The distances between its rows, condensed or square.

    Returns
    -------
    ndarray of shape (n_rows,)
        The rows, from first to last.

    References
    ----------
    Bar-Joseph, Gifford and Jaakkola, "Fast optimal leaf ordering for hierarchical clustering",
    Bioinformatics 17 (2001).

    Examples
    --------
    >>> import covey
    >>> X = [4, 0, 12, 1]
    >>> covey.leaf_order(covey.linkage(X), covey.distances(X))
    array([2, 0, 3, 1])
    """
    tree = as_tree(Z)
    data = Dataset.of(d, "precomputed")
    if (count := len(data)) != len(tree) + 1:
        raise CoveyError(
            f"The tree has {len(tree) + 1:,} rows and the distances {count:,}. Use the same rows."
        )
    # Three square matrices and a condensed one take the room of seven condensed ones.
    if count > (most := int(limits.current().matrix_rows / 7**0.5)):
        raise CoveyError(f"There is room to find the best order of {most:,} rows, not {count:,}. Use fewer.")
    return leaves(_swapped(tree, finish(optimal_swaps(tree, finish(data.points())))))


def arrange(tree: Floats, data: Dataset) -> Work[Floats]:
    """`tree`, built from `data`, with children swapped for drawing: optimally up to `OPTIMAL_ROWS` rows."""
    points = yield from as_part(data.points(), ORDERING, 0, 0)
    find_swaps = optimal_swaps if len(points) <= OPTIMAL_ROWS else _join_nearest_ends
    return _swapped(tree, (yield from find_swaps(tree, points)))


def _swapped(tree: Floats, swaps: Flags) -> Floats:
    arranged = tree.copy()
    arranged[swaps, :2] = tree[swaps, 1::-1]
    return arranged


def _join_nearest_ends(tree: Floats, points: Points) -> Work[Flags]:
    nodes, columns = np.arange(2 * len(tree) + 1, dtype=np.int32), points.rows.shape[1]
    ends, turned = np.column_stack([nodes, nodes]), np.zeros_like(nodes)
    join = points.bind(loops.join_ends, np.zeros((columns, LANES)), np.ascontiguousarray(tree), ends, turned)
    yield from in_steps(join, len(tree), max(1, points.cells_a_step // (8 * LANES * columns)), ORDERING)
    return (sum_to_root(parents_of(tree), turned.astype(np.intp))[len(points) :] % 2).astype(np.bool_)


def optimal_swaps(tree: Floats, points: Points) -> Work[Flags]:
    """Which merges must swap their children for the least total distance between neighbouring leaves."""
    count = len(tree) + 1
    firsts = first_positions(tree)
    spans: list[Span] = list(zip(firsts.tolist(), (firsts + node_sizes(tree)).tolist(), strict=True))
    children = children_of(tree).tolist()
    # A path through a node starts in one of its children and ends in the other. A leaf is both.
    crossings = [[(span, span)] for span in spans[:count]]
    crossings += [[(spans[a], spans[b]), (spans[b], spans[a])] for a, b in children]

    in_order = points.take(np.argsort(firsts[:count]))
    apart = yield from as_part(measure_square(in_order), ORDERING, 0, 0)
    paths = yield from _shortest_paths(apart, children, spans, crossings)

    swaps = np.zeros(count - 1, dtype=np.bool_)
    left, right = (slice(*spans[child]) for child in children[-1])
    i, j = _least(paths[left, right], left, right)
    # Parents come after their children, so going backwards gives each node its ends before it needs them.
    ends = {2 * count - 2: (i, j)}
    for merge in range(count - 2, -1, -1):
        if merge % 64 == 0:
            yield Progress(ORDERING, 1)
        i, j = ends.pop(count + merge)
        swaps[merge] = i > j
        a, b = children[merge][::-1] if i > j else children[merge]
        exits, entries = _far_side(crossings[a], i), _far_side(crossings[b], j)
        h, k = _least(paths[i, exits, None] + apart[exits, entries] + paths[j, entries], exits, entries)
        ends[a], ends[b] = (i, h), (k, j)
    return swaps


def _shortest_paths(
    apart: Floats, children: list[list[int]], spans: list[Span], crossings: list[list[tuple[Span, Span]]]
) -> Work[Floats]:
    paths, entering = np.zeros_like(apart), np.empty_like(apart)
    leave, arrive = loops.min_plus.bind(paths, apart, entering), loops.min_plus.bind(entering, paths, paths)
    pairs, done, unreported = len(apart) * (len(apart) - 1) // 2, 0, 0
    for pair in children:
        # Long rows suit the vectors, so the larger child supplies the columns.
        a, b = sorted(pair, key=lambda child: spans[child][1] - spans[child][0])
        left, right = slice(*spans[a]), slice(*spans[b])
        height, width = left.stop - left.start, right.stop - right.start
        step = max(1, _SUMS_A_STEP // (width * width))
        for (start, end), exits in crossings[a]:
            for first in range(start, end, step):
                stop = min(first + step, end)
                leave(first, stop, *exits, *spans[b])
                for entries, finishes in crossings[b]:
                    arrive(first, stop, *entries, *finishes)
                done += (stop - first) * width
                unreported += (stop - first) * width * (height + width) + 100_000
                if unreported > _SUMS_A_STEP:
                    unreported = 0
                    yield Progress(ORDERING, done / pairs)
        paths[right, left] = paths[left, right].T
    return paths


def _far_side(crossings: list[tuple[Span, Span]], leaf: int) -> slice:
    """Where a path through a node can end, if it starts at `leaf`."""
    near, far = crossings[0]
    return slice(*(far if near[0] <= leaf < near[1] else near))


def _least(block: Floats, rows: slice, columns: slice) -> tuple[int, int]:
    row, column = divmod(int(block.argmin()), block.shape[1])
    return rows.start + row, columns.start + column
