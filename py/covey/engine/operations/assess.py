"""The verdict, and each of its checks apart, so that the page asks only for what it shows."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import TypeVar

from covey.algorithms.base import Model
from covey.analysis.result import Result
from covey.assess.scores.external import Truth, compare
from covey.assess.scores.internal import Scores, score
from covey.assess.selection.choose_k import Sweep, suggest_k
from covey.assess.selection.sensitivity import Settings, try_settings
from covey.assess.separation.sample import DensitySample, density_sample
from covey.assess.verdict import Assessment, assess
from covey.engine.operation import operation
from covey.engine.requests import Data
from covey.engine.stages import cache_for, result_for
from covey.errors import CoveyError
from covey.prepare.prepare import Prepared
from covey.prepare.recipe.values import RecipeValues
from covey.prepare.steps.encoders.text import ONLY_A_MAP
from covey.work import Progress, Work, as_part, relayed

T = TypeVar("T")
CHECKING = "Checking the clusters"
_DENSITY_CELLS = 2_000_000


@operation
def verdict(data: Data, recipe: RecipeValues, names: Sequence[str] = ()) -> Work[Assessment]:
    """Partial answers come once the gaps are known, and then as the resamples add up."""

    def with_names(report: Progress) -> Progress:
        early = report.partial
        return replace(report, partial=early.worded(names)) if isinstance(early, Assessment) else report

    work = _cached_check("verdict", data, recipe, lambda r: _with_density(data, recipe, r, assess))
    return (yield from relayed(work, with_names)).worded(names)


@operation
def settings(data: Data, recipe: RecipeValues, names: Sequence[str] = ()) -> Work[Settings]:
    """Partial answers come with each setting."""
    has_gap = (yield from as_part(verdict(data, recipe), CHECKING, 0, 0)).gaps.found
    tried = yield from _cached_check(
        "settings", data, recipe, lambda r: try_settings(r.prepared, r.model, has_gap)
    )
    return tried.worded(names)


@operation
def sweep(data: Data, recipe: RecipeValues) -> Work[Sweep]:
    return _cached_check(
        "sweep", data, recipe, lambda r: _with_density(data, recipe, r, suggest_k), any_k=True
    )


@operation
def scores(data: Data, recipe: RecipeValues) -> Work[Scores]:
    return _cached_check("scores", data, recipe, lambda r: score(r.prepared, r.model))


@operation
def truth(data: Data, recipe: RecipeValues, column: str | None = None) -> Work[Truth]:
    """Without `column`: the Recipe's truth, else the describing category that matches best."""
    result = yield from result_for(data, recipe)
    return (yield from compare(result.prepared, result.labels, column))


def _with_density(
    data: Data,
    recipe: RecipeValues,
    result: Result,
    check: Callable[[Prepared, Model, DensitySample], Work[T]],
) -> Work[T]:
    """The rows' density is the same whatever their clusters, so it is kept while k moves."""
    cache, prepared = (yield from cache_for(data, recipe)), result.prepared
    tested = yield from cache.get("density", result.key, _DENSITY_CELLS, lambda: density_sample(prepared))
    return (yield from check(prepared, result.model, tested))


def _cached_check(
    stage: str, data: Data, recipe: RecipeValues, check: Callable[[Result], Work[T]], any_k: bool = False
) -> Work[T]:
    result = yield from result_for(data, recipe)
    if result.prepared.text_map:
        raise CoveyError(ONLY_A_MAP)
    choices = result.recipe.to_values() | (dict.fromkeys(["k", "height", "merge"]) if any_k else {})
    # The digest covers the numbers, but the checks also quote the columns by name.
    names = tuple(feature.column for feature in result.prepared.features)
    key = result.key, names, repr(sorted(item for item in choices.items() if item[1] is not None))
    cache = yield from cache_for(data, recipe)
    return (yield from cache.get(stage, key, 3 * len(result.labels), lambda: check(result)))
