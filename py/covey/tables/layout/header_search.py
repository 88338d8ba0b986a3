"""Which row of a grid names the columns, judged by the words and numbers at the top of the file."""

import re
from itertools import pairwise, takewhile

import numpy as np

from covey.arrays import Ints
from covey.errors import CoveyError
from covey.tables.grid import Grid
from covey.tables.infer.numbers import is_number, is_word, parse
from covey.tables.layout.vocabulary import LABEL_HEADING, UNIT

SEARCHED_COLUMNS = 100
REMARK = re.compile(r"(#.|!|%|//|sep=).*|.+:", re.DOTALL)
SEARCHED_ROWS = 400
COMMENT_MARKS = ("#", "!", "%", "//", "@", "^")


def count_comments(grid: Grid, rows: Ints) -> int:
    """How many rows at the top open with a comment's mark. Rows named "#1001" or "@ann" have numbers."""
    marked = list(takewhile(lambda row: grid.texts(row)[0].startswith(COMMENT_MARKS), rows[:SEARCHED_ROWS]))
    last = [grid.texts(row) for row in marked[-3:] if grid.widths[row] == grid.widths[rows[len(rows) // 2]]]
    are_rows = sum(
        bool(re.match(r"[#@%]\w+$", texts[0])) and any(map(is_number, texts[1:])) for texts in last
    )
    return 0 if are_rows == 3 or len(marked) == len(rows[:SEARCHED_ROWS]) else len(marked)


class HeaderSearch:
    """An index here counts `rows`, the grid's rows that are not blank. So many at the top are `comments`."""

    def __init__(self, grid: Grid, rows: Ints, comments: int) -> None:
        self.grid, self.rows, self.comments = grid, rows, comments
        self.count = min(len(rows), SEARCHED_ROWS)
        self.width = int(np.median(grid.widths[rows[-self.count :]]))
        filled = (grid.cells[rows[: self.count], :SEARCHED_COLUMNS].lengths > 0).sum(axis=1)
        self.filled: list[int] = filled.tolist()
        self.usual = float(np.median(filled[max(self.count // 2, comments) :]))
        later = rows[max(len(rows) // 4, min(comments, len(rows) - 1)) :]
        sample = grid.cells[later[:: max(1, len(later) // 24)], :SEARCHED_COLUMNS]
        columns = (sample[:, column].texts() for column in range(sample.starts.shape[1]))
        self.numeric = [
            column
            for column, texts in enumerate(columns)
            if sum(map(is_number, texts)) >= max(1, sum(map(is_word, texts)))
        ]
        """Among the leading columns, those that hold more numbers than words below the top of the file."""

    def find(self, line: int | None) -> tuple[int | None, int]:
        """The header, if any, and the first row below it. `line` is the user's choice, or 0 for none."""
        if line is None:
            return self.guess()
        if line == 0:
            return None, 0
        if not len(found := np.flatnonzero(self.grid.lines[self.rows] == line)):
            raise CoveyError(f"Line {line:,} is empty, so it cannot be the header. Choose another.")
        return int(found[0]), int(found[0]) + 1

    def guess(self) -> tuple[int | None, int]:
        data = self.first_data()
        if data is None:
            most = max(self.filled)
            full = (i for i in range(self.count) if self.filled[i] * 2 > most and not self.is_remark(i))
            header = next(full, 0)
            return (None, header) if self.is_like_the_rest(header) else (header, header + 1)
        headings = [index for index in range(data) if self.tally(index)[1] and not self.is_remark(index)]
        # Only the last of the comments can be the header, and only if no other row is.
        best = max([index for index in headings if index >= self.comments], key=self.merit, default=None)
        if best is None and self.comments - 1 in headings and self.texts(self.comments - 1)[0][0] in "#%":
            best = self.comments - 1
        filled, over_numbers = (0, 0) if best is None else (self.filled[best], sum(self.tally(best)))
        if filled * 2 <= self.usual or over_numbers * 2 <= len(self.numeric):
            if data and self.numeric == [0] and self.is_as_wide(data - 1) and not self.texts(data - 1)[0]:
                best = data - 1  # The only numbers are pandas' or R's row numbers, which have no heading.
            elif self.is_header_of_numbers(data):
                best = data
            elif filled < 2 or filled * 2 < self.usual:
                best = None
        if best is not None:
            return best, best + 1
        while data and self.is_thin_row(data - 1):
            data -= 1
        return None, data

    def first_data(self) -> int | None:
        found = None
        if not self.numeric:
            return None
        # The last comment may be a header of numbers, as in "# id,2019,2020".
        for index in range(max(0, self.comments - 1), self.count):
            if self.is_data(index) and not self.texts(index)[0].startswith("!"):
                found = index if found is None else found
                if self.filled[index] >= self.usual or index > found + 30:
                    break
            elif self.filled[index] >= self.usual and self.is_heading(index) and index + 1 < self.count:
                found = None  # The thinner rows above were a title, like "Report, 2024".
        return found

    def texts(self, index: int) -> list[str]:
        return [text.strip() for text in self.grid.cells[self.rows[index], :SEARCHED_COLUMNS].texts()]

    def below(self, index: int, count: int) -> list[list[str]]:
        return [self.texts(later) for later in range(index + 1, min(index + count, len(self.rows)))]

    def tally(self, index: int) -> tuple[int, int]:
        """How many numbers and how many words the row has in the numeric columns."""
        texts = self.texts(index)
        return sum(is_number(texts[c]) for c in self.numeric), sum(is_word(texts[c]) for c in self.numeric)

    def is_remark(self, index: int) -> bool:
        """Whether the row reads like "# Made by" or "Exported:"."""
        opening, thin = self.texts(index)[0], self.filled[index] < self.usual
        return bool(REMARK.fullmatch(opening)) and (
            thin or (self.filled[index] <= 2 and opening.endswith(":"))
        )

    def is_thin_row(self, index: int) -> bool:
        """Whether a line above the first full row is a row too, though it may be named like a comment."""
        is_title = self.is_remark(index) and (index < self.comments or self.texts(index)[0].endswith(":"))
        return self.tally(index)[0] > 0 and self.is_as_wide(index) and not is_title

    def is_data(self, index: int) -> bool:
        numbers, words = self.tally(index)
        return numbers > words and self.filled[index] * 2 > self.usual and not self.is_remark(index)

    def is_heading(self, index: int) -> bool:
        """Whether the row has a different word over each column of numbers."""
        texts = self.texts(index)
        return len({texts[c] for c in self.numeric if is_word(texts[c])}) == len(self.numeric) > 0

    def is_units(self, index: int) -> bool:
        texts = self.texts(index)
        cells = [texts[column] for column in self.numeric]
        others = [text for column, text in enumerate(texts[: self.width]) if column not in self.numeric]
        unnamed = bool(others) and not any(others) and any(cells)
        return (unnamed or any(map(is_word, cells))) and all(map(UNIT.fullmatch, cells))

    def is_like_the_rest(self, index: int) -> bool:
        """Whether each of the row's words comes again in its column, as a name would not."""
        texts, below = self.texts(index), self.below(index, 100)
        others = [row for row in below if row != texts]
        # Files joined end to end repeat their header too, but not so often.
        is_common = len(below) - len(others) > max(1, len(below) / 10)
        return is_common or all(any(row[c] == text for row in others) for c, text in enumerate(texts))

    def is_as_wide(self, index: int) -> bool:
        return bool(self.grid.widths[self.rows[index]] == self.width)

    def merit(self, index: int) -> tuple[int, int]:
        """The fullest row wins; then the one after the last blank line; then, by `max`, the first."""
        score = 0 if self.is_units(index) else self.filled[index] + len(set(self.texts(index)) - {""})
        short = self.grid.widths[self.rows[index]] == self.width - 1
        return score + 2 * int(short and score > 2), int(self.rows[index]) - index

    def is_header_of_numbers(self, index: int) -> bool:
        """Whether a row of numbers is years, doses, wavelengths or pandas' 0, 1, 2, rather than data."""
        texts, below = self.texts(index), self.below(index, 25)
        if not below:
            return False
        widths = self.grid.widths[self.rows[index : index + 9]]
        has_word = any(is_word(texts[c]) and not any(is_word(row[c]) for row in below) for c in self.numeric)
        if has_word or (widths[1:] == widths[0] + 1).all():
            return True
        if self.marks(texts).difference(*map(self.marks, below[:8])):
            return True
        values, others = self.values(texts), [self.values(row) for row in below]
        has_zero_diagonal = all(row[place : place + 1] == [0] for place, row in enumerate([values, *others]))
        is_square = has_zero_diagonal and len(self.rows) - index == len(values)
        return not is_square and _are_names(values, others, labelled=0 not in self.numeric)

    def marks(self, texts: list[str]) -> set[str]:
        """What would make a row a header, if the rows below it lack that."""
        values = self.values(texts)
        found = {
            "no name": not texts[0],
            "a heading": LABEL_HEADING.fullmatch(texts[0]),
            "units": sum(bool(unit) for _, unit in self.parsed(texts)) > 1,
            "years": len(set(values)) == len(values) > 1
            and all(1800 <= v <= 2100 and not v % 1 for v in values),
        }
        return {mark for mark, holds in found.items() if holds}

    def values(self, texts: list[str]) -> list[float]:
        return [value for value, _ in self.parsed(texts) if value == value]

    def parsed(self, texts: list[str]) -> list[tuple[float, str]]:
        return [pair for c in self.numeric if (pair := parse(texts[c], ".") or parse(texts[c], ","))]


def _are_names(values: list[float], below: list[list[float]], *, labelled: bool) -> bool:
    """Numbers that name columns are in order, and unlike those under them."""
    if len(values) < 2 or not _is_in_order(values):
        return False
    steps = {round(b - a, 9) for a, b in pairwise(values)}
    if steps == {1} and values[0] in (0, 1):
        has_fractions = any(not value.is_integer() for row in below for value in row)
        if (has_fractions and not values[0]) or (labelled and len(values) > 2 and values not in below):
            return True
    # Columns are often sorted by falling size, so a falling row needs even steps to count.
    is_long = len(values) >= 4 if len(steps) == 1 else len(values) >= 8 and values[0] < values[1]
    if is_long and not any(map(_is_in_order, below[:8])):
        return True
    # A table may be sorted with its largest row first, but that row is not whole among fractions.
    seen = [value for row in below for value in row]
    if len(below) < 5 or not seen or not all(value.is_integer() for value in values):
        return False
    is_far = min(values) > max(seen) + 3 * (max(seen) - min(seen))
    return is_far and (
        sum(not value.is_integer() for value in seen) * 2 > len(seen) or (len(values) > 2 and len(steps) == 1)
    )


def _is_in_order(values: list[float]) -> bool:
    return all(a < b for a, b in pairwise(values)) or all(a > b for a, b in pairwise(values))
