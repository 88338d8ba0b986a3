"""`covey inspect`: how a file is read."""

from pathlib import Path
from typing import Any

import click
import numpy as np

from covey.cli.files import open_input
from covey.cli.options import JSON, PATH, READING
from covey.cli.terminal import print_json, print_section, print_table, rounded, say, watch
from covey.prepare.propose.proposal import with_proposed_columns
from covey.prepare.propose.registry import KINDS, kind_of
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.roles import with_roles
from covey.tables.table import Column, Reading, Table
from covey.wording import quoted

_LINES_PRINTED = 40


@click.command(params=[*READING, JSON])
@click.argument("file", type=PATH)
def inspect(file: Path, as_json: bool, **reading: Any) -> None:
    """Show how FILE is read: its rows, each column's role, and the lines that were skipped."""
    table, project = open_input(file, Reading(**reading))
    kind, aside = KINDS["pairs"], list[str]()
    if not table.is_distances:
        recipe, aside = watch(with_proposed_columns(table, project.recipe if project else Recipe()))
        kind, table = kind_of(recipe), table if project else with_roles(table, recipe)
    faults = [column.fault for column in table.columns if column.fault and column.role == "feature"]
    notes = list(dict.fromkeys([*table.notes, *aside, *faults]))
    skipped, count = _skipped(table, None if as_json else _LINES_PRINTED)
    if as_json:
        about = {"rows": table.row_count, "kind": kind.name, "label": table.label and table.label.name}
        columns = [
            {"name": c.name, "role": c.role, "kind": c.kind, "missing": c.missing, "mean": _mean(c)}
            for c in table.columns
        ]
        print_json(about | {"notes": notes, "columns": columns, "skipped": skipped})
        return
    size = f"{table.row_count:,} rows, {len(table.columns):,} columns"
    say(f"{table.name}: {size}, read as {kind.title}", "bold")
    rows = ([c.name, c.role, c.kind, f"{c.missing:,}", rounded(_mean(c))] for c in table.columns)
    print_table(["Column", "Role", "Kind"], ["Blanks", "Mean"], rows)
    lines = [
        f"{first}{f'-{last}' if last > first else ''}: {reason}{f' ({quoted(text)})' if text else ''}"
        for first, last, reason, text in map(dict.values, skipped)
    ]
    if count > len(skipped):
        lines.append(f"And {count - len(skipped):,} more, which --json lists.")
    print_section("Skipped lines (--lines 14=row makes line 14 a row)", lines)
    print_section("Notes", notes)


def _skipped(table: Table, most: int | None) -> tuple[list[dict[str, Any]], int]:
    """Up to `most` entries, and how many there are."""
    if not table.origin or (skipped := table.origin.skipped) is None:
        return [], 0
    firsts, lasts = skipped.listed(table.row_count)
    lines = skipped.lines.tolist()
    return [
        {"line": lines[a], "last_line": lines[b], "reason": skipped.reason(a), "text": skipped.text(a)}
        for a, b in zip(firsts[:most], lasts[:most], strict=True)
    ], len(firsts)


def _mean(column: Column) -> float | None:
    if column.numbers is None or column.blank.all():
        return None
    values = column.numbers[~column.blank]
    # Dividing first keeps the sum of huge numbers finite.
    return float(np.sum(values / len(values)))
