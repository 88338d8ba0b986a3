"""The `.covey` file, which docs/exports.md describes. Every later release must read what this one writes."""

import gzip
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from hashlib import blake2b
from typing import Any

import numpy as np

from covey import limits
from covey.analysis.result import Result
from covey.archive import read_member, write_member
from covey.errors import CoveyError
from covey.prepare.recipe.recipe import Recipe
from covey.project.migrate.project import FORMAT, check_format, migrate_project
from covey.project.project import ARRAY_TYPES, NamedFile, Presentation, Project, SavedResult, describe_result
from covey.tables.cells import Cells, cell_bytes, has_byte, offset_type
from covey.tables.grid import check_bytes, check_cells
from covey.tables.saved import describe_table, restore_table
from covey.tables.table import Origin, Table
from covey.version import __version__
from covey.wording import shortened
from covey.work import Progress, Work, as_part, stretch

_INDEX = "covey.json"
_SUFFIXES = ("txt", "u32", "i32", *ARRAY_TYPES)
_PICTURE_TYPE = re.compile(r"image/[\w.+-]+")
_SAVING, _OPENING = "Saving the project", "Opening the project"
_BLOCK_ROWS = 50_000
_INSIDE_A_CHARACTER = bytes(range(0x80, 0xC0))


def write_project(result: Result, presentation: Presentation) -> Work[bytes]:
    table, settled = result.table, result.recipe
    chosen = settled.choices_after("prepare") | {"algorithm": settled.algorithm, "kind": settled.kind}
    recipe = result.asked.changed(chosen | {"check": False})
    about_result, members = describe_result(result)
    members["cells.txt"], members["lengths.u32"] = yield from as_part(pack_cells(table), _SAVING, 0, 0.4)
    members |= {f"pictures/{place}": picture.content for place, picture in enumerate(presentation.pictures)}
    index = {
        "format": "covey",
        "version": FORMAT,
        "written_by": __version__,
        "recipe": recipe.to_values(),
        "names": list(presentation.names),
        "display": dict(presentation.display),
        "pictures": [{"name": picture.name, "type": picture.type} for picture in presentation.pictures],
        "table": describe_table(table) | {"headings": table.headings, "separator": table.reading.separator},
        "result": about_result,
        "auto": result.auto_sentence,
    }
    members = {_INDEX: json.dumps(index, allow_nan=False, default=np.ndarray.tolist).encode(), **members}
    _check_unpacked(sum(map(len, members.values())))
    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        writing = (report for name in members for report in write_member(archive, name, members[name]))
        yield from stretch(writing, 0.4, 1, _SAVING)
    # Better refused now, while the work is still open, than when it is wanted again.
    check_bytes(content.tell(), "This project")
    return content.getvalue()


def read_project(content: bytes, name: str) -> Work[Project]:
    if content.startswith(b"\x1f\x8b"):  # As a link holds it.
        with _refusing_damage(name):
            content = gzip.GzipFile(fileobj=io.BytesIO(content)).read(limits.current().file_bytes + 1)
    check_bytes(len(content), name)
    with _refusing_damage(name):
        archive = zipfile.ZipFile(io.BytesIO(content))
        total = sum(member.file_size for member in archive.infolist())
    _check_unpacked(total)
    with _refusing_damage(name):
        if any(m.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for m in archive.infolist()):
            raise ValueError("it is packed in an unknown way")
        index = json.loads((yield from as_part(read_member(archive, _INDEX), _OPENING, 0, 0)))
        check_format(index)
        members = yield from stretch(_members(archive), 0, 0.4, _OPENING)
        checksums = [member.CRC for member in archive.infolist()]
        key = blake2b(repr(checksums).encode(), digest_size=16).hexdigest()
        migrate_project(index, members)
        recipe = Recipe.from_values(index["recipe"])
        with _as_damage():
            saved = SavedResult.read(index["result"], members)
        asked, settled = ((each.algorithm, each.choices_after("prepare")) for each in (recipe, saved.recipe))
        if asked != settled:
            raise ValueError("its result does not fit its choices")
        table = yield from as_part(_table(index["table"], members, recipe), _OPENING, 0.4, 0.8)
        prepared = yield from as_part(saved.prepared(table), _OPENING, 0.8, 1)
        with _as_damage():
            model = yield from as_part(saved.model(prepared), _OPENING, 1, 1)
        sentence = str(index["auto"]) if index.get("auto") else None
        return Project(table, recipe, _presentation(index, members), saved, prepared, model, key, sentence)


