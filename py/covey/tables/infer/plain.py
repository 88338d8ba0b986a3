"""Columns of nothing but plain numbers and blanks, found many at a time.

Most of a large table is such columns, and looking at 20,000 of them one by one costs more than reading them.
"""

from collections.abc import Sequence
from itertools import groupby, islice

import numpy as np

from covey.arrays import Flags, Floats
from covey.tables.cells import TEXT_BLOCK, Cells, StoredNumbers, cell_bytes, has_byte
from covey.tables.infer.blanks import AMONG_NUMBERS
from covey.tables.infer.column_types import MOST_EXACT, Contents, are_months
from covey.tables.infer.notation import could_hold_codes
from covey.tables.infer.numbers import STAGE, read_plain_numbers
from covey.tables.infer.summary import summarise
from covey.work import Progress, Work, as_part

_BATCH_CELLS = 100_000


def find_plain_contents(columns: Sequence[Cells], decimal: str) -> Work[list[Contents | None]]:
    """What `find_contents` would give for each column, or None if it takes that closer look to tell."""
    found: list[Contents | None] = []
    step = max(1, _BATCH_CELLS // max(len(columns[0]), 1))
    for is_stored, alike in groupby(columns, key=lambda cells: isinstance(cells, StoredNumbers)):
        while batch := list(islice(alike, step)):
            done = len(found) / len(columns)
            yield Progress(STAGE, done)
            work = (_read_stored if is_stored else _read_texts)(batch, decimal)
            found += _contents(batch, *(yield from as_part(work, STAGE, done, done)), decimal)
    return found


def _read_stored(columns: Sequence[Cells], decimal: str) -> Work[tuple[Floats, Flags]]:
    yield Progress(STAGE, 0)
    numbers = np.array([cells.values for cells in columns if isinstance(cells, StoredNumbers)], np.float64)
    is_plain: Flags = np.logical_not(np.isinf(numbers).any(axis=1))
    return numbers, is_plain


def _read_texts(columns: Sequence[Cells], decimal: str) -> Work[tuple[Floats, Flags]]:
    """A row of numbers for each column, and whether those are all that its cells say."""
    cells = (columns[0] if len(columns) == 1 else Cells.join(columns)).reshape(len(columns), -1)
    # In the file's order, which is several times faster.
    by_row = Cells(cells.buffer, cells.starts.T, cells.stops.T).reshape(-1)
    numbers = np.ascontiguousarray(
        (yield from read_plain_numbers(by_row, decimal)).reshape(-1, len(columns)).T
    )
    is_plain = np.ones(len(columns), np.bool_)
    if np.isnan(numbers).any():
        is_plain = yield from _has_only_blanks(cells, numbers)
    maybe_whole = np.flatnonzero(is_plain & ~(np.floor(numbers[:, :50]) < numbers[:, :50]).any(axis=1))
    wholes = cells[maybe_whole]
    is_plain[maybe_whole] = ~(has_byte(wholes, 0, b"0") & (wholes.lengths > 2)).any(axis=1)
    return numbers, is_plain


def _contents(
    columns: Sequence[Cells], numbers: Floats, is_plain: Flags, decimal: str
) -> list[Contents | None]:
    summaries = summarise(numbers)
    return [
        Contents("number", values, decimal, summary=summary)
        if plain
        and summary.filled
        and max(-summary.low, summary.high) < MOST_EXACT
        and not could_hold_codes(summary.low, summary.high)
        and not (summary.low > 1 and summary.high < 13 and are_months(column))
        else None
        for column, values, summary, plain in zip(columns, numbers, summaries, is_plain.tolist(), strict=True)
    ]


def _has_only_blanks(cells: Cells, numbers: Floats) -> Work[Flags]:
    """For each row of `cells`, whether all that are no plain numbers are blank."""
    is_other = np.isnan(numbers) & (cells.lengths > 0)
    is_blank: Flags = is_other.sum(axis=1) * 2 < numbers.shape[1]  # Text is not worth a look.
    columns, rows = np.nonzero(is_other & is_blank[:, None])
    for start in range(0, len(rows), TEXT_BLOCK):
        yield Progress(STAGE, 0)
        block = slice(start, start + TEXT_BLOCK)
        texts = cell_bytes(cells[columns[block], rows[block]])
        if words := {text for text in set(texts) if text.decode().strip().lower() not in AMONG_NUMBERS}:
            is_blank[columns[block][[text in words for text in texts]]] = False
        if not is_blank.any():
            break
    return is_blank
