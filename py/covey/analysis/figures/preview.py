"""The rows before they have clusters, for the page to draw while Auto chooses."""

from dataclasses import dataclass, replace

import numpy as np

from covey.algorithms.base import Model
from covey.analysis.analyse import prepared_for
from covey.analysis.cache import Cache
from covey.analysis.figures.scatter import Scatter, scatter
from covey.analysis.figures.summary import Analysis, summarise
from covey.analysis.result import Result
from covey.labels import NOISE
from covey.prepare.recipe.recipe import Recipe
from covey.tables.table import Table
from covey.work import Work


@dataclass(frozen=True)
class Unclustered:
    analysis: Analysis
    """With no cluster. Every label is -1, though none is counted as noise."""
    scatter: Scatter


def preview(table: Table, recipe: Recipe, cache: Cache) -> Work[Unclustered]:
    """The result needs this matrix and this projection too, and finds them in `cache`."""
    prepared, key = yield from prepared_for(table, recipe, cache)
    model = Model(algorithm=prepared.recipe.method, labels=np.full(len(prepared.rows), NOISE, np.int64))
    result = Result(table, recipe, prepared, key, model)
    analysis = yield from summarise(result, cache)
    analysis = replace(analysis, clusters=replace(analysis.clusters, noise=0))
    return Unclustered(analysis, (yield from scatter(result, cache, {})))
