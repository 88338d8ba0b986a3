"""Wording that several steps share."""

from collections.abc import Sequence

from covey.prepare.draft import LeftOut, row_names
from covey.tables.table import Table
from covey.wording import EXAMPLES, counted, listed, quoted, shortened, were

MOST_LISTED = 12


def left_out_notes(table: Table, left_out: Sequence[LeftOut]) -> list[str]:
    notes = []
    for group in left_out:
        names, count = list(map(shortened, row_names(table, group.rows[:EXAMPLES]))), len(group.rows)
        notes.append(f"{were(count, 'row')} left out ({group.reason}): {listed(names, count)}.")
    return notes


def all_of(names: Sequence[str]) -> str:
    """As many as a paper's methods would list."""
    return listed([shortened(name) for name in names[:MOST_LISTED]], len(names), most=MOST_LISTED)


def few_by_name(columns: Sequence[str]) -> str:
    """By name, where that keeps the line above the figure short."""
    is_short = len(columns) <= 2 and sum(map(len, columns)) <= 30
    return listed(list(map(quoted, columns))) if is_short else counted(len(columns), "column")
