"""What was left out, filled and scaled, and how much say each column has in the distance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from covey.arrays import Floats
from covey.prepare.draft import Draft, row_names
from covey.prepare.plan import Plan
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.shares import shares_of_distance
from covey.reprs import Brief
from covey.wording import EXAMPLES
from covey.work import Work


@dataclass(frozen=True, slots=True)
class ColumnLine:
    name: str
    filled: int
    logged: bool
    weight: float
    share: float
    """Of the distance between two rows, on average. The shares add up to 1."""
    limited: int = 0
    """How many wild values it had."""


@dataclass(frozen=True)
class LeftOutLine:
    reason: str
    count: int
    examples: Sequence[str]


@dataclass(frozen=True)
class Receipt(Brief):
    features: Sequence[ColumnLine]
    """One for each column, so one for a whole category."""
    left_out: Sequence[LeftOutLine]
    steps: Sequence[str]
    """What was done, in order."""
    gist: Sequence[str] = ()
    """The same in a few phrases, for the line above the figure."""


def write_receipt(plan: Plan, draft: Draft, matrix: Floats, recipe: Recipe) -> Work[Receipt]:
    """`draft` has been through `plan`."""
    left_out = [
        LeftOutLine(group.reason, len(group.rows), row_names(draft.table, group.rows[:EXAMPLES]))
        for group in draft.left_out
    ]
    words = [step.describe(draft) for step in plan.steps]
    steps = [sentence for each in words for sentence in each.sentences]
    gist = list(dict.fromkeys(each.phrase for each in words if each.phrase))
    if not draft.features:
        return Receipt([], left_out, steps, gist)
    starts, weights = draft.column_starts, recipe.weights or {}
    shares = np.add.reduceat((yield from shares_of_distance(matrix, draft.features, recipe)), starts)
    columns = {column.name: column for column in draft.table.columns}
    filled_rows = np.flatnonzero(draft.filled)
    lines, limited = [], {name: len(rows) for name, rows in draft.wild}
    for start, share in zip(starts.tolist(), shares.tolist(), strict=True):
        name, logged = draft.features[start].column, draft.features[start].log
        filled = int(np.count_nonzero(columns[name].blank[filled_rows])) if len(filled_rows) else 0
        lines.append(ColumnLine(name, filled, logged, weights.get(name, 1.0), share, limited.get(name, 0)))
    return Receipt(lines, left_out, steps, gist)
