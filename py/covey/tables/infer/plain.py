"""Columns of nothing but plain numbers and blanks, found many at a time.

Most of a large table is such columns, and looking at 20,000 of them one by one costs more than reading them.
"""

from collections.abc import Sequence
from itertools import groupby, islice
from typing import NamedTuple

import numpy as np

from covey.arrays import Flags, Floats, extremes
from covey.tables.cells import Cells, StoredNumbers, has_byte, read_each
from covey.tables.infer.blanks import AMONG_NUMBERS
from covey.tables.infer.column_types import MOST_EXACT, are_months
from covey.tables.infer.notation import could_hold_codes
from covey.tables.infer.numbers import STAGE, plain_numbers
from covey.work import Progress, Work, as_part, finish

_BATCH_CELLS = 100_000
# A file has its cells row by row, so long columns are read this many side by side, while it is in the cache.
_SIDE_BY_SIDE = 32


class Summary(NamedTuple):
    """What several rules ask of a column's numbers, worked out once."""

    filled: int
    """How many are not blank."""
    low: float
    high: float
    """Both are 0 if all are blank."""
    is_whole: bool


def summarise(columns: Floats) -> list[Summary]:
    """One for each row of `columns`."""
    filled, (low, high) = columns.shape[1] - np.isnan(columns).sum(axis=1), np.nan_to_num(extremes(columns))
    is_whole: Flags = np.logical_not((np.floor(columns[:, :50]) < columns[:, :50]).any(axis=1))
    rest = columns[is_whole]
    is_whole[is_whole] = ~(np.floor(rest) < rest).any(axis=1)
    return list(map(Summary, filled.tolist(), low.tolist(), high.tolist(), is_whole.tolist()))


Plain = tuple[Floats, Summary] | None


def find_plain_numbers(columns: Sequence[Cells], decimal: str) -> Work[list[Plain]]:
    """The numbers that `find_type` would give each column, or None if it takes that closer look to tell."""
    found: list[Plain] = []
    step = max(1, _BATCH_CELLS // max(len(columns[0]), 1))
    for _, alike in groupby(columns, key=_source):
        while group := list(islice(alike, max(step, _SIDE_BY_SIDE))):
            done = len(found) / len(columns)
            numbers = yield from as_part(_plain_numbers(group, decimal), STAGE, done, done)
            for start in range(0, len(group), step):
                yield Progress(STAGE, done)
                found += _if_plain(group[start : start + step], numbers[start : start + step])
    return found


def _source(cells: Cells) -> object:
    """Columns with the same source can be joined without copying any text."""
    return cells.values.dtype.name if isinstance(cells, StoredNumbers) else id(cells.buffer)


def _plain_numbers(columns: Sequence[Cells], decimal: str) -> Work[Floats]:
    """A row for each column."""
    numbers, step = np.empty((len(columns), len(columns[0]))), 1 + _BATCH_CELLS // len(columns)
    for start in range(0, numbers.shape[1], step):
        yield Progress(STAGE, 0)
        rows = slice(start, start + step)
        cells = Cells.join([column[rows] for column in columns])
        numbers[:, rows] = plain_numbers(cells, decimal).reshape(len(columns), -1)
    return numbers


def _if_plain(columns: Sequence[Cells], numbers: Floats) -> list[Plain]:
    summaries = summarise(numbers)
    is_plain = np.array([summary.filled > 0 for summary in summaries])
    is_whole = np.array([summary.is_whole for summary in summaries]) & is_plain
    if isinstance(columns[0], StoredNumbers):
        is_plain &= [isinstance(c, StoredNumbers) and not np.isinf(c.values).any() for c in columns]
    elif is_whole.any() or min(summary.filled for summary in summaries) < numbers.shape[1]:
        cells = Cells.join(columns).reshape(len(columns), -1)
        wholes = cells[is_whole]
        is_plain[is_whole] = ~(has_byte(wholes, 0, b"0") & (wholes.lengths > 2)).any(axis=1)
        is_plain &= _has_only_blanks(cells, numbers)
    return [
        (values, summary)
        if plain
        and max(-summary.low, summary.high) < MOST_EXACT
        and not could_hold_codes(summary.low, summary.high)
        and not (summary.low > 1 and summary.high < 13 and are_months(column))
        else None
        for column, values, summary, plain in zip(columns, numbers, summaries, is_plain.tolist(), strict=True)
    ]


def _has_only_blanks(cells: Cells, numbers: Floats) -> Flags:
    """For each row of `cells`, whether all that are no plain numbers are blank."""
    is_other = np.isnan(numbers) & (cells.lengths > 0)
    is_blank: Flags = is_other.sum(axis=1) * 2 < numbers.shape[1]  # Text is not worth a look.
    columns, rows = np.nonzero(is_other & is_blank[:, None])
    is_word = finish(read_each(cells[columns, rows], lambda text: text.strip().lower() not in AMONG_NUMBERS))
    is_blank[columns[is_word]] = False
    return is_blank
