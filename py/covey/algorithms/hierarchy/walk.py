"""Walks over a whole tree at once. Each pass doubles the steps taken, so even a chain needs few passes."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from covey.arrays import Floats
from covey.errors import CoveyError

# Node numbers are small, and NumPy indexes fastest with its own type.
Nodes = NDArray[np.intp]


def as_tree(Z: ArrayLike) -> Floats:
    """`Z` as a linkage matrix, checked."""
    remedy = "Give the (n - 1) x 4 matrix that covey.linkage returns."
    try:
        tree = np.asarray(Z, dtype=np.float64)
    except (TypeError, ValueError) as error:
        raise CoveyError(f"The tree is not an array of numbers ({error}). {remedy}") from error
    if tree.ndim != 2 or tree.shape[1] != 4 or len(tree) == 0:
        raise CoveyError(f"An array of shape {tree.shape} is not a tree. {remedy}")
    if not (
        np.isfinite(tree).all()
        and np.array_equal(np.sort(tree[:, :2], axis=None), np.arange(2 * len(tree)))
        and (tree[:, :2].max(axis=1) <= len(tree) + np.arange(len(tree))).all()
        and np.array_equal(node_sizes(tree)[children_of(tree)].sum(axis=1), tree[:, 3])
    ):
        raise CoveyError(f"The merges do not make a tree: their nodes, heights or sizes are wrong. {remedy}")
    return tree


def children_of(tree: Floats) -> Nodes:
    return tree[:, :2].astype(np.intp)


def node_sizes(tree: Floats) -> Nodes:
    """The number of leaves under each node."""
    return np.concatenate([np.ones(len(tree) + 1, dtype=np.intp), tree[:, 3].astype(np.intp)])


def parents_of(tree: Floats) -> Nodes:
    """Each node's parent. The root is its own."""
    parents = np.full(2 * len(tree) + 1, 2 * len(tree), dtype=np.intp)
    parents[children_of(tree)] = np.arange(len(tree) + 1, len(parents))[:, None]
    return parents


def sum_to_root(parents: Nodes, values: Nodes) -> Nodes:
    """For each node, the sum of `values` over itself and its ancestors. The root's value must be 0."""
    while parents.min() < len(parents) - 1:
        values, parents = values + values.take(parents), parents.take(parents)
    return values


def first_positions(tree: Floats) -> Nodes:
    """Where each node's leaves begin, when every merge draws its first child first."""
    children = children_of(tree)
    skipped = np.zeros(2 * len(tree) + 1, dtype=np.intp)
    skipped[children[:, 1]] = node_sizes(tree)[children[:, 0]]
    return sum_to_root(parents_of(tree), skipped)
