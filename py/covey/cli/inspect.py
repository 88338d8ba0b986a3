"""`covey inspect`: how a file is read."""

from pathlib import Path
from typing import Any

import click
import numpy as np

from covey.cli.files import open_input
from covey.cli.options import PATH, json_option, reading_options
from covey.cli.terminal import print_json, print_section, print_table, rounded, say, watch
from covey.prepare.propose.proposal import with_proposed_columns
from covey.prepare.propose.registry import KINDS, kind_of
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.roles import with_roles
from covey.tables.table import Column, Reading, Table
from covey.wording import quoted

_LINES_PRINTED = 40


@click.command()
@click.argument("file", type=PATH)
@reading_options
@json_option
def inspect(file: Path, as_json: bool, **reading: Any) -> None:
    """Show how FILE is read: its rows, each column's role, and the lines that were skipped."""
    table, project = open_input(file, Reading(**reading))
    kind, aside = KINDS["pairs"], list[str]()
    if not table.is_distances:
        recipe, aside = watch(with_proposed_columns(table, project.recipe if project else Recipe()))
        kind, table = kind_of(recipe), table if project else with_roles(table, recipe)
    faults = [column.fault for column in table.columns if column.fault and column.role == "feature"]
    notes = list(dict.fromkeys([*table.notes, *aside, *faults]))
    if as_json:
        label = table.label and table.label.name
        columns = [
            {"name": c.name, "role": c.role, "kind": c.kind, "missing": c.missing, "mean": _mean(c)}
            for c in table.columns
        ]
        skipped = [
            {"line": first, "last_line": last, "reason": reason, "text": text}
            for first, last, reason, text in _skipped(table, None)[0]
        ]
        print_json(
            {
                "rows": table.row_count,
                "kind": kind.name,
                "label": label,
                "notes": notes,
                "columns": columns,
                "skipped": skipped,
            }
        )
        return
    say(
        f"{table.name}: {table.row_count:,} rows, {len(table.columns):,} columns, read as {kind.title}",
        "bold",
    )
    rows = ([c.name, c.role, c.kind, f"{c.missing:,}", rounded(_mean(c))] for c in table.columns)
    print_table(["Column", "Role", "Kind"], ["Blanks", "Mean"], rows)
    entries, count = _skipped(table, _LINES_PRINTED)
    lines = [
        f"{first}{f'-{last}' if last > first else ''}: {reason}{f' ({quoted(text)})' if text else ''}"
        for first, last, reason, text in entries
    ]
    if count > len(entries):
        lines.append(f"And {count - len(entries):,} more, which --json lists.")
    print_section("Skipped lines (--lines 14=row makes line 14 a row)", lines)
    print_section("Notes", notes)


def _skipped(table: Table, most: int | None) -> tuple[list[tuple[int, int, str, str]], int]:
    """The first and last line, reason and text of up to `most` entries, and how many there are."""
    if not table.origin or (skipped := table.origin.skipped) is None:
        return [], 0
    firsts, lasts = skipped.listed(table.row_count)
    entries = [
        (int(skipped.lines[first]), int(skipped.lines[last]), skipped.reason(first), skipped.text(first))
        for first, last in zip(firsts[:most], lasts[:most], strict=True)
    ]
    return entries, len(firsts)


def _mean(column: Column) -> float | None:
    if column.numbers is None or column.blank.all():
        return None
    values = column.numbers[~column.blank]
    # Dividing first keeps the sum of huge numbers finite.
    return float(np.sum(values / len(values)))
