"""The way in: a file becomes a Table. Its content decides its format, never its name."""

import inspect
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO, Any

from covey.errors import CoveyError
from covey.tables.build import table_from_columns
from covey.tables.formats.a1 import parse_range
from covey.tables.formats.arff import IS_ARFF, locate_arff
from covey.tables.formats.compressed import unpack
from covey.tables.formats.delimited import first_lines, split, split_again, without_fence
from covey.tables.formats.encoding import as_utf8
from covey.tables.formats.gct import IS_GCT, locate_gct
from covey.tables.formats.phylip import locate_phylip
from covey.tables.formats.records import IS_JSON, locate_json
from covey.tables.formats.separators import find_separator
from covey.tables.grid import OPENING_LINES, check_bytes
from covey.tables.infer.numbers import STAGE
from covey.tables.infer.pairs import PAIRS_HINT
from covey.tables.layout.find import find_layout
from covey.tables.table import FileFacts, Located, Reading, Table
from covey.wording import flag, quoted
from covey.work import Work, as_part, finish

_WORKBOOK_SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_IS_ARROW = re.compile(rb"PAR1[\0-\x1f]|ARROW1\0|\xff{4}..\0\0", re.DOTALL).match
# Sequencing studies publish their counts in other files, and leave this one with only its header.
_EMPTY_SERIES_MATRIX = re.compile(rb"!series_matrix_table_begin\s+(?:[^\r\n]*\s+)?!series_matrix_table_end")
_SAVE_IT = ", not a table that Covey can read. Save it as CSV or XLSX."
# How a file opens, and what completes "It is ...".
_NOT_TABLES = {
    rb"%PDF-": f"a PDF{_SAVE_IT}",
    rb"\x89PNG|\xff\xd8\xff|GIF8[79]a|RIFF": f"a picture{_SAVE_IT}",
    rb"(?i)(\xef\xbb\xbf)?\s*<(!doctype|html|table|\?xml)": f"a web page or XML{_SAVE_IT}",
    rb"FEA1\0": f"in the first, obsolete version of Feather{_SAVE_IT}",
    rb"SQLite format": f"a database{_SAVE_IT}",
    rb"\$FL2|<stata_dta|\x93NUMPY|RD[AX]\d\n|X\n\0": f"a statistics package's own file{_SAVE_IT}",
    rb"BZh\d1AY|\xfd7zXZ|7z\xbc\xaf|Rar!|\x28\xb5\x2f\xfd": "an archive of another kind. Unpack it first.",
    rb"version https://git-lfs\.": "a Git LFS pointer, which only stands in for the real file. "
    "Get that with “git lfs pull”, or with the Download button on its page.",
    rb"\x89HDF": "an HDF5 file, such as AnnData’s .h5ad, which Covey cannot read. "
    "Save its matrix as CSV or Parquet: for AnnData, with adata.to_df().to_parquet(path).",
}
_ALLOWED = {
    "pairs": ("pairs", "distances", "similarities", "no"),
    "hidden": ("hidden cells", "leave-out", "include"),
    "strays": ("stray words", "refuse", "blank"),
    "blank_codes": ("codes such as -999", "blank", "keep"),
}


