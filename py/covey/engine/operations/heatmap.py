"""The heatmap, which the first result does not wait for."""

from collections.abc import Sequence

from covey.analysis.figures.heatmap import Heatmap, heatmap
from covey.engine.operation import operation
from covey.engine.requests import Data
from covey.engine.stages import cache_for, result_for
from covey.prepare.recipe.values import RecipeValues
from covey.work import Work


@operation
def figure(data: Data, recipe: RecipeValues, strips: Sequence[str] | None = None) -> Work[Heatmap]:
    result = yield from result_for(data, recipe)
    return (yield from heatmap(result, (yield from cache_for(data, recipe)), strips))
