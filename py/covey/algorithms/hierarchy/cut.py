"""Cuts a tree into clusters."""

import math
from dataclasses import dataclass
from numbers import Integral, Real

import numpy as np
from numpy.typing import ArrayLike

from covey.algorithms.hierarchy.walk import Nodes, as_tree, children_of
from covey.arrays import Flags, Floats, Ints
from covey.errors import CoveyError
from covey.kernels.loader import loops
from covey.labels import renumbered, size_order
from covey.work import Progress, Work, finish

_STAGE = "Cutting the tree"
# Heights that differ by no more than this share of their size differ only by rounding.
_TIE = 1e-10


@dataclass(frozen=True)
class Cut:
    labels: Ints
    """Each row's cluster: from 0, by falling size, ties by first row."""
    node_clusters: Ints
    """Each node's cluster, or -1 above the cut."""
    height: float
    """Where to draw the cut."""
    colours: Ints
    """Each cluster's colour, from 0. When a cluster splits, its larger part keeps the colour."""
    splits_tie: bool
    """Whether the cut undoes one merge and keeps another of the same height."""


def cut(Z: ArrayLike, k: int | None = None, height: float | None = None) -> Ints:
    """Cut a tree into clusters. Give either `k` or `height`.

    Parameters
    ----------
    Z : array_like
        A linkage matrix.
    k : int, optional
        Undoes the last k - 1 merges, and so always gives k clusters.
    height : float, optional
        Keeps each subtree whose merges are all at or below it.

    Returns
    -------
    ndarray
        Each row's cluster, from 0 and by falling size.

    Examples
    --------
    >>> cut([[0, 1, 1, 2], [2, 3, 3, 3]], k=2)
    array([0, 0, 1])
    """
    return finish(cut_tree(as_tree(Z), k, height)).labels


def cut_tree(tree: Floats, k: int | None = None, height: float | None = None) -> Work[Cut]:
    """`cut`, with all that a drawing needs. `tree` is trusted to be a linkage matrix."""
    count = len(tree) + 1
    if k is not None and height is None:
        kept, height, splits_tie = _at_count(tree[:, 2], k)
    elif height is not None and k is None:
        kept, splits_tie = _at_height(tree[:, 2], children_of(tree), height), False
    else:
        raise CoveyError("Give either k or a height to cut the tree at, and not both.")

    yield Progress(_STAGE, 0)
    node_colours = np.zeros(2 * count - 1, np.int64)
    loops.colour_nodes(np.ascontiguousarray(tree), kept, node_colours)
    colours = size_order(node_colours[:count])
    node_clusters = renumbered(node_colours, colours)
    node_clusters[count:][~kept] = -1
    return Cut(node_clusters[:count], node_clusters, float(height), colours, splits_tie)


def _at_count(heights: Floats, k: int) -> tuple[Flags, float, bool]:
    count = len(heights) + 1
    if not isinstance(k, Integral) or not 1 <= k <= count:
        raise CoveyError(f"k must be a whole number from 1 to {count:,}, the number of rows, not {k!r}.")
    merges = count - int(k)
    below = heights[:merges].max(initial=0)
    above = heights[merges] if k > 1 else below
    splits_tie = 1 < k < count and math.isclose(heights[merges - 1], above, rel_tol=_TIE)
    return np.arange(count - 1) < merges, max(below, (below + above) / 2), splits_tie


def _at_height(heights: Floats, children: Nodes, height: float) -> Flags:
    if not isinstance(height, Real) or not 0 <= height < math.inf:
        raise CoveyError(f"The height to cut at must be a number from 0 up, not {height!r}.")
    kept = np.concatenate([np.ones(len(heights) + 1, dtype=np.bool_), heights <= height])
    merges = kept[len(heights) + 1 :]
    # Where heights fall, a low merge may sit on top of one that is too high.
    for merge in np.flatnonzero(merges & ~np.logical_and.accumulate(merges)):
        merges[merge] = kept[children[merge]].all()
    return merges
