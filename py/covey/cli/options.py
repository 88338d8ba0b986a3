"""The flags that commands share. Each is a field of the Recipe, under the same name."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

import click

from covey.errors import CoveyError
from covey.prepare.recipe.recipe import CHOICES, Recipe

# Whether it can be read is a matter of input, not of usage, so it is found out later.
PATH = click.Path(path_type=Path, readable=False)


def _option(name: str) -> click.Option:
    """None unless it is given, so that a project's own choice stands. A list may come in parts."""
    choice, flag = CHOICES[name], name.replace("_", "-")
    if choice.metavar is None:
        return click.Option([f"--{flag}/--no-{flag}"], default=None, help=choice.help)
    multiple = choice.form in ("list", "pairs", "number_pairs", "list_pairs")

    def read(_: click.Context, __: click.Parameter, value: Any) -> object:
        if value in (None, ()):
            return None
        try:
            return getattr(Recipe.from_values({name: ",".join(value) if multiple else value}), name)
        except CoveyError as error:
            raise click.BadParameter(str(error)) from error

    return click.Option(
        [f"--{flag}"], metavar=choice.metavar, help=choice.help, multiple=multiple, callback=read
    )


def recipe_options(without: Collection[str] = ()) -> list[click.Parameter]:
    names = sorted(CHOICES, key=lambda name: CHOICES[name].stage == "read")
    return [_option(name) for name in names if name not in without]


def output_options(suffixes: str) -> list[click.Parameter]:
    help = f"Write a file, in the format of its suffix: {suffixes}. May be repeated."
    return [
        click.Option(["-o", "--output", "outputs"], metavar="OUT", type=PATH, multiple=True, help=help),
        click.Option(["--force"], is_flag=True, help="Replace a workbook that Covey did not write."),
    ]


JSON = click.Option(["--json", "as_json"], is_flag=True, help="Print JSON instead of a summary.")
READING = recipe_options(without=[name for name, choice in CHOICES.items() if choice.stage != "read"])