def _members(archive: zipfile.ZipFile) -> Work[dict[str, bytes]]:
    members = {}
    for name in archive.namelist():
        if name.rpartition(".")[2] in _SUFFIXES or name.startswith("pictures/"):
            members[name] = yield from read_member(archive, name)
    return members


def _table(about: Any, members: Mapping[str, bytes], recipe: Recipe) -> Work[Table]:
    cells = yield from unpack_cells(members["cells.txt"], members["lengths.u32"], len(about["columns"]))
    table = yield from restore_table(about, cells)
    # With this origin, an edit finds the same roles and the same numbers again.
    roles = dict(enumerate(column.role for column in table.columns))
    marks = {column.decimal for column in table.columns if column.numbers is not None}
    headings = [str(heading) for heading, _ in zip(about["headings"], table.columns, strict=True)]
    origin = Origin(headings, table.remarks, roles, decimal=marks.pop() if len(marks) == 1 else None)
    separator = about["separator"] and str(about["separator"])
    asked = {name: value for name, value in vars(recipe.reading).items() if value is not None}
    asked["separator"] = separator
    return replace(table, origin=origin, reading=replace(table.reading, **asked))


def _presentation(index: Any, members: Mapping[str, bytes]) -> Presentation:
    pictures = [
        NamedFile(str(picture["name"]), picture["type"], members[f"pictures/{place}"])
        for place, picture in enumerate(index["pictures"])
    ]
    # A browser would run a "picture" that claimed to be a page.
    if not all(_PICTURE_TYPE.fullmatch(picture.type) for picture in pictures):
        raise ValueError("one of its pictures is not a picture")
    if not isinstance(index["names"], list) or not isinstance(index["display"], dict):
        raise ValueError("its names or its display cannot be read")
    json.dumps(index["display"], allow_nan=False)
    return Presentation(list(map(str, index["names"])), pictures, index["display"])


def _check_unpacked(size: int) -> None:
    """A table at the limit must still fit with its lengths, its result and its pictures."""
    if size > (limit := 2 * limits.current().file_bytes):
        raise CoveyError(
            f"Unpacked, this project is over {limit / 1e6:,.0f} MB, which is as much as fits here. "
            "Use fewer rows or pictures, or the covey command on a machine with enough memory."
        )


@contextmanager
def _as_damage() -> Iterator[None]:
    try:
        yield
    except CoveyError as error:  # Its remedy is meant for someone who made the choice.
        raise ValueError("its result cannot be read") from error


@contextmanager
def _refusing_damage(name: str) -> Iterator[None]:
    refusal = "{} is damaged, or is not a Covey project{}. Use another copy, or the table itself."
    try:
        yield
    except (zipfile.BadZipFile, zlib.error, EOFError, OSError) as error:
        raise CoveyError(refusal.format(name, ": it cannot be unpacked")) from error
    except CoveyError as error:
        raise CoveyError(f"{name} cannot be opened. {error}") from error
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RuntimeError) as error:
        detail = f": {shortened(str(error))}" if type(error) is ValueError else ""
        raise CoveyError(refusal.format(name, detail)) from error


def pack_cells(table: Table) -> Work[tuple[bytes, bytes]]:
    """Two flat arrays: the cells' text end to end, a column at a time, and their lengths."""
    text, lengths = io.BytesIO(), io.BytesIO()
    for place, column in enumerate(table.columns):
        for start in range(0, table.row_count, _BLOCK_ROWS):
            cells = column.cells[start : start + _BLOCK_ROWS]
            text.write(b"".join(cell_bytes(cells)))
            lengths.write(cells.lengths.astype("<u4").tobytes())
            yield Progress("Packing", (place + start / table.row_count) / len(table.columns))
    return text.getvalue(), lengths.getvalue()


def unpack_cells(text: bytes, packed_lengths: bytes, width: int) -> Work[list[Cells]]:
    """Raises ValueError unless every cell is whole UTF-8."""
    lengths = np.frombuffer(packed_lengths, "<u4")
    check_cells(len(lengths))
    if not len(lengths) or lengths.sum(dtype=np.uint64) != len(text):
        raise ValueError("its cells do not fit their lengths")
    columns: list[Cells] = []
    start = 0
    for own in lengths.reshape(width, -1):
        edges = start + np.cumsum(np.insert(own, 0, 0), dtype=offset_type(len(text)))
        cells, stop = Cells(text, edges[:-1], edges[1:]), int(edges[-1])
        if len(text[start:stop].decode()) < stop - start and has_byte(cells, 0, _INSIDE_A_CHARACTER).any():
            raise ValueError("a cell starts inside a character")
        columns.append(cells)
        start = stop
        yield Progress("Unpacking", len(columns) / width)
    return columns
