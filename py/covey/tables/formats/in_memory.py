"""What a Python user holds: frames, arrays, sparse matrices, mappings of columns and lists of rows."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import replace
from typing import Any

import numpy as np

from covey.errors import CoveyError
from covey.tables.formats.fields import Field, table_from_fields
from covey.tables.formats.frames import as_frame, frame_fields
from covey.tables.formats.records import values_grid
from covey.tables.from_grid import table_from_grid
from covey.tables.grid import check_cells
from covey.tables.table import Reading, Table
from covey.work import Work

_NAME = "table"


def read_values(source: Any, reading: Reading) -> Work[Table]:
    if isinstance(source, Table):
        raise CoveyError("This is a Table already. Pass it on as it is.")
    if (frame := as_frame(source)) is not None:
        fields = frame_fields(frame)
        table = yield from table_from_fields(_NAME, fields, reading)
        # A list of pairs becomes a square, with a row and a new column for each item.
        is_reshaped = table.is_distances and table.headings[-1] not in [field.name for field in fields]
        # A shallow copy, so that sorting the frame in place later cannot put clusters on the wrong rows.
        return replace(table, frame=frame[:0] if is_reshaped else copy(frame))
    if hasattr(source, "toarray"):
        check_cells(int(np.prod(source.shape, dtype=np.int64)))
        source = source.toarray()
    is_matrix = type(source) is np.ndarray and source.ndim == 2 and source.dtype.kind in "fiu"
    if is_matrix and not reading.header and not reading.lines:
        return (
            yield from table_from_fields(_NAME, [Field("", column) for column in source.T.copy()], reading)
        )
    data = _plain(source)
    names, grid = yield from values_grid(data, reading.decimal)
    if names is None and reading.header is None and isinstance(data, list):
        is_named = isinstance(data[0], list) and all(isinstance(value, str) for value in data[0])
        reading = replace(reading, header=int(is_named))
    return (
        yield from table_from_grid(_NAME, grid, replace(reading, decimal=reading.decimal or "."), [], names)
    )


def _plain(source: Any) -> Any:
    """`source` as the lists and mappings that JSON has."""
    if isinstance(source, np.ndarray) and source.dtype.names:
        source = {name: source[name] for name in source.dtype.names}
    if isinstance(source, Mapping):
        return {name: _listed(column) for name, column in source.items()}
    if not isinstance(source, Iterable) or getattr(source, "ndim", 1) not in (1, 2):
        what = f"has {source.ndim} dimensions" if hasattr(source, "ndim") else f"is a {type(source).__name__}"
        raise CoveyError(
            f"The data {what}. Give a path, a DataFrame, a mapping of columns or a list of rows."
        )
    return [row._asdict() if hasattr(row, "_asdict") else _listed(row) for row in _listed(source)]


def _listed(values: Any) -> Any:
    if isinstance(values, np.ndarray | np.generic) and values.dtype.kind in "mM":
        values = values.astype(f"{values.dtype.kind}8[us]")  # Finer times would become whole numbers.
    if hasattr(values, "tolist"):
        return values.tolist()
    is_sequence = isinstance(values, Iterable) and not isinstance(values, str | bytes | Mapping)
    return list(values) if is_sequence else values
