"""The verdict, and each of its checks apart, so that the page asks only for what it shows."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from covey.analysis.analyse import survey_for
from covey.analysis.result import Result
from covey.assess.judge.sweep import Sweep, suggest_k
from covey.assess.scores.external import Truth, compare
from covey.assess.scores.internal import Scores, score
from covey.assess.sensitivity import Settings, try_settings
from covey.assess.verdict import Assessment
from covey.engine.engine import operation
from covey.engine.stages import Data, cached_result_for, result_for
from covey.errors import CoveyError
from covey.prepare.recipe.recipe import RecipeValues
from covey.prepare.steps.encoders.text import ONLY_A_MAP
from covey.work import Progress, T, Work, relayed

CHECKING = "Checking the clusters"


@operation
def verdict(data: Data, recipe: RecipeValues, names: Sequence[str] = ()) -> Work[Assessment]:
    """Partial answers come once the gaps are known, and then the stability."""

    def with_names(report: Progress) -> Progress:
        early = report.partial
        return replace(report, partial=early.worded(names)) if isinstance(early, Assessment) else report

    work = _cached_check("verdict", data, recipe, Result.assess, surveyed=True)
    return (yield from relayed(work, with_names)).worded(names)


@operation
def settings(data: Data, recipe: RecipeValues, names: Sequence[str] = ()) -> Work[Settings]:
    """Partial answers come with each setting."""
    tried = yield from _cached_check("settings", data, recipe, lambda r: try_settings(r.prepared, r.model))
    return tried.worded(names)


@operation
def sweep(data: Data, recipe: RecipeValues) -> Work[Sweep]:
    def suggest(result: Result) -> Work[Sweep]:
        assert result.survey
        return suggest_k(result.survey, result.model.algorithm)

    return _cached_check("sweep", data, recipe, suggest, surveyed=True)


@operation
def scores(data: Data, recipe: RecipeValues) -> Work[Scores]:
    return _cached_check("scores", data, recipe, lambda r: score(r.prepared, r.model))


@operation
def truth(data: Data, recipe: RecipeValues, column: str | None = None) -> Work[Truth]:
    """Without `column`: the Recipe's truth, else the describing category that matches best."""
    result = yield from result_for(data, recipe)
    return (yield from compare(result.prepared, result.labels, column))


def _cached_check(
    stage: str, data: Data, recipe: RecipeValues, check: Callable[[Result], Work[T]], surveyed: bool = False
) -> Work[T]:
    result, cache = yield from cached_result_for(data, recipe)
    if result.prepared.text_map:
        raise CoveyError(ONLY_A_MAP)
    choices = result.recipe.to_values() | {"auto": bool(result.auto)}
    # The digest covers the numbers, but the checks also quote the columns by name.
    names = tuple(feature.column for feature in result.prepared.features)
    key = result.key, names, repr(sorted(item for item in choices.items() if item[1] is not None))
    if surveyed:
        result = replace(result, survey=(yield from survey_for(result.prepared, result.key, cache)))
    return (yield from cache.get(stage, key, 3 * len(result.labels), lambda: check(result)))
