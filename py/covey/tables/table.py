"""A table as it was read: the cells as they are in the file, and what they were taken to mean."""

import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.errors import CoveyError
from covey.reprs import brief
from covey.tables.cells import TEXT_BLOCK, Cells, distinct
from covey.tables.infer.blanks import blank_texts
from covey.tables.infer.notation import Notation
from covey.tables.infer.prose import is_free_text
from covey.tables.layout.skipped import SkippedLines
from covey.wording import listed, quoted
from covey.work import Progress, Work, finish

Role = Literal["feature", "describe", "label", "picture", "ignore"]
ColumnType = Literal["number", "category", "text", "date"]
NumberFormat = int | str
"""A spreadsheet's own format by its number, or another by its code, such as "0.0%"."""
SPARSE = "is more than half blank"
GENERAL_FORMAT, TEXT_FORMAT = 0, 49


@dataclass(frozen=True)
class Reading:
    """How to read a file. Whatever is None is found from the file itself."""

    sheet: str | None = None
    separator: str | None = None
    """One character. A space stands for any run of spaces and tabs."""
    encoding: str | None = None
    header: int | None = None
    """The header's line in the file, from 1; 0 if there is none."""
    decimal: str | None = None
    strays: str | None = None
    """What to do about a word or an infinity in a feature of numbers: "blank" or "refuse"."""
    range: str | None = None
    """The cells in which to look for the table, such as B2:F40."""
    hidden: str | None = None
    """What to do with the rows and columns that a workbook hides: "leave-out" (the default) or "include"."""
    pairs: str | None = None
    """What a square, a triangle or a list of pairs holds: "distances", "similarities", or "no" for rows."""
    locale_decimal: str | None = None
    """The user's own decimal mark. It decides only where no number shows the file's."""
    blank_codes: str | None = None
    """What to do with a code such as -999, far outside its column: "blank" (the default) or "keep"."""
    lines: Mapping[str, str] | None = field(default=None, hash=False)
    """Corrections to what lines are: {"14": "row", "2": "annotation", "30-35": "skip"}."""


@dataclass
class FileFacts:
    """What was learnt about a file, however far reading it got. It helps to correct a failure."""

    reading: Reading = field(default_factory=Reading)
    sheets: list[str] = field(default_factory=list)
    choices: tuple[str, ...] = ()
    """The fields of a Reading that apply to this format."""
    opening: list[tuple[int, str]] = field(default_factory=list)
    """The first lines, with their numbers."""


@dataclass(frozen=True, eq=False)
class Origin:
    """What the file itself settled, kept so that the table can be built again after an edit."""

    names: Sequence[str]
    """As in the file, so perhaps empty or repeated."""
    notes: Sequence[str] = ()
    roles: Mapping[int, Role] = field(default_factory=dict)
    lines: Ints | None = None
    """Each row's line in the file."""
    decimal: str | None = None
    header: int | None = None
    """The header's line, or 0. None for a format that names its columns in its own way."""
    annotations: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """For each line that annotates the columns, a text a column."""
    places: Sequence[int] = ()
    """Each column's place in the file's grid, where empty columns count too."""
    set_aside: Mapping[str, frozenset[int]] = field(default_factory=dict)
    decimal_commas: frozenset[int] = frozenset()
    """The columns of a workbook whose numbers are kept as text with a decimal comma."""
    durations: frozenset[int] = frozenset()
    """The columns that the file stores as lengths of time."""
    categories: Mapping[int, tuple[str, ...]] = field(default_factory=dict)
    """The columns that the file declares to be categories, each with its levels if they are ordered."""
    skipped: SkippedLines | None = None
    """Every line that is neither the header nor a row."""
    formats: Mapping[int, tuple[NumberFormat | None, Mapping[NumberFormat, Ints]]] = field(
        default_factory=dict
    )
    """Each column's `number_format` and `other_formats`."""

    def noting(self, note: str) -> "Origin":
        return replace(self, notes=[*self.notes, note])


Located = tuple[list[Cells], Origin]
"""What each format gives: a table's columns, before their types and roles are found."""


@dataclass(slots=True)
class _Found:
    blank: Flags | None = None
    levels: tuple[list[str], Ints] | None = None


