"""The way in: a file becomes a Table."""

import csv
import io
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from covey.errors import CoveyError
from covey.tables.blanks import blank_texts
from covey.tables.cells import Cells
from covey.tables.numbers import read_numbers
from covey.tables.table import Column, Reading, Table, distinct_names
from covey.work import Work, finish


def read_table(source: Any, **reading: Any) -> Table:
    """Reads a file. The keywords are the fields of `Reading`."""
    path = Path(source)
    try:
        content = path.read_bytes()
    except OSError as error:
        raise CoveyError(f"{path} cannot be opened: {error.strerror}.") from error
    return finish(read_bytes(content, path.name, Reading(**reading)))


def read_bytes(content: bytes, name: str, reading: Reading | None = None) -> Work[Table]:
    reading = reading or Reading()
    text = content.decode(reading.encoding or "utf-8-sig")
    separator = reading.separator or max(",\t;", key=text.partition("\n")[0].count)
    rows = [row for row in csv.reader(io.StringIO(text), delimiter=separator) if row]
    if len(rows) < 2:
        raise CoveyError(f"{name} has no rows of data.")
    columns: list[Column] = []
    for place, title in enumerate(distinct_names(rows[0])):
        cells = Cells.of([row[place] if place < len(row) else "" for row in rows[1:]])
        numbers = yield from read_numbers(cells, ".")
        if (np.isnan(numbers) == blank_texts(cells)).all():
            is_id = title.lower() == "id"
            columns.append(Column(title, cells, "number", "label" if is_id else "feature", numbers))
        elif cells[:1].texts()[0].startswith("data:image"):
            columns.append(Column(title, cells, "text", "picture"))
        elif place == 0 and len(set(cells.texts())) == len(cells):
            columns.append(Column(title, cells, "text", "label"))
        else:
            columns.append(Column(title, cells, "category", "describe"))
    square = columns[0].texts() == [column.name for column in columns[1:]]
    return Table(name, columns, reading=replace(reading, separator=separator), is_distances=square)