def read_table(source: Any, **reading: Any) -> Table:
    """Read a table, and find each column's type and role.

    Parameters
    ----------
    source : path, file, bytes, DataFrame or array-like
        A path, an open file or its bytes; a pandas, Polars or Arrow frame; an array or a sparse matrix;
        a mapping of columns; or a list of rows. A frame's index names the rows, and is never a feature.
    **reading
        Corrections to what is found, such as `sheet`, `separator`, `encoding`, `header` and `decimal`.

    Returns
    -------
    Table
        With `columns`, `row_count`, and `notes` on what was skipped or assumed.

    Raises
    ------
    CoveyError
        If `source` holds no table. The message names the cause and a remedy.

    Examples
    --------
    >>> import covey
    >>> table = covey.read_table(b"name,size\\nAsh,1.5\\nElm,4\\n")
    >>> [(column.name, column.role) for column in table.columns]
    [('name', 'label'), ('size', 'feature')]
    """
    how = _checked(Reading(**reading))
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        return replace(finish(read_bytes(read_file(path), path.name, how)), paths=(path.absolute(),))
    paths: tuple[Path, ...] = ()
    if _is_open_file(source):
        name = getattr(source, "name", None)
        paths = (Path(name).absolute(),) if isinstance(name, str) else ()
        source = _content_of(source)
        if isinstance(source, str):
            source, how = source.encode(errors="replace"), replace(how, encoding="utf-8")
    if isinstance(source, bytes | bytearray | memoryview):
        return replace(finish(read_bytes(bytes(source), "table", how)), paths=paths)
    from covey.tables.formats.in_memory import read_values

    _refuse_sheet_choices(how, "This data", "sheet", "range")
    return finish(read_values(source, how))


def as_table(source: Any, reading: Reading) -> Table:
    """`source` as `reading` says to read it. A Table must have been read that way."""
    if not isinstance(source, Table):
        return read_table(source, **vars(reading))
    for name, asked in vars(reading).items():
        if asked is not None and asked != getattr(source.reading, name):
            raise CoveyError(
                f"The Recipe has {name}={asked!r}, but the table was already read another way. "
                f"Read it with covey.read_table(path, {name}={asked!r})."
            )
    return source


def _is_open_file(source: object) -> bool:
    # Temporary files only wrap an `io.IOBase`, and a DataFrame may have a column called "read".
    return inspect.isroutine(getattr(source, "read", None))


def _content_of(file: IO[Any]) -> Any:
    try:
        content = file.read()
        if not content and file.seekable():  # It has only just been written.
            file.seek(0)
            content = file.read()
    except UnicodeError as error:
        raise CoveyError(
            "The file is not text in the encoding that it was opened with. Open it with “rb”."
        ) from error
    except (OSError, ValueError) as error:
        raise CoveyError(
            "The file is closed, or not open for reading. Open it with “rb”, or give its path."
        ) from error
    return content


def read_file(path: Path) -> bytes:
    try:
        check_bytes(path.stat().st_size, path.name)
        return path.read_bytes()
    except OSError as error:
        raise CoveyError(f"{path} cannot be opened ({error.strerror}). Check the file's name.") from error


def read_bytes(
    content: bytes, name: str, reading: Reading | None = None, findings: FileFacts | None = None
) -> Work[Table]:
    """`findings`, if given, is filled in along the way."""
    found = findings or FileFacts()
    found.reading = _checked(reading or Reading())
    notes: list[str] = []
    columns, origin = yield from as_part(_locate(content, name, found, notes), STAGE, 0, 0.5)
    origin = replace(origin, notes=[*notes, *origin.notes])
    table = yield from as_part(table_from_columns(name, columns, origin, found.reading), STAGE, 0.5, 1)
    if (
        table.is_distances
        or found.reading.pairs in ("distances", "similarities")
        or any(PAIRS_HINT in note for note in table.remarks)
    ):
        found.choices += ("pairs",)
    if any(column.notation.codes for column in table.columns):
        found.choices += ("blank_codes",)
        table = replace(table, reading=replace(table.reading, blank_codes="blank"))
    return replace(table, findings=found)


def _locate(content: bytes, name: str, found: FileFacts, notes: list[str]) -> Work[Located]:
    reading = found.reading
    check_bytes(len(content), name)
    content = yield from as_part(unpack(content), STAGE, 0, 0)
    for signature, what in _NOT_TABLES.items():
        if re.match(signature, content[:1000]):
            raise CoveyError(f"{name} is {what}")
    if content.startswith(_WORKBOOK_SIGNATURES):
        from covey.tables.formats.workbook.read import locate_workbook

        return (yield from locate_workbook(content, found, notes))
    _refuse_sheet_choices(reading, name, "sheet")
    if _IS_ARROW(content):
        from covey.tables.formats.arrow import locate_arrow

        _refuse_sheet_choices(reading, name, "range")
        found.reading = replace(reading, separator=None)
        return (yield from as_part(locate_arrow(content, name, reading.decimal or "."), STAGE, 0, 0))
    return (yield from _locate_in_text(content, name, found, notes))


