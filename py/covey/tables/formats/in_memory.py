"""What a Python user holds: frames, arrays, sparse matrices, mappings of columns and lists of rows."""

from collections.abc import Iterable, Mapping
from copy import copy
from dataclasses import replace
from typing import Any

import narwhals as nw
import numpy as np

from covey.errors import CoveyError
from covey.tables.build import table_from_columns
from covey.tables.formats.fields import Field, locate_fields
from covey.tables.formats.records import locate_values
from covey.tables.grid import check_cells
from covey.tables.table import Reading, Role, Table
from covey.work import Work


def read_values(source: Any, reading: Reading) -> Work[Table]:
    if isinstance(source, Table):
        raise CoveyError("This is a Table already. Pass it on as it is.")
    decimal, frame = reading.decimal or ".", _as_frame(source)
    reading = replace(reading, decimal=decimal, separator=None)
    if frame is None and hasattr(source, "toarray"):
        check_cells(int(np.prod(source.shape, dtype=np.int64)))
        source = source.toarray()
    is_matrix = type(source) is np.ndarray and source.ndim == 2 and source.dtype.kind in "fiu"
    if frame is not None:
        columns, origin = yield from locate_fields(_frame_fields(frame), decimal)
    elif is_matrix and not reading.header and not reading.lines:
        columns, origin = yield from locate_fields([Field("", column) for column in source.T.copy()], decimal)
    else:
        data = _plain(source)
        if reading.header is None and isinstance(data, list) and data:
            is_named = isinstance(data[0], list) and all(isinstance(value, str) for value in data[0])
            reading = replace(reading, header=int(is_named))
        columns, origin = yield from locate_values(data, reading)
    table = yield from table_from_columns("table", columns, origin, reading)
    if frame is None:
        return table
    # A list of pairs becomes a square, with a row and a new column for each item.
    is_reshaped = table.is_distances and table.headings[-1] not in origin.names
    # A shallow copy, so that sorting the frame in place later cannot put clusters on the wrong rows.
    return replace(table, frame=frame[:0] if is_reshaped else copy(frame))


def _as_frame(source: Any) -> Any:
    """`source` as an eager frame of its own library, or None if it is no frame and holds no Series."""
    parts = (
        list(source.values()) if isinstance(source, Mapping) else source if isinstance(source, list) else []
    )
    if series := next(([part] for part in parts if nw.dependencies.is_pandas_like_series(part)), None):
        try:  # The library joins Series by their index.
            return nw.get_native_namespace(series[0]).DataFrame(source)
        except (ValueError, TypeError) as error:
            raise CoveyError(f"These Series cannot be joined by their index ({error}).") from error
    if nw.dependencies.is_pandas_like_dataframe(source):
        return source
    if nw.dependencies.is_pandas_like_series(source):
        return source.to_frame("" if source.name is None else source.name)
    frame = nw.from_native(source, pass_through=True, allow_series=True)
    if isinstance(frame, nw.Series):
        return frame.to_frame().to_native()
    if isinstance(frame, nw.LazyFrame):
        return frame.collect().to_native()
    if not isinstance(frame, nw.DataFrame) and hasattr(source, "__arrow_c_stream__"):
        return nw.from_arrow(source, backend="pyarrow").to_native()
    return source if isinstance(frame, nw.DataFrame) else None


def _frame_fields(native: Any) -> list[Field]:
    """Any index but an unnamed 0, 1, 2... comes first."""
    names, levels = None, 0
    if nw.dependencies.is_pandas_like_dataframe(native):
        # narwhals has no index, and needs names that are distinct texts.
        index, names = native.index, list(map(_name, native.columns))
        native = native.set_axis([f"column {place}" for place in range(len(names))], axis=1)
        if index.names != [None] or index.dtype.kind not in "iu" or (index != np.arange(len(index))).any():
            levels, names = index.nlevels, [*map(_name, index.names), *names]
            native = native.reset_index(names=[f"level {level}" for level in range(levels)])
    frame = nw.from_native(native, eager_only=True)
    check_cells(len(frame) * len(frame.columns))
    return [
        Field(name, _values(series), _order(series), "label" if place < levels else _role(series))
        for place, (name, series) in enumerate(zip(names or frame.columns, frame.iter_columns(), strict=True))
    ]


def _name(label: object) -> str:
    if isinstance(label, tuple):
        return " ".join(filter(None, map(_name, label)))
    return "" if label is None else str(label)


def _order(series: nw.Series[Any]) -> list[object] | None:
    if isinstance(series.dtype, nw.Enum):
        return list(series.dtype.categories)
    if series.dtype != nw.Categorical:
        return None
    return series.cat.get_categories().to_list() if nw.is_ordered_categorical(series) else []


def _role(series: nw.Series[Any]) -> Role | None:
    """A Period of one year is written like a number."""
    return "describe" if str(getattr(series.to_native(), "dtype", "")).startswith("period[Y") else None


def _values(series: nw.Series[Any]) -> np.ndarray | list[Any]:
    # Whole numbers with blanks would become floats, which lose the digits of a long ID.
    if series.dtype.is_float() or (series.dtype.is_integer() and not series.null_count()):
        return np.array(series.to_numpy())
    values = series.to_list()
    for row in np.flatnonzero(series.is_null().to_numpy()).tolist():
        values[row] = None
    if isinstance(next((value for value in values if value is not None), None), np.ndarray):
        return [None if value is None else np.asarray(value).tolist() for value in values]
    return values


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
