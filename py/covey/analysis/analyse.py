"""Table + Recipe -> Result, in stages that a cache can keep."""

import json
from dataclasses import replace
from hashlib import blake2b
from typing import TYPE_CHECKING, Any

from covey.algorithms.base import Algorithm, Model
from covey.algorithms.merged import merged
from covey.analysis.cache import Cache, cells_of
from covey.analysis.result import Result
from covey.errors import CoveyError
from covey.prepare.prepare import Prepared, prepare
from covey.prepare.propose.proposal import propose, shaping_of, sheet_means_columns
from covey.prepare.recipe.defaults import asks_for_auto, default_algorithm, with_distance, with_parameters
from covey.prepare.recipe.recipe import AUTO, Recipe
from covey.tables.read import as_table
from covey.tables.table import Table
from covey.work import Work, finish, in_parts, stretch

if TYPE_CHECKING:
    from covey.assess.judge.survey import Survey

_SURVEY_CELLS = 2_000_000


def cluster(data: Any, **choices: Any) -> Result:
    """Find the groups in a table.

    Parameters
    ----------
    data : DataFrame, path or array-like
        A pandas, Polars or Arrow frame, a `Table`, or anything else that `read_table` takes.
    **choices
        The fields of `Recipe`, such as `algorithm`, `k`, `columns`, `scale` and `sheet`. With neither an
        algorithm nor a k, Auto chooses both. A k alone means k-means.

    Returns
    -------
    Result
        Its `recipe` has every default filled in, and gives the same clusters when run again.

    Raises
    ------
    CoveyError
        If the data cannot be clustered as asked. The message names the cause and a remedy.

    See Also
    --------
    analyse : The same, with the choices as a Recipe.
    show : The same, with figures and controls in a notebook.

    Examples
    --------
    >>> import covey
    >>> covey.cluster({"x": [1, 2, 8, 9, 10]}, k=2).clusters
    [2, 2, 1, 1, 1]
    """
    recipe = Recipe.from_values(choices)
    table = as_table(data, recipe.reading)
    if (
        "transpose" not in choices
        and asks_for_auto(table, recipe)
        and finish(sheet_means_columns(table, recipe))
    ):
        recipe = replace(recipe, transpose=True)
    return analyse(table, recipe)


def analyse(table: Any, recipe: Recipe | None = None) -> Result:
    """Cluster a table as a Recipe says.

    Parameters
    ----------
    table : Table, DataFrame, path or array-like
        A `Table`, or anything that `read_table` takes.
    recipe : Recipe, optional
        Whatever it leaves open gets its default. With neither an algorithm nor a k, Auto chooses both.

    Returns
    -------
    Result
        Its `recipe` has every default filled in, and gives the same clusters when run again.

    See Also
    --------
    cluster : The same, with the choices as keywords.

    Examples
    --------
    >>> import covey
    >>> covey.analyse({"x": [1, 2, 8, 9, 10]}, covey.Recipe(k=2)).clusters
    [2, 2, 1, 1, 1]
    """
    recipe = recipe or Recipe()
    if not isinstance(recipe, Recipe):
        raise CoveyError("analyse takes its choices as a Recipe, such as covey.Recipe(k=3).")
    return finish(run_analysis(as_table(table, recipe.reading), recipe))


def run_analysis(table: Table, recipe: Recipe, cache: Cache | None = None) -> Work[Result]:
    """`table` must have been read as `recipe.reading` says."""
    kept, cells = cache or Cache(), cells_of(table)
    return (yield from kept.get("result", (table, _key(recipe)), cells, lambda: _run(table, recipe, kept)))


def prepared_for(table: Table, recipe: Recipe, cache: Cache) -> Work[tuple[Prepared, str]]:
    """The matrix to cluster, and the `key` of its Result."""
    early = replace(recipe.up_to("prepare"), algorithm=default_algorithm(table, recipe))
    return cache.get("matrix", (table, _key(early)), cells_of(table), lambda: _prepare(table, early, cache))


