"""A sheet as XLSX.

The XML is written here a column at a time: libraries make an object or a call for each cell, which
takes minutes for a million rows in a tab.
"""

import io
import re
import zipfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import numpy as np

from covey.archive import open_member
from covey.errors import CoveyError
from covey.export.tables.sheet import STAGE, Sheet
from covey.export.tables.summary_sheet import Style, SummarySheet
from covey.export.tables.workbook_cells import (
    BOLD,
    TIME_FORMATS,
    Shared,
    attribute,
    shared_text,
    spell_cells,
    text_cell,
)
from covey.tables.cells import TEXT_BLOCK, Cells, cell_bytes
from covey.tables.formats.a1 import column_letters
from covey.tables.table import GENERAL_FORMAT, TEXT_FORMAT, Column, NumberFormat, Table
from covey.work import Progress, Work, as_part

MOST_ROWS, MOST_COLUMNS = 1_048_575, 16_384

_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN, _LINK = f"{_SCHEMAS}/spreadsheetml/2006/main", f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
# A spreadsheet that saves the file again puts its own name here.
_PROPERTIES, _APPLICATION = "docProps/app.xml", "<Application>Covey</Application>"


def workbook(sheet: Sheet, summaries: Sequence[SummarySheet] = (), **others: Sheet) -> Work[bytes]:
    """The rows, then any `summaries`, and then any `others` that fit, under their names."""
    if len(sheet.columns) > MOST_COLUMNS and sheet.spare:
        sheet = _without_spare_columns(sheet)
    _check_size(sheet.row_count, len(sheet.columns))
    others = {name: other for name, other in others.items() if len(other.columns) <= MOST_COLUMNS}
    sheets = {1: sheet, **dict(enumerate(others.values(), 2 + len(summaries)))}
    columns = [column for each in sheets.values() for column in each.columns]
    own = (each for column in columns for each in (column.number_format, *column.other_formats))
    formats = list(dict.fromkeys([*TIME_FORMATS, *filter(None, own)]))
    styles: dict[NumberFormat | None, bytes] = {each: b' s="%d"' % s for s, each in enumerate(formats, 3)}
    shared = Shared({None: b"", GENERAL_FORMAT: b"", **styles})
    used = (cell.style for summary in summaries for row in summary.rows for cell in row)
    cell_formats = [*(Style(each, vertical="bottom") for each in formats), *dict.fromkeys(used)]
    places = {style: place for place, style in enumerate(cell_formats, 3)}
    parts = _parts(["Clusters", *(summary.name for summary in summaries), *others])
    parts["xl/styles.xml"] = _style_sheet(cell_formats)
    for number, summary in enumerate(summaries, 2):
        body = yield from as_part(summary.xml(shared, places), STAGE, 0, 0)
        parts[f"xl/worksheets/sheet{number}.xml"] = f'<worksheet xmlns="{_MAIN}">{body}</worksheet>'
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w") as archive:
        for name, xml in parts.items():
            with open_member(archive, name) as member:
                member.write((_DECLARATION + xml).encode())
        most_bytes = sum(5 * int(c.cells.lengths.sum(dtype=np.int64)) + 100 * len(c.cells) for c in columns)
        for number, each in sheets.items():
            with open_member(archive, f"xl/worksheets/sheet{number}.xml", most_bytes) as member:
                yield from _write_rows(each, shared, member.write)
        with open_member(archive, "xl/sharedStrings.xml", most_bytes) as member:
            texts = list(shared.texts)
            member.write(f'{_DECLARATION}<sst xmlns="{_MAIN}" uniqueCount="{len(texts)}">'.encode())
            for start in range(0, len(texts), TEXT_BLOCK):
                yield Progress(STAGE, 1)
                member.write(b"".join(map(shared_text, texts[start : start + TEXT_BLOCK])))
            member.write(b"</sst>")
    return content.getvalue()


def _write_rows(sheet: Sheet, shared: Shared, write: Callable[[bytes], object]) -> Work[None]:
    # A row's number takes the place of a byte that no cell's XML can hold.
    cells = "".join(f'<c r="{column_letters(place)}\1"%b' for place in range(len(sheet.headings)))
    template, written = f'<row r="\1">{cells}</row>'.encode(), 0

    def write_block(block: list[list[bytes]]) -> None:
        nonlocal written
        rows = enumerate(zip(*block, strict=True), written + 1)
        write(b"".join((template % row).replace(b"\1", b"%d" % line) for line, row in rows))
        written += len(block[0])

    write(_opening(sheet).encode())
    write_block([[text_cell(shared, text, BOLD)] for text in cell_bytes(Cells.of(sheet.headings))])
    yield from sheet.spell(partial(spell_cells, shared), write_block)
    write(b"</sheetData></worksheet>")


def is_own_workbook(path: Path) -> bool:
    """Whether Covey wrote the workbook at `path`, and no other program has saved it since."""
    with suppress(Exception), zipfile.ZipFile(path) as archive, archive.open(_PROPERTIES) as member:
        return _APPLICATION.encode() in member.read(1000)
    return False


def check_fits(table: Table) -> None:
    """Refuses a table that is plainly too large, before any work is spent on it."""
    _check_size(table.row_count, len(table.columns))


