"""The Recipe's `leave_out` and `only`. They count the rows that are clustered, after any transposing."""

from dataclasses import replace

import numpy as np

from covey.errors import CoveyError
from covey.prepare.draft import BY_CHOICE, LeftOut
from covey.prepare.kinds.base import Shaped
from covey.prepare.recipe import row_sets
from covey.prepare.recipe.recipe import Recipe
from covey.tables.table import Table
from covey.wording import counted

NOT_SELECTED = "outside the selection"


def with_chosen_rows(shaped: Shaped, recipe: Recipe) -> Shaped:
    return replace(shaped, left_out=[*_unchosen(shaped.table, recipe), *shaped.left_out])


def as_chosen(table: Table, recipe: Recipe) -> Table:
    """For judging the columns by just the rows that will be clustered."""
    return replace(
        table, left_out=table.left_out.union(*(group.rows.tolist() for group in _unchosen(table, recipe)))
    )


def _unchosen(table: Table, recipe: Recipe) -> list[LeftOut]:
    count, groups = table.row_count, []
    for name, text in (("leave_out", recipe.leave_out), ("only", recipe.only)):
        if text and (last := row_sets.last_row(text)) > count:
            raise CoveyError(
                f"{name} names {recipe.noun} {last:,}, but there are only {counted(count, recipe.noun)} "
                "to cluster. Choose among those, or drop that choice."
            )
    if recipe.leave_out:
        groups.append(LeftOut(BY_CHOICE, np.flatnonzero(row_sets.flags_of(recipe.leave_out, count))))
    if recipe.only:
        groups.append(LeftOut(NOT_SELECTED, np.flatnonzero(~row_sets.flags_of(recipe.only, count))))
    return groups
