"""From a file's grid of cells to its Table."""

from collections.abc import Callable
from dataclasses import replace

from covey.tables.build import build_table
from covey.tables.cells import Cells
from covey.tables.grid import Grid
from covey.tables.infer.numbers import STAGE
from covey.tables.infer.pairs import as_square
from covey.tables.layout.find import find_layout
from covey.tables.layout.rows_aside import find_rows_aside
from covey.tables.table import Origin, Reading, Table, distinct_names
from covey.work import Work, as_part

Located = tuple[list[Cells], Origin]
"""A table's columns of cells, before their types and roles are found."""


def table_from_grid(
    name: str,
    grid: Grid,
    reading: Reading,
    notes: list[str],
    names: list[str] | None = None,
    start: float = 0.5,
    adjust: Callable[[list[Cells], Origin], Work[Located]] | None = None,
) -> Work[Table]:
    """With `names`, every row of the grid is data. `adjust` changes the table once it has been located."""
    if names is not None:
        columns = [grid.cells[:, place] for place in range(len(names))]
        origin = Origin(names, notes, decimal=reading.decimal)
        return (yield from table_from_columns(name, columns, origin, reading, start))
    columns, origin = yield from as_part(find_layout(grid, reading), STAGE, start, start)
    origin, reading = replace(origin, notes=[*notes, *origin.notes]), replace(reading, header=origin.header)
    if adjust:
        columns, origin = yield from as_part(adjust(columns, origin), STAGE, start, start)
    table = yield from table_from_columns(name, columns, origin, reading, start)
    titles = distinct_names(origin.names)
    features = {column.name for column in table.columns if column.role == "feature"}
    return replace(
        table,
        column_annotations={
            key: {title: text for title, text in zip(titles, texts, strict=True) if title in features}
            for key, texts in origin.annotations.items()
            if len(texts) == len(titles)
        },
    )


def table_from_columns(
    name: str, columns: list[Cells], origin: Origin, reading: Reading, start: float = 0.5
) -> Work[Table]:
    columns, origin, reading = yield from as_part(as_square(columns, origin, reading), STAGE, start, start)
    origin = replace(origin, set_aside=find_rows_aside(columns, origin, reading))
    left_out = frozenset[int]().union(*origin.set_aside.values())
    return (yield from as_part(build_table(name, columns, origin, reading, left_out), STAGE, start, 1))
