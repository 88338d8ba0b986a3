"""Rows below the header that are not data: totals, footnotes, comments and the header again."""

import re

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.tables.grid import Grid
from covey.tables.header import SEARCHED_COLUMNS
from covey.tables.numbers import is_number, parse

_FOOTNOTE = re.compile(
    r"[*†©#!]|[=_]{3}|-{4}|(foot)?notes$|\(?\d+ rows?\b|(data )?(sources?|notes?|quelle|fuente)\s*:"
    r"|(copyright|generated|exported|downloaded|last updated|end of)\b",
    re.IGNORECASE,
)
_SUM = r"(grand |sub-? ?)?totals?|sum|totale|totaal|summe|summa|suma|gesamt(summe)?|insgesamt|итого|合計|合计"
_TOTAL = re.compile(rf"({_SUM}|all|overall)\b.{{0,20}}|.* total", re.IGNORECASE)
_MEAN = re.compile(r"(mean|average|avg|mittelwert|moyenne|promedio)\b.{0,20}", re.IGNORECASE)
# Totals are checked by adding up, which is done only on tables small enough to have been made by hand.
_ADDED_ROWS = 5_000
_ADDED_COLUMNS = 6


def count_footnotes(grid: Grid, body: Ints, numeric: list[int]) -> int:
    """How many rows at the foot of `body` are remarks. A row that is merely blank is not one."""
    width = int(np.median(grid.widths[body]))
    labels = grid.cells[body[: max(1, len(body) // 2)][:200], 0]
    longest, count = int(labels.lengths.max()), 0
    for index in range(len(body) - 1, max(len(body) - 60, 0), -1):
        row = body[index]
        texts = [text.strip() for text in grid.cells[row, :SEARCHED_COLUMNS].texts()]
        filled = sum(map(bool, texts))
        marked = _FOOTNOTE.match(texts[0]) and filled < width and is_wordy(texts[0])
        if not marked and (any(is_number(texts[c]) for c in numeric) or filled > min(2, width // 2)):
            break
        set_apart = row - body[index - 1] > 1 and body[index - 1] - body[max(index - 2, 0)] <= 1
        prose = len(texts[0]) > max(20, 1.5 * longest) or (0 in numeric and " " in texts[0])
        if marked or (is_wordy(texts[0]) and (set_apart or prose)):
            count = len(body) - index
    return count


def is_wordy(text: str) -> bool:
    return bool(text) and not parse(text, ".")


def find_comments(grid: Grid, body: Ints) -> Flags:
    """Which rows are a line like "# second batch", too short to be a row of the table."""
    found = np.zeros(len(body), np.bool_)
    short = np.flatnonzero(grid.widths[body] < np.median(grid.widths[body]))
    found[short] = [text.startswith("#") for text in grid.cells[body[short], 0].texts()]
    return found


def find_repeats(grid: Grid, body: Ints, header: int) -> Flags:
    """Which rows are the header again, as when files are joined end to end."""
    leading = grid.cells[:, :8]
    alike = np.arange(len(body))
    for column, length in enumerate(leading[header].lengths):
        alike = alike[leading[body[alike], column].lengths == length]
    found = np.zeros(len(body), np.bool_)
    names = grid.texts(header)
    if len(names) > 1 and len(alike) < _ADDED_ROWS and not any(map(is_number, names[:2])):
        found[alike] = [grid.texts(row) == names for row in body[alike]]
    return found


def find_totals(grid: Grid, body: Ints, numeric: list[int]) -> Flags:
    """Which rows are named like a total or a mean and have the numbers of one. A firm may be called Total."""
    found = np.zeros(len(body), np.bool_)
    if len(body) < 3 or not numeric:
        return found
    if len(body) > _ADDED_ROWS:
        for index in (-1, -2):
            label = _label(grid.texts(body[index])[:3])
            found[index] = bool(re.fullmatch(rf"({_SUM}|mean|average):?", label, re.IGNORECASE))
        return found

    leading = grid.cells[body, :3]
    texts, width = leading.texts(), leading.starts.shape[1]
    labels = [_label(texts[start : start + width]) for start in range(0, len(texts), width)]
    named = [index for index, label in enumerate(labels) if _TOTAL.fullmatch(label) or _MEAN.fullmatch(label)]
    unnamed = not labels[-1] and all(labels[:-1]) and len(body) > 3
    if not (named or unnamed) or len(named) * 2 > len(body):
        return found
    values = np.column_stack([_numbers(grid.cells[body, c].texts()) for c in numeric[:_ADDED_COLUMNS]])
    data = np.delete(np.arange(len(body)), named + [len(body) - 1] * unnamed)
    previous = -1
    for index in named + [len(body) - 1] * unnamed:
        section = data[(data > previous) & (data < index)]
        # A spreadsheet's "Total" at the foot may hold sums of only some columns, or of rows since removed.
        plain = index > data[-1] and bool(re.fullmatch(rf"({_SUM}):?", labels[index], re.IGNORECASE))
        found[index] = any(
            _sums_up(values[index], values[rows], bool(_MEAN.fullmatch(labels[index])), plain)
            for rows in (data, section)
        )
        previous = index
    return found


def _label(texts: list[str]) -> str:
    first = next((text.strip() for text in texts if text.strip()), "")
    return "" if first[:1].isdigit() and is_number(first) else first


def _numbers(texts: list[str]) -> Floats:
    comma = sum(not parse(text, ".") for text in texts) > sum(not parse(text, ",") for text in texts)
    values = np.array([(parse(text, "," if comma else ".") or (np.nan,))[0] for text in texts])
    return np.where(np.abs(values) < 1e300, values, np.nan)


def _sums_up(row: Floats, parts: Floats, is_mean: bool, loosely: bool) -> bool:
    counts = (~np.isnan(parts)).sum(axis=0)
    known = ~np.isnan(row) & (counts > 1)
    if not known.any():
        return loosely
    row, parts = row[known], parts[:, known]
    expected = np.nansum(parts, axis=0) / (counts[known] if is_mean else 1)
    agrees = np.isclose(row, expected, rtol=0.02)
    return bool(agrees.any() or (row > np.nanmax(parts, axis=0)).all()) if loosely else agrees.mean() > 0.5
