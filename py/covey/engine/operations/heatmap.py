"""The heatmap, which the first result does not wait for."""

from covey.analysis.figures.display import Display
from covey.analysis.figures.heatmap import Heatmap, heatmap
from covey.engine.operation import operation
from covey.engine.requests import Data
from covey.engine.stages import cache_for, result_for
from covey.prepare.recipe.values import RecipeValues
from covey.project.project import NamedFile
from covey.work import Work


@operation
def figure(data: Data, recipe: RecipeValues, display: Display | None = None) -> Work[Heatmap]:
    result = yield from result_for(data, recipe)
    return (yield from heatmap(result, (yield from cache_for(data, recipe)), display or {}))


@operation
def column_clusters(data: Data, recipe: RecipeValues, k: int) -> Work[NamedFile]:
    """A CSV of the clusters that the heatmap's tree of columns is cut into."""
    from covey.export.formats import FORMATS, write_sheet
    from covey.export.naming import name_for
    from covey.export.tables.columns import column_sheet

    sheet = column_sheet((yield from result_for(data, recipe)), (yield from cache_for(data, recipe)), k)
    name = name_for(data["file"].name, "-column-clusters.csv")
    return NamedFile(name, FORMATS["csv"].media_type, (yield from write_sheet("csv", sheet)))
