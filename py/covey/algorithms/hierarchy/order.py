"""Which child of each merge to draw first, so that neighbouring leaves are alike."""

import numpy as np
from numpy.typing import ArrayLike

from covey import limits
from covey.algorithms.hierarchy.optimal import ORDERING, optimal_swaps
from covey.algorithms.hierarchy.walk import as_tree, first_positions, parents_of, sum_to_root
from covey.arrays import Flags, Floats, Ints
from covey.errors import CoveyError
from covey.kernels.distances import Points
from covey.kernels.loader import LANES, loops
from covey.kernels.threads import in_steps
from covey.metrics.dataset import Dataset
from covey.work import Work, as_part, finish

OPTIMAL_ROWS = 2_000
"""`arrange` finds the best order for up to this many rows. That takes cubic time."""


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
