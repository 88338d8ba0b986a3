"""Which row of a grid names the columns, and where the data starts."""

import re
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from covey.arrays import Ints
from covey.errors import CoveyError
from covey.tables.grid import Grid
from covey.tables.numbers import is_number, is_word, parse

_SEARCHED_ROWS = 400
SEARCHED_COLUMNS = 100
_REMARK = re.compile(r"(#.|!|%|//|sep=).*|.+:", re.DOTALL)
_UNIT = re.compile(
    r"[(\[].*[)\]]|[-:= ]*|units?|[%$€£°]\w?|[kcmµμn]?[gmls]|years?|kcal|usd|eur", re.IGNORECASE
)
_HEADING = re.compile(
    r"(\w+[ _])?(id|name|gene|sample|country|label|probe|city|state|region|time)s?", re.IGNORECASE
)


@dataclass(frozen=True)
class Top:
    names: list[str]
    """One for each column of the grid; empty where the file gives none."""
    header: int | None
    """Like `first`, an index into the rows that were searched."""
    first: int


def numeric_columns(grid: Grid, rows: Ints) -> list[int]:
    """Among the leading columns, those that hold more numbers than words below the top of the file."""
    later = rows[len(rows) // 4 :]
    sample = grid.cells[later[:: max(1, len(later) // 24)], :SEARCHED_COLUMNS]
    columns = (sample[:, column].texts() for column in range(sample.starts.shape[1]))
    return [
        column
        for column, texts in enumerate(columns)
        if any(map(is_number, texts)) and sum(map(is_number, texts)) >= sum(map(is_word, texts))
    ]


def find_top(grid: Grid, rows: Ints, numeric: list[int], line: int | None) -> Top:
    """`rows` are the grid's rows that are not blank. `line` is the user's choice of header, if any."""
    search = _Search(grid, rows, numeric)
    if line is None:
        header, first = search.guess()
    elif line == 0:
        header, first = None, 0
    else:
        header = int(np.searchsorted(grid.lines[rows], line))
        if header == len(rows) or grid.lines[rows[header]] != line:
            raise CoveyError(f"Line {line:,} is empty, so it cannot be the header. Choose another.")
        first = header + 1
    if header is None:
        return Top([""] * grid.cells.starts.shape[1], None, first)

    names = grid.texts(rows[header])
    if header and grid.lines[rows[header]] - grid.lines[rows[header - 1]] == 1:
        names = _under_groups(grid.texts(rows[header - 1]), names) or names
    while first < min(len(rows) - 1, header + 4) and search.is_subheading(first):
        below = grid.texts(rows[first])
        names = (not search.is_units(first) and _under_groups(names, below)) or names
        first += 1
    return Top(names, header, first)


def _under_groups(groups: list[str], names: list[str]) -> list[str] | None:
    """The names of a header in two rows, if `names` do not tell the columns apart without `groups`."""
    filled = [name for name in names if name]
    if not any(groups[1:]) or _REMARK.fullmatch(groups[0]):
        return None
    if len(set(filled)) == len(filled):
        return None if all(names) else [name or group for group, name in zip(groups, names, strict=True)]
    joined, current = [], ""
    for group, name in zip(groups, names, strict=True):
        current = group or current
        joined.append(f"{current} {name}".strip() if name else group)
    return joined


class _Search:
    def __init__(self, grid: Grid, rows: Ints, numeric: list[int]) -> None:
        self.grid, self.rows, self.numeric = grid, rows, numeric
        self.count = min(len(rows), _SEARCHED_ROWS)
        self.width = int(np.median(grid.widths[rows[-self.count :]]))
        filled = (grid.cells[rows[: self.count], :SEARCHED_COLUMNS].lengths > 0).sum(axis=1)
        self.filled: list[int] = filled.tolist()
        self.usual = float(np.median(filled[self.count // 2 :]))

    def texts(self, index: int) -> list[str]:
        return [text.strip() for text in self.grid.cells[self.rows[index], :SEARCHED_COLUMNS].texts()]

    def tally(self, index: int) -> tuple[int, int]:
        """How many numbers and how many words the row has in the numeric columns."""
        texts = self.texts(index)
        return sum(is_number(texts[c]) for c in self.numeric), sum(is_word(texts[c]) for c in self.numeric)

    def is_remark(self, index: int) -> bool:
        """Whether the row reads like "# Made by" or "Exported:"."""
        narrow = self.filled[index] <= 2 or self.filled[index] < self.usual
        marked = _REMARK.fullmatch(self.texts(index)[0])
        return bool(marked) and narrow and (self.filled[index] < self.usual or marked[0].endswith(":"))  # type: ignore[index]

    def is_data(self, index: int) -> bool:
        numbers, words = self.tally(index)
        return numbers > words and self.filled[index] * 2 > self.usual and not self.is_remark(index)

    def is_units(self, index: int) -> bool:
        texts = self.texts(index)
        cells = [texts[column] for column in self.numeric]
        return any(map(is_word, cells)) and all(map(_UNIT.fullmatch, cells))

    def is_subheading(self, index: int) -> bool:
        """Whether the row, below the header, holds units or more headings where numbers belong."""
        numbers, words = self.tally(index)
        is_rule = all(re.fullmatch(r":?[-=]{3,}:?|", text) for text in self.texts(index))
        return is_rule or (
            not numbers and (self.is_units(index) or (words >= 2 and words * 2 > len(self.numeric)))
        )

    def guess(self) -> tuple[int | None, int]:
        """The header and the first row below it."""
        data = (
            next((index for index in range(self.count) if self.is_data(index)), None)
            if self.numeric
            else None
        )
        if data is None:
            most = max(self.filled)
            full = (i for i in range(self.count) if self.filled[i] * 2 > most and not self.is_remark(i))
            header = next(full, 0)
            return header, header + 1
        headings = [index for index in range(data) if self.tally(index)[1] and not self.is_remark(index)]
        best = max(headings, key=self.merit, default=None)
        if (
            best is not None
            and self.filled[best] * 2 > self.usual
            and sum(self.tally(best)) * 2 > len(self.numeric)
        ):
            return best, best + 1
        if self.is_header_of_numbers(data):
            return data, data + 1
        if best is not None and self.filled[best] > 1 and self.filled[best] * 2 >= self.usual:
            return best, best + 1
        while data and self.tally(data - 1)[0] and not self.is_remark(data - 1) and self.is_as_wide(data - 1):
            data -= 1
        return None, data

    def is_as_wide(self, index: int) -> bool:
        return bool(self.grid.widths[self.rows[index]] == self.width)

    def merit(self, index: int) -> tuple[int, int]:
        """The fullest row wins; then the one after the last blank line; then, by `max`, the first."""
        score = 0 if self.is_units(index) else self.filled[index] + len(set(self.texts(index)) - {""})
        short = self.grid.widths[self.rows[index]] == self.width - 1
        return score + 2 * int(short and score > 2), int(self.rows[index]) - index

    def is_header_of_numbers(self, index: int) -> bool:
        """Whether a row of numbers is years, time points or pandas' 0, 1, 2, rather than data."""
        if index + 1 == len(self.rows):
            return False
        texts = self.texts(index)
        below = [self.texts(later) for later in range(index + 1, min(index + 9, len(self.rows)))]
        widths = self.grid.widths[self.rows[index : index + 9]]
        if self.tally(index)[1] or (widths[1:] == widths[0] + 1).all():
            return True
        if not texts[0] and all(row[0] for row in below):
            return True
        if _HEADING.fullmatch(texts[0]) and not any(_HEADING.fullmatch(row[0]) for row in below):
            return True
        values, others = self.values(texts), [self.values(row) for row in below]
        if _are_years(values) and not any(map(_are_years, others)):
            return True
        counts_up = values == list(range(len(values))) and len(values) >= 2 and texts[self.numeric[0]] == "0"
        if counts_up and any(not value.is_integer() for row in others for value in row):
            return True
        steps = {round(b - a, 9) for a, b in pairwise(values)}
        long_enough = len(values) >= (4 if len(steps) == 1 else 8)
        return long_enough and _rises(values) and not any(map(_rises, others))

    def values(self, texts: list[str]) -> list[float]:
        parsed = (parse(texts[c], ".") or parse(texts[c], ",") for c in self.numeric)
        return [pair[0] for pair in parsed if pair and pair[0] == pair[0]]


def _are_years(values: list[float]) -> bool:
    return len(set(values)) == len(values) > 1 and all(1800 <= v <= 2100 and v.is_integer() for v in values)


def _rises(values: list[float]) -> bool:
    return all(a < b for a, b in pairwise(values))
