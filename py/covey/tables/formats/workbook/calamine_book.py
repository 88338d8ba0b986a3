"""XLSX and ODS, through calamine."""

import io
import re
import zipfile
from collections.abc import Mapping, Sequence
from itertools import islice
from typing import Any

import numpy as np
import python_calamine as calamine

from covey.archive import read_member
from covey.arrays import Ints
from covey.tables.formats.workbook.extent import check_ods_extent, check_xlsx_extent
from covey.tables.formats.workbook.markup import Markup
from covey.tables.formats.workbook.number_formats import DURATION_FORMAT, MOST_DURATION_DAYS, shows_clock
from covey.tables.formats.workbook.ods_markup import ods_markup
from covey.tables.formats.workbook.xlsx_markup import STYLES, style_formats, xlsx_markup
from covey.tables.grid import GridBuilder, check_cells
from covey.tables.infer.numbers import STAGE
from covey.work import Progress, Work, as_part

_ODS_CONTENT = "content.xml"
_IS_SHEET = re.compile(r"xl/worksheets/[^/]+\.xml").fullmatch
_PIECE_BYTES = 1_500_000
_NO_ROWS = b"<worksheet><sheetData></sheetData></worksheet>"


def open_calamine_book(content: bytes) -> Work["CalamineBook"]:
    """`content` has passed `unpack`, which checks its unpacked size."""
    archive, members = zipfile.ZipFile(io.BytesIO(content)), {}
    for name in archive.namelist():
        members[name] = member = yield from read_member(archive, name)
        if name == _ODS_CONTENT:
            yield from check_ods_extent(member)
        elif name.endswith(".xml"):
            yield from check_xlsx_extent(member)
    return CalamineBook(content, members)


class CalamineBook:
    """calamine cannot be interrupted, so a long XLSX is given to it as several books of a few rows each."""

    def __init__(self, content: bytes, members: Mapping[str, bytes]) -> None:
        restyled = _with_durations_marked(members)
        self._members, self._restyled = members, {**members, **restyled}
        self._content = None if restyled else content
        # Each piece carries all the shared strings. Pieces of no less than their size keep the work linear.
        size = max(_PIECE_BYTES, len(members.get("xl/sharedStrings.xml", b"")))
        self._edges = {name: _edges(xml, size) for name, xml in self._restyled.items() if _IS_SHEET(name)}
        self._count = max([1, *(len(edges) - 1 for edges in self._edges.values())])
        self._first = self._piece(0)
        self._last_loaded: Any = None
        sheets = [s for s in self._first.sheets_metadata if s.typ == calamine.SheetTypeEnum.WorkSheet]
        sheets.sort(key=lambda sheet: sheet.visible != calamine.SheetVisibleEnum.Visible)
        self.sheets: list[str] = [sheet.name for sheet in sheets]

    def first_rows(self, sheet: str, count: int) -> Sequence[Sequence[object]]:
        loaded = self._load(sheet, 0)
        return loaded.to_python(nrows=count) if loaded.height else []

    def add_rows(self, sheet: str, builder: GridBuilder) -> Work[tuple[Ints, int]]:
        lines, margins = [np.zeros(0, np.int64)], []
        for index in range(self._count):
            yield Progress(STAGE, index / self._count)
            loaded = self._load(sheet, index)
            if not loaded.height:
                continue
            (top, left), (bottom, _) = loaded.start, loaded.end
            check_cells((bottom + 1) * loaded.width)
            # iter_rows starts at the sheet's first row, however far down the values start.
            rows = (
                loaded.to_python(preserve_errors=True)
                if index
                else islice(loaded.iter_rows(preserve_errors=True), top, None)
            )
            adding = builder.add(([""] * left + row for row in rows), loaded.height, left + loaded.width)
            yield from as_part(adding, STAGE, index / self._count, (index + 1) / self._count)
            lines.append(np.arange(top + 1, bottom + 2, dtype=np.int64))
            margins.append(left)
        return np.concatenate(lines), min(margins, default=0)

    def markup(self, sheet: str, shape: tuple[int, int]) -> Work[Markup]:
        if _ODS_CONTENT in self._members:
            return ods_markup(self._members[_ODS_CONTENT], sheet, shape)
        return xlsx_markup(self._members, sheet, shape)

    def _load(self, sheet: str, index: int) -> Any:
        if index:
            return self._piece(index).get_sheet_by_name(sheet, load_merged_cells=False)
        if self._last_loaded is None or self._last_loaded.name != sheet:
            self._last_loaded = self._first.get_sheet_by_name(sheet, load_merged_cells=False)
            check_cells(self._last_loaded.height * self._last_loaded.width)
        return self._last_loaded

    def _piece(self, index: int) -> Any:
        """The workbook with only the `index`th stretch of rows in each sheet."""
        if self._count == 1 and self._content:
            return calamine.CalamineWorkbook.from_filelike(io.BytesIO(self._content))
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w") as archive:
            for name, member in self._restyled.items():
                if edges := self._edges.get(name):
                    rows = member[edges[index] : edges[index + 1]] if index + 1 < len(edges) else b""
                    archive.writestr(name, member[: edges[0]] + rows + b"</sheetData></worksheet>")
                elif name.endswith((".xml", ".rels")) and not name.startswith(("xl/pivot", "xl/calcChain")):
                    archive.writestr(name, member if not (index and name in self._edges) else _NO_ROWS)
        packed.seek(0)
        return calamine.CalamineWorkbook.from_filelike(packed)


def _edges(sheet: bytes, size: int) -> list[int]:
    """Where to cut a sheet's XML between rows. Empty if its rows do not say where they belong."""
    edges, end = [sheet.find(b"<sheetData>") + len(b"<sheetData>")], sheet.rfind(b"</sheetData>")
    if end < 0 or not sheet.startswith(b'<row r="', edges[0]):
        return []
    while (edge := sheet.find(b'<row r="', edges[-1] + size, end)) >= 0:
        edges.append(edge)
    return [*edges, end]


def _with_durations_marked(members: Mapping[str, bytes]) -> dict[str, bytes]:
    """The members that change when negative and long times shown as h:mm get the style of a duration.

    calamine would give -6 hours as 18:00, and 36 hours as noon on 1 January 1900.
    """
    styles = members.get(STYLES, b"")
    formats = style_formats(styles)
    clocks = b"|".join(b"%d" % style for style, shown in enumerate(formats) if shows_clock(shown))
    if not clocks or b"</cellXfs>" not in styles:
        return {}
    days = rb"-|[1-9]\d{0,%d}(?:\.\d*)?<" % (len(str(MOST_DURATION_DAYS - 1)) - 1)
    cell = re.compile(rb' s="(?:%b)"(?=(?: t="n")?>(?:<f[^<]*(?:</f>)?)?<v>(?:%b))' % (clocks, days))
    sheets = {n: cell.subn(b' s="%d"' % len(formats), xml) for n, xml in members.items() if _IS_SHEET(n)}
    changed = {name: xml for name, (xml, count) in sheets.items() if count}
    if changed:
        changed[STYLES] = styles.replace(b"</cellXfs>", b'<xf numFmtId="%d"/></cellXfs>' % DURATION_FORMAT)
    return changed
