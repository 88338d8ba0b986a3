"""Results as DataFrames, of the kind that the user gave."""

from collections.abc import Iterable, Mapping, Sequence
from importlib import import_module
from typing import Any

import narwhals as nw
import numpy as np

from covey.analysis.added_columns import AddedColumn, unclashed
from covey.errors import CoveyError
from covey.prepare.encoded import Encoded
from covey.tables.table import Column
from covey.wording import quoted

_BACKENDS = ("pandas", "polars", "pyarrow")
_TYPES = {"i": nw.Int64(), "f": nw.Float64(), "text": nw.String()}
# With a capital, whole numbers can be blank.
_PANDAS_TYPES = {"i": "Int64", "f": "float64", "text": "string"}


def clustered_frame(points: Encoded, added: Iterable[AddedColumn], *, backend: str | None) -> Any:
    """The user's own frame where its rows are the ones clustered, and otherwise one made from the cells."""
    table, own, is_turned = points.source, points.source.frame, not points.shaped.has_file_rows
    library = _library(backend, own)
    if own is None or is_turned or len(own) != table.row_count or library is not _library(None, own):
        own = nw.from_dict({c.name: _values(c) for c in table.columns}, backend=library).to_native()
        if is_turned and table.label and nw.dependencies.is_pandas_like_dataframe(own):
            own = own.set_index(table.label.name)
    # narwhals has no index, and needs names that are distinct texts.
    add = _added_to_pandas if nw.dependencies.is_pandas_like_dataframe(own) else _added_to_any
    return add(own, list(added), library)


def _added_to_pandas(own: Any, added: list[AddedColumn], library: Any) -> Any:
    frame, lower_levels = own.copy(), [""] * (own.columns.nlevels - 1)
    for title, column in _titled(added, own.columns.get_level_values(0)):
        key = (title, *lower_levels) if lower_levels else title
        frame[key] = library.array(_cells(column), _PANDAS_TYPES[_kind(column)])
    return frame


def _added_to_any(own: Any, added: list[AddedColumn], library: Any) -> Any:
    frame = nw.from_native(own, eager_only=True)
    return frame.with_columns(
        nw.new_series(title, _cells(column), _TYPES[_kind(column)], backend=library)
        for title, column in _titled(added, frame.columns)
    ).to_native()


def _titled(added: list[AddedColumn], taken: Iterable[object]) -> Iterable[tuple[str, AddedColumn]]:
    return zip(unclashed([column.name for column in added], list(map(str, taken))), added, strict=True)


def _cells(column: AddedColumn) -> list[object]:
    return list(np.array([*np.asarray(column.values, object), None], object)[column.codes])


def _kind(column: AddedColumn) -> str:
    return column.values.dtype.kind if isinstance(column.values, np.ndarray) else "text"


def frame_like(own: Any, columns: Mapping[str, Sequence[object]]) -> Any:
    """`columns` as a frame of the same library as `own`."""
    return nw.from_dict(columns, backend=_library(None, own)).to_native()


def _library(backend: str | None, own: Any) -> Any:
    if backend is None and own is not None:
        return nw.get_native_namespace(own)
    name = backend or _BACKENDS[0]
    choices = ", ".join(f'"{each}"' for each in _BACKENDS)
    if name not in _BACKENDS:
        raise CoveyError(f"The backend cannot be {quoted(str(name))}. It must be one of {choices}.")
    try:
        return import_module(name)
    except ImportError as error:
        raise CoveyError(f"{name} is not installed. Install it, or choose a backend of {choices}.") from error


def _values(column: Column) -> Any:
    if column.numbers is not None and not (column.fault or len(column.strays)):
        return column.numbers
    return [None if blank else text for text, blank in zip(column.texts(), column.blank, strict=True)]
