"""The way in: a file becomes a Table. Its content decides its format, never its name."""

import io
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from covey.errors import CoveyError
from covey.tables.formats.compressed import unpack
from covey.tables.formats.delimited import first_lines, split, split_again, without_fence
from covey.tables.formats.encoding import as_utf8
from covey.tables.formats.gct import IS_GCT, gct_table
from covey.tables.formats.records import IS_JSON, frame_grid, json_grid, values_grid, with_declared_categories
from covey.tables.formats.separators import find_separator
from covey.tables.formats.workbook.read import SIGNATURES, open_workbook
from covey.tables.from_grid import table_from_grid
from covey.tables.grid import check_bytes
from covey.tables.infer.numbers import STAGE
from covey.tables.table import Findings, Reading, Table
from covey.wording import flag, listed, quoted
from covey.work import Work, as_part, finish

_OPENING_LINES = 30
_NOT_TABLES = {
    "a PDF": rb"%PDF-",
    "a picture": rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF",
    "a web page or XML": rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table|\?xml)",
    "a Parquet or Arrow file": rb"PAR1[\0-\x1f]|ARROW1",
    "a database": rb"SQLite format|\x89HDF",
    "a statistics package's own file": rb"\$FL2|<stata_dta|\x93NUMPY|RD[AX]\d\n|X\n\0",
    "an archive that Covey cannot unpack": rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd",
}


def read_table(source: Any, **reading: Any) -> Table:
    """Reads a path, an open file or its bytes, a DataFrame, a mapping of columns or a list of rows.

    The keywords are those of `Reading`: sheet, separator, encoding, header, decimal and strays.
    """
    how = Reading(**reading)
    if isinstance(source, io.IOBase):
        source = source.read()
        if isinstance(source, str):
            source, how = source.encode(), replace(how, encoding="utf-8")
    if isinstance(source, bytes | bytearray):
        return finish(read_bytes(bytes(source), "table", how))
    if not isinstance(source, str | os.PathLike):
        return finish(_read_values(source, how))
    path = Path(source)
    return finish(read_bytes(read_file(path), path.name, how))


def read_file(path: Path) -> bytes:
    try:
        check_bytes(path.stat().st_size, path.name)
        return path.read_bytes()
    except OSError as error:
        raise CoveyError(f"{path} cannot be opened ({error.strerror}). Check the file's name.") from error


def read_bytes(
    content: bytes, name: str, reading: Reading | None = None, findings: Findings | None = None
) -> Work[Table]:
    """`findings`, if given, is filled in along the way."""
    found = findings or Findings()
    found.reading = _checked(reading or Reading())
    table = yield from _read(content, name, found)
    return replace(table, findings=found)


def _read(content: bytes, name: str, found: Findings) -> Work[Table]:
    reading = found.reading
    check_bytes(len(content), name)
    content = yield from unpack(content)
    for what, signature in _NOT_TABLES.items():
        if re.match(signature, content[:1000]):
            raise CoveyError(f"{name} is {what}, not a table that Covey can read. Save it as CSV or XLSX.")
    if content.startswith(SIGNATURES):
        return (yield from _read_workbook(content, name, found))

    found.choices = ("encoding",)
    text, encoding = as_utf8(content, reading.encoding)
    text = without_fence(text)
    if not text or text.isspace():
        raise CoveyError(f"{name} is empty. Choose a file with a table in it.")
    found.reading = reading = replace(reading, encoding=encoding, sheet=None)
    found.opening = [(line, row[:300]) for line, row in enumerate(first_lines(text, _OPENING_LINES), 1)]
    remedy = f"If letters look wrong, choose another{flag('--encoding')}."
    notes = [] if encoding.startswith("utf") else [f"The text was read in the encoding {encoding}. {remedy}"]
    if IS_JSON(text):
        names, grid = yield from as_part(json_grid(text, reading.decimal), STAGE, 0, 0.5)
        return (yield from table_from_grid(name, grid, replace(reading, separator=None), notes, names))

    found.choices = ("separator", "encoding", "decimal", *["header"] * (not IS_GCT(text)))
    separator = reading.separator or find_separator(text)
    is_chosen = reading.separator is not None
    found.reading = reading = replace(reading, separator=separator)
    grid = yield from as_part(split(text, separator), STAGE, 0, 0.5)
    if not is_chosen:
        grid = yield from as_part(split_again(grid, notes), STAGE, 0.5, 0.5)
    if IS_GCT(text):
        return (yield from as_part(gct_table(grid, name, reading), STAGE, 0.5, 1))
    return (yield from table_from_grid(name, grid, reading, notes))


def _checked(reading: Reading) -> Reading:
    if reading.decimal not in (None, ".", ","):
        raise CoveyError("The decimal mark must be a point or a comma.")
    if reading.strays not in (None, "refuse", "blank"):
        raise CoveyError("The choice for stray words must be “refuse” or “blank”.")
    if reading.header is not None and not 0 <= reading.header < 2**31:
        raise CoveyError("The header must be a line's number, from 1, or 0 if there is none.")
    spelt = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
    return replace(reading, separator=spelt.get(reading.separator or "", reading.separator))


def _read_workbook(content: bytes, name: str, found: Findings) -> Work[Table]:
    book = yield from as_part(open_workbook(content), STAGE, 0, 0.05)
    found.sheets, found.choices = book.sheets, ("sheet", "header", "decimal")
    sheet, grid = yield from as_part(book.grid(found.reading.sheet, found.reading.decimal), STAGE, 0.05, 0.7)
    others = [quoted(other) for other in book.sheets if other != sheet and not found.reading.sheet]
    notes = [f"Read the sheet {quoted(sheet)}. The workbook also has {listed(others)}."] if others else []
    found.reading = replace(found.reading, sheet=sheet, separator=None, encoding=None)
    stored, grid = grid, (yield from as_part(split_again(grid, notes), STAGE, 0.7, 0.7))
    rows = enumerate(grid.lines[:_OPENING_LINES].tolist())
    found.opening = [(line, " | ".join(grid.cells[row, :30].texts())[:300]) for row, line in rows]
    table = yield from table_from_grid(name, grid, found.reading, notes, start=0.7)
    return (yield from as_part(book.with_formats(table), STAGE, 1, 1)) if grid is stored else table


def _read_values(source: Any, reading: Reading) -> Work[Table]:
    names: list[str] | None
    if hasattr(source, "to_frame") and getattr(source, "ndim", 1) == 1:
        source = source.to_frame("" if source.name is None else source.name)
    elif isinstance(source, np.ndarray) and source.dtype.names:
        source = {name: source[name].tolist() for name in source.dtype.names}
    if hasattr(source, "columns"):
        names, grid = yield from frame_grid(source)
    else:
        data = source.tolist() if hasattr(source, "tolist") else source
        names, grid = yield from values_grid(data, None)
        if not isinstance(data, Mapping) and names is None and reading.header is None:
            is_named = (
                all(isinstance(value, str) for value in data[0])
                if isinstance(data[0], list | tuple)
                else False
            )
            reading = replace(reading, header=int(is_named))
    table = yield from table_from_grid("table", grid, replace(_checked(reading), decimal="."), [], names)
    return with_declared_categories(table, source) if hasattr(source, "columns") else table
