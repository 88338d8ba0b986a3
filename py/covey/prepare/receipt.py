"""What was left out, filled and scaled, and how much say each column has in the distance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from covey.arrays import Floats
from covey.prepare.draft import Draft, row_names
from covey.prepare.kinds.base import Shaped
from covey.prepare.notes import log_formula
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.shaping import shaping_steps
from covey.prepare.shares import shares_of_distance
from covey.reprs import Brief
from covey.wording import EXAMPLES, counted, quoted_list
from covey.work import Work

_SCALINGS = {
    "z": "Z-scored each column: subtracted its mean and divided by its standard deviation.",
    "range": "Scaled each column to run from 0 to 1.",
    "robust": "Subtracted each column's median and divided by its interquartile range.",
    "rank": "Replaced each number by its rank in the column, and z-scored the ranks.",
    "none": "Left the columns unscaled.",
}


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


def write_receipt(draft: Draft, matrix: Floats, recipe: Recipe, shaped: Shaped) -> Work[Receipt]:
    left_out = [
        LeftOutLine(group.reason, len(group.rows), row_names(draft.table, group.rows[:EXAMPLES]))
        for group in draft.left_out
    ]
    if not draft.features:
        return Receipt([], left_out, ["Used the table's distances as they are."])
    starts, weights = draft.column_starts, recipe.weights or {}
    shares = np.add.reduceat((yield from shares_of_distance(matrix, draft.features, recipe)), starts)
    columns = {column.name: column for column in draft.table.columns}
    filled_rows = np.flatnonzero(draft.filled)
    lines, limited = [], {name: len(rows) for name, rows in draft.wild}
    for start, share in zip(starts.tolist(), shares.tolist(), strict=True):
        name, logged = draft.features[start].column, draft.features[start].log
        filled = int(np.count_nonzero(columns[name].blank[filled_rows])) if len(filled_rows) else 0
        lines.append(ColumnLine(name, filled, logged, weights.get(name, 1.0), share, limited.get(name, 0)))
    return Receipt(lines, left_out, _steps(lines, draft, recipe, shaped))


def _steps(lines: Sequence[ColumnLine], draft: Draft, recipe: Recipe, shaped: Shaped) -> list[str]:
    logged = [line.name for line in lines if line.logged]
    weighted = [line.name for line in lines if line.weight != 1]
    filled = sum(line.filled for line in lines)
    rows = counted(len(draft.rows), "subject" if recipe.subject else "row")
    gower = recipe.distance.mixed
    steps = [
        (recipe.transpose, "Transposed the table, so that its columns are what is clustered."),
        *((True, step) for step in shaping_steps(recipe, shaped)),
        (
            logged,
            f"Took {log_formula(draft.features).removesuffix('(x)')} of "
            f"{'every feature' if len(logged) == len(lines) else quoted_list(logged)}.",
        ),
        (draft.wild, f"Limited the wild values of {quoted_list([name for name, _ in draft.wild])}."),
        (recipe.top, f"Kept at most {recipe.top or 0:,} rows of the file, the most variable."),
        (recipe.blanks == "drop" and draft.left_out, "Dropped every row with a blank in a feature."),
        (filled, f"Filled {counted(filled, 'blank')} with a typical value of the column."),
        (recipe.blanks == "pairwise", "Skipped blanks pair by pair."),
        (recipe.row_z, "Z-scored each row, so that only its shape matters."),
        (gower, "Divided each difference between numbers by the column's range (Gower distance)."),
        (not gower and len(draft.numeric), _SCALINGS[recipe.scale or "none"]),
        (len(draft.numeric) < len(lines), "Counted each category as one column."),
        (weighted, f"Weighted {quoted_list(weighted)}."),
        (
            True,
            f"Clustered {rows} by {counted(len(lines), 'column')}.",
        ),
    ]
    return [step for taken, step in steps if taken]
