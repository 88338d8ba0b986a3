"""Finds the rows and cells that a setting cannot take."""

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.chunks import STAGE, in_parts
from covey.errors import CoveyError
from covey.metrics.registry import Metric
from covey.prepare.draft import Draft
from covey.prepare.numerics import mean_and_sd
from covey.wording import counted, quoted, shortened
from covey.work import Progress, Work

_FEW_COUNTS = 100


def fit_shifts(draft: Draft, families: list[Ints] | None) -> Work[Floats]:
    """What to add to each feature so that a zero has a log. Refuses a negative cell.

    The features of a family get the same. With no families, all get 1 if any has a zero, as in Covey 0.1.0.
    """
    is_logged = np.array([feature.log for feature in draft.features])
    logged, lows = np.flatnonzero(is_logged), np.ones(len(is_logged))

    def look(part: slice) -> None:
        lines = draft.values[logged[part]]
        lows[logged[part]] = np.fmin.reduce(lines, axis=1, initial=1)
        if (lines < 0).any():
            line, point = np.argwhere(lines < 0)[0]
            raise CoveyError(
                f"{_cell(draft, logged[part][line], point)}, and a negative number has no log. "
                "Turn the log off for that column, or correct the cell."
            )

    yield from in_parts(len(logged), len(draft.rows), look)
    if families is None:
        return np.where(is_logged, float(lows.min() == 0), 0.0)
    shifts = np.zeros(len(lows))
    for family in families if lows.min() == 0 else ():
        if lows[family].min() == 0:
            lines = family[is_logged[family]]
            shifts[lines] = _small_amount(draft.values[lines])
            yield Progress(STAGE, 0)
    return shifts


def _small_amount(values: Floats) -> float:
    """The 2nd percentile of the numbers above 0, to one digit; but 1 for counts, as is the custom."""
    amounts = values[values > 0]
    if not len(amounts):
        return 1.0
    small = float(np.partition(amounts, len(amounts) // 50)[len(amounts) // 50])
    return 1.0 if 0.2 <= amounts.min() <= 5 and small < _FEW_COUNTS else float(f"{small:.1g}")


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
