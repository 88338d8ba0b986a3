"""Whether a line under the header is units, a further heading, an annotation or the first row."""

import re

import numpy as np

from covey.tables.infer.numbers import is_word
from covey.tables.layout.header_search import HeaderSearch
from covey.tables.layout.skipped import Use
from covey.tables.layout.vocabulary import ANNOTATION_NAME, LABEL_HEADING, NO_VALUE, UNIT
from covey.tables.programs import BOOKKEEPING_LINE, find_program, heading_words

_RULE = re.compile(r":?-{2,}:?|={3,}|")
_LINES_BELOW = 200
# Fewer columns than this are no matrix of samples, and cannot show that values repeat.
_FEWEST_SAMPLES = 4
_MOST_CODES = 8


class Subheaders:
    """Judges lines by the rows below them. An index is as for `HeaderSearch`."""

    def __init__(self, search: HeaderSearch, header: int) -> None:
        self.search, self.header, self.numeric = search, header, search.numeric
        self.names = search.texts(header)
        self.text_columns = [c for c in range(min(search.width, len(self.names))) if c not in self.numeric]
        program = find_program(
            [heading_words(name) for name in self.names],
            search.texts(min(header + 1, len(search.rows) - 1))[0],
        )
        self.program_lines = program.header_lines if program else 0

    def use_of(self, index: int, *, is_expected: bool) -> Use:
        """A further heading `is_expected` if the header so far does not tell the columns apart."""
        texts, (numbers, words) = self.search.texts(index), self.search.tally(index)
        if all(map(_RULE.fullmatch, texts)):
            return Use.RULE if any(len(text) > 2 for text in texts) else Use.ROW
        if BOOKKEEPING_LINE.fullmatch(texts[0]):
            return Use.BOOKKEEPING
        if numbers:
            return Use.ANNOTATION if self._is_coded_annotation(index) else Use.ROW
        if self.search.is_units(index) or self._is_from_program(index):
            return Use.SUBHEADER
        if self.is_plainly_a_row(index) or words < 2 or words * 2 <= len(self.numeric):
            return Use.ROW
        if is_expected:
            return Use.SUBHEADER
        distinct = len({texts[column] for column in self.numeric})
        if self._could_annotate(texts) and words >= _FEWEST_SAMPLES:
            is_named = bool(ANNOTATION_NAME.fullmatch(texts[0])) or not self._has_shape_of_rows(index)
            if is_named or 1 < distinct < words:
                return Use.ANNOTATION
        return (
            Use.SUBHEADER if self.search.is_heading(index) and not self._has_shape_of_rows(index) else Use.ROW
        )

    def is_plainly_a_row(self, index: int) -> bool:
        """Whether a line is named, and its words stand for no value or come again among the numbers."""
        texts = self.search.texts(index)
        if not any(texts[column] for column in self.text_columns) or LABEL_HEADING.fullmatch(texts[0]):
            return False
        rows = [row for row in self._below(index) if not all(is_word(row[c]) for c in self.numeric)]
        strays = {row[column] for row in rows for column in self.numeric}
        words = [texts[column] for column in self.numeric if is_word(texts[column])]
        return sum(word in strays or bool(NO_VALUE.fullmatch(word)) for word in words) * 2 > len(words)

    def _has_shape_of_rows(self, index: int) -> bool:
        """Whether its texts are like those of their columns, and its words unlike headings."""
        texts, below = self.search.texts(index), self._below(index + 1) or self._below(index)
        if not self.text_columns or LABEL_HEADING.fullmatch(texts[0]):
            return False
        for text, name in zip(texts, self.names, strict=True):
            repeats_name = name and name.casefold() in heading_words(text).split()
            if repeats_name or (re.search(r"[?(\[{_]", text) and text is not texts[0]):
                return False
        if any(
            texts[column].count(" ") > 2 or UNIT.fullmatch(texts[column] or "x") for column in self.numeric
        ):
            return False
        return all(_pattern(texts[c]) in {_pattern(row[c]) for row in below} for c in self.text_columns)

    def _is_from_program(self, index: int) -> bool:
        """A survey's answers have their dates, which its question texts lack."""
        texts = self.search.texts(index)
        is_dated = any(text[:1].isdigit() for text in texts[:9])
        return texts[0].startswith('{"') or (index - self.header <= self.program_lines and not is_dated)

    def _could_annotate(self, texts: list[str]) -> bool:
        return bool(texts[0]) and 0 not in self.numeric and len(self.numeric) >= _FEWEST_SAMPLES

    def _is_coded_annotation(self, index: int) -> bool:
        """Whether the line is like "Grade, 1, 3, 2, 2, 1, 3", over a matrix that has no such rows."""
        texts = self.search.texts(index)
        if not self._could_annotate(texts) or not self._are_codes(texts):
            return False
        below = self._below(index)
        coded = [self._are_codes(row) or not self.search.values(row) for row in below]
        matrix = below[coded.index(False) :] if False in coded else []
        if len(matrix) < _FEWEST_SAMPLES:
            return False
        is_named = bool(ANNOTATION_NAME.fullmatch(texts[0]))
        if is_named and sum(bool(ANNOTATION_NAME.fullmatch(row[0])) for row in matrix) * 2 < len(matrix):
            return _pattern(texts[0]) not in {_pattern(row[0]) for row in matrix} or not any(
                map(self._are_codes, matrix)
            )
        # A row of a matrix may be all zeros, or be named like the others and happen to be whole.
        values = np.array([value for row in matrix for value in self.search.values(row)])
        is_varied = len(set(self.search.values(texts))) > 1 or len(self.numeric) > 20
        return is_varied and not any(map(self._are_codes, matrix)) and bool((values % 1 == 0).mean() < 0.05)

    def _are_codes(self, texts: list[str]) -> bool:
        values = self.search.values(texts)
        codes = set(values)
        is_few = len(codes) <= min(_MOST_CODES, len(values) / 2)
        return bool(codes) and is_few and all(code.is_integer() and -1 <= code < 100 for code in codes)

    def _below(self, index: int) -> list[list[str]]:
        return [
            self.search.texts(i) for i in range(index + 1, min(index + _LINES_BELOW, len(self.search.rows)))
        ]


def _pattern(text: str) -> tuple[bool, bool]:
    """The little that the texts of one column have in common."""
    return bool(text), any(map(str.isdigit, text))
