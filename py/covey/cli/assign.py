"""`covey assign`: new rows into saved clusters."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from covey.analysis.assign import assign_file
from covey.cli.as_json import assignment_values
from covey.cli.files import open_input, plan_outputs, write_outputs
from covey.cli.options import JSON, PATH, READING, output_options
from covey.cli.summary import print_assignment
from covey.cli.terminal import print_json, watch
from covey.errors import CoveyError
from covey.export.formats import SHEET_WRITERS
from covey.export.tables.sheet import assigned_sheet
from covey.tables.read import read_file
from covey.tables.table import Reading


@click.command(params=[*output_options(".csv .tsv .xlsx"), JSON, *READING])
@click.argument("saved", metavar="PROJECT", type=PATH)
@click.argument("file", type=PATH)
def assign(
    saved: Path, file: Path, outputs: Sequence[Path], force: bool, as_json: bool, **reading: Any
) -> None:
    """Put the rows of FILE into the k-means clusters of PROJECT.

    They are filled and scaled with the saved values, so a row's cluster never depends on the other new rows.
    """
    plan = plan_outputs(outputs, [saved, file], list(SHEET_WRITERS), force)
    project = open_input(saved, Reading())[1]
    if project is None:
        raise CoveyError(f"{saved} is a table, not a project. Make one with: covey kmeans FILE -o NAME.covey")
    assigned = watch(assign_file(project.result, read_file(file), file.name, Reading(**reading)))
    sheet = watch(assigned_sheet(assigned, project.names))
    write_outputs({path: watch(SHEET_WRITERS[name](sheet)) for path, name in plan.items()})
    if as_json:
        print_json(assignment_values(assigned, project.names))
    else:
        print_assignment(assigned, project, outputs)
