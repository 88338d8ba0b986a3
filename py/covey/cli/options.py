"""The flags that commands share. Each is a field of the Recipe, under the same name."""

import csv
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, TypeVar

import click

from covey.algorithms.hierarchy.linkages import METHODS
from covey.cli.terminal import printable
from covey.errors import CoveyError
from covey.metrics.registry import METRICS, SCIPY_SPELLINGS
from covey.prepare.recipe.recipe import BLANKS, SCALES, Recipe

Command = TypeVar("Command", bound=Callable[..., Any])

# Whether it can be read is a matter of input, not of usage, so it is found out later.
PATH = click.Path(path_type=Path, readable=False)


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def _field(flag: str, metavar: str, help: str, *, multiple: bool = False) -> Callable[[Any], Any]:
    """An option that the Recipe itself reads. One that takes a list may be repeated."""

    def read(_: click.Context, option: click.Parameter, value: Any) -> object:
        if value in (None, ()):
            return None
        name = str(option.name)
        try:
            return getattr(Recipe.from_values({name: ",".join(value) if multiple else value}), name)
        except CoveyError as error:
            raise click.BadParameter(str(error)) from error

    return click.option(flag, metavar=metavar, help=help, multiple=multiple, callback=read)


def _choice(flag: str, choices: Iterable[str], help: str, metavar: str | None = None) -> Callable[[Any], Any]:
    return click.option(
        flag, type=click.Choice(list(choices), case_sensitive=False), metavar=metavar, help=help
    )


def _switch(flag: str, help: str) -> Callable[[Any], Any]:
    """None unless it is given, so that a project's own choice stands."""
    return click.option(f"{flag}/--no-{flag[2:]}", default=None, help=help)


def _names(_: click.Context, __: click.Parameter, value: str | None) -> list[str] | None:
    """Unlike a list of columns, this may have gaps and repeats."""
    return (
        None
        if value is None
        else [name.strip() for name in next(csv.reader([printable(value)], skipinitialspace=True))]
    )


def output_option(suffixes: str) -> Callable[[Command], Command]:
    help = f"Write a file, in the format of its suffix: {suffixes}. May be repeated."
    return click.option("-o", "--output", "outputs", metavar="OUT", type=PATH, multiple=True, help=help)


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a summary.")

reading_options = _together(
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--separator", metavar="CHAR", help="What separates the cells."),
    click.option("--encoding", metavar="NAME", help="The text encoding, such as utf-8 or cp1252."),
    click.option("--header", type=click.IntRange(0), metavar="LINE", help="The header's line; 0 for none."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--strays", type=click.Choice(["refuse", "blank"]), help="For a word among numbers."),
)

k_option = _field(
    "--k", "K|auto", "How many clusters: 3 unless given. With auto, as many as the gaps suggest."
)

tree_options = _together(
    _field("--height", "H", "Cut at this height, instead of into K clusters."),
    _choice("--linkage", METHODS, f"{', '.join(METHODS)}. Default: ward if Euclidean, else average.", "L"),
    _choice("--metric", [*METRICS, *SCIPY_SPELLINGS], f"{', '.join(METRICS)}. Default: euclidean.", "M"),
)

recipe_options = _together(
    _field("--columns", "A,B", "The features. Default: the columns of numbers.", multiple=True),
    _field("--label", "COL", "The column that names the rows."),
    _field(
        "--roles", "A=ROLE", "Correct a role: feature, describe, label, picture or ignore.", multiple=True
    ),
    _field("--categories", "A,B", "Columns whose numbers are only codes for categories.", multiple=True),
    _switch("--transpose", "Cluster the columns instead of the rows."),
    _switch("--log", "Take log2 of the features, or log2(x + 1) if any is 0."),
    _field("--top", "N", "Keep only the N most variable rows."),
    _switch("--row-z", "Z-score each row, so that only its shape matters."),
    _choice("--blanks", BLANKS, "Fill with the median (default), drop the row, or skip pair by pair."),
    _choice("--scale", SCALES, "Default: z, but none for correlations and --row-z."),
    _field("--weights", "A=2", "Multiply a column after scaling.", multiple=True),
    _field("--seed", "S", "For all that is random. Default: 0."),
    _field("--truth", "COL", "Compare the clusters with this column."),
    _switch("--check", "Say whether to believe the clusters."),
    click.option("--names", metavar="A,B", callback=_names, help="Name the clusters, in order."),
    click.option(
        "--annotations",
        metavar="FILE",
        type=PATH,
        multiple=True,
        help="A table about the rows or the columns.",
    ),
)
