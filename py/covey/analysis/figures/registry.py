"""Which figures a result has, which of them comes first, and how each is made."""

from importlib import import_module

from covey.analysis.cache import Cache
from covey.analysis.figures.display import Display
from covey.analysis.figures.places import is_places
from covey.analysis.figures.plane import hides_clusters
from covey.analysis.figures.scatter import first_plane
from covey.analysis.figures.values import numeric_features
from covey.analysis.result import Result
from covey.prepare.prepare import Prepared
from covey.prepare.propose.registry import kind_of
from covey.work import Work

# Each figure's function, in the module of the figure's name. The first result waits for none but its own.
FIGURES = {
    "dendrogram": "row_strips",
    "scatter": "scatter",
    "map": "neighbour_map",
    "lines": "lines",
    "heatmap": "heatmap",
    "describe": "description",
}
# With fewer rows, each has most of the others for neighbours, and the map says nothing.
_LEAST_MAP_ROWS = 30
# A longer table's map takes many times as long as its clusters, so it waits to be asked for.
_MOST_FIRST_MAP_ROWS = 30_000
# Two columns are a scatter, and a chart has no pixels for more than some thousands.
_LINE_COLUMNS = range(3, 5001)


def draw(figure: str, result: Result, cache: Cache, display: Display) -> Work[object]:
    """What the view of `figure`, one of `figures_of`, needs beside the `Analysis`."""
    name = FIGURES[figure]
    work: Work[object] = getattr(import_module(f"{__package__}.{figure}"), name)(result, cache, display)
    return work


def figures_of(result: Result, cache: Cache) -> Work[list[str]]:
    """The figures that suit `result`. The one to show, unless the user chose, comes first."""
    prepared = result.prepared
    is_flat = prepared.matrix.shape[1] <= 2 or is_places(prepared)
    numbers = len(numeric_features(prepared))
    suits = {
        "dendrogram": result.linkage is not None,
        "map": len(prepared.rows) >= _LEAST_MAP_ROWS and not is_flat,
        "lines": not is_flat and numbers in _LINE_COLUMNS,
    }
    if prepared.texts:  # They have no axes, and no values to shade.
        suits |= {"map": True, "scatter": numbers > 1 and not prepared.text_map, "heatmap": numbers > 0}
    figures = [figure for figure in FIGURES if suits.get(figure, True)]
    first = yield from _first_figure(result, cache, figures)
    return sorted(figures, key=lambda figure: figure != first)


def _first_figure(result: Result, cache: Cache, figures: list[str]) -> Work[str]:
    if "dendrogram" in figures and _is_about_the_tree(result):
        return "dendrogram"
    if (proposed := kind_of(result.recipe).figure) in figures and result.prepared.shaped.has_file_rows:
        return str(proposed)
    is_map_quick = "map" in figures and len(result.labels) <= _MOST_FIRST_MAP_ROWS
    if result.prepared.texts:
        return "map" if is_map_quick else "describe"
    is_one_column = len(result.prepared.features) == 1
    if len(result.sizes) > 1 and (is_one_column or _is_mostly_categories(result.prepared)):
        return "describe"
    if is_map_quick and (yield from hides_clusters(result, (yield from first_plane(result, cache))[0])):
        return "map"
    return "scatter"


def _is_about_the_tree(result: Result) -> bool:
    """A tree that Covey only used to find the groups says less about them than the points do."""
    asked, prepared = result.asked, result.prepared
    if any(column.role == "picture" for column in prepared.table.columns):
        return True
    is_chosen = asked.algorithm == result.recipe.algorithm or asked.linkage or asked.height is not None
    return not result.model.algorithm.finds_k and bool(
        (is_chosen and not result.auto) or not prepared.features
    )


def _is_mostly_categories(prepared: Prepared) -> bool:
    """A picture of their points would show only which combinations of levels occur."""
    flags = prepared.dataset.indicators
    kinds = {
        feature.column: feature.coded or (flags is not None and flags[line])
        for line, feature in enumerate(prepared.features)
    }
    return 2 * sum(kinds.values()) > len(kinds)
