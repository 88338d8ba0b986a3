"""Tables that come with their columns named: JSON, and the like in Python."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any

from covey.errors import CoveyError
from covey.tables.grid import Grid, check_cells, grid_of_values
from covey.tables.infer.numbers import STAGE, is_number
from covey.tables.layout.find import find_layout
from covey.tables.table import Located, Origin, Reading
from covey.work import Progress, Work

IS_JSON = re.compile(
    rb'\s*(?://[^\n]*\n\s*)?(\{\s*["}]|\[\s*([\[{\]]|".*\]\s*\n\s*\[|-?\d[-+.,eE\d\s]*\]\s*$))'
).match
_SPACE = re.compile(r"\s*")


def locate_json(text: bytes, reading: Reading) -> Work[Located]:
    try:
        return (yield from locate_values((yield from _load(text.decode())), reading))
    except json.JSONDecodeError as error:
        raise CoveyError(
            f"This is not valid JSON: {error.msg.lower()} at line {error.lineno:,}, column {error.colno:,}. "
            "Correct it, or export it again."
        ) from error
    except RecursionError as error:
        raise CoveyError("This JSON is nested too deeply to be a table. Save a list of records.") from error


def _load(text: str) -> Work[Any]:
    """The one value in `text`, or a list of them if it has one a line. A list is decoded item by item."""
    # Whole numbers stay text, so that long IDs keep their digits.
    decoder = json.JSONDecoder(parse_int=str)
    values, position = [], _skip(text, 0)
    is_list = text.startswith("[", position) and not re.match(r"\s*\[.*\]\s*\n\s*\[", text[:10_000])
    position = _skip(text, position + is_list)
    while position < len(text) and not (is_list and text[position] == "]"):
        value, end = decoder.raw_decode(text, position)
        values.append(value)
        position = _skip(text, end)
        if is_list and not text.startswith((",", "]"), position):
            raise json.JSONDecodeError("Expecting a comma or a closing bracket", text, position)
        position = _skip(text, position + text.startswith(",", position))
        if len(values) % 200 == 0:
            yield Progress(STAGE, position / len(text))
    if is_list and (position == len(text) or _skip(text, position + 1) < len(text)):
        raise json.JSONDecodeError("Expecting one closing bracket", text, position)
    return values[0] if len(values) == 1 and not is_list else values


def _skip(text: str, position: int) -> int:
    return _SPACE.match(text, position).end()  # type: ignore[union-attr]


def locate_values(data: Any, reading: Reading) -> Work[Located]:
    """From records, lists of cells, or a mapping of columns, however pandas or a web service wraps them."""
    names = None
    match data:
        case [dict(), [dict(), *_] as inner]:  # The World Bank puts a page's details before its records.
            data = inner
    if isinstance(data, Mapping):
        names, data = _unwrap(data)
    if not isinstance(data, list) or not data:
        raise CoveyError('There are no rows in this data. Give a list of records, like [{"a": 1, "b": 2}].')
    if all(isinstance(row, Mapping) for row in data):
        names, grid = yield from records_grid(data, reading.decimal)
        return grid.columns(), Origin(names, decimal=reading.decimal)
    rows = [row if isinstance(row, list | tuple) else [row] for row in data]
    width = max(map(len, rows))
    if any(isinstance(value, list | dict) for value in rows[0]):
        raise CoveyError("This data is nested lists, not a table. Give a list of records.")
    if not width or (names is not None and len(names) != width):
        raise CoveyError("The rows of this data do not fit its columns. Give a list of records.")
    grid = yield from grid_of_values(rows, reading.decimal)
    if names is None:
        return (yield from find_layout(grid, reading))
    return grid.columns(), Origin(names, decimal=reading.decimal)


def records_grid(records: Iterable[Mapping[Any, Any]], decimal: str | None) -> Work[tuple[list[str], Grid]]:
    """Nested records and lists of numbers are spread over columns."""
    flat: list[dict[str, Any]] = []
    seen: dict[str, Any] = {}
    for record in records:
        flat.append(dict(_flatten(record, "")))
        seen |= flat[-1]
        if len(flat) % 200 == 0:
            check_cells(len(flat) * len(seen))
            yield Progress(STAGE, 0)
    if not seen:
        raise CoveyError("The records of this data are empty. Give each some values.")
    # A blank in the place of a whole list or record makes no column of its own.
    spread = {name.rpartition(".")[0] for name in seen if "." in name}
    names = [name for name in seen if name not in spread or any(row.get(name) is not None for row in flat)]
    rows = ([record.get(name) for name in names] for record in flat)
    return names, (yield from grid_of_values(rows, decimal))


def _unwrap(data: Mapping[Any, Any]) -> tuple[list[str] | None, Any]:
    match data:
        case {"columns": list(names), "data": [list(), *_] as rows}:
            index = data.get("index")
            if isinstance(index, list) and len(index) == len(rows) and all(type(row) is list for row in rows):
                return ["", *map(str, names)], [[key, *row] for key, row in zip(index, rows, strict=True)]
            return [str(name) for name in names], rows
    inside = [value for inner in data.values() if isinstance(inner, Mapping) for value in inner.values()]
    lists = list(filter(_is_rows, data.values())) or list(filter(_is_rows, inside))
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


def _is_rows(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and isinstance(value[0], Mapping | list)


def _is_numeric(value: object) -> bool:
    return value is None or isinstance(value, float) or is_number(str(value))


def _flatten(record: Mapping[Any, Any], prefix: str) -> Iterable[tuple[str, Any]]:
    for key, value in record.items():
        if isinstance(value, dict):
            yield from _flatten(value, f"{prefix}{key}.")
        elif isinstance(value, list) and value and all(map(_is_numeric, value[:3])):
            yield from ((f"{prefix}{key}.{place}", part) for place, part in enumerate(value, 1))
        else:
            yield f"{prefix}{key}", ", ".join(map(str, value)) if isinstance(value, list) else value
