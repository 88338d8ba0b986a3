"""Makes a table's cells what the spreadsheet shows: merged cells filled, and hidden ones left out.

This comes after the table has been found, so that a title merged across it is still one cell.
"""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from covey.arrays import Flags, Ints
from covey.tables.cells import Cells
from covey.tables.formats.a1 import column_letters, parse_range
from covey.tables.formats.workbook.book import Book, FormatCodes, Markup
from covey.tables.formats.workbook.number_formats import shows_duration
from covey.tables.grid import Grid, grid_of_values
from covey.tables.infer.decimal_mark import find_decimal
from covey.tables.infer.numbers import STAGE, is_number
from covey.tables.table import TEXT_FORMAT, Located, NumberFormat, Origin, Reading, Role
from covey.wording import counted, flag, listed, named, quoted
from covey.work import Progress, Work


def stored_sheet(
    book: Book, title: str, rows: Iterable[list[object]], reading: Reading
) -> Work["StoredSheet"]:
    is_text = bytearray()

    def noted(row: list[object]) -> list[object]:
        is_text.extend([type(value) is str for value in row])
        return row

    whole = yield from grid_of_values(map(noted, rows), reading.decimal)
    codes, is_filled = np.zeros(whole.cells.starts.shape, np.uint16), whole.cells.lengths > 0
    markup, (height, width) = (yield from book.markup(title, codes)), whole.cells.starts.shape
    is_given = np.arange(width) < whole.widths[:, None]
    codes[is_given] = np.where(is_text, len(markup.formats), codes[is_given])
    markup.formats.append(TEXT_FORMAT)
    top, left = (next(iter(np.flatnonzero(is_filled.any(axis=axis)).tolist()), 0) for axis in (1, 0))
    lines, columns = parse_range(reading.range) if reading.range else (slice(top, None), slice(left, None))
    hidden = _within(markup.hidden_rows, height) if markup.hidden_rows else None
    grid = Grid(whole.cells, np.full(height, width, np.int64), whole.lines, hidden).cropped(lines, columns)
    return StoredSheet(grid, columns.start, whole.cells, codes, markup, reading)


