"""Tables that come with their columns named: JSON and DataFrames."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from covey.errors import CoveyError
from covey.tables.grid import Grid, grid_of_values
from covey.work import Work

IS_JSON = re.compile(rb'\s*(\{\s*["}]|\[\s*([\[{\]]|-?\d[-+.,eE\d\s]*\]\s*$))').match


def json_grid(text: bytes, decimal: str | None) -> Work[tuple[list[str] | None, Grid]]:
    """The columns' names, unless the rows are bare lists, and the rows."""
    try:
        return (yield from values_grid(_load(text.decode()), decimal))
    except json.JSONDecodeError as error:
        raise CoveyError(
            f"This is not valid JSON: {error.msg.lower()} at line {error.lineno:,}, column {error.colno:,}. "
            "Correct it, or export it again."
        ) from error
    except RecursionError as error:
        raise CoveyError("This JSON is nested too deeply to be a table. Save a list of records.") from error


def _load(text: str) -> Any:
    """The one value in `text`, or a list of them if it has one a line."""
    # Whole numbers stay text, so that long IDs keep their digits.
    decoder, space = json.JSONDecoder(parse_int=str), re.compile(r"\s*")
    values, position = [], len(text) - len(text.lstrip())
    while position < len(text):
        value, end = decoder.raw_decode(text, position)
        values.append(value)
        position = space.match(text, end).end()  # type: ignore[union-attr]
    return values[0] if len(values) == 1 else values


def values_grid(data: Any, decimal: str | None) -> Work[tuple[list[str] | None, Grid]]:
    """From records, lists of cells, or a mapping of columns, however pandas or a web service wraps them."""
    names = None
    if isinstance(data, Mapping):
        names, data = _unwrap(data)
    if not isinstance(data, list) or not data:
        raise CoveyError('There are no rows in this data. Give a list of records, like [{"a": 1, "b": 2}].')
    if all(isinstance(row, Mapping) for row in data):
        records = [dict(_flatten(record, "")) for record in data]
        names = list({name: None for record in records for name in record})
        rows: Iterable[Any] = ([record.get(name) for name in names] for record in records)
        width = len(names)
    else:
        rows = [row if isinstance(row, list | tuple) else [row] for row in data]
        width = max(map(len, rows))
        if any(isinstance(value, list | dict) for value in next(iter(rows))):
            raise CoveyError("This data is nested lists, not a table. Give a list of records.")
    if not width or (names is not None and len(names) != width):
        raise CoveyError("The rows of this data do not fit its columns. Give a list of records.")
    return names, (yield from grid_of_values(rows, len(data), width, decimal))


def _unwrap(data: Mapping[Any, Any]) -> tuple[list[str] | None, Any]:
    match data:
        case {"columns": list(names), "data": [list(), *_] as rows}:
            return [str(name) for name in names], rows
    lists = [v for v in data.values() if isinstance(v, list) and v and isinstance(v[0], Mapping | list)]
    if lists:
        return None, max(lists, key=lambda rows: (isinstance(rows[0], Mapping), len(rows)))
    if data and all(isinstance(column, Mapping) for column in data.values()):
        inner = list({key: None for column in data.values() for key in column})
        if len(inner) <= len(data) and not all(str(key).isdigit() for key in inner):
            return None, [{"": key, **record} for key, record in data.items()]
        return None, [{"": key} | {name: column.get(key) for name, column in data.items()} for key in inner]
    if data and all(hasattr(column, "__len__") and not isinstance(column, str) for column in data.values()):
        if len({len(column) for column in data.values()}) > 1:
            raise CoveyError(
                "The columns of this data differ in length. Give each the same number of values."
            )
        return [str(name) for name in data], list(zip(*data.values(), strict=True))
    return None, [data] if data else []


def _flatten(record: Mapping[Any, Any], prefix: str) -> Iterable[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        else:
            yield f"{prefix}{key}", ", ".join(map(str, value)) if isinstance(value, list) else value


def frame_grid(frame: Any) -> Work[tuple[list[str], Grid]]:
    """From a pandas or Polars DataFrame. An index that says more than 0, 1, 2 is the first column."""
    names = [" ".join(map(str, name)) if isinstance(name, tuple) else str(name) for name in frame.columns]
    if hasattr(frame, "iter_rows"):
        rows = frame.iter_rows()
    else:
        keep_index = type(frame.index).__name__ != "RangeIndex"
        names = [str(frame.index.name or "")] * keep_index + names
        rows = frame.astype(object).where(frame.notna(), None).itertuples(index=keep_index, name=None)
    if not len(frame) or not names:
        raise CoveyError("This DataFrame is empty: there is nothing to cluster.")
    return names, (yield from grid_of_values(rows, len(frame), len(names), None))
