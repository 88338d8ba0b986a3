"""Format 1 stored no result with the work, nor did format 2 for a large file. This finds it again."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from covey.analysis.analyse import cluster_prepared
from covey.analysis.cache import Cache
from covey.analysis.result import Result
from covey.errors import CoveyError
from covey.prepare.draft import Draft, Shaped
from covey.prepare.plan import Plan, fit_steps
from covey.prepare.prepare import Prepared, as_prepared, prepare
from covey.prepare.recipe.defaults import calls_for_tree, with_distance, with_parameters
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.steps.base import Step
from covey.prepare.steps.distance import Inspect
from covey.prepare.steps.log import Log
from covey.prepare.steps.order import matrix_steps, table_steps
from covey.prepare.steps.rows import MostVariableColumns, MostVariableRows
from covey.tables.table import Table
from covey.work import Work


def format2_result(table: Table, settled: Recipe) -> Work[Result]:
    return (yield from _cluster(table, settled, (yield from prepare(table, settled)), Cache()))


def format1_result(table: Table, asked: Recipe) -> Work[Result]:
    """By the defaults and steps of its time. The Result's `asked` names the algorithm and the cut."""
    wants_tree = asked.linkage or asked.metric or asked.height is not None or asked.blanks == "pairwise"
    default = "tree" if wants_tree or calls_for_tree(table, asked) else "kmeans"
    asked, cache = replace(asked, algorithm=asked.algorithm or default), Cache()
    prepared = yield from _prepare(table, asked)
    if asked.k is None and asked.height is None:  # 3, or as many rows as differ.
        for k in (3, 2):
            with suppress(CoveyError):
                result = yield from _cluster(table, replace(asked, k=k), prepared, cache)
                if result.linkage is None or np.count_nonzero(result.linkage[:, 2]) >= k - 1:
                    return result
        asked = replace(asked, k=1)
    return (yield from _cluster(table, asked, prepared, cache))


def _cluster(table: Table, asked: Recipe, prepared: Prepared, cache: Cache) -> Work[Result]:
    """Random starts were drawn from the rows in the order of the file."""
    algorithm = with_parameters(replace(prepared.recipe, **asked.choices_after("prepare")))[0].method
    is_open = asked.k == "auto" and not algorithm.finds_k
    model = None if is_open else (yield from algorithm.fit(replace(prepared.dataset, keeps_order=True)))
    return (yield from cluster_prepared(table, asked, prepared, "", cache, model))


def _prepare(table: Table, asked: Recipe) -> Work[Prepared]:
    recipe = replace(asked, blanks=asked.blanks or "fill", log=asked.log or False, row_z=bool(asked.row_z))
    draft = Draft(Shaped(table, table))
    steps = yield from fit_steps(table_steps(table, recipe), draft)
    recipe = with_distance(draft.table, recipe)
    metric = recipe.distance
    if metric.weighted or metric.precomputed or not recipe.scale:
        recipe = replace(recipe, scale="z" if metric.z_scored and not recipe.row_z else "none")
    for step in list(matrix_steps(draft, recipe)):
        steps += yield from fit_steps(list(_as_it_was(step, draft, recipe)), draft)
    return (yield from as_prepared(Plan(steps), draft, recipe))


def _as_it_was(step: Step, draft: Draft, recipe: Recipe) -> Iterator[Step]:
    if isinstance(step, Log):
        logged = draft.values[[feature.column in step.shifts for feature in draft.features]]
        # Fitting refuses a negative number.
        shifts = dict.fromkeys(step.shifts, float((logged == 0).any()))
        yield Log(shifts, is_fitted=not (logged < 0).any())
    elif isinstance(step, MostVariableColumns) and step.count < len(draft.rows):
        yield MostVariableRows(step.count)
    elif not (isinstance(step, Inspect) and recipe.distance.centred):  # It then took two features.
        yield step