@dataclass(frozen=True, eq=False)
class StoredSheet:
    grid: Grid
    """The part of `cells` in which to look for the table."""
    left: int
    """The sheet's column at which `grid` starts."""
    cells: Cells
    """From A1."""
    codes: FormatCodes
    """The last format is that of the cells that are stored as text."""
    markup: Markup
    reading: Reading

    def as_shown(self, origin: Origin) -> Work[Located]:
        """The columns that `origin` locates in `grid`, with the type and number format of each cell."""
        rows, places = _rows(origin), [self.left + place for place in origin.places]
        origin = yield from self._fill_merged(origin, places)
        origin = self._without_hidden_columns(self._empty_uncomputed(origin, places), places)
        columns, is_text, formats = [], [], {}
        for index, place in enumerate(places):
            yield Progress(STAGE, 1)
            columns.append(self.cells[rows, place])
            is_text.append(self.codes[rows, place] == len(self.markup.formats) - 1)
            formats[index] = self._formats_of(self.codes[rows, place], columns[-1].lengths > 0)
        durations = frozenset(index for index, (usual, _) in formats.items() if shows_duration(usual))
        commas = frozenset(() if origin.decimal else (yield from _spell_as_texts(columns, is_text)))
        return columns, replace(origin, formats=formats, durations=durations, decimal_commas=commas)

    def without_hidden_rows(self, origin: Origin) -> Origin:
        rows = _rows(origin)
        hidden = np.flatnonzero(_within(self.markup.hidden_rows, rows[-1] + 1)[rows])
        if self.reading.hidden == "include" or len(hidden) in (0, len(rows)):
            return origin
        note = f"The workbook hides or filters out {named('line', (rows[hidden] + 1).tolist())}. {_remedy()}"
        return replace(origin.noting(note), set_aside={"hidden in the workbook": frozenset(hidden.tolist())})

    def _without_hidden_columns(self, origin: Origin, places: list[int]) -> Origin:
        hidden = np.flatnonzero(_within(self.markup.hidden_columns, self.codes.shape[1])[places]).tolist()
        if self.reading.hidden == "include" or len(hidden) in (0, len(places)):
            return origin
        names = _named([places[index] for index in hidden], origin, places)
        note = f"The workbook hides {names}. {_remedy()}"
        return replace(origin.noting(note), roles=dict[int, Role].fromkeys(hidden, "ignore"))

    def _formats_of(
        self, codes: FormatCodes, is_filled: Flags
    ) -> tuple[NumberFormat, dict[NumberFormat, Ints]]:
        formats, counts = self.markup.formats, np.bincount(codes[is_filled], minlength=1)
        usual = int(counts.argmax())
        others = (code for code in np.flatnonzero(counts).tolist() if code != usual)
        return formats[usual], {formats[code]: np.flatnonzero(is_filled & (codes == code)) for code in others}

    def _fill_merged(self, origin: Origin, places: list[int]) -> Work[Origin]:
        """Copies each merged value, in `cells`, to the cells that it covers. A merged name likewise."""
        names, first = list(origin.names), _rows(origin)[0]
        for rows, columns in self.markup.merged:
            yield Progress(STAGE, 1)
            text = "".join(self.cells[rows, columns][:1, :1].texts())
            covered = range(*np.searchsorted(places, [columns.start, columns.stop]))
            is_heading = len(covered) >= max(2, len(places)) and not is_number(text)
            if rows.start < first:
                for index in covered if covered and names[covered[0]] == text.strip() else ():
                    names[index] = names[index] or text
            elif text and not is_heading:
                for values in (self.cells.starts, self.cells.stops, self.codes):
                    values[rows, columns] = values[rows.start, columns.start]
        return replace(origin, names=names)

    def _empty_uncomputed(self, origin: Origin, places: list[int]) -> Origin:
        """Some programs store 0 for a formula that they have not worked out."""
        rows, counts = set(_rows(origin).tolist()), Counter[int]()
        for row, column in self.markup.uncomputed:
            if row in rows and column >= self.left:
                counts[column] += 1
                self.cells.stops[row, column : column + 1] = self.cells.starts[row, column : column + 1]
        if not counts:
            return origin
        return origin.noting(
            f"The workbook stores no value for {counted(counts.total(), 'formula')} in "
            f"{_named(sorted(counts), origin, places)}, so those cells are blank. Open it in a "
            "spreadsheet, recalculate it and save it again."
        )


def _spell_as_texts(columns: list[Cells], is_text: Sequence[Flags]) -> Work[list[int]]:
    """Stored numbers are spelt with a point, and say nothing of the mark in numbers kept as text.

    Where that is a comma, this spells the column's stored numbers with one too. It gives those columns.
    """
    texts = [cells[kept & (cells.lengths > 0)] for cells, kept in zip(columns, is_text, strict=True)]
    usual, commas = find_decimal([each for each in texts if len(each)]), []
    for index, own in enumerate(texts):
        yield Progress(STAGE, 1)
        is_marked = any(("." in text or "," in text) and is_number(text) for text in own.sample(200))
        if is_marked and (find_decimal([own]) or usual) == ",":
            pairs = zip(columns[index].texts(), is_text[index].tolist(), strict=True)
            columns[index] = Cells.of([t if kept or ":" in t else t.replace(".", ",") for t, kept in pairs])
            commas.append(index)
    return commas


def _within(stretches: Iterable[slice], count: int) -> Flags:
    flags = np.zeros(count, np.bool_)
    for stretch in stretches:
        flags[stretch] = True
    return flags


def _named(columns: list[int], origin: Origin, places: list[int]) -> str:
    names = dict(zip(places, origin.names, strict=True))
    return listed([quoted(names[c]) if names.get(c) else f"column {column_letters(c)}" for c in columns])


def _rows(origin: Origin) -> Ints:
    assert origin.lines is not None
    return origin.lines - 1


def _remedy() -> str:
    return f"Hidden cells are left out, unless you choose to include them{flag('--hidden include')}."
