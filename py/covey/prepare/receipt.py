"""What was left out, filled and scaled, and how much say each column has in the distance."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from covey.arrays import Floats
from covey.prepare.draft import Draft, row_names
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.shares import shares_of_distance
from covey.wording import EXAMPLES, counted, quoted_list
from covey.work import Work

_SCALINGS = {
    "z": "Z-scored each column: subtracted its mean and divided by its standard deviation.",
    "range": "Scaled each column to run from 0 to 1.",
    "robust": "Subtracted each column's median and divided by its interquartile range.",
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


@dataclass(frozen=True)
class LeftOutLine:
    reason: str
    count: int
    examples: Sequence[str]


@dataclass(frozen=True)
class Receipt:
    features: Sequence[ColumnLine]
    """One for each column, so one for a whole category."""
    left_out: Sequence[LeftOutLine]
    steps: Sequence[str]


def write_receipt(draft: Draft, matrix: Floats, recipe: Recipe, log_shift: float) -> Work[Receipt]:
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
    lines = []
    for start, share in zip(starts.tolist(), shares.tolist(), strict=True):
        name, logged = draft.features[start].column, draft.features[start].log
        filled = int(np.count_nonzero(columns[name].blank[filled_rows])) if len(filled_rows) else 0
        lines.append(ColumnLine(name, filled, logged, weights.get(name, 1.0), share))
    return Receipt(lines, left_out, _steps(lines, draft, recipe, log_shift))


def _steps(lines: Sequence[ColumnLine], draft: Draft, recipe: Recipe, log_shift: float) -> list[str]:
    logged = [line.name for line in lines if line.logged]
    weighted = [line.name for line in lines if line.weight != 1]
    filled = sum(line.filled for line in lines)
    gower = recipe.distance.mixed
    steps = [
        (recipe.transpose, "Transposed the table, so that its columns are what is clustered."),
        (
            logged,
            f"Took {'log₂(x + 1)' if log_shift else 'log₂'} of "
            f"{'every feature' if len(logged) == len(lines) else quoted_list(logged)}.",
        ),
        (recipe.top, f"Kept at most {recipe.top or 0:,} rows, the most variable."),
        (recipe.blanks == "drop", "Dropped every row that has a blank."),
        (filled, f"Filled {counted(filled, 'blank')} with a typical value of the column."),
        (recipe.blanks == "pairwise", "Skipped blanks pair by pair."),
        (recipe.row_z, "Z-scored each row, so that only its shape matters."),
        (gower, "Divided each difference between numbers by the column's range (Gower distance)."),
        (not gower and len(draft.numeric), _SCALINGS[recipe.scale or "none"]),
        (len(draft.numeric) < len(lines), "Counted each category as one column."),
        (weighted, f"Weighted {quoted_list(weighted)}."),
        (True, f"Clustered {counted(len(draft.rows), 'row')} by {counted(len(lines), 'column')}."),
    ]
    return [step for taken, step in steps if taken]
