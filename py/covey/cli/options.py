"""The flags that commands share. Each is a field of the Recipe, under the same name."""

from collections.abc import Callable
from typing import Any, TypeVar

import click

Command = TypeVar("Command", bound=Callable[..., Any])


def _together(*options: Callable[[Any], Any]) -> Callable[[Command], Command]:
    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON instead of a summary.")

reading_options = _together(
    click.option("--sheet", metavar="NAME", help="The sheet of a workbook."),
    click.option("--separator", metavar="CHAR", help="What separates the cells."),
    click.option("--encoding", metavar="NAME", help="The text encoding, such as utf-8 or cp1252."),
    click.option("--header", type=click.IntRange(0), metavar="LINE", help="The header's line; 0 for none."),
    click.option("--decimal", type=click.Choice([".", ","]), help="The decimal mark."),
    click.option("--strays", type=click.Choice(["refuse", "blank"]), help="For a word among numbers."),
)
