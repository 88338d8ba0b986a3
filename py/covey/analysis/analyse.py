"""Table + Recipe -> Result, in stages that a cache can keep."""

import json
from dataclasses import fields, replace
from hashlib import blake2b
from typing import Any

import numpy as np

from covey.algorithms.hierarchy.build import build_tree
from covey.algorithms.hierarchy.cut import cut_tree
from covey.algorithms.kmeans.fit import KMeansFit, distinct_rows, fit_kmeans
from covey.analysis.cache import Cache, cells_of
from covey.analysis.result import Result
from covey.arrays import Floats
from covey.chunks import in_parts, stretch
from covey.errors import CoveyError
from covey.prepare.draft import row_names
from covey.prepare.prepare import Prepared, prepare
from covey.prepare.recipe.defaults import algorithm_for
from covey.prepare.recipe.recipe import Recipe
from covey.tables.table import Table, check_table
from covey.wording import counted, quoted_list
from covey.work import Work, finish

DEFAULT_K = 3


def analyse(table: Table, recipe: Recipe | None = None) -> Result:
    """Clusters a table from `read_table`. Whatever the Recipe leaves open gets its default."""
    recipe = recipe or Recipe()
    check_table(table, "analyse")
    if not isinstance(recipe, Recipe):
        raise CoveyError("analyse takes its choices as a Recipe, such as covey.Recipe(k=3).")
    for name in (field.name for field in fields(recipe.reading)):
        asked = getattr(recipe, name)
        if asked is not None and asked != getattr(table.reading, name):
            raise CoveyError(
                f"The Recipe has {name}={asked!r}, but the table was already read another way. "
                f"Read it with covey.read_table(path, {name}={asked!r})."
            )
    return finish(run_analysis(table, recipe))


def run_analysis(table: Table, recipe: Recipe, cache: Cache | None = None) -> Work[Result]:
    """`table` must have been read as `recipe.reading` says."""
    kept, cells = cache or Cache(), cells_of(table)
    return (yield from kept.get("result", (table, _key(recipe)), cells, lambda: _run(table, recipe, kept)))


def _run(table: Table, recipe: Recipe, cache: Cache) -> Work[Result]:
    is_tree, cells = algorithm_for(table, recipe) == "tree", cells_of(table)
    late: dict[str, Any] = {"k": recipe.k, "seed": recipe.seed, "check": recipe.check}
    if is_tree:
        late["height"] = recipe.height
    early = Recipe.from_values(
        {**recipe.to_values(), **dict.fromkeys(late), "algorithm": "tree" if is_tree else "kmeans"}
    )
    prepared, key = yield from cache.get(
        "matrix", (table, _key(early)), cells, lambda: _prepare(table, early)
    )
    prepared = replace(prepared, recipe=replace(prepared.recipe, **late))
    linkage = (yield from cache.get("tree", key, cells, lambda: _tree(prepared))) if is_tree else None
    return (yield from cluster(table, recipe, prepared, key, cache, linkage))


def cluster(
    table: Table,
    asked: Recipe,
    prepared: Prepared,
    key: str,
    cache: Cache,
    linkage: Floats | None = None,
    fit: KMeansFit | None = None,
) -> Work[Result]:
    """Cuts `linkage`, or else runs k-means, unless a saved project has its `fit` already."""
    prepared = yield from _with_k(prepared, linkage)
    recipe, notes = prepared.recipe, list(prepared.notes)
    k = recipe.k if isinstance(recipe.k, int) else None

    if linkage is not None:
        cut = yield from cut_tree(linkage, k=k, height=recipe.height)
        if cut.splits_tie:
            notes.append(
                f"The cut into {counted(k or 0, 'cluster')} falls between merges of equal height, "
                "so another split would be just as good."
            )
        result = Result(table, asked, prepared, key, cut.labels, notes, linkage=linkage, cut=cut)
    else:
        fit = fit or (
            yield from cache.get(
                "fit",
                (key, k, recipe.seed),
                cells_of(table) // 4,
                lambda: fit_kmeans(prepared.matrix, k or 1, seed=recipe.seed),
            )
        )
        if not fit.converged:
            notes.append(f"k-means was stopped after {fit.steps:,} steps, while some rows were still moving.")
        result = Result(table, asked, prepared, key, fit.labels, notes, fit=fit)
    if not recipe.check:
        return result
    from covey.assess.verdict import assess

    return replace(result, verdict=(yield from assess(prepared, result.labels, linkage)))


def _prepare(table: Table, recipe: Recipe) -> Work[tuple[Prepared, str]]:
    """With a digest of all that decides the clusters, so that a new label or truth redoes none of it."""
    prepared = yield from prepare(table, recipe)
    matrix, settled = prepared.matrix, prepared.recipe
    digest = blake2b(repr((matrix.shape, settled.linkage, settled.metric)).encode(), digest_size=16)
    for extra in (prepared.rows, prepared.categorical, prepared.weights):
        digest.update(b"" if extra is None else extra.data)
    yield from stretch(
        in_parts(len(matrix), matrix.shape[1], lambda part: digest.update(matrix[part].data)), 1, 1
    )
    return prepared, digest.hexdigest()


def _with_k(prepared: Prepared, linkage: Floats | None) -> Work[Prepared]:
    recipe = prepared.recipe
    if recipe.k == "auto":
        from covey.assess.selection.choose_k import suggest_k

        sweep = yield from suggest_k(prepared, linkage)
        return replace(prepared, recipe=replace(recipe, k=sweep.k), notes=[*prepared.notes, sweep.sentence])
    if recipe.k is not None or recipe.height is not None:
        return prepared
    if linkage is None:
        distinct = distinct_rows(prepared.matrix, DEFAULT_K)
    else:
        distinct = 1 + int(np.count_nonzero(linkage[:, 2]))
    return replace(prepared, recipe=replace(recipe, k=min(DEFAULT_K, distinct)))


def _tree(prepared: Prepared) -> Work[Floats]:
    recipe = prepared.recipe
    return build_tree(
        prepared.matrix,
        str(recipe.linkage),
        str(recipe.metric),
        categorical=prepared.categorical,
        weights=prepared.weights,
        name_row=lambda point: quoted_list(row_names(prepared.table, prepared.rows[[point]])),
    )


def _key(recipe: Recipe) -> str:
    return json.dumps(recipe.to_values(), sort_keys=True)
