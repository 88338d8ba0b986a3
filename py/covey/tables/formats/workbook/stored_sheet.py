"""Makes a table's cells what the spreadsheet shows: merged cells filled, and hidden ones left out.

This comes after the table has been found, so that a title merged across it is still one cell.
"""

from collections import Counter
from dataclasses import dataclass, replace

import numpy as np

from covey.arrays import Flags, Ints
from covey.tables.cells import Cells
from covey.tables.formats.a1 import column_letters
from covey.tables.formats.workbook.markup import Markup
from covey.tables.formats.workbook.number_formats import shows_duration
from covey.tables.from_grid import Located
from covey.tables.grid import Grid
from covey.tables.infer.column_types import find_decimal
from covey.tables.infer.numbers import STAGE, is_number
from covey.tables.table import TEXT_FORMAT, Column, Origin, Reading, Role, Table
from covey.wording import counted, flag, listed, named, quoted
from covey.work import Progress, Work


@dataclass(frozen=True, eq=False)
class StoredSheet:
    grid: Grid
    """The part of `whole` in which to look for the table."""
    left: int
    """The sheet's column at which `grid` starts."""
    whole: Grid
    is_text: Flags
    """Which cells of `whole` are stored as text."""
    markup: Markup
    reading: Reading

    def as_shown(self, columns: list[Cells], origin: Origin) -> Work[Located]:
        if self.markup.merged or self.markup.uncomputed:
            origin = self._name_uncomputed((yield from self._fill_merged(origin)))
            rows = self._rows(origin)
            columns = [self.whole.cells[rows, self.left + place] for place in origin.places]
        if not origin.decimal:
            columns, origin = yield from self._with_marks_of_texts(columns, origin)
        return (yield from self.hide_rows(columns, self._hide_columns(self._with_durations(origin))))

    def _with_durations(self, origin: Origin) -> Origin:
        if (stored := self.markup.format_codes) is None:
            return origin
        elapsed = [code for code, shown in enumerate(self.markup.formats) if shows_duration(shown)]
        codes = stored[_lines(origin)[:50] - 1][:, self.left + np.asarray(origin.places)]
        return replace(
            origin, durations=frozenset(np.flatnonzero(np.isin(codes, elapsed).any(axis=0)).tolist())
        )

    def hide_rows(self, columns: list[Cells], origin: Origin) -> Work[Located]:
        yield Progress(STAGE, 0)
        lines = _lines(origin)
        hidden = np.flatnonzero(np.isin(lines - 1, self.markup.hidden_rows))
        if self.reading.hidden == "include" or len(hidden) in (0, len(lines)):
            return columns, origin
        note = f"The workbook hides or filters out {named('line', lines[hidden].tolist())}. {_remedy()}"
        set_aside = {"hidden in the workbook": frozenset(hidden.tolist())}
        return columns, replace(origin, set_aside=set_aside, notes=[*origin.notes, note])

    def with_formats(self, table: Table) -> Work[Table]:
        """`table`, which came from `grid`, with the type and number format of each cell."""
        if not table.origin or not table.origin.places:
            return table
        rows, columns = self._rows(table.origin), list[Column]()
        for column, place in zip(table.columns, table.origin.places, strict=True):
            yield Progress(STAGE, len(columns) / len(table.columns))
            columns.append(self._with_format(column, rows, self.left + place))
        return replace(table, columns=columns)

    def _with_format(self, column: Column, rows: Ints, place: int) -> Column:
        formats, stored = [*self.markup.formats, TEXT_FORMAT], self.markup.format_codes
        codes = np.zeros(len(rows), np.intp) if stored is None else stored[self.whole.lines[rows] - 1, place]
        codes = np.where(self.is_text[rows, place], len(formats) - 1, codes)
        filled = column.cells.lengths > 0
        counts = np.bincount(codes[filled].astype(np.intp), minlength=1)
        usual = int(counts.argmax())
        others = (code for code in np.flatnonzero(counts).tolist() if code != usual)
        other_formats = {formats[code]: np.flatnonzero(filled & (codes == code)) for code in others}
        return replace(column, number_format=formats[usual], other_formats=other_formats)

    def _rows(self, origin: Origin) -> Ints:
        return np.searchsorted(self.whole.lines, _lines(origin))

    def _fill_merged(self, origin: Origin) -> Work[Origin]:
        """Copies each merged value, in `whole`, to the cells that it covers. A merged name likewise."""
        cells, lines, first = self.whole.cells, self.whole.lines, int(_lines(origin)[0]) - 1
        names, places = list(origin.names), self.left + np.asarray(origin.places)
        for count, (top, bottom, left, right) in enumerate(self.markup.merged):
            yield Progress(STAGE, count / len(self.markup.merged))
            row, stop = np.searchsorted(lines - 1, [top, bottom]).tolist()
            if row == stop or lines[row] != top + 1 or left >= cells.starts.shape[1]:
                continue
            covered, text = (
                range(*np.searchsorted(places, [left, right])),
                cells[row, left : left + 1].texts()[0],
            )
            if top < first:
                if covered and names[covered[0]] == text.strip():
                    for place in covered:
                        names[place] = names[place] or text
            elif len(covered) < max(2, len(places)) or is_number(
                text
            ):  # A heading across the table is no value.
                for values in (cells.starts, cells.stops, self.is_text):
                    values[row:stop, left:right] = values[row, left]
                if (codes := self.markup.format_codes) is not None:
                    codes[top:bottom, left:right] = codes[top, left]
        return replace(origin, names=names)

    def _name_uncomputed(self, origin: Origin) -> Origin:
        """Also empties those cells in `whole`, since some programs store 0 in them."""
        cells, rows = (
            self.whole.cells,
            dict(zip(_lines(origin).tolist(), self._rows(origin).tolist(), strict=True)),
        )
        counts: Counter[int] = Counter()
        for row, column in self.markup.uncomputed:
            if row + 1 in rows and column >= self.left:
                counts[column] += 1
                if column < cells.starts.shape[1]:
                    cells.stops[rows[row + 1], column] = cells.starts[rows[row + 1], column]
        if not counts:
            return origin
        note = (
            f"The workbook stores no value for {counted(counts.total(), 'formula')} in "
            f"{self._named_columns(sorted(counts), origin)}, so those cells are blank. Open it in a "
            "spreadsheet, recalculate it and save it again."
        )
        return replace(origin, notes=[*origin.notes, note])

    def _hide_columns(self, origin: Origin) -> Origin:
        unseen = set(self.markup.hidden_columns)
        hidden = {index: self.left + p for index, p in enumerate(origin.places) if self.left + p in unseen}
        if self.reading.hidden == "include" or len(hidden) in (0, len(origin.places)):
            return origin
        roles: dict[int, Role] = {**origin.roles, **dict.fromkeys(hidden, "ignore")}
        note = f"The workbook hides {self._named_columns(list(hidden.values()), origin)}. {_remedy()}"
        return replace(origin, roles=roles, notes=[*origin.notes, note])

    def _named_columns(self, columns: list[int], origin: Origin) -> str:
        names = {self.left + p: name for p, name in zip(origin.places, origin.names, strict=True) if name}
        return listed([quoted(names[c]) if c in names else f"column {column_letters(c)}" for c in columns])

    def _with_marks_of_texts(self, columns: list[Cells], origin: Origin) -> Work[Located]:
        """Stored numbers are spelt with a point, and say nothing of the mark in numbers kept as text.

        Where that is a comma, the stored numbers of the same column are spelt with one too.
        """
        rows, is_text, texts = self._rows(origin), [], []
        for cells, place in zip(columns, origin.places, strict=True):
            yield Progress(STAGE, 0)
            is_text.append(self.is_text[rows, self.left + place])
            texts.append(cells[is_text[-1] & (cells.lengths > 0)])
        usual, columns, commas = find_decimal([each for each in texts if len(each)]), list(columns), set()
        for index, own in enumerate(texts):
            yield Progress(STAGE, 0)
            is_marked = any(("." in text or "," in text) and is_number(text) for text in own.sample(200))
            if is_marked and (find_decimal([own]) or usual) == ",":
                pairs = zip(columns[index].texts(), is_text[index].tolist(), strict=True)
                columns[index] = Cells.of(
                    [t if kept or ":" in t else t.replace(".", ",") for t, kept in pairs]
                )
                commas.add(index)
        return columns, replace(origin, decimal_commas=frozenset(commas))


def _lines(origin: Origin) -> Ints:
    assert origin.lines is not None
    return origin.lines


def _remedy() -> str:
    return f"Hidden cells are left out, unless you choose to include them{flag('--hidden include')}."