def _parts(sheet_names: Sequence[str]) -> dict[str, str]:
    """All of a workbook but its worksheets and styles."""
    numbers = range(1, len(sheet_names) + 1)
    types = "".join(
        f'<Override PartName="/xl/worksheets/sheet{n}.xml" ContentType="{_TYPE}.worksheet+xml"/>'
        for n in numbers
    )
    links = "".join(
        f'<Relationship Id="rId{n}" Type="{_LINK}/worksheet" Target="worksheets/sheet{n}.xml"/>'
        for n in numbers
    )
    sheets = "".join(
        f'<sheet name="{name}" sheetId="{n}" r:id="rId{n}"/>' for n, name in enumerate(sheet_names, 1)
    )
    return {
        "[Content_Types].xml": f"""<Types xmlns="{_SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>{types}
<Override PartName="/{_PROPERTIES}"
ContentType="application/vnd.openxmlformats-officedocument.extended-properties+xml"/>
<Override PartName="/xl/sharedStrings.xml" ContentType="{_TYPE}.sharedStrings+xml"/>
<Override PartName="/xl/styles.xml" ContentType="{_TYPE}.styles+xml"/></Types>""",
        "_rels/.rels": f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">
<Relationship Id="rId1" Type="{_LINK}/officeDocument" Target="xl/workbook.xml"/>
<Relationship Id="rId2" Type="{_LINK}/extended-properties" Target="{_PROPERTIES}"/></Relationships>""",
        _PROPERTIES: f"""<Properties xmlns="{_SCHEMAS}/officeDocument/2006/extended-properties">
{_APPLICATION}</Properties>""",
        "xl/workbook.xml": f"""<workbook xmlns="{_MAIN}" xmlns:r="{_LINK}">
<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>""",
        "xl/_rels/workbook.xml.rels": f"""<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">{links}
<Relationship Id="rId{len(numbers) + 2}" Type="{_LINK}/sharedStrings" Target="sharedStrings.xml"/>
<Relationship Id="rId{len(numbers) + 1}" Type="{_LINK}/styles" Target="styles.xml"/></Relationships>""",
    }


def _check_size(rows: int, columns: int) -> None:
    for count, most, what in ((rows, MOST_ROWS, "rows"), (columns, MOST_COLUMNS, "columns")):
        if count > most:
            raise CoveyError(
                f"This table has {count:,} {what}, and a workbook holds only {most:,}. Save it as CSV."
            )


def _without_spare_columns(sheet: Sheet) -> Sheet:
    """Samples by 20,000 genes fit in no workbook, but what is wanted is each sample's cluster."""
    notice = f"The {sheet.spare:,} columns of numbers do not fit in a workbook. The CSV has them."
    empty = Column(notice, Cells.of([""] * sheet.row_count), "text", "ignore")
    return Sheet([*sheet.headings[: -sheet.spare], notice], [*sheet.columns[: -sheet.spare], empty])


def _style_sheet(styles: Sequence[Style]) -> str:
    """`styles` follow the three that every workbook has: plain, bold and text."""
    formats = dict.fromkeys(style.number_format for style in styles)
    codes = {code: 164 + place for place, code in enumerate(formats) if isinstance(code, str)}
    custom = "".join(
        f'<numFmt numFmtId="{number}" formatCode="{attribute(code)}"/>' for code, number in codes.items()
    )
    colours = list(dict.fromkeys(style.fill for style in styles if style.fill))
    fills = "".join(
        f'<fill><patternFill patternType="solid"><fgColor rgb="FF{colour}"/></patternFill></fill>'
        for colour in colours
    )

    def cell_format(style: Style) -> str:
        number = codes[style.number_format] if isinstance(style.number_format, str) else style.number_format
        fill = 2 + colours.index(style.fill) if style.fill else 0
        return (
            f'<xf xfId="0" numFmtId="{number}" fontId="{style.bold:d}" fillId="{fill}" applyNumberFormat="1" '
            f'applyFont="1" applyFill="1" applyAlignment="1"><alignment horizontal="{style.align}" '
            f'vertical="{style.vertical}" wrapText="{style.wraps:d}"/></xf>'
        )

    return f"""<styleSheet xmlns="{_MAIN}"><numFmts count="{len(codes)}">{custom}</numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="{2 + len(colours)}"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill>{fills}</fills>
<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="{3 + len(styles)}"><xf xfId="0"/><xf xfId="0" fontId="1" applyFont="1"/>
<xf xfId="0" quotePrefix="1"/>{"".join(map(cell_format, styles))}</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"""


def _opening(sheet: Sheet) -> str:
    widths = (
        min(
            40, 3 + max(len(heading), int(column.cells[:200].lengths.max()) + _room_for(column.number_format))
        )
        for heading, column in zip(sheet.headings, sheet.columns, strict=True)
    )
    columns = "".join(
        f'<col min="{place}" max="{place}" width="{width}" customWidth="1"/>'
        for place, width in enumerate(widths, 1)
    )
    return (
        f'{_DECLARATION}<worksheet xmlns="{_MAIN}">'
        f'<dimension ref="A1:{column_letters(len(sheet.columns) - 1)}{sheet.row_count + 1}"/>'
        '<sheetViews><sheetView workbookViewId="0">'
        '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
        f"<cols>{columns}</cols><sheetData>"
    )


def _room_for(number_format: NumberFormat | None) -> int:
    """A spreadsheet shows #### for a number that its format has made too wide."""
    if number_format in (None, GENERAL_FORMAT, TEXT_FORMAT):
        return 0
    return 7 + 8 * bool(re.search("mmmm|dddd", str(number_format)))
