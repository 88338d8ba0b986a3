"""The files that a command reads and writes."""

from collections.abc import Sequence
from pathlib import Path

import click

from covey.cli.terminal import printable, watch
from covey.errors import CoveyError
from covey.export.files import check_output, format_of, write_whole
from covey.project.file import read_project
from covey.project.project import Project
from covey.tables.read import is_project, read_bytes, read_file
from covey.tables.table import Reading, Table


def open_input(path: Path, reading: Reading) -> tuple[Table, Project | None]:
    content = read_file(path)
    if not is_project(content, path.name):
        return watch(read_bytes(content, path.name, reading)), None
    if reading != Reading():
        raise CoveyError(
            f"{path} is a project, whose table is already read. Drop the flags for reading a file."
        )
    project = watch(read_project(content, path.name))
    return project.table, project


def plan_outputs(
    outputs: Sequence[Path], inputs: Sequence[Path], formats: Sequence[str], force: bool
) -> dict[Path, str]:
    """Each output's format. Whatever can be seen to be wrong is refused now, before the long work."""
    try:
        plan = {path: format_of(path, formats) for path in outputs}
    except CoveyError as error:
        raise click.UsageError(printable(str(error))) from error
    for path in outputs:
        check_output(path, inputs, override=None if force else "--force")
    return plan


def write_outputs(contents: dict[Path, bytes]) -> None:
    for path, content in contents.items():
        write_whole(path, content)
