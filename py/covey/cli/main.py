"""The list of commands, and how they fail: status 1 on bad input, 2 on bad usage."""

import click

from covey.cli.inspect import inspect
from covey.cli.site import export, serve
from covey.errors import CoveyError


class Commands(click.Group):
    def invoke(self, context: click.Context) -> object:
        try:
            return super().invoke(context)
        except CoveyError as error:
            raise click.ClickException(str(error)) from error
        except MemoryError as error:
            raise click.ClickException(
                "This machine ran out of memory. Use fewer rows or columns."
            ) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
def main() -> None:
    """Finds the groups in a table, shows them, and says whether to believe them."""


main.add_command(inspect)
main.add_command(serve)
main.add_command(export)
