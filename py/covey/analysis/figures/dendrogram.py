"""The tree, with its leaves ordered for drawing."""

from dataclasses import dataclass

from covey.algorithms.hierarchy.order import arrange
from covey.analysis.cache import Cache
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
        return arrange(
            linkage, data.matrix, data.metric.name, categorical=data.categorical, weights=data.column_weights
        )

    return (yield from cache.get("drawn tree", result.tree_key, linkage.size, order_leaves))
