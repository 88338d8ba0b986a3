"""The tree, with its leaves ordered for drawing, and the strips beside them."""

from dataclasses import dataclass

import numpy as np

from covey.algorithms.hierarchy.order import arrange
from covey.analysis.cache import Cache
from covey.analysis.figures.display import Display
from covey.analysis.figures.shading import Strips, strips_for
from covey.analysis.result import Result
from covey.arrays import Floats, Ints
from covey.work import Work


@dataclass(frozen=True)
class Tree:
    """Nodes are numbered as in SciPy: the n leaves, then one for each merge."""

    key: str
    """The same for as long as only the cut moves."""
    linkage: Floats
    """(n - 1) x 4. Each merge lists first the child that is drawn first."""
    node_clusters: Ints
    """For each node, the index of its cluster, or -1 above the cut."""
    cut_height: float | None
    """Absent if the clusters are not those of one level cut."""


def row_strips(result: Result, cache: Cache, display: Display) -> Work[Strips]:
    """Only those that the user chose. The tree itself is part of the `Analysis`."""
    of_columns = result.prepared.table.column_annotations
    wanted = [name for name in display.get("strips", ()) if name not in of_columns]
    return strips_for(result.prepared, [], wanted)


def drawn_tree(result: Result, cache: Cache) -> Work[Tree | None]:
    linkage, tree = (yield from drawn_linkage(result, cache)), result.model.dendrogram
    if linkage is None or tree is None:
        return None
    return Tree(result.tree_key, linkage, tree.node_clusters, tree.cut_height)


def drawn_linkage(result: Result, cache: Cache) -> Work[Floats | None]:
    """The same merges as `result.linkage`, each listing first the child that is drawn first."""
    data, linkage = result.prepared.dataset, result.linkage
    if linkage is None:
        return None

    def order_leaves() -> Work[Floats]:
        # In a tree of densities, most merges add one stray row. The best order would zigzag between them.
        if result.model.algorithm.finds_k:
            return _larger_first(linkage)
        return (yield from arrange(linkage, data))

    return (yield from cache.get("drawn tree", result.tree_key, linkage.size, order_leaves))


def _larger_first(linkage: Floats) -> Floats:
    sizes = np.append(np.ones(len(linkage) + 1), linkage[:, 3])[linkage[:, :2].astype(np.intp)]
    return np.where(sizes[:, :1] < sizes[:, 1:], linkage[:, [1, 0, 2, 3]], linkage)
