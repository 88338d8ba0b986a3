"""From a file's grid of cells to its Table."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace

from covey.tables.build import build_table
from covey.tables.cells import Cells
from covey.tables.grid import Grid
from covey.tables.infer.numbers import STAGE
from covey.tables.infer.pairs import as_square
from covey.tables.layout.find import find_layout
from covey.tables.table import Origin, Reading, Role, Table, distinct_names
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
    *,
    roles: Mapping[int, Role] | None = None,
    durations: Iterable[int] = (),
    adjust: Callable[[list[Cells], Origin], Work[Located]] | None = None,
) -> Work[Table]:
    """With `names`, every row of the grid is data. `adjust` changes the table once it has been located."""
    about: dict[str, list[str]] = {}
    if names is None:
        work = find_layout(grid, reading)
        layout = yield from as_part(work, STAGE, start, start)
        about = layout.annotations
        columns, reading = layout.columns, replace(reading, header=layout.header)
        origin = Origin(
            layout.names,
            notes + layout.notes,
            {},
            layout.lines,
            reading.decimal,
            layout.places,
            skipped=layout.skipped,
        )
    else:
        columns = [grid.cells[:, place] for place in range(len(names))]
        origin = Origin(names, notes, roles or {}, decimal=reading.decimal, durations=frozenset(durations))
    if adjust:
        columns, origin = yield from as_part(adjust(columns, origin), STAGE, start, start)
    columns, origin, reading = yield from as_part(as_square(columns, origin, reading), STAGE, start, start)
    table = yield from as_part(
        build_table(name, columns, origin, reading, origin.hidden_rows), STAGE, start, 1
    )
    titles = distinct_names(origin.names)
    features = {column.name for column in table.columns if column.role == "feature"}
    return replace(
        table,
        hidden_rows=origin.hidden_rows,
        column_annotations={
            key: {title: text for title, text in zip(titles, texts, strict=True) if title in features}
            for key, texts in about.items()
            if len(texts) == len(titles)
        },
    )
