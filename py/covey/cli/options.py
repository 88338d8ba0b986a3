"""The flags that commands share. Each is a field of the Recipe, under the same name."""

import csv
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, TypeVar

import click

from covey.cli.terminal import printable
from covey.errors import CoveyError
from covey.prepare.recipe.recipe import CHOICES, Recipe

Command = TypeVar("Command", bound=Callable[..., Any])

# Whether it can be read is a matter of input, not of usage, so it is found out later.
PATH = click.Path(path_type=Path, readable=False)


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _option(name: str) -> Callable[[Any], Any]:
    """None unless it is given, so that a project's own choice stands. A list may come in parts."""
    choice, flag = CHOICES[name], name.replace("_", "-")
    if choice.metavar is None:
        return click.option(f"--{flag}/--no-{flag}", default=None, help=choice.help)
    multiple = choice.form in ("list", "pairs", "number_pairs", "list_pairs")

    def read(_: click.Context, __: click.Parameter, value: Any) -> object:
        if value in (None, ()):
            return None
        try:
            return getattr(Recipe.from_values({name: ",".join(value) if multiple else value}), name)
        except CoveyError as error:
            raise click.BadParameter(str(error)) from error

    return click.option(
        f"--{flag}", metavar=choice.metavar, help=choice.help, multiple=multiple, callback=read
    )


def recipe_options(without: Collection[str] = ()) -> Callable[[Command], Command]:
    names = sorted(CHOICES, key=lambda name: CHOICES[name].stage == "read")
    return _together(*(_option(name) for name in names if name not in without))


def _names(_: click.Context, __: click.Parameter, value: str | None) -> list[str] | None:
    """Unlike a list of columns, this may have gaps and repeats."""
    return (
        None
        if value is None
        else [name.strip() for name in next(csv.reader([printable(value)], skipinitialspace=True))]
    )


def _keep_force(context: click.Context, _: click.Parameter, value: bool) -> None:
    """`plan_outputs` reads it, so no command has to pass it on."""
    context.meta["force"] = value


def output_option(suffixes: str) -> Callable[[Command], Command]:
    help = f"Write a file, in the format of its suffix: {suffixes}. May be repeated."
    return _together(
        click.option("-o", "--output", "outputs", metavar="OUT", type=PATH, multiple=True, help=help),
        click.option(
            "--force",
            is_flag=True,
            expose_value=False,
            callback=_keep_force,
            help="Replace a workbook that Covey did not write.",
        ),
    )


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a summary.")

reading_options = recipe_options(without=[name for name, choice in CHOICES.items() if choice.stage != "read"])

naming_options = _together(
    click.option("--names", metavar="A,B", callback=_names, help="Name the clusters, in order."),
    click.option(
        "--annotations",
        metavar="FILE",
        type=PATH,
        multiple=True,
        help="A table about the rows or the columns.",
    ),
)
