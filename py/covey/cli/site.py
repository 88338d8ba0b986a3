"""`covey serve` and `covey export`: the built site, on this machine or for another."""

import contextlib
import shutil
import webbrowser
from pathlib import Path

import click

from covey.errors import CoveyError

STATIC = Path(__file__).parents[1] / "static"
STAMP = "covey-build.txt"
# An unusual port: a browser keeps the offline copy and the saved work under the address.
DEFAULT_PORT = 8642


def built_site() -> Path:
    if not (STATIC / STAMP).exists():
        raise CoveyError("The site is not built yet. In the checkout, run: python serve.py")
    return STATIC


@click.command()
@click.argument("file", required=False, type=click.Path(path_type=Path))
@click.option("--port", type=click.IntRange(0, 65535), default=DEFAULT_PORT, help="0 takes any free port.")
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
def serve(file: Path | None, port: int, no_open: bool) -> None:
    """Serve the workbench on this machine, opened on FILE if one is given."""
    from covey.cli.server import LocalServer

    if file and not file.is_file():
        raise CoveyError(f"There is no file {file}. Check the name, and the folder you are in.")
    with LocalServer(built_site(), port, file) as server, contextlib.suppress(KeyboardInterrupt):
        click.echo(f"Covey is at {server.url}\nPress Ctrl+C to stop.")
        if not no_open:
            webbrowser.open(server.url)
        server.serve_forever()


@click.command()
@click.argument("target", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--single-file", is_flag=True, help="Write one HTML file that runs from disk, in place of DIR.")
def export(target: Path, single_file: bool) -> None:
    """Write the whole static site to DIR, ready for any host."""
    from covey.cli.single_file import single_page

    if target.is_file() and not single_file:
        raise CoveyError(
            f"{target} is a file, and export writes the site to a folder. "
            "To save a table's clusters, use: covey kmeans FILE -o OUT"
        )
    site = built_site()
    try:
        if single_file:
            target.write_bytes(single_page(site))
        else:
            _copy_site(site, target)
    except OSError as error:
        raise CoveyError(f"Could not write {target}: {error.strerror or error}.") from error
    click.echo(f"Wrote {target}")


def _copy_site(site: Path, target: Path) -> None:
    """An earlier export is updated. Its old runtime stays, for pages that are still open."""
    if not (target / STAMP).exists():
        files = (path.relative_to(site) for path in sorted(site.rglob("*")) if path.is_file())
        if taken := next((target / name for name in files if (target / name).exists()), None):
            raise CoveyError(f"{taken} is not Covey's, and would be overwritten. Export to a new folder.")
    target.mkdir(parents=True, exist_ok=True)
    shutil.copy(site / STAMP, target)
    shutil.copytree(site, target, copy_function=shutil.copyfile, dirs_exist_ok=True)
