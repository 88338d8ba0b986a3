"""The tree with its branches turned for drawing."""

from covey.algorithms.hierarchy.order import arrange
from covey.analysis.cache import Cache
from covey.analysis.result import Result
from covey.arrays import Floats
from covey.work import Work


def drawn_linkage(result: Result, cache: Cache) -> Work[Floats | None]:
    """The same merges as `result.linkage`, each listing first the child that is drawn first."""
    prepared, linkage = result.prepared, result.linkage
    if linkage is None:
        return None

    def turn() -> Work[Floats]:
        metric = str(prepared.recipe.metric)
        return arrange(
            linkage, prepared.matrix, metric, categorical=prepared.categorical, weights=prepared.weights
        )

    return (yield from cache.get("drawn tree", result.key, linkage.size, turn))