@dataclass(frozen=True, eq=False)
class Column:
    name: str
    cells: Cells = field(repr=False)
    kind: ColumnType
    role: Role
    numbers: Floats | None = field(default=None, repr=False)
    """Finite, or NaN for a blank. None unless the kind is "number"."""
    decimal: str = "."
    fault: str | None = None
    """Why `numbers` cannot be trusted: a stray word, say. It matters only if the column is a feature."""
    fault_row: int = 0
    strays: Ints = field(default_factory=lambda: np.zeros(0, np.int64), repr=False)
    """The rows that hold no number among its numbers: a word, an infinity, or one in another unit."""
    aside: str | None = None
    """Why it was not made a feature: "looks like an ID"."""
    number_format: NumberFormat | None = field(default=None, repr=False)
    """How its workbook shows most of its cells; TEXT_FORMAT if it stores them as text."""
    other_formats: Mapping[NumberFormat, Ints] = field(default_factory=dict, repr=False)
    """The rows, in order, that have each other format."""
    notation: Notation = field(default_factory=Notation, repr=False)
    """How `numbers` follows from the cells that are no plain numbers."""
    order: tuple[str, ...] = field(default=(), repr=False)
    """Its levels from lowest to highest, if its source declares them to be ordered."""
    _found: _Found = field(default_factory=_Found, init=False, repr=False)

    def check(self) -> None:
        """Refuses a column that is not fit to be a feature, naming the cell and the ways on."""
        if self.fault:
            raise CoveyError(self.fault)

    @property
    def blank(self) -> Flags:
        return finish(self.find_blank()) if self._found.blank is None else self._found.blank

    def find_blank(self) -> Work[Flags]:
        """`blank`, with progress the first time."""
        if self._found.blank is None:
            numbers = self.numbers
            self._found.blank = (yield from blank_texts(self.cells)) if numbers is None else np.isnan(numbers)
        return self._found.blank

    @property
    def is_free_text(self) -> bool:
        """Whether it holds what people wrote: comments, say, and not names or the answers on a list."""
        return self.kind in ("text", "category") and is_free_text(self.name, self.cells)

    def is_stray(self, row: int) -> bool:
        """Whether a cell among numbers holds something that could not be read as one."""
        return self.numbers is not None and row in self.strays

    @property
    def missing(self) -> int:
        return int(np.count_nonzero(self.blank))

    def texts(self, rows: Sequence[int] | Ints | slice | None = None) -> list[str]:
        """The cells as they are in the file."""
        if rows is None:
            return self.cells.texts()
        return self.cells[rows if isinstance(rows, slice) else np.asarray(rows, np.intp)].texts()

    def take(self, rows: Ints) -> "Column":
        """With just these rows, in this order."""
        numbers = None if self.numbers is None else self.numbers[rows]
        formats = {shown: np.flatnonzero(np.isin(rows, own)) for shown, own in self.other_formats.items()}
        strays = np.flatnonzero(np.isin(rows, self.strays))
        return replace(self, cells=self.cells[rows], numbers=numbers, strays=strays, other_formats=formats)

    def levels(self) -> tuple[list[str], Ints]:
        """The distinct values, and each row's index among them or -1 for a blank.

        Numbers rise; texts come in order of first appearance, without spaces around them.
        """
        return finish(self.find_levels())

    def with_levels_as(self, names: Mapping[str, str]) -> "Column":
        """The same cells, where each level in `names` counts as the level that it is given there."""
        (levels, codes), merged, column = self.levels(), dict[str, int](), replace(self)
        places = [merged.setdefault(names.get(level, level), len(merged)) for level in levels]
        column._found.blank = self.blank
        column._found.levels = list(merged), np.array([*places, -1], np.int64)[codes]
        return column

    def find_levels(self) -> Work[tuple[list[str], Ints]]:
        """`levels`, with progress the first time."""
        if self._found.levels is not None:
            return self._found.levels
        firsts, codes = distinct(self.cells if self.numbers is None else self.numbers)
        filled = np.flatnonzero(~(yield from self.find_blank())[firsts])
        if self.numbers is not None:
            filled = filled[np.argsort(self.numbers[firsts[filled]])]
        levels: list[str] = []
        is_tidy = True
        for start in range(0, len(filled), TEXT_BLOCK):
            yield Progress("Reading the table", start / len(filled))
            texts = self.cells[firsts[filled[start : start + TEXT_BLOCK]]].texts()
            levels += map(str.strip if "".join(texts).isascii() else tidy, texts)
            is_tidy &= levels[start:] == texts
        places = np.full(len(firsts), -1, np.int64)
        places[filled] = np.arange(len(filled))
        if not is_tidy and self.numbers is None:
            merged: dict[str, int] = {}
            places[filled] = [merged.setdefault(level, len(merged)) for level in levels]
            levels = list(merged)
        self._found.levels = levels, places[codes]
        return self._found.levels


