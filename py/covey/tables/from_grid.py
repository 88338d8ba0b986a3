"""From a file's grid of cells to its Table."""

from dataclasses import replace

from covey.tables.build import build_table
from covey.tables.grid import Grid
from covey.tables.infer.numbers import STAGE
from covey.tables.layout.find import find_layout
from covey.tables.table import Origin, Reading, Table, distinct_names
from covey.work import Work, as_part


def table_from_grid(
    name: str,
    grid: Grid,
    reading: Reading,
    notes: list[str],
    names: list[str] | None = None,
    start: float = 0.5,
) -> Work[Table]:
    """With `names`, every row of the grid is data."""
    about: dict[str, list[str]] = {}
    if names is None:
        work = find_layout(grid, reading.header, ragged=reading.separator is not None)
        layout = yield from as_part(work, STAGE, start, start)
        about = layout.annotations
        columns, reading = layout.columns, replace(reading, header=layout.header)
        origin = Origin(layout.names, notes + layout.notes, {}, layout.lines, reading.decimal, layout.places)
    else:
        columns = [grid.cells[:, place] for place in range(len(names))]
        origin = Origin(names, notes, decimal=reading.decimal)
    table = yield from as_part(build_table(name, columns, origin, reading), STAGE, start, 1)
    titles = distinct_names(origin.names)
    features = {column.name for column in table.columns if column.role == "feature"}
    return replace(
        table,
        column_annotations={
            key: {title: text for title, text in zip(titles, texts, strict=True) if title in features}
            for key, texts in about.items()
        },
    )