def _run(table: Table, recipe: Recipe, cache: Cache) -> Work[Result]:
    prepared, key = yield from prepared_for(table, recipe, cache)
    is_open = recipe.algorithm in (None, AUTO) and prepared.recipe.algorithm == "kmeans"
    if prepared.shaped.links and (is_open or recipe.algorithm == "graph"):
        # A network's groups are its communities, by plain modularity. That leaves Auto nothing to choose.
        resolution = 1 if recipe.resolution is None else recipe.resolution
        recipe = replace(recipe, algorithm="graph", resolution=resolution)
        prepared, key = yield from prepared_for(table, recipe, cache)
    if not asks_for_auto(table, recipe):
        return (yield from cluster_prepared(table, recipe, prepared, key, cache))
    from covey.analysis.auto.choose import allowed, calls_for_motifs, explain, pick
    from covey.assess.judge.rule import change_to

    asked = recipe
    if is_open and recipe.metric is None and calls_for_motifs(prepared):
        recipe = replace(recipe, algorithm=AUTO, metric="motifs")
        prepared, key = yield from prepared_for(table, recipe, cache)
    if len(algorithms := allowed(prepared, recipe)) == 1:
        algorithms[0].check(prepared.dataset)
    survey = yield from survey_for(prepared, key, cache)
    picked = yield from pick(prepared, recipe, survey)
    change = change_to(picked.algorithm, prepared.recipe)
    pinned = replace(recipe.changed(change), merge=recipe.merge)
    settled = with_distance(prepared.table, prepared.recipe.changed(change))
    result = yield from _clustered(table, pinned, replace(prepared, recipe=settled), key, cache)
    choice = yield from explain(picked, result.prepared, survey, result.labels)
    return (yield from _checked(replace(result, auto=choice, put_to_auto=asked, survey=survey), cache))


def survey_for(prepared: Prepared, key: str, cache: Cache) -> "Work[Survey]":
    """It is the same whatever the clusters, so it is kept while the method and k change."""
    from covey.assess.judge.survey import survey_table

    return cache.get("survey", key, _SURVEY_CELLS, lambda: survey_table(prepared.dataset))


def cluster_prepared(
    table: Table, asked: Recipe, prepared: Prepared, key: str, cache: Cache, saved: Model | None = None
) -> Work[Result]:
    """Takes the steps after preparing. A Model `saved` by a project serves while it applies."""
    return (yield from _checked((yield from _clustered(table, asked, prepared, key, cache, saved)), cache))


def _checked(result: Result, cache: Cache) -> Work[Result]:
    if not result.recipe.check:
        return result
    result = replace(result, survey=(yield from survey_for(result.prepared, result.key, cache)))
    return replace(result, checked=(yield from result.assess()))


def _clustered(
    table: Table, asked: Recipe, prepared: Prepared, key: str, cache: Cache, saved: Model | None = None
) -> Work[Result]:
    recipe, unused = with_parameters(replace(prepared.recipe, **asked.choices_after("prepare")))
    prepared = replace(prepared, recipe=recipe, notes=list(dict.fromkeys([*prepared.notes, *unused])))
    algorithm = recipe.method
    if recipe.k == "auto" and not algorithm.finds_k:
        from covey.assess.judge.sweep import suggest_k

        sweep = yield from suggest_k((yield from survey_for(prepared, key, cache)), algorithm)
        algorithm = algorithm.with_k(sweep.k)
        prepared = replace(prepared, notes=[*prepared.notes, sweep.sentence])
    model = merged((yield from _fit(algorithm, prepared, key, cache, saved)), recipe.merged)
    prepared = replace(prepared, recipe=replace(recipe, **vars(model.algorithm)))
    return Result(table, asked, prepared, key, model)


def _fit(
    algorithm: Algorithm, prepared: Prepared, key: str, cache: Cache, saved: Model | None
) -> Work[Model]:
    """From an earlier Model, if only the cut differs."""
    data, model = prepared.dataset, saved
    if model is None or model.algorithm.uncut != algorithm.uncut:
        size = cells_of(prepared.table) if algorithm.builds_tree else cells_of(prepared.table) // 4
        model = yield from cache.get("model", (key, algorithm.uncut), size, lambda: algorithm.fit(data))
    if all(getattr(model.algorithm, name) == getattr(algorithm, name) for name in algorithm.cut_parameters):
        return model
    return (yield from algorithm.recut(model, data))


def _prepare(table: Table, recipe: Recipe, cache: Cache) -> Work[tuple[Prepared, str]]:
    """With a digest of all that decides the clusters, so that a new label or truth redoes none of it."""
    shaping = shaping_of(recipe)
    proposing = cache.get(
        "proposal", (table, _key(shaping)), cells_of(table), lambda: propose(table, shaping)
    )
    prepared = yield from prepare(table, recipe, (yield from stretch(proposing, 0, 0.1)))
    data, matrix = prepared.dataset, prepared.matrix
    digest = blake2b(repr((matrix.shape, data.metric.name)).encode(), digest_size=16)
    for extra in (prepared.rows, data.categorical, data.column_weights):
        digest.update(b"" if extra is None else extra.data)
    yield from stretch(
        in_parts(len(matrix), matrix.shape[1], lambda part: digest.update(matrix[part].data)), 1, 1
    )
    return prepared, digest.hexdigest()


def _key(recipe: Recipe) -> str:
    return json.dumps(recipe.to_values(), sort_keys=True)
