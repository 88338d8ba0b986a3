"""XLS, through xlrd. calamine ends the whole process on some damaged ones, and reports no markup."""

import datetime
import io
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import Any

import numpy as np
import xlrd

from covey.arrays import Ints
from covey.tables.formats.workbook.markup import Area, Markup
from covey.tables.formats.workbook.number_formats import (
    MOST_DURATION_DAYS,
    number_format,
    shows_clock,
    shows_duration,
)
from covey.tables.grid import GridBuilder
from covey.tables.infer.numbers import STAGE
from covey.tables.table import GENERAL_FORMAT, NumberFormat
from covey.work import Progress, Work

# Lower numbers are the spreadsheet's own formats, which each language spells in its own way.
_FIRST_CUSTOM_FORMAT = 164


class XlsBook:
    def __init__(self, content: bytes) -> None:
        self._book = xlrd.open_workbook(
            file_contents=content,
            formatting_info=True,
            ragged_rows=True,
            ignore_workbook_corruption=True,  # Many programs write overlapping sectors, which Excel accepts.
            logfile=io.StringIO(),
        )
        self._formats = [self._format(style.format_key) for style in self._book.xf_list]
        self.sheets: list[str] = [s.name for s in sorted(self._book.sheets(), key=lambda s: s.visibility > 0)]

    def first_rows(self, sheet: str, count: int) -> Sequence[Sequence[object]]:
        return list(islice(self._rows(self._book.sheet_by_name(sheet)), count))

    def add_rows(self, sheet: str, builder: GridBuilder) -> Work[tuple[Ints, int]]:
        loaded = self._book.sheet_by_name(sheet)
        yield from builder.add(self._rows(loaded), loaded.nrows, loaded.ncols)
        values = (loaded.row_values(row) for row in range(loaded.nrows))
        firsts = (next((place for place, v in enumerate(row) if v != ""), loaded.ncols) for row in values)
        return np.arange(1, loaded.nrows + 1, dtype=np.int64), min(firsts, default=0) % max(loaded.ncols, 1)

    def markup(self, sheet: str, shape: tuple[int, int]) -> Work[Markup]:
        loaded = self._book.sheet_by_name(sheet)
        formats, codes = list(dict.fromkeys([GENERAL_FORMAT, *self._formats])), np.zeros(shape, np.uint16)
        code_of = dict(enumerate(map(formats.index, self._formats)))
        for row in range(loaded.nrows):
            yield Progress(STAGE, row / loaded.nrows)
            codes[row, : loaded.row_len(row)] = [code_of.get(cell.xf_index, 0) for cell in loaded.row(row)]
        return Markup(
            merged=[Area(*each) for each in loaded.merged_cells],
            hidden_rows=[row for row, about in loaded.rowinfo_map.items() if about.hidden],
            hidden_columns=[column for column, about in loaded.colinfo_map.items() if about.hidden],
            formats=formats,
            format_codes=codes,
        )

    def _format(self, number: int) -> NumberFormat:
        custom = self._book.format_map.get(number) if number >= _FIRST_CUSTOM_FORMAT else None
        return number_format(number, custom and custom.format_str)

    def _rows(self, loaded: Any) -> Iterator[list[object]]:
        for row in loaded.get_rows():
            yield [*map(self._value, row), *[""] * (loaded.ncols - len(row))]

    def _value(self, cell: Any) -> object:
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        if cell.ctype == xlrd.XL_CELL_ERROR:
            return xlrd.error_text_from_code.get(cell.value, "#N/A")
        if cell.ctype != xlrd.XL_CELL_DATE:
            return cell.value
        days, shown = cell.value, self._formats[cell.xf_index]
        try:
            if shows_duration(shown) or days < 0 or (shows_clock(shown) and 1 <= days < MOST_DURATION_DAYS):
                return datetime.timedelta(milliseconds=round(days * 86_400_000))
            moment = xlrd.xldate_as_datetime(days, self._book.datemode)
        except (OverflowError, ValueError):
            return days
        return moment.time() if days < 1 else moment
