"""The rows, for the page to draw while Auto chooses. This is no Result, so nothing can keep or export it."""

from dataclasses import dataclass, replace

import numpy as np

from covey.algorithms.base import Model
from covey.algorithms.kmeans.fit import fit_kmeans
from covey.algorithms.kmeans.partition import nearest
from covey.analysis.analyse import prepared_for
from covey.analysis.cache import Cache
from covey.analysis.figures.scatter import Scatter, scatter
from covey.analysis.figures.summary import Analysis, drawn_clusters, summarise
from covey.analysis.result import Result
from covey.arrays import Floats, Ints, distinct_rows
from covey.labels import NOISE, renumbered
from covey.prepare.recipe.recipe import Recipe
from covey.randomness import Random
from covey.tables.table import Table
from covey.work import Work, as_part

# From about this many rows Auto takes over a second in a browser. They are also enough for a first guess.
_SLOW_ROWS, _MOST_GUESSED = 400, 8


@dataclass(frozen=True)
class Unclustered:
    analysis: Analysis
    """With provisional clusters, if Auto will be slow. Otherwise every label is -1, though none is noise."""
    scatter: Scatter


def preview(table: Table, recipe: Recipe, cache: Cache) -> Work[Unclustered]:
    """The result needs this matrix and this projection too, and finds them in `cache`."""
    prepared, key = yield from prepared_for(table, recipe, cache)
    model = Model(algorithm=prepared.recipe.method, labels=np.full(len(prepared.rows), NOISE, np.int64))
    result = Result(table, recipe, prepared, key, model)
    analysis, figure = (yield from summarise(result, cache)), (yield from scatter(result, cache, {}))
    if len(model.labels) >= _SLOW_ROWS:
        guessing = _first_guess(np.column_stack([figure.x, figure.y]), recipe.k)
        model = replace(model, labels=(yield from as_part(guessing, "Comparing methods", 0, 0)))
    clusters = replace(drawn_clusters(replace(result, model=model)), noise=0)
    return Unclustered(
        replace(analysis, labels=model.labels, clusters=clusters), replace(figure, anchors=None)
    )


def _first_guess(points: Floats, k: object) -> Work[Ints]:
    """k-means on the picture. Unless k is given, Calinski and Harabasz's index (1974) chooses it."""
    some = points[Random(0).integers(len(points), _SLOW_ROWS)]
    most, best, highest = distinct_rows(some, k if isinstance(k, int) else _MOST_GUESSED), some[:1], 0.0
    spread = float(some.var(axis=0).sum()) * len(some)
    for count in range(max(2, most) if isinstance(k, int) else 2, most + 1):
        fit = yield from fit_kmeans(some, count, effort="quick", restarts=1)
        if (index := (spread / (fit.inertia + 1e-9 * spread) - 1) / (count - 1)) > highest:
            best, highest = fit.centroids, index
    return renumbered(nearest(points, best)[0])
