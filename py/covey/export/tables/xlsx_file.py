"""The XML of an XLSX file.

It is written here, a column at a time: libraries make an object or a call for each cell, which takes
minutes for a million rows in a tab.
"""

import re
import zipfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import islice
from pathlib import Path
from typing import IO, NamedTuple

from covey.archive import open_member
from covey.errors import CoveyError
from covey.tables.cells import TEXT_BLOCK
from covey.tables.formats.workbook.number_formats import FIRST_CUSTOM_FORMAT
from covey.tables.table import GENERAL_FORMAT, NumberFormat
from covey.wording import quoted
from covey.work import Progress, Work

MOST_CHARACTERS = 32_767
_SCHEMAS = "http://schemas.openxmlformats.org"
_MAIN, _LINK = f"{_SCHEMAS}/spreadsheetml/2006/main", f"{_SCHEMAS}/officeDocument/2006/relationships"
_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
_DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
# A spreadsheet that saves the file again puts its own name here.
_PROPERTIES, _APPLICATION = "docProps/app.xml", "<Application>Covey</Application>"
_ESCAPES = {b"&": b"&amp;", b"<": b"&lt;", b">": b"&gt;", b'"': b"&quot;", b"\r": b"&#13;"}
# What XML cannot hold is spelt _xHHHH_, and so an underscore that looks like the start of that is too.
_SPECIAL = re.compile(rb"[&<>\"\0-\x08\x0b-\x1f]|_(?=x[0-9A-Fa-f]{4}_)|\xef\xbf[\xbe\xbf]")


class Style(NamedTuple):
    number_format: NumberFormat = GENERAL_FORMAT
    bold: bool = False
    fill: str | None = None
    """As RRGGBB."""
    align: str = "general"
    vertical: str = "bottom"
    wraps: bool = False
    stays_text: bool = False
    """Even when the cell is edited."""


class XlsxFile:
    """Takes its worksheets in order. Cells refer to styles and texts that it keeps once, and writes last."""

    def __init__(self, archive: zipfile.ZipFile, sheet_names: Sequence[str], most_bytes: int) -> None:
        self._archive, self._most_bytes, self._sheet_count = archive, most_bytes, 0
        self._styles = {Style(): 0}
        self._texts: dict[bytes, int] = {}  # R's openxlsx misreads texts that are kept in their cells.
        for name, xml in _fixed_parts(sheet_names).items():
            self._open(name, xml).close()

    def style(self, style: Style) -> bytes:
        """The attribute that gives a cell this style."""
        place = self._styles.setdefault(style, len(self._styles))
        return b' s="%d"' % place if place else b""

    def number(self, value: float, style: Style) -> bytes:
        """A cell's XML, from after its address to its end."""
        return b"%b><v>%r</v></c>" % (self.style(style), value)

    def text(self, text: bytes, style: Style | None = None) -> bytes:
        if len(text) > MOST_CHARACTERS and len(text.decode().encode("utf-16-le")) > 2 * MOST_CHARACTERS:
            raise CoveyError(
                f"The cell {quoted(text.decode())} is longer than the {MOST_CHARACTERS:,} characters that a "
                "workbook's cell holds. Save the table as CSV instead."
            )
        if not style and text[:1] in b"-+=@0":
            style = Style(stays_text=True)
        number = self._texts.setdefault(text, len(self._texts))
        return b'%b t="s"><v>%d</v></c>' % (self.style(style) if style else b"", number)

    @contextmanager
    def worksheet(self, before: str, widths: Iterable[int], after: str = "") -> Iterator[IO[bytes]]:
        """Gives the stream for its rows. `before` and `after` are the XML of the sheet's settings."""
        self._sheet_count += 1
        columns = "".join(
            f'<col min="{n}" max="{n}" width="{w}" customWidth="1"/>' for n, w in enumerate(widths, 1)
        )
        opening = f'<worksheet xmlns="{_MAIN}">{before}<cols>{columns}</cols><sheetData>'
        with self._open(f"xl/worksheets/sheet{self._sheet_count}.xml", opening) as member:
            yield member
            member.write(f"</sheetData>{after}</worksheet>".encode())

    def finish(self) -> Work[None]:
        self._open("xl/styles.xml", _style_sheet(list(self._styles))).close()
        texts, opening = iter(self._texts), f'<sst xmlns="{_MAIN}" uniqueCount="{len(self._texts)}">'
        with self._open("xl/sharedStrings.xml", opening) as member:
            while block := list(islice(texts, TEXT_BLOCK)):
                yield Progress("Writing the table", 1)
                member.write(
                    b"".join(b'<si><t xml:space="preserve">%b</t></si>' % _escaped(text) for text in block)
                )
            member.write(b"</sst>")

    def _open(self, name: str, opening: str) -> IO[bytes]:
        member = open_member(self._archive, name, self._most_bytes)
        member.write((_DECLARATION + opening).encode())
        return member


