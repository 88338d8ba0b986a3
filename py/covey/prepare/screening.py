"""Finds the rows and cells that a setting cannot take."""

import numpy as np

from covey.arrays import Flags, Floats
from covey.chunks import in_parts
from covey.errors import CoveyError
from covey.metrics.registry import Metric
from covey.prepare.draft import Draft
from covey.prepare.numerics import mean_and_sd
from covey.wording import counted, quoted, shortened
from covey.work import Work


def log_shift(draft: Draft) -> Work[float]:
    """1 if any logged cell is 0, else 0. Refuses a negative cell."""
    logged, lows = np.flatnonzero([feature.log for feature in draft.features]), [1.0]

    def look(part: slice) -> None:
        lines = draft.values[logged[part]]
        lows.append(np.fmin.reduce(lines, axis=None, initial=1))
        if lows[-1] < 0:
            line, point = np.argwhere(lines < 0)[0]
            raise CoveyError(
                f"{_cell(draft, logged[part][line], point)}, and a negative number has no log. "
                "Turn the log off for that column, or correct the cell."
            )

    yield from in_parts(len(logged), len(draft.rows), look)
    return float(min(lows) == 0)


def require_binary(draft: Draft) -> None:
    for line, feature in enumerate(draft.features):
        values = draft.values[line]
        other = ~np.isnan(values) & ((values != 0) & (values != 1) | (not feature.numeric))
        if other.any():
            raise CoveyError(
                f"Jaccard distance needs columns of 0s and 1s. {_cell(draft, line, int(other.argmax()))}. "
                "Leave that column out, or use Gower distance."
            )


def require_values(draft: Draft, fills: Floats) -> None:
    if np.isnan(fills).any():
        name = draft.features[np.isnan(fills).argmax()].column
        raise CoveyError(f"{quoted(name)} is blank in every row that is clustered. Leave that column out.")


def require_rows(draft: Draft) -> None:
    if len(draft.rows) >= 2:
        return
    found = f"the table has {counted(draft.table.row_count, 'row')}. Add more"
    if draft.left_out:
        lost = "; ".join(f"{len(group.rows):,} {group.reason}" for group in draft.left_out)
        found = f"{len(draft.rows)} can be used (left out: {lost}). Change the settings to keep more"
    raise CoveyError(f"Clustering needs at least two rows, and {found}.")


def leave_out_shapeless(draft: Draft, metric: Metric) -> Work[None]:
    """Leaves out the rows that have no correlation with any other, or no direction."""
    if not metric.angular:
        return
    shapeless = np.empty(len(draft.rows), bool)

    def look(part: slice) -> None:
        rows = draft.values[:, part].T
        shapeless[part] = mean_and_sd(rows)[1] == 0 if metric.centred else ~(abs(rows) > 0).any(axis=1)

    yield from in_parts(len(draft.rows), len(draft.features), look)
    reason = "flat, so it has no correlation" if metric.centred else "all zeros, so it has no direction"
    yield from draft.leave_out(shapeless, reason)


def most_variable(spreads: Floats, count: int) -> Flags:
    """Ties go to the earlier."""
    chosen = np.zeros(len(spreads), bool)
    chosen[np.argsort(-spreads, kind="stable")[:count]] = True
    return chosen


def _cell(draft: Draft, line: int, point: int) -> str:
    name, rows = draft.features[line].column, draft.rows[point : point + 1]
    (text,) = next(column for column in draft.table.columns if column.name == name).texts(rows)
    label = f" ({shortened(draft.table.label.texts(rows)[0])})" if draft.table.label else ""
    return f"Row {rows[0] + 1}{label} of {quoted(name)} holds {shortened(text)}"
