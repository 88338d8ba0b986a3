"""The list of commands, and how they fail: status 1 on bad input, 2 on bad usage, 130 on Ctrl+C."""

import io
import sys

import click

from covey.algorithms.registry import ALGORITHMS, MAIN_ALGORITHMS
from covey.cli.assign import assign
from covey.cli.cluster import cluster_command
from covey.cli.inspect import inspect
from covey.cli.site import export, serve
from covey.cli.terminal import printable
from covey.errors import CoveyError
from covey.version import __version__
from covey.wording import shown_in


class Commands(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)

    def invoke(self, context: click.Context) -> object:
        try:
            with shown_in("command"):
                return super().invoke(context)
        except CoveyError as error:
            raise click.ClickException(printable(str(error))) from error
        except MemoryError as error:
            raise click.ClickException(
                "This machine ran out of memory. Use fewer rows or columns."
            ) from error
        except KeyboardInterrupt:
            click.echo("\nStopped.", err=True)
            context.exit(130)
        except BrokenPipeError:
            raise
        except OSError as error:
            sys.stdout = io.StringIO()  # Or Python, as it exits, would try again to write what is left.
            what = printable(str(error.filename or "The standard output"))
            raise click.ClickException(f"{what} cannot be used ({error.strerror}).") from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(__version__, prog_name="covey")
def main() -> None:
    """Finds the groups in a table, shows them, and says whether to believe them."""
    if isinstance(sys.stdout, io.TextIOWrapper):  # Not every terminal or pipe takes every character.
        sys.stdout.reconfigure(errors="replace")


main.add_command(cluster_command())
for algorithm in list(ALGORITHMS.values())[:MAIN_ALGORITHMS]:
    main.add_command(cluster_command(algorithm))
main.add_command(assign)
main.add_command(inspect)
main.add_command(serve)
main.add_command(export)
