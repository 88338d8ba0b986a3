"""Totals and other statistics, as format 1 found them: by their names first."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.tables.cells import Cells
from covey.tables.grid import Grid
from covey.tables.infer.decimal_mark import find_decimal
from covey.tables.infer.numbers import STAGE, is_number, read_numbers
from covey.work import Work, as_part

Statistic = Callable[..., Any]

_SUM = (
    r"(grand |sub-? ?)?totals?|sum|totale|totaal|total général|summe|summa|suma|gesamt(summe|ergebnis)?"
    r"|insgesamt|razem|итого|всего|合計|合计|总计"
)
_MEAN = r"mean|average|avg|mittelwert|durchschnitt|moyenne|promedio"
_SD = r"sd|st(an)?d(ard)?\.? ?(dev(iation)?\.?)?|st\.? ?dev\.?"
_STATISTICS: dict[str, Statistic] = {
    rf"({_SUM}|all|overall)\b.{{0,20}}|.* total": np.nansum,
    rf"(overall |grand )?({_MEAN})\b.{{0,20}}|total|all|overall": np.nanmean,
    _SD: partial(np.nanstd, ddof=1),
    rf"({_SD})\.?p?": np.nanstd,
    r"var(iance)?": partial(np.nanvar, ddof=1),
    r"median": np.nanmedian,
    r"min(imum)?\.?": np.nanmin,
    r"max(imum)?\.?": np.nanmax,
    r"n|count": lambda values, axis: (~np.isnan(values)).sum(axis=axis),
}
_NAMED = re.compile("|".join(f"(?:{pattern}):?" for pattern in _STATISTICS), re.IGNORECASE)
# HTSeq ends its counts with rows like __no_feature.
_UNMISTAKABLE = re.compile(rf"({_SUM}|{_MEAN}|median|st\w*\.? ?dev\w*):?|__[a-z_A]+", re.IGNORECASE)
# Statistics are checked by working them out, which is done only on tables that could be made by hand.
_CHECKED_ROWS = 5_000
_CHECKED_COLUMNS = 6
_FOOT = 12


def find_totals(grid: Grid, body: Ints, numeric: list[int]) -> Work[Flags]:
    """Which rows are named like a statistic and have its numbers. A firm may be called Total, a dog Max."""
    found = np.zeros(len(body), np.bool_)
    if len(body) < 3 or not numeric:
        return found
    if len(body) > _CHECKED_ROWS:
        foot = _labels(grid, body[-_FOOT:])
        start = max((index + 1 for index, label in enumerate(foot) if not _is_named(label)), default=0)
        sure = [index for index in range(start, _FOOT) if _UNMISTAKABLE.fullmatch(foot[index])]
        found[len(body) - _FOOT + min(sure, default=_FOOT) :] = True
        return found

    labels = _labels(grid, body)
    named = [index for index, label in enumerate(labels) if _is_named(label)]
    if not labels[-1] and len(body) > 3:
        named.append(len(body) - 1)
    data = np.delete(np.arange(len(body)), named)
    if not named or len(data) < 2 or len(named) > _FOOT + len(data):
        return found
    columns = []
    for column in numeric[:_CHECKED_COLUMNS]:
        columns.append((yield from as_part(_numbers(grid.cells[body, column]), STAGE, 0, 0)))
    values = np.column_stack(columns)
    for previous, index in zip([-1, *named], named, strict=False):
        label, section = labels[index], data[(data > previous) & (data < index)]
        if not label and not all(labels[:-1]):
            found[index] = _is_bare_total(values[index], values[data])
        elif label.startswith("__"):
            found[index] = index > data[-1]
        else:
            at_foot = index > data[-1]
            found[index] = (at_foot and previous > data[-1] and found[previous]) or any(
                _agrees(label, values[index], values[rows], at_foot=at_foot) for rows in (data, section)
            )
    return found


def _is_named(label: str) -> bool:
    return bool(_NAMED.fullmatch(label) or _UNMISTAKABLE.fullmatch(label))


def _labels(grid: Grid, rows: Ints) -> list[str]:
    """Each row's first text, unless that is a number."""
    leading = grid.cells[rows, :3]
    texts, width = [text.strip() for text in leading.texts()], leading.starts.shape[1]
    firsts = (next(filter(None, texts[start : start + width]), "") for start in range(0, len(texts), width))
    return ["" if not first[:1].isalpha() and is_number(first) else first for first in firsts]


def _numbers(cells: Cells) -> Work[Floats]:
    values, _ = yield from read_numbers(cells, find_decimal([cells]) or ".")
    return np.where(np.abs(values) < 1e150, values, np.nan)


def _agrees(label: str, row: Floats, parts: Floats, *, at_foot: bool) -> bool:
    # A spreadsheet's "Total" at the foot may hold sums of only some columns, or of rows since removed.
    loosely = at_foot and bool(re.fullmatch(rf"({_SUM}):?", label, re.IGNORECASE))
    known = ~np.isnan(row) & ((~np.isnan(parts)).sum(axis=0) > 1)
    if not known.any():
        return loosely
    row, parts = row[known], parts[:, known]
    agrees = np.zeros(len(row), np.bool_)
    for pattern, statistic in _STATISTICS.items():
        if re.fullmatch(f"(?:{pattern}):?", label or "sum", re.IGNORECASE):
            expected = statistic(parts, axis=0)
            exact = statistic in (np.nanmin, np.nanmax)
            agrees |= np.isclose(row, expected, rtol=1e-6 if exact else 0.02)
            if not exact and at_foot:
                agrees |= (row == expected.round(1)) | (row == expected.round())
    if loosely:
        return bool(agrees.any() or (row > np.nanmax(parts, axis=0)).all())
    return bool(agrees.mean() > 0.5)


def _is_bare_total(row: Floats, parts: Floats) -> bool:
    """With no names to go by, every sum must be exact, and too many to be chance."""
    known = ~np.isnan(row)
    terms = np.count_nonzero(np.nan_to_num(parts[:, known]))
    return int(terms) >= 8 and np.allclose(row[known], np.nansum(parts[:, known], axis=0), rtol=1e-9, atol=0)
