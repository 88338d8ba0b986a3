"""`covey cluster`, and its short forms for one algorithm, such as `covey kmeans`."""

import csv
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import click

from covey.algorithms.base import Algorithm
from covey.algorithms.registry import ALGORITHMS
from covey.analysis.added_columns import check_names
from covey.analysis.analyse import run_analysis
from covey.analysis.cache import Cache
from covey.analysis.examine import run_checks
from covey.analysis.names.match import follow_names
from covey.analysis.result import Result
from covey.assess.scores.external import Match, compare
from covey.cli.as_json import result_values
from covey.cli.files import open_input, plan_outputs, write_outputs
from covey.cli.options import JSON, PATH, output_options, recipe_options
from covey.cli.summary import print_result
from covey.cli.terminal import print_json, printable, watch
from covey.errors import CoveyError
from covey.export.formats import FORMATS, Export
from covey.export.script import Source
from covey.export.tables.workbook import check_fits
from covey.prepare.propose.proposal import sheet_means_columns
from covey.prepare.recipe.defaults import calls_for_tree
from covey.prepare.recipe.recipe import AUTO, Recipe, foreign_parameters
from covey.project.project import Presentation, Project
from covey.tables.annotations import annotated
from covey.tables.table import Reading
from covey.wording import quoted_list

_FILE_HELP = "FILE is a table, or a project, whose own choices stand unless a flag changes them."


def cluster_command(algorithm: type[Algorithm] | None = None) -> click.Command:
    """With an `algorithm`, a command of that name which has only the flags that it takes."""
    without, fixed, summary = [], dict[str, Any](), "Find the clusters in the rows of FILE."
    if algorithm:
        without = ["algorithm", *foreign_parameters(algorithm), *([] if algorithm.metrics else ["metric"])]
        fixed, summary = {"algorithm": algorithm.name}, f"Cluster the rows of FILE by {algorithm.title}."
    suffixes = " ".join(FORMATS[name].suffix for name in _formats(algorithm))
    about = "A table about the rows or the columns."
    params = [
        click.Argument(["file"], type=PATH),
        *output_options(suffixes),
        JSON,
        *recipe_options(without),
        click.Option(["--names"], metavar="A,B", help="Name the clusters, in order."),
        click.Option(["--annotations"], metavar="FILE", type=PATH, multiple=True, help=about),
    ]
    name, callback = fixed.get("algorithm", "cluster"), partial(_cluster, **fixed)
    return click.Command(name, params=params, callback=callback, help=f"{summary}\n\n{_FILE_HELP}")


def _formats(algorithm: type[Algorithm] | None) -> list[str]:
    has_tree = algorithm is None or algorithm.builds_tree
    return [name for name, each in FORMATS.items() if has_tree or not each.needs_tree]


def _cluster(
    file: Path,
    outputs: Sequence[Path],
    force: bool,
    as_json: bool,
    names: str | None,
    annotations: Sequence[Path],
    **flags: Any,
) -> None:
    if flags["k"] is not None and flags.get("height") is not None:
        raise click.UsageError("Give either --k or --height, not both.")
    given = {name: value for name, value in flags.items() if value is not None}
    recipe, cache = Recipe.from_values(given), Cache()
    plan = plan_outputs(
        outputs, [file, *annotations], _formats(ALGORITHMS.get(recipe.algorithm or "")), force
    )
    table, project = open_input(file, recipe.reading)
    for other in annotations:
        table = annotated(table, open_input(other, Reading())[0])
    recipe = project.recipe.changed(given) if project else recipe
    if not (recipe.algorithm or calls_for_tree(table, recipe)):
        recipe = replace(recipe, algorithm=AUTO)
    if annotations and "transpose" not in given and watch(sheet_means_columns(table, recipe)):
        recipe = replace(recipe, transpose=True)
    if "xlsx" in plan.values() and not recipe.transpose:
        check_fits(table)
    recipe = replace(recipe, check=recipe.check or "html" in plan.values())
    result = watch((project.analyse if project else run_analysis)(table, recipe, cache))
    presentation = _presentation(result, project, names)
    match = _match(result)
    evidence = watch(run_checks(result)) if result.checked else None
    source = Source(str(file), bool(project), annotations=list(map(str, annotations)))
    export = Export(result, source, presentation, cache)
    write_outputs({path: watch(FORMATS[name].content(export)) for path, name in plan.items()})
    if as_json:
        print_json(result_values(result, presentation.names, evidence, match))
    else:
        print_result(result, presentation.names, evidence, match, outputs)


def _presentation(result: Result, project: Project | None, names: str | None) -> Presentation:
    """Each of a project's names follows its cluster, if other flags leave one that matches it."""
    kept = project.presentation if project else Presentation()
    if project and project.key != result.key:
        kept = replace(kept, display={})
    if names is not None:  # Unlike a list of columns, they may have gaps and repeats.
        given = [name.strip() for name in next(csv.reader([printable(names)], skipinitialspace=True))]
        check_names(given, len(result.sizes))
        return replace(kept, names=given)
    followed = watch(follow_names(kept.names, project.result, result)) if project else []
    if lost := [name for name in kept.names if name and name not in followed]:
        click.echo(f"No cluster is a good match for {quoted_list(lost)}. Use --names to name them.", err=True)
    return replace(kept, names=followed)


def _match(result: Result) -> Match | None:
    if not result.recipe.truth:
        return None
    truth = watch(compare(result.prepared, result.labels))
    if truth.problem:
        raise CoveyError(truth.problem)
    return truth.match
