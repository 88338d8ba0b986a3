"""The lines above the first row: titles, a header of one row or several, units and annotations."""

import re
from functools import cached_property
from itertools import dropwhile

import numpy as np

from covey.tables.infer.numbers import is_word
from covey.tables.layout.header_search import REMARK, HeaderSearch
from covey.tables.layout.skipped import Use
from covey.tables.layout.vocabulary import ANNOTATION_NAME, GEO_ANNOTATIONS, LABEL_HEADING, NO_VALUE, UNIT
from covey.tables.programs import BOOKKEEPING_LINE, find_program, heading_words

_MOST_SUBHEADERS, _LINES_BELOW = 20, 200
_SAYS_NOTHING = ("Response", "Open-Ended Response")
_RULE = re.compile(r":?-{2,}:?|={3,}|")
_LIKE_A_QUESTION = re.compile(r"[?(\[{_]|( \S*){3}")
# Fewer columns than this are no matrix of samples, and cannot show that values repeat.
_FEWEST_SAMPLES = 4
_MOST_CODES = 8


def read_top(search: HeaderSearch, line: int | None) -> tuple[list[str], list[Use]]:
    """A name, perhaps empty, for each column of the grid, and what each of the first `search.rows` is."""
    grid, rows, (header, first) = search.grid, search.rows, search.find(line)
    if header is None:
        return [""] * grid.cells.starts.shape[1], [Use.TITLE] * first
    if header and line is None and _is_first_row(search, header):
        header -= 1

    names, openings = grid.texts(rows[header]), grid.cells[rows[:header], 0].texts()
    uses = [
        *(Use.ANNOTATION if text.startswith(GEO_ANNOTATIONS) else Use.TITLE for text in openings),
        Use.HEADER,
    ]
    # NumPy writes a "# " that is no part of a name.
    if names[0] == "#" and grid.widths[rows[header]] == search.width + 1:
        names = [*names[1:], ""]
    elif not names[0].startswith("# of"):
        names[0] = names[0].removeprefix("# ")
    is_adjacent = header and grid.lines[rows[header]] - grid.lines[rows[header - 1]] == 1
    if is_adjacent and (joined := _under_groups(grid.texts(rows[header - 1]), names)):
        names, uses[header - 1] = joined, Use.SUBHEADER
    for index in range(header + 1, min(len(rows) - 1, header + _MOST_SUBHEADERS)):
        below, filled = grid.texts(rows[index]), [name for name in names[1:] if name]
        is_whole = len(set(filled)) == len(filled) and all(names[c] for c in search.numeric)
        if index > header + 1 and not names[0] and not any(below[1:]):
            names[0], use = below[0], Use.SUBHEADER  # pandas gives the name of its index a row of its own.
        elif (use := _Line(search, header, index).use(is_expected=not is_whole)) == Use.ROW:
            break
        elif use == Use.SUBHEADER and not is_whole and not search.is_units(index):
            names = _under_groups(names, below) or names
        uses.append(use)
    return names, uses


def _is_first_row(search: HeaderSearch, index: int) -> bool:
    """A first row of words is fuller than a header that, as R's, has no heading for the rows' names."""
    above = search.texts(index - 1)[: search.width]
    if not search.numeric:
        return len(above) > 1 and not above[0] and all(above[1:])
    if search.is_remark(index - 1) or not (search.is_heading(index - 1) and search.is_heading(index)):
        return False
    return _Line(search, index - 1, index).is_plainly_a_row()


def _under_groups(groups: list[str], names: list[str]) -> list[str] | None:
    """The names of a header in two rows, if `names` do not tell the columns apart without `groups`."""
    if not any(groups[1:]) or REMARK.fullmatch(groups[0]):
        return None
    names = ["" if name in _SAYS_NOTHING else name for name in names]
    filled = [name for name in names if name]
    if len(set(filled)) == len(filled):
        return None if all(names) else [name or group for group, name in zip(groups, names, strict=True)]
    joined, current = [], ""
    for group, name in zip(groups, names, strict=True):
        current = group or current
        joined.append(f"{current} {name}".strip() if name else group)
    return joined


