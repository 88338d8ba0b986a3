"""Rows under a schema, as DataFrames, Parquet, Arrow and ARFF hold them: no header or footer to find."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import timedelta
from itertools import chain, islice

from covey.errors import CoveyError
from covey.tables.formats.records import records_grid
from covey.tables.from_grid import table_from_grid
from covey.tables.grid import check_cells, grid_of_values, spell
from covey.tables.infer.numbers import STAGE
from covey.tables.table import Reading, Role, Table, distinct_names
from covey.work import Work, as_part


@dataclass(frozen=True)
class TypedRows:
    names: Sequence[str]
    rows: Iterable[Sequence[object]]
    count: int
    index_levels: int = 0
    """How many of the first columns are an index, which names the rows and is never a feature."""
    categorical: Collection[int] = ()
    """The columns that are declared to hold categories, even if those are numbers."""
    is_nested: bool = False
    """Whether a column holds lists or records, which are spread over columns of their own."""


def table_from_rows(name: str, typed: TypedRows, reading: Reading, notes: Sequence[str] = ()) -> Work[Table]:
    levels, names, rows = typed.index_levels, list(typed.names), typed.rows
    if not typed.count or len(names) == levels:
        raise CoveyError(
            f"This data has no {'columns' if typed.count else 'rows'}: there is nothing to cluster."
        )
    check_cells(typed.count * len(names))
    # A column keeps its name if the index has the same one.
    names[:levels] = [
        f"{each} (index)" if each and each in names[levels:] else each for each in names[:levels]
    ]
    titles = distinct_names(names)
    categorical = {titles[place] for place in typed.categorical}
    roles: dict[int, Role] = {0: "label"} if levels else {}
    if levels > 1:
        roles = {**dict.fromkeys(range(levels), "ignore"), levels: "label"}
        names.insert(levels, " / ".join(titles[:levels]))
        rows = ([*r[:levels], " / ".join(spell(v, ".") for v in r[:levels]), *r[levels:]] for r in rows)
    rows = iter(rows)
    first_rows = list(islice(rows, 50))
    durations = {
        place for row in first_rows for place, value in enumerate(row) if isinstance(value, timedelta)
    }
    rows = chain(first_rows, rows)
    if typed.is_nested:
        titles = distinct_names(names)
        records = (dict(zip(titles, row, strict=True)) for row in rows)
        names, grid = yield from as_part(records_grid(records, reading.decimal), STAGE, 0, 0.5)
    else:
        grid = yield from as_part(
            grid_of_values(rows, typed.count, len(names), reading.decimal), STAGE, 0, 0.5
        )
    reading = replace(reading, decimal=reading.decimal or ".", separator=None, header=None)
    table = yield from table_from_grid(
        name, grid, reading, list(notes), names, roles=roles, durations=() if typed.is_nested else durations
    )
    return table if table.is_distances else _with_declared_categories(table, categorical)


def _with_declared_categories(table: Table, names: Collection[str]) -> Table:
    """The numbers of a categorical column are only codes."""
    has_others = any(column.role == "feature" and column.name not in names for column in table.columns)
    role: Role = "describe" if has_others else "feature"
    columns = [
        replace(column, kind="category", role=role, numbers=None, fault=None)
        if column.name in names and column.numbers is not None and column.role == "feature"
        else column
        for column in table.columns
    ]
    return replace(table, columns=columns)
