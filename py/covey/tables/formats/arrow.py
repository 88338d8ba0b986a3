"""Parquet and Arrow (Feather 2), through arro3."""

import json
import os
import re
import subprocess
import sys
import uuid
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import numpy as np
from arro3.core import DataType, dictionary_dictionary

from covey import limits
from covey.errors import CoveyError
from covey.tables.cells import TEXT_BLOCK
from covey.tables.formats import arrow_batches
from covey.tables.formats.damage import refusing_damage
from covey.tables.formats.fields import Field, locate_fields
from covey.tables.grid import check_bytes, check_cells
from covey.tables.infer.numbers import STAGE
from covey.tables.table import Located, Role
from covey.wording import listed, quoted
from covey.work import Progress, Work

# NumPy's unit for each frequency that a pandas Period counts in from 1970.
_PERIOD_UNITS = {"Y": "Y", "A": "Y", "M": "M", "D": "D", "h": "h", "H": "h", "min": "m", "T": "m", "s": "s"}


def locate_arrow(content: bytes, name: str, decimal: str) -> Work[Located]:
    """An index that pandas saved names the rows, as it does in the DataFrame."""
    with refusing_damage(name, "If it is cut short, get it again. Otherwise save it as CSV."):
        _rehearse(content)
        reader = arrow_batches.open_batches(content)
        schema, batches, count, size = reader.schema, [], 0, 0
        for batch in reader:
            count, size = count + batch.num_rows, size + batch.nbytes
            check_cells(count * len(schema))
            check_bytes(size // 2, "Unpacked, this file")  # Batches share their dictionaries.
            batches.append(batch)
            yield Progress(STAGE, 0)
    if not count:
        raise CoveyError(f"{name} has no rows: there is nothing to cluster.")
    index, fields = _pandas_index(schema, count)
    unread = []
    for place in [*index, *(place for place in range(len(schema)) if place not in index)]:
        about, chunks = schema.field(place), [batch.column(place) for batch in batches]
        try:
            with refusing_damage(name, ""):
                values = yield from _values(about, chunks)
        except CoveyError:
            values = [None] * count
            unread.append(quoted(about.name))
        title = "" if about.name.startswith("__index_level_") else about.name
        role: Role | None = (
            "label" if place in index else "describe" if _period(about) in ("Y", "A") else None
        )
        fields.append(Field(title, values, _order(schema, about, chunks[0]), role))
    columns, origin = yield from locate_fields(fields, decimal)
    note = f"Covey cannot read the type of {listed(unread)}, so left it blank. Save it as numbers or text."
    return columns, origin.noting(note) if unread else origin


def _rehearse(content: bytes) -> None:
    """A browser has no processes, but there an abort ends only the worker, which the page replaces."""
    if sys.platform != "emscripten":
        command = [sys.executable, "-P", arrow_batches.__file__, str(limits.current().cells)]
        paths = {"PYTHONPATH": os.pathsep.join(sys.path)}
        subprocess.run(command, input=content, env=os.environ | paths, capture_output=True, check=True)


def _values(about: Any, chunks: Sequence[Any]) -> Work[np.ndarray | list[Any]]:
    kind, period = about.type, _period(about)
    has_blanks = any(chunk.null_count for chunk in chunks)
    if not period and not has_blanks and (DataType.is_floating(kind) or DataType.is_integer(kind)):
        return np.concatenate([chunk.to_numpy() for chunk in chunks])
    values, readable = list[Any](), _readable(kind)
    for chunk in chunks:
        for start in range(0, len(chunk), TEXT_BLOCK):
            yield Progress(STAGE, 0)
            block = chunk.slice(start, min(TEXT_BLOCK, len(chunk) - start))
            values += (block if readable == kind else block.cast(readable)).to_pylist()
    if period:
        return [None if value is None else _period_text(value, period) for value in values]
    if kind == DataType.binary(16):
        return [value and uuid.UUID(bytes=value) for value in values]
    return np.array(values, np.float64) if DataType.is_floating(kind) else values


def _readable(kind: Any) -> Any:
    """The type with every time in UTC and no zone, since the browser's Python has no time zones."""
    if DataType.is_interval(kind):  # The library drops an interval's months, and panics on the rest.
        raise TypeError("an interval")
    if DataType.is_timestamp(kind):
        return DataType.timestamp("us")
    if DataType.is_struct(kind):
        return DataType.struct([part.with_type(_readable(part.type)) for part in kind.fields])
    if DataType.is_list(kind) or DataType.is_large_list(kind) or DataType.is_fixed_size_list(kind):
        inner = _readable(kind.value_type)
        return kind if inner == kind.value_type else DataType.large_list(kind.value_field.with_type(inner))
    return kind


def _period(about: Any) -> str | None:
    """The frequency of a pandas Period, such as "M"."""
    if about.metadata.get(b"ARROW:extension:name") != b"pandas.period":
        return None
    frequency = re.search(rb'"freq": ?"\d*([a-zA-Z]+)', about.metadata.get(b"ARROW:extension:metadata", b""))
    return frequency[1].decode() if frequency else "unknown"


def _period_text(count: int, frequency: str) -> str:
    if frequency == "Q":
        return f"{1970 + count // 4}Q{count % 4 + 1}"
    if frequency == "W":  # A day of that week, whichever day ends it.
        return str(np.datetime64(7 * count - 10, "D"))
    return str(np.array(count, f"M8[{_PERIOD_UNITS[frequency]}]"))


def _order(schema: Any, about: Any, chunk: Any) -> list[object] | None:
    """pandas says in its notes that a dictionary is ordered, and Polars by calling it an Enum."""
    if not DataType.is_dictionary(about.type):
        return None
    is_ordered = any(key.startswith(b"_PL_ENUM") for key in about.metadata)
    with suppress(KeyError, TypeError, ValueError):
        columns = json.loads(schema.metadata[b"pandas"])["columns"]
        is_ordered = any(each["name"] == about.name and each["metadata"]["ordered"] for each in columns)
    if not is_ordered:
        return []
    levels: list[Any] = dictionary_dictionary(chunk).to_pylist()
    # Parquet keeps the order of texts only.
    return sorted(levels) if DataType.is_numeric(about.type.value_type) else levels


def _pandas_index(schema: Any, count: int) -> tuple[list[int], list[Field]]:
    """The columns that hold the index; or the index itself, if it is a range but not a bare 0, 1, 2..."""
    with suppress(KeyError, TypeError, ValueError):
        match json.loads(schema.metadata[b"pandas"])["index_columns"]:
            case [{"name": name, "start": start, "stop": stop, "step": step}]:
                numbers = range(start, stop, step)
                if len(numbers) == count and (name is not None or numbers != range(count)):
                    return [], [Field("" if name is None else str(name), list(numbers), role="label")]
            case stored:
                return [schema.names.index(each) for each in stored], []
    return [], []