class _Line:
    """A line under the header, judged by the rows below it. An index is as for `HeaderSearch`."""

    def __init__(self, search: HeaderSearch, header: int, index: int) -> None:
        self.search, self.header, self.index, self.numeric = search, header, index, search.numeric
        self.names, self.texts = search.texts(header), search.texts(index)
        self.text_columns = [c for c in range(min(search.width, len(self.names))) if c not in self.numeric]

    @cached_property
    def below(self) -> list[list[str]]:
        return self.search.below(self.index, _LINES_BELOW)

    def use(self, *, is_expected: bool) -> Use:
        """A further heading `is_expected` if the header so far does not tell the columns apart."""
        texts, (numbers, words) = self.texts, self.search.tally(self.index)
        could_annotate = bool(texts[0]) and 0 not in self.numeric and len(self.numeric) >= _FEWEST_SAMPLES
        if all(map(_RULE.fullmatch, texts)):
            return Use.RULE if any(len(text) > 2 for text in texts) else Use.ROW
        if BOOKKEEPING_LINE.fullmatch(texts[0]):
            return Use.BOOKKEEPING
        if numbers:
            return Use.ANNOTATION if could_annotate and self._is_coded_annotation() else Use.ROW
        if self.search.is_units(self.index) or self._is_from_program():
            return Use.SUBHEADER
        if words < 2 or words * 2 <= len(self.numeric) or self.is_plainly_a_row():
            return Use.ROW
        if is_expected:
            return Use.SUBHEADER
        is_odd, repeats = not self._has_shape_of_rows(), 1 < len({texts[c] for c in self.numeric}) < words
        is_named = ANNOTATION_NAME.fullmatch(texts[0])
        if could_annotate and words >= _FEWEST_SAMPLES and (is_odd or repeats or is_named):
            return Use.ANNOTATION
        return Use.SUBHEADER if is_odd and self.search.is_heading(self.index) else Use.ROW

    def is_plainly_a_row(self) -> bool:
        """Whether it is named, and its words stand for no value or come again among the numbers."""
        if not any(self.texts[c] for c in self.text_columns) or LABEL_HEADING.fullmatch(self.texts[0]):
            return False
        rows = [row for row in self.below if not all(is_word(row[c]) for c in self.numeric)]
        strays = {row[c] for row in rows for c in self.numeric}
        words = [self.texts[c] for c in self.numeric if is_word(self.texts[c])]
        return sum(word in strays or bool(NO_VALUE.fullmatch(word)) for word in words) * 2 > len(words)

    def _has_shape_of_rows(self) -> bool:
        """Whether its texts are like those of their columns, and its words unlike headings."""
        texts, below = self.texts, self.below[1:] or self.below
        if not self.text_columns or LABEL_HEADING.fullmatch(texts[0]):
            return False
        if any(
            name.casefold() in heading_words(text).split()
            for text, name in zip(texts, self.names, strict=True)
        ):
            return False
        if any(_LIKE_A_QUESTION.search(texts[c]) or UNIT.fullmatch(texts[c] or "x") for c in self.numeric):
            return False
        return all(_pattern(texts[c]) in {_pattern(row[c]) for row in below} for c in self.text_columns)

    def _is_from_program(self) -> bool:
        """A survey's answers have their dates, which its question texts lack."""
        program = find_program(list(map(heading_words, self.names)), self.search.texts(self.header + 1)[0])
        is_due = program is not None and self.index - self.header <= program.header_lines
        return self.texts[0].startswith('{"') or (is_due and not any(t[:1].isdigit() for t in self.texts[:9]))

    def _is_coded_annotation(self) -> bool:
        """Whether it is like "Grade, 1, 3, 2, 2, 1, 3", over a matrix that has no such rows."""
        name, own = self.texts[0], self.search.values(self.texts)
        if not _are_codes(own):
            return False
        below = ((row[0], self.search.values(row)) for row in self.below)
        matrix = list(dropwhile(lambda row: _are_codes(row[1]) or not row[1], below))
        if len(matrix) < _FEWEST_SAMPLES:
            return False
        names, rows = zip(*matrix, strict=True)
        stands_out = not any(map(_are_codes, rows))
        if ANNOTATION_NAME.fullmatch(name) and sum(
            bool(ANNOTATION_NAME.fullmatch(n)) for n in names
        ) * 2 < len(names):
            return stands_out or _pattern(name) not in set(map(_pattern, names))
        # A row of a matrix may be all zeros, or be named like the others and happen to be whole.
        return len(set(own)) > 1 and stands_out and bool((np.concatenate(rows) % 1 == 0).mean() < 0.05)


def _are_codes(values: list[float]) -> bool:
    is_few = 0 < len(set(values)) <= min(_MOST_CODES, len(values) / 2)
    return is_few and all(code.is_integer() and -1 <= code < 100 for code in values)


def _pattern(text: str) -> tuple[bool, bool]:
    """The little that the texts of one column have in common."""
    return bool(text), any(map(str.isdigit, text))