def is_own_workbook(path: Path) -> bool:
    """Whether Covey wrote the workbook at `path`, and no other program has saved it since."""
    with suppress(Exception), zipfile.ZipFile(path) as archive, archive.open(_PROPERTIES) as member:
        return _APPLICATION.encode() in member.read(1000)
    return False


def _fixed_parts(sheet_names: Sequence[str]) -> dict[str, str]:
    """All of a workbook but its worksheets, styles and texts."""
    kinds = {f"worksheets/sheet{n}.xml": "worksheet" for n in range(1, len(sheet_names) + 1)}
    kinds |= {"styles.xml": "styles", "sharedStrings.xml": "sharedStrings"}
    types = links = ""
    for n, (path, kind) in enumerate(kinds.items(), 1):
        types += f'<Override PartName="/xl/{path}" ContentType="{_TYPE}.{kind}+xml"/>'
        links += f'<Relationship Id="rId{n}" Type="{_LINK}/{kind}" Target="{path}"/>'
    sheets = "".join(f'<sheet name="{s}" sheetId="{n}" r:id="rId{n}"/>' for n, s in enumerate(sheet_names, 1))
    relationships = f'<Relationships xmlns="{_SCHEMAS}/package/2006/relationships">'
    return {
        "[Content_Types].xml": f"""<Types xmlns="{_SCHEMAS}/package/2006/content-types">
<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>
<Default Extension="xml" ContentType="application/xml"/>
<Override PartName="/xl/workbook.xml" ContentType="{_TYPE}.sheet.main+xml"/>{types}
<Override PartName="/{_PROPERTIES}"
ContentType="application/vnd.openxmlformats-officedocument.extended-properties+xml"/></Types>""",
        "_rels/.rels": f"""{relationships}
<Relationship Id="rId1" Type="{_LINK}/officeDocument" Target="xl/workbook.xml"/>
<Relationship Id="rId2" Type="{_LINK}/extended-properties" Target="{_PROPERTIES}"/></Relationships>""",
        _PROPERTIES: f"""<Properties xmlns="{_SCHEMAS}/officeDocument/2006/extended-properties">
{_APPLICATION}</Properties>""",
        "xl/workbook.xml": f"""<workbook xmlns="{_MAIN}" xmlns:r="{_LINK}">
<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>""",
        "xl/_rels/workbook.xml.rels": f"{relationships}{links}</Relationships>",
    }


def _style_sheet(styles: Sequence[Style]) -> str:
    codes = list(dict.fromkeys(s.number_format for s in styles if isinstance(s.number_format, str)))
    custom = fills = formats = ""
    for number, code in enumerate(codes, FIRST_CUSTOM_FORMAT):
        escaped = _escaped(code.encode(errors="replace")).decode()
        custom += f'<numFmt numFmtId="{number}" formatCode="{escaped}"/>'
    colours = list(dict.fromkeys(style.fill for style in styles if style.fill))
    for colour in colours:
        fills += f'<fill><patternFill patternType="solid"><fgColor rgb="FF{colour}"/></patternFill></fill>'
    for style in styles:
        shown = style.number_format
        number = FIRST_CUSTOM_FORMAT + codes.index(shown) if isinstance(shown, str) else shown
        fill = 2 + colours.index(style.fill) if style.fill else 0  # Every workbook has two fills of its own.
        formats += f"""<xf xfId="0" numFmtId="{number}" fontId="{style.bold:d}" fillId="{fill}"
quotePrefix="{style.stays_text:d}" applyNumberFormat="1" applyFont="1" applyFill="1" applyAlignment="1">
<alignment horizontal="{style.align}" vertical="{style.vertical}" wrapText="{style.wraps:d}"/></xf>"""
    return f"""<styleSheet xmlns="{_MAIN}"><numFmts count="{len(codes)}">{custom}</numFmts>
<fonts count="2"><font><sz val="11"/><name val="Calibri"/></font>
<font><b/><sz val="11"/><name val="Calibri"/></font></fonts>
<fills count="{2 + len(colours)}"><fill><patternFill patternType="none"/></fill>
<fill><patternFill patternType="gray125"/></fill>{fills}</fills>
<borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>
<cellXfs count="{len(styles)}">{formats}</cellXfs>
<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>"""


def _escaped(text: bytes) -> bytes:
    return _SPECIAL.sub(lambda found: _ESCAPES.get(found[0]) or b"_x%04X_" % ord(found[0].decode()), text)
