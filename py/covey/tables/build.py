"""From the columns that a format gives to a Table: types, roles, and what is wrong with the numbers."""

from collections.abc import Sequence
from dataclasses import replace

from covey.tables.cells import Cells
from covey.tables.infer.column_types import find_type
from covey.tables.infer.decimal_mark import choose_decimal, comma_notes
from covey.tables.infer.faults import check_columns
from covey.tables.infer.matrix import as_distances
from covey.tables.infer.numbers import STAGE
from covey.tables.infer.pairs import as_square
from covey.tables.infer.plain import Summary, find_plain_numbers
from covey.tables.infer.roles import find_roles
from covey.tables.layout.rows_aside import find_rows_aside
from covey.tables.table import Column, Origin, Reading, Table, distinct_names
from covey.wording import listed, quoted
from covey.work import Work, as_part


def table_from_columns(name: str, columns: list[Cells], origin: Origin, reading: Reading) -> Work[Table]:
    """Settles first which rows there are, which an edit does not do again."""
    reading = replace(reading, header=origin.header)
    columns, origin, reading = yield from as_part(as_square(columns, origin, reading), STAGE, 0, 0)
    origin = replace(origin, set_aside=find_rows_aside(columns, origin, reading))
    left_out = frozenset[int]().union(*origin.set_aside.values())
    return (yield from build_table(name, columns, origin, reading, left_out))


def build_table(
    name: str, cells: Sequence[Cells], origin: Origin, reading: Reading, left_out: frozenset[int]
) -> Work[Table]:
    names, notes = distinct_names(origin.names), list(origin.notes)
    repeated = [
        quoted(new)
        for old, new in zip(origin.names, names, strict=True)
        if new.endswith(")") and not old.strip().endswith(new[-3:])
    ]
    if repeated:
        notes.append(f"Columns with the same name were numbered: {listed(repeated)}.")

    reading = replace(reading, decimal=choose_decimal(cells, origin, reading, notes))
    columns, summaries = yield from _typed_columns(names, cells, origin, reading)
    notes += comma_notes(columns, origin, reading)
    square, pairs = as_distances(columns, reading, notes, has_names=any(origin.names))
    columns = square or (yield from as_part(find_roles(columns, summaries, origin), STAGE, 1, 1))
    columns = yield from as_part(check_columns(columns, origin, reading, left_out, notes), STAGE, 1, 1)
    if square:  # The label may be new, and the columns in another order.
        headings = dict(zip(names, origin.names, strict=True))
        if not any(origin.names):
            headings = dict(zip((column.name for column in square[1:]), square[0].texts(), strict=False))
        origin = replace(origin, names=[headings.get(c.name, c.name) for c in columns], places=())
    features = {column.name for column in columns if column.role == "feature"}
    return Table(
        name,
        columns,
        notes,
        replace(reading, pairs=pairs or reading.pairs),
        is_distances=bool(square),
        left_out=left_out,
        column_annotations={
            title: {name: text for name, text in zip(names, texts, strict=True) if name in features}
            for title, texts in origin.annotations.items()
            if len(texts) == len(names)
        },
        origin=origin,
        set_aside=origin.set_aside,
    )


def _typed_columns(
    names: list[str], columns: Sequence[Cells], origin: Origin, reading: Reading
) -> Work[tuple[list[Column], dict[int, Summary]]]:
    """Also gives the summaries that came with the plain numbers."""
    decimal, typed, summaries = reading.decimal or ".", [], {}
    plain = yield from as_part(find_plain_numbers(columns, decimal), STAGE, 0, 0.5)
    for place, (name, cells, found) in enumerate(zip(names, columns, plain, strict=True)):
        if found and place not in origin.decimal_commas:
            numbers, summaries[place] = found
            column = Column(name, cells, "number", "feature", numbers, decimal)
        else:
            start = 0.5 + 0.5 * place / len(columns)
            work = find_type(Column(name, cells, "text", "feature"), place, origin, reading)
            column = yield from as_part(work, STAGE, start, start + 0.5 / len(columns))
        if formats := origin.formats.get(place):
            column = replace(column, number_format=formats[0], other_formats=formats[1])
        typed.append(column)
    return typed, summaries
