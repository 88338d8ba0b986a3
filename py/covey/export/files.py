"""Exports and projects on disk."""

import os
import secrets
import shutil
import signal
import threading
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path

from covey.analysis.added_columns import check_names
from covey.analysis.assign import Assignment
from covey.analysis.result import Result
from covey.errors import CoveyError
from covey.export.formats import FORMATS, SHEET_WRITERS, Export, write_sheet
from covey.export.script import Source
from covey.export.tables.sheet import assigned_sheet
from covey.export.tables.xlsx_file import is_own_workbook
from covey.project.file import read_project
from covey.project.project import Presentation, Project
from covey.tables.read import read_file
from covey.work import finish

Location = str | os.PathLike[str]


def save(
    result: Result | Assignment, path: Location, names: Sequence[str] = (), *, force: bool = False
) -> None:
    """Write a result to a file, in the format that the suffix picks.

    An existing file is replaced only once the new one is whole.

    Parameters
    ----------
    result : Result or Assignment
        An `Assignment` can be saved only as a table.
    path : str or path-like
        Such as rows in ".csv" or ".xlsx", a report in ".html", rules in ".sql" or a project in ".covey".
        Never a file that the table was read from.
    names : sequence of str, optional
        One for each cluster.
    force : bool, default=False
        Replace a workbook that Covey did not write.

    Raises
    ------
    CoveyError
        If the suffix is unknown, or writing would fail or lose the user's work.

    Examples
    --------
    >>> import covey
    >>> covey.save(covey.cluster({"x": [1, 2, 8, 9, 10]}, k=2), "clusters.csv", ["High", "Low"])
    >>> covey.read_table("clusters.csv").columns[2].texts()
    ['Low', 'Low', 'High', 'High', 'High']
    """
    if not isinstance(result, Result | Assignment):
        raise CoveyError(
            "save takes what covey.analyse or covey.assign returns, or the `result` of a project."
        )
    target = Path(path)
    check_names(names, len(result.sizes))
    table = result.points.table if isinstance(result, Assignment) else result.table
    check_output(target, table.paths, override=None if force else "force=True")
    if isinstance(result, Assignment):
        work = write_sheet(format_of(target, list(SHEET_WRITERS)), assigned_sheet(result, names))
    else:
        # A script could not say where the caller's table came from.
        chosen = FORMATS[format_of(target, [name for name in FORMATS if name != "script"])]
        work = chosen.content(Export(result, Source(result.table.name), Presentation(names)))
    write_whole(target, finish(work))


def open_project(path: Location) -> Project:
    """Open a project with the clusters that it was saved with. Nothing is clustered again.

    Parameters
    ----------
    path : str or path-like
        A ".covey" file, from `save`, the command or the workbench.

    Returns
    -------
    Project
        With `table`, `recipe`, `names` and `result`.

    Examples
    --------
    >>> import covey
    >>> covey.save(covey.cluster({"x": [1, 2, 8, 9, 10]}, k=2), "work.covey", ["High", "Low"])
    >>> project = covey.open_project("work.covey")
    >>> project.names, project.result.sizes
    (['High', 'Low'], [3, 2])
    """
    return finish(read_project(read_file(Path(path)), Path(path).name))


def format_of(path: Path, among: Sequence[str]) -> str:
    fitting = [name for name, each in FORMATS.items() if path.name.lower().endswith(each.suffix)]
    chosen = max(fitting, key=lambda name: len(FORMATS[name].suffix), default="")
    if chosen not in among:
        suffixes = " ".join(FORMATS[name].suffix for name in among)
        raise CoveyError(f"The suffix of {path} picks the format, and here it must be one of: {suffixes}")
    return chosen


def check_output(path: Path, inputs: Sequence[Path], *, override: str | None) -> None:
    """Refuses a path at which writing would fail or lose the user's work.

    `override` is how the user can have another program's workbook replaced. None if they have.
    """
    try:
        if path.exists() and any(source.exists() and path.samefile(source) for source in inputs):
            raise CoveyError(f"{path} is an input, and would be overwritten. Give the output another name.")
        _check_replaceable(path)
        is_workbook = path.name.lower().endswith(".xlsx") and path.exists() and path.stat().st_size > 0
        if override and is_workbook and not is_own_workbook(path):
            raise CoveyError(
                f"{path} is a workbook that another program saved, and all its sheets would be lost. "
                f"Give the output another name, or replace it with {override}."
            )
        if not path.parent.is_dir():
            raise CoveyError(f"There is no folder {path.parent} to write {path.name} in. Make it first.")
    except OSError as error:
        raise CoveyError(f"{path} cannot be written ({error.strerror}). Choose another name.") from error


def _check_replaceable(path: Path) -> None:
    if path.exists() and not (path.is_file() and os.access(path, os.W_OK)):
        raise CoveyError(f"{path} is read-only, or is not a file. Choose another name.")


def write_whole(path: Path, content: bytes) -> None:
    """The new file takes the place of the old only once all of it is on the disk."""
    target = Path(os.path.realpath(path))
    partial = target.with_name(f".covey-{secrets.token_hex(8)}.part")
    try:
        _check_replaceable(path)
        with _removed_afterwards(partial):
            with partial.open("xb") as stream:
                if target.exists():
                    shutil.copymode(target, partial)
                stream.write(content)
                stream.flush()
                os.fsync(stream.fileno())
            partial.replace(target)
    except OSError as error:
        raise CoveyError(
            f"{path} could not be written ({error.strerror}), so it is as it was. "
            "Check that its folder exists and has room, and that no other program has it open."
        ) from error


@contextmanager
def _removed_afterwards(path: Path) -> Iterator[None]:
    """Even on a signal that ends the process, which would skip a `finally`."""

    def remove() -> None:
        with suppress(OSError):
            path.unlink()

    def terminate(number: int, _: object) -> None:
        remove()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    ending = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]
    is_main = threading.current_thread() is threading.main_thread()
    unhandled = [number for number in ending if is_main and signal.getsignal(number) == signal.SIG_DFL]
    try:
        for number in unhandled:
            signal.signal(number, terminate)
        yield
    finally:
        remove()
        for number in unhandled:
            signal.signal(number, signal.SIG_DFL)
