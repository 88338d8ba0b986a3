"""Refuses a sheet whose values lie so far apart that the rectangle around them would not fit in memory.

calamine allocates that rectangle, and ends the whole process if it cannot.
"""

import re

from covey import limits
from covey.tables.formats.a1 import column_index
from covey.tables.grid import check_cells
from covey.tables.infer.numbers import STAGE
from covey.work import Progress, Work

_BLOCK_BYTES = 1_000_000
_FILLED_CELL = re.compile(rb'c r="([A-Z]{1,3})(\d{1,9})"[^>/]*>')
_FAR_CELL = re.compile(rb' r="(?:[A-Z]{2}|[A-Z]?\d{6})')
_ODS_ROW = re.compile(rb"<table:table-row([^>]*)>|<table:table ")
_REPEATED = re.compile(rb'-repeated="(\d{1,18})"')


def check_xlsx_extent(sheet: bytes) -> Work[None]:
    limit, width = limits.current().cells, 0
    for start in range(0, len(sheet), _BLOCK_BYTES):
        yield Progress(STAGE, start / len(sheet))
        stop = start + _BLOCK_BYTES + 200
        if not width and not _FAR_CELL.search(sheet, start, stop):
            continue
        cells = _FILLED_CELL.findall(sheet, start, stop)
        width = max([width, *(column_index(letters) + 1 for letters in {each for each, _ in cells})])
        if cells and width * int(cells[-1][1]) > limit:
            check_cells(width * int(cells[-1][1]))


def check_ods_extent(content: bytes) -> Work[None]:
    limit, height, width = limits.current().cells, 0, 0
    for count, row in enumerate(_ODS_ROW.finditer(content)):
        if count % 1000 == 0:
            yield Progress(STAGE, row.start() / len(content))
        if row[1] is None:
            height, width = 0, 0
            continue
        height += sum(map(int, _REPEATED.findall(row[1]))) or 1
        if row[1].endswith(b"/"):
            continue
        end = content.find(b"</table:table-row>", row.end())
        last = content.rfind(b"value-type=", row.end(), end)
        if last >= 0:
            cells = content[row.end() : content.find(b">", last)]
            repeats = sum(int(times) - 1 for times in _REPEATED.findall(cells))
            width = max(width, cells.count(b"<table:table-cell") + repeats)
            if width * height > limit:
                check_cells(width * height)
        if end < 0:
            return
