"""The clustering and its figures."""

from covey.analysis.figures import preview as previews
from covey.analysis.figures.describe import profiles_of
from covey.analysis.figures.display import Display
from covey.analysis.figures.registry import draw
from covey.analysis.figures.summary import Analysis, summarise
from covey.assess.describe.profiles import Profiles
from covey.engine.engine import operation
from covey.engine.stages import Data, cache_for, cached_result_for, result_for, table_for
from covey.prepare.propose.base import Offer
from covey.prepare.recipe.defaults import asks_for_auto
from covey.prepare.recipe.recipe import Recipe, RecipeValues
from covey.wording import counted
from covey.work import Work


@operation
def analyse(data: Data, recipe: RecipeValues) -> Work[Analysis]:
    return (yield from summarise(*(yield from cached_result_for(data, recipe))))


@operation
def profiles(data: Data, recipe: RecipeValues) -> Work[Profiles]:
    """The clusters in brief."""
    return (yield from profiles_of(*(yield from cached_result_for(data, recipe))))


@operation
def levels(data: Data, recipe: RecipeValues) -> Work[list[Offer]]:
    """Auto's choice for `recipe` among its runners-up, one for each k, coarsest first."""
    result = yield from result_for(data, recipe)
    if not result.auto:
        return []
    own, broad = len(result.sizes), "groups" if result.auto.reason == "valleys" else "segments"
    changes = {each.k: each.change for each in result.auto.runners_up}
    changes[own] = {}  # Auto's own choice changes nothing.
    titles = {k: f"{k} broad {broad}" if k < own else f"{k} segments" for k in changes}
    titles[own] = counted(own, "cluster")
    return [Offer(titles[k], changes[k]) for k in sorted(changes)]


@operation
def preview(data: Data, recipe: RecipeValues) -> Work[previews.Unclustered | None]:
    """The rows with no clusters yet, if Auto is to choose."""
    table, asked = (yield from table_for(data, recipe)), Recipe.from_values(recipe)
    if not asks_for_auto(table, asked):
        return None
    return (yield from previews.preview(table, asked, (yield from cache_for(data, recipe))))


@operation
def figure(data: Data, recipe: RecipeValues, kind: str, display: Display | None = None) -> Work[object]:
    """What one kind of figure needs beyond the analysis: see `Figures`. A map's partial answers settle."""
    result, cache = yield from cached_result_for(data, recipe)
    return (yield from draw(kind, result, cache, display or {}))
