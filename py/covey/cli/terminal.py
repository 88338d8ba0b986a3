"""What the commands print: answers on stdout, progress on stderr. The user's text is never markup."""

import json
import re
import sys
import textwrap
import time
from collections.abc import Iterable, Sequence

import click
from rich import box, progress
from rich.console import Console
from rich.table import Table
from rich.text import Text

from covey.work import T, Work

_SECONDS_BEFORE_A_BAR = 0.5


def printable(text: str) -> str:
    """`text` without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", text)


def say(text: str = "", style: str = "") -> None:
    Console(soft_wrap=True).print(Text(printable(text), style))


def print_section(title: str, lines: Sequence[str]) -> None:
    if lines:
        say()
        say(title, "bold")
        console = Console()
        for line in lines:
            # In a pipe a line stays whole, so that it can be searched for.
            for part in (
                textwrap.wrap(printable(line), max(20, console.width - 4), subsequent_indent="  ")
                if console.is_terminal
                else [line]
            ):
                say(f"  {part}")


def print_table(left: Sequence[str], right: Sequence[str], rows: Iterable[Sequence[str]]) -> None:
    """A table of columns of words, headed `left`, and then columns of numbers, headed `right`."""
    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, heading in enumerate([*left, *right]):
        table.add_column(
            Text(printable(heading)), justify="left" if place < len(left) else "right", overflow="fold"
        )
    for row in rows:
        table.add_row(*(Text(printable(cell)) for cell in row))
    say()
    Console().print(table)


def print_json(values: object) -> None:
    click.echo(json.dumps(values, allow_nan=False))


def rounded(value: float | None) -> str:
    """`value` to four figures or the nearest whole number, whichever says more."""
    if value is None:
        return ""
    return f"{value:,.0f}" if 1e3 <= abs(value) < 1e15 else f"{value:.4g}"


def watch(work: Work[T]) -> T:
    """Runs `work`, with a progress bar if it turns out to be long and someone is watching."""
    console = Console(file=sys.stderr)
    columns = progress.TextColumn("{task.description}", markup=False), progress.BarColumn()
    bar = progress.Progress(*columns, progress.TaskProgressColumn(), console=console, transient=True)
    task = bar.add_task("", total=1)
    due = time.monotonic() + _SECONDS_BEFORE_A_BAR
    try:
        while True:
            report = next(work)
            if console.is_interactive and time.monotonic() >= due:
                bar.update(task, description=printable(report.stage), completed=report.fraction)
                bar.start()
    except StopIteration as end:
        answer: T = end.value
        return answer
    finally:
        if bar.live.is_started:
            bar.stop()