def _locate_in_text(content: bytes, name: str, found: FileFacts, notes: list[str]) -> Work[Located]:
    reading = found.reading
    found.choices = ("encoding",)
    text, encoding = as_utf8(content, reading.encoding)
    text = without_fence(text)
    if not text or text.isspace():
        raise CoveyError(f"{name} is empty. Choose a file with a table in it.")
    found.reading = reading = replace(reading, encoding=encoding, sheet=None)
    found.opening = [(line, row[:300]) for line, row in enumerate(first_lines(text, OPENING_LINES), 1)]
    if not encoding.startswith("utf"):
        remedy = f"If letters look wrong, choose another{flag('--encoding')}."
        notes.append(f"The text was read in the encoding {encoding}. {remedy}")
    if IS_JSON(text):
        _refuse_sheet_choices(reading, name, "range")
        found.reading = replace(reading, separator=None)
        return (yield from as_part(locate_json(text, found.reading), STAGE, 0, 0))

    if text.startswith((b"!", b'"!')) and _EMPTY_SERIES_MATRIX.search(text):
        raise CoveyError(
            f"{name} is a GEO series matrix with no values: it only describes the samples. Download the "
            "table of counts from the supplementary files on the series’ page at GEO, and open that."
        )
    if (reading.separator, reading.header, reading.range) == (None, None, None):
        declared = locate_arff if IS_ARFF(text) else locate_phylip
        if located := (yield from as_part(declared(text, reading.decimal), STAGE, 0, 0)):
            return located

    found.choices = ("separator", "encoding", "decimal", *["header"] * (not IS_GCT(text)))
    separator = reading.separator or find_separator(text)
    is_chosen = reading.separator is not None
    found.reading = reading = replace(reading, separator=separator)
    grid = yield from split(text, separator)
    if reading.range:
        grid = grid.cropped(*parse_range(reading.range))
    if not is_chosen:
        grid = yield from as_part(split_again(grid, notes), STAGE, 1, 1)
    if IS_GCT(text):
        return locate_gct(grid, reading.decimal)
    return (yield from as_part(find_layout(grid, reading), STAGE, 1, 1))


def _refuse_sheet_choices(reading: Reading, name: str, *fields: str) -> None:
    for field in fields:
        if getattr(reading, field) is not None:
            raise CoveyError(
                f"{name} is not a workbook, so it has no {field} to choose. "
                f"Drop that choice{flag(f'--{field}')}."
            )


def _checked(reading: Reading) -> Reading:
    for field, (what, *allowed) in _ALLOWED.items():
        if getattr(reading, field) not in (None, *allowed):
            raise CoveyError(f"The choice for {what} must be {' or '.join(map(quoted, allowed))}.")
    if not {reading.decimal, reading.locale_decimal} <= {None, ".", ","}:
        raise CoveyError("The decimal mark must be a point or a comma.")
    if not isinstance(reading.lines or {}, Mapping):
        raise CoveyError('The choice of lines must be a mapping, such as {"14": "row"}.')
    if reading.header is not None and not 0 <= reading.header < 2**31:
        raise CoveyError("The header must be a line's number, from 1, or 0 if there is none.")
    spelt = {"tab": "\t", "\\t": "\t", "space": " ", "comma": ",", "semicolon": ";"}
    return replace(reading, separator=spelt.get(reading.separator or "", reading.separator))


def is_project(content: bytes, name: str) -> bool:
    """By its first member, or by its name, so that a damaged one is refused as a project."""
    return name.lower().endswith(".covey") or (content[:4], content[30:40]) == (b"PK\x03\x04", b"covey.json")
