"""Parquet and Arrow (Feather 2), through arro3."""

import json
import os
import subprocess
import sys
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from arro3.core import DataType

from covey import limits
from covey.errors import CoveyError
from covey.tables.formats import arrow_batches
from covey.tables.formats.damage import refusing_damage
from covey.tables.formats.typed_rows import TypedRows, table_from_rows
from covey.tables.grid import check_bytes, check_cells
from covey.tables.infer.numbers import STAGE
from covey.tables.table import Reading, Table
from covey.work import Progress, Work

_BLOCK_CELLS = 20_000


def read_arrow(content: bytes, name: str, reading: Reading) -> Work[Table]:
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
        index, counter = _pandas_index(schema, count)
        order = [*index, *(place for place in range(len(schema)) if place not in index)]
        names = [
            "" if each.startswith("__index_level_") else each for each in (schema.names[p] for p in order)
        ]
        types, rows = [schema.types[place] for place in order], _rows(batches, order)
        if counter:
            names, types = [counter[0], *names], [DataType.int64(), *types]
            rows = ((number, *row) for number, row in zip(counter[1], rows, strict=True))
        categorical = [place for place, each in enumerate(types) if DataType.is_dictionary(each)]
        is_nested = any(DataType.is_nested(each) for each in types)
        typed = TypedRows(names, rows, count, len(index) + bool(counter), categorical, is_nested)
        if not count:
            raise CoveyError(f"{name} has no rows: there is nothing to cluster.")
        return (yield from table_from_rows(name, typed, reading))


def _rehearse(content: bytes) -> None:
    """A browser has no processes, but there an abort ends only the worker, which the page replaces."""
    if sys.platform != "emscripten":
        command = [sys.executable, "-P", arrow_batches.__file__, str(limits.current().cells)]
        paths = {"PYTHONPATH": os.pathsep.join(sys.path)}
        subprocess.run(command, input=content, env=os.environ | paths, capture_output=True, check=True)


def _rows(batches: Sequence[Any], order: Sequence[int]) -> Iterator[tuple[object, ...]]:
    step = max(1, _BLOCK_CELLS // max(len(order), 1))
    for batch in batches:
        for start in range(0, batch.num_rows, step):
            block = batch.slice(start, min(step, batch.num_rows - start))
            yield from zip(*(_values(block.column(place)) for place in order), strict=True)


def _values(array: Any) -> list[object]:
    if DataType.is_timestamp(array.type):  # In UTC, since the browser's Python has no time zones.
        array = array.cast(DataType.timestamp("us"))
    values: list[object] = array.to_pylist()
    return values


def _pandas_index(schema: Any, count: int) -> tuple[list[int], tuple[str, range] | None]:
    """The columns that hold the index; or its name and numbers, if it is a range but not a bare 0, 1, 2..."""
    with suppress(KeyError, TypeError, ValueError):
        match json.loads(schema.metadata[b"pandas"])["index_columns"]:
            case [{"name": name, "start": start, "stop": stop, "step": step}]:
                numbers = range(start, stop, step)
                if len(numbers) == count and (name is not None or numbers != range(count)):
                    return [], ("" if name is None else str(name), numbers)
            case stored:
                return [schema.names.index(each) for each in stored], None
    return [], None