@dataclass(frozen=True, eq=False)
class Table:
    name: str
    columns: Sequence[Column] = field(repr=False)
    """At least one. Their names are distinct and not empty."""
    remarks: Sequence[str] = ()
    """The notes that hold whatever the columns' roles are."""
    reading: Reading = field(default_factory=Reading)
    """As settled. None where a choice does not apply, or the file gave no evidence."""
    is_distances: bool = False
    """If so, the features are a symmetric matrix of the distances between the rows."""
    left_out: frozenset[int] = frozenset()
    """The rows that the user left out."""
    column_annotations: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """For each annotation, its text by column name."""
    annotation_names: tuple[str, ...] = ()
    """The columns, and the annotations of columns, that came from annotation files."""
    origin: Origin | None = field(default=None, repr=False)
    findings: FileFacts = field(default_factory=FileFacts, repr=False)
    edited_cells: int = 0
    """How many cells the user changed, not counting those of the `added_rows` at the end."""
    added_rows: int = 0
    set_aside: Mapping[str, frozenset[int]] = field(default_factory=dict)
    """For each reason, the rows that reading put in `left_out`, such as those that a workbook hides."""
    former_names: Mapping[str, str] = field(default_factory=dict)
    """The name in the file of each column that the user renamed."""
    paths: tuple[Path, ...] = field(default=(), repr=False)
    """The files that it was read from, which no export may replace."""
    frame: Any = field(default=None, repr=False)
    """The user's DataFrame as it was, eager and with its index. Empty if the table's rows are not its own."""

    def __repr__(self) -> str:
        columns = [column.name for column in self.columns]
        return brief("Table", {"name": self.name, "row_count": self.row_count, "columns": columns})

    @property
    def headings(self) -> list[str]:
        """The columns' names as the file has them, even if empty or repeated."""
        names = [column.name for column in self.columns]
        in_file = self.origin.names if self.origin else ()
        return list(in_file) if any(in_file) and len(in_file) == len(names) else names

    @property
    def notes(self) -> list[str]:
        """What was skipped or assumed, in sentences that stay true when a role is changed."""
        aside: dict[str, list[str]] = {}
        for column in self.columns:
            if column.aside and column.role != "feature":
                is_sparse = column.role == "describe" and self.row_count / 2 < column.missing < self.row_count
                aside.setdefault(SPARSE if is_sparse else column.aside, []).append(quoted(column.name))
        return [
            *self.remarks,
            *(
                f"{listed(names)} {'are not features: each' if names[1:] else 'is not a feature: it'} {why}."
                for why, names in aside.items()
            ),
        ]

    @property
    def row_count(self) -> int:
        return len(self.columns[0].cells)

    @property
    def label(self) -> Column | None:
        return next((column for column in self.columns if column.role == "label"), None)

    @cached_property
    def named(self) -> Mapping[str, Column]:
        return {column.name: column for column in self.columns}


def check_table(value: object, function: str) -> None:
    if not isinstance(value, Table):
        raise CoveyError(f"{function} takes a Table. Pass your file or DataFrame to covey.read_table first.")


def tidy(text: str) -> str:
    """`text` without the differences that nobody can see."""
    return unicodedata.normalize("NFC", text.strip())


def distinct_names(names: Iterable[str], stem: str = "Column") -> list[str]:
    """`names` on one line each, with an empty one named for its place and repeats numbered."""
    plain = [" ".join(tidy(name).split()) or f"{stem} {place}" for place, name in enumerate(names, 1)]
    taken = set(plain)
    counts: dict[str, int] = {}
    for place, name in enumerate(plain):
        if name in counts:
            while plain[place] in taken:
                counts[name] += 1
                plain[place] = f"{name} ({counts[name]})"
            taken.add(plain[place])
        else:
            counts[name] = 1
    return plain
