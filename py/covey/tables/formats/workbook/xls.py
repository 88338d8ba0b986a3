"""XLS, through xlrd. calamine ends the whole process on some damaged ones, and reports no markup."""

import datetime
import io
from collections.abc import Iterator
from typing import Any

import xlrd

from covey.tables.formats.workbook.book import FormatCodes, Markup
from covey.tables.formats.workbook.number_formats import (
    FIRST_CUSTOM_FORMAT,
    MOST_DURATION_DAYS,
    number_format,
    shows_clock,
    shows_duration,
)
from covey.tables.infer.numbers import STAGE
from covey.tables.table import GENERAL_FORMAT, NumberFormat
from covey.work import Progress, Work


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

    def rows(self, sheet: str) -> Iterator[list[object]]:
        return (list(map(self._value, row)) for row in self._book.sheet_by_name(sheet).get_rows())

    def markup(self, sheet: str, codes: FormatCodes) -> Work[Markup]:
        loaded = self._book.sheet_by_name(sheet)
        formats = list(dict.fromkeys([GENERAL_FORMAT, *self._formats]))
        code_of = dict(enumerate(map(formats.index, self._formats)))
        for row in range(loaded.nrows):
            yield Progress(STAGE, 1)
            codes[row, : loaded.row_len(row)] = [code_of.get(cell.xf_index, 0) for cell in loaded.row(row)]
        return Markup(
            merged=[(slice(*area[:2]), slice(*area[2:])) for area in loaded.merged_cells],
            hidden_rows=[slice(at, at + 1) for at, about in loaded.rowinfo_map.items() if about.hidden],
            hidden_columns=[slice(at, at + 1) for at, about in loaded.colinfo_map.items() if about.hidden],
            formats=formats,
        )

    def _format(self, number: int) -> NumberFormat:
        custom = self._book.format_map.get(number) if number >= FIRST_CUSTOM_FORMAT else None
        return number_format(number, custom and custom.format_str)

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
