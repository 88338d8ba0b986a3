"""The lines and the map, which most first results do not wait for."""

from covey.analysis.figures.display import Display
from covey.analysis.figures.lines import Lines
from covey.analysis.figures.lines import lines as draw_lines
from covey.analysis.figures.map import neighbour_map
from covey.analysis.figures.scatter import Scatter
from covey.engine.operation import operation
from covey.engine.requests import Data
from covey.engine.stages import cache_for, result_for
from covey.prepare.recipe.values import RecipeValues
from covey.work import Work


@operation
def lines(data: Data, recipe: RecipeValues, display: Display) -> Work[Lines]:
    result = yield from result_for(data, recipe)
    return (yield from draw_lines(result, (yield from cache_for(data, recipe)), display))


@operation
def map(data: Data, recipe: RecipeValues, display: Display) -> Work[Scatter]:
    """Its partial answers show the map settling."""
    result = yield from result_for(data, recipe)
    return (yield from neighbour_map(result, (yield from cache_for(data, recipe)), display))
