"""`covey inspect`: how a file is read."""

from pathlib import Path
from typing import Any

import click
import numpy as np

from covey.cli.files import open_input
from covey.cli.options import PATH, json_option, reading_options
from covey.cli.terminal import print_json, print_section, print_table, rounded, say
from covey.tables.table import Column, Reading


@click.command()
@click.argument("file", type=PATH)
@reading_options
@json_option
def inspect(file: Path, as_json: bool, **reading: Any) -> None:
    """Show how FILE is read: its rows, and each column's role."""
    table = open_input(file, Reading(**reading))[0]
    faults = [column.fault for column in table.columns if column.fault and column.role == "feature"]
    notes = list(dict.fromkeys([*table.notes, *faults]))
    if as_json:
        label = table.label and table.label.name
        columns = [
            {"name": c.name, "role": c.role, "kind": c.kind, "missing": c.missing, "mean": _mean(c)}
            for c in table.columns
        ]
        print_json({"rows": table.row_count, "label": label, "notes": notes, "columns": columns})
        return
    say(f"{table.name}: {table.row_count:,} rows, {len(table.columns):,} columns", "bold")
    rows = ([c.name, c.role, c.kind, f"{c.missing:,}", rounded(_mean(c))] for c in table.columns)
    print_table(["Column", "Role", "Kind"], ["Blanks", "Mean"], rows)
    print_section("Notes", notes)


def _mean(column: Column) -> float | None:
    if column.numbers is None or column.blank.all():
        return None
    values = column.numbers[~column.blank]
    # Dividing first keeps the sum of huge numbers finite.
    return float(np.sum(values / len(values)))
