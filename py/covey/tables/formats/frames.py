"""DataFrames and Series of pandas, Polars, Arrow and whatever else narwhals knows."""

from collections.abc import Mapping
from typing import Any

import narwhals as nw
import numpy as np

from covey.errors import CoveyError
from covey.tables.formats.fields import Field
from covey.tables.grid import check_cells
from covey.tables.table import Role


def as_frame(source: Any) -> Any:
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


def frame_fields(native: Any) -> list[Field]:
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
