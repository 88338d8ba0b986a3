"""Which child of each merge to draw first, so that neighbouring leaves are alike."""

from collections.abc import Callable
from itertools import pairwise

import numpy as np
from numpy.typing import ArrayLike

from covey import limits
from covey.algorithms.hierarchy.optimal import ORDERING, optimal_swaps
from covey.algorithms.hierarchy.walk import as_tree, children_of, first_positions, parents_of, sum_to_root
from covey.arrays import Flags, Floats, Ints, as_matrix
from covey.errors import CoveyError
from covey.metrics.condensed import look_up, row_starts
from covey.metrics.pairwise import condensed
from covey.metrics.points import points_for
from covey.metrics.precomputed import as_given, condense
from covey.metrics.registry import metric_named
from covey.work import Progress, Work, as_part, finish

OPTIMAL_ROWS = 2_000
"""`arrange` finds the best order for up to this many rows. That takes cubic time."""
_BLOCK_CELLS = 2_000_000
_BLOCK_MERGES = 50_000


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
    given, count = as_given(d)
    if count != len(tree) + 1:
        raise CoveyError(
            f"The tree has {len(tree) + 1:,} rows and the distances {count:,}. Use the same rows."
        )
    # Three square matrices and a condensed one take the room of seven condensed ones.
    if count > (most := int(limits.current().matrix_rows / 7**0.5)):
        raise CoveyError(f"There is room to find the best order of {most:,} rows, not {count:,}. Use fewer.")
    return leaves(_swapped(tree, finish(optimal_swaps(tree, finish(condense(given, count))))))


def arrange(
    tree: Floats,
    X: ArrayLike,
    metric: str = "euclidean",
    *,
    categorical: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> Work[Floats]:
    """`tree`, built from `X`, with children swapped for drawing: optimally up to `OPTIMAL_ROWS` rows."""
    count = len(tree) + 1
    measure = metric_named(metric)
    if count <= OPTIMAL_ROWS:
        measuring = condensed(X, metric, categorical=categorical, weights=weights)
        matrix = yield from as_part(measuring, ORDERING, 0, 0.1)
        swaps = yield from as_part(optimal_swaps(tree, matrix), ORDERING, 0.1, 1)
    elif measure.formula is None:
        given, starts = as_given(X)[0], row_starts(count)
        swaps = yield from _join_nearest_ends(
            tree, lambda pairs: given[*pairs.T] if given.ndim == 2 else look_up(given, starts, *pairs.T), 1
        )
    else:
        rows = as_matrix(X, allow_blanks=True)
        points = yield from as_part(points_for(rows, measure, categorical, weights), ORDERING, 0, 0)
        swaps = yield from _join_nearest_ends(tree, points.between, rows.shape[1])
    return _swapped(tree, swaps)


def _swapped(tree: Floats, swaps: Flags) -> Floats:
    arranged = tree.copy()
    arranged[swaps, :2] = tree[swaps, 1::-1]
    return arranged


def _join_nearest_ends(tree: Floats, between: Callable[[Ints], Floats], columns: int) -> Work[Flags]:
    """Gruvaeus and Wainer's order: each merge turns its children so that their nearest ends meet."""
    count = len(tree) + 1
    children = children_of(tree)
    ends = np.repeat(np.arange(2 * count - 1, dtype=np.int64), 2).reshape(-1, 2)
    turned = np.zeros(len(ends), dtype=np.intp)
    batches = yield from _independent_batches(tree, max(1, _BLOCK_CELLS // (4 * (columns + 16))))
    done = 0
    for merges in batches:
        yield Progress(ORDERING, done / count)
        done += len(merges)
        pair = children[merges]
        tips = ends[pair].reshape(-1, 4)
        meeting = between(tips.take(_MEETINGS, axis=1).reshape(-1, 2)).reshape(-1, 4).argmin(axis=1)
        turned[pair] = _TURNS[meeting]
        ends[merges + count] = tips[np.arange(len(tips))[:, None], _FAR_ENDS[meeting]]
    return (sum_to_root(parents_of(tree), turned)[count:] % 2).astype(np.bool_)


# The four ways to join two children, whose ends are numbered 0, 1 and 2, 3.
_TURNS = np.array([[0, 0], [0, 1], [1, 0], [1, 1]])
_MEETINGS = np.array([[1, 2], [1, 3], [0, 2], [0, 3]])
_FAR_ENDS = np.array([[0, 3], [0, 2], [1, 3], [1, 2]])


def _independent_batches(tree: Floats, most: int) -> Work[list[Ints]]:
    """The merges in batches of up to `most`, each merge in a later batch than its children."""
    levels = [0] * (len(tree) + 1)
    for first in range(0, len(tree), _BLOCK_MERGES):
        yield Progress(ORDERING, 0)
        for a, b in zip(*children_of(tree[first : first + _BLOCK_MERGES]).T.tolist(), strict=True):
            levels.append(max(levels[a], levels[b]) + 1)
    merge_levels = np.array(levels[len(tree) + 1 :])
    order = np.argsort(merge_levels, kind="stable")
    begins = np.diff(merge_levels[order], prepend=0) > 0
    begins[::most] = True
    bounds = [*np.flatnonzero(begins).tolist(), len(order)]
    return [order[first:stop] for first, stop in pairwise(bounds)]
