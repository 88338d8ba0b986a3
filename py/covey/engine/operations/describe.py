"""The clusters in brief."""

from covey.analysis.figures.describe import profiles_of
from covey.assess.describe.profiles import Profiles
from covey.engine.operation import operation
from covey.engine.requests import Data
from covey.engine.stages import cache_for, result_for
from covey.prepare.recipe.values import RecipeValues
from covey.work import Work


@operation
def profiles(data: Data, recipe: RecipeValues) -> Work[Profiles]:
    result = yield from result_for(data, recipe)
    return (yield from profiles_of(result, (yield from cache_for(data, recipe))))
