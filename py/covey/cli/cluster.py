"""`covey kmeans` and `covey tree`."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import click
import numpy as np

from covey.analysis.analyse import run_analysis
from covey.analysis.cache import Cache
from covey.analysis.result import Result
from covey.assess.evidence import gather_evidence
from covey.assess.scores.external import Match, compare
from covey.cli.as_json import result_values
from covey.cli.files import open_input, plan_outputs, write_outputs
from covey.cli.options import (
    PATH,
    json_option,
    k_option,
    output_option,
    reading_options,
    recipe_options,
    tree_options,
)
from covey.cli.summary import print_result
from covey.cli.terminal import print_json, watch
from covey.errors import CoveyError
from covey.export.files import check_names
from covey.export.formats import FORMATS, Export
from covey.export.script import Source
from covey.export.tables.workbook import check_fits
from covey.prepare.recipe.recipe import Recipe
from covey.project.project import Keepsakes, Project
from covey.tables.annotations import annotated
from covey.tables.table import Reading


def _formats(algorithm: str) -> list[str]:
    return [name for name, each in FORMATS.items() if algorithm == "tree" or not each.needs_tree]


def _suffixes(algorithm: str) -> str:
    return " ".join(FORMATS[name].suffix for name in _formats(algorithm))


@click.command()
@click.argument("file", type=PATH)
@k_option
@output_option(_suffixes("kmeans"))
@json_option
@recipe_options
@reading_options
def kmeans(**flags: Any) -> None:
    """Divide the rows of FILE into K clusters by k-means.

    FILE is a table, or a project, whose own choices stand unless a flag changes them.
    """
    _cluster(algorithm="kmeans", **flags)


@click.command()
@click.argument("file", type=PATH)
@k_option
@tree_options
@output_option(_suffixes("tree"))
@json_option
@recipe_options
@reading_options
def tree(**flags: Any) -> None:
    """Build a tree of the rows of FILE, and cut it into clusters.

    FILE is a table, a distance matrix, or a project, whose own choices stand unless a flag changes them.
    """
    if flags["k"] is not None and flags["height"] is not None:
        raise click.UsageError("Give either --k or --height, not both.")
    _cluster(algorithm="tree", **flags)


def _cluster(
    file: Path,
    outputs: Sequence[Path],
    as_json: bool,
    names: list[str] | None,
    annotations: Sequence[Path],
    **flags: Any,
) -> None:
    given = {name: value for name, value in flags.items() if value is not None}
    recipe, cache = Recipe.from_values(given), Cache()
    plan = plan_outputs(outputs, [file, *annotations], _formats(given["algorithm"]))
    table, project = open_input(file, recipe.reading)
    for other in annotations:
        table = annotated(table, open_input(other, Reading())[0])
    recipe = project.changed(given) if project else recipe
    if "xlsx" in plan.values() and not recipe.transpose:
        check_fits(table)
    recipe = replace(recipe, check=recipe.check or "html" in plan.values())
    result = watch((project.analyse if project else run_analysis)(table, recipe, cache))
    keepsakes = _keepsakes(result, project, names)
    match = _match(result)
    evidence = None
    if result.verdict:
        evidence = watch(gather_evidence(result.prepared, result.labels, result.linkage, result.verdict))
    source = Source(str(file), bool(project), annotations=list(map(str, annotations)))
    export = Export(result, source, keepsakes, cache, evidence)
    write_outputs({path: watch(FORMATS[name].content(export)) for path, name in plan.items()})
    if as_json:
        print_json(result_values(result, keepsakes.names, evidence, match))
    else:
        print_result(result, keepsakes.names, evidence, match, outputs)


def _keepsakes(result: Result, project: Project | None, names: list[str] | None) -> Keepsakes:
    """A project's names describe its own clusters: on others, "Big spenders" could be anyone."""
    kept = project.keepsakes if project else Keepsakes()
    if project:
        same = np.array_equal(project.prepared.rows, result.prepared.rows) and np.array_equal(
            project.result.labels, result.labels
        )
        kept = replace(
            kept, names=kept.names if same else (), display=kept.display if project.key == result.key else {}
        )
    if names is None:
        return kept
    check_names(names, len(result.sizes))
    return replace(kept, names=names)


def _match(result: Result) -> Match | None:
    if not result.recipe.truth:
        return None
    truth = watch(compare(result.prepared, result.labels))
    if truth.problem:
        raise CoveyError(truth.problem)
    return truth.match
