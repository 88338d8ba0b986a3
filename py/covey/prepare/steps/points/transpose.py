"""Each column of the file is a point: the table is turned on its side."""

from dataclasses import replace

import numpy as np

from covey.errors import CoveyError
from covey.prepare.draft import Draft, Shaped
from covey.prepare.steps.base import Step, Words
from covey.tables.cells import Cells
from covey.tables.table import Column, Table, distinct_names
from covey.work import Progress, Work

_STAGE = "Transposing the table"


class Transpose(Step):
    is_spent = True

    def apply(self, draft: Draft) -> Work[None]:
        before, table = draft.shaped, (yield from _transposed(draft.table))
        turned = Shaped(table, table, "column", feature_label=before.table.label, has_file_rows=False)
        draft.reshape(replace(turned, derived=before.derived))

    def describe(self, draft: Draft) -> Words:
        sentence = "The table was transposed first, so that each of its columns became a row."
        return Words([sentence], "each column taken as a point")


def _transposed(table: Table) -> Work[Table]:
    """Rows that were left out are dropped, and the two kinds of annotation swap places."""
    if table.is_distances:
        return table
    naming = table.label
    turned = [c for c in table.columns if c.role == "feature" and c.numbers is not None]
    rows = np.delete(np.arange(table.row_count), sorted(table.left_out))
    if not turned or not len(rows):
        raise CoveyError("There are no numbers to transpose. Make a column of numbers a feature.")
    for column in turned:
        column.check()

    about = table.column_annotations
    row_names = naming.texts(rows) if naming else [f"Row {row + 1}" for row in rows]
    distinct = distinct_names([*row_names, "Name", *about], "Row")
    names, (title, *annotations) = distinct[: len(rows)], distinct[len(rows) :]

    columns = [Column(title, Cells.of([column.name for column in turned]), "text", "label")]
    for name, texts in zip(annotations, about.values(), strict=True):
        columns.append(
            Column(name, Cells.of([texts.get(c.name, "") for c in turned]), "category", "describe")
        )
    yield Progress(_STAGE, 0)
    cells = Cells.join([column.cells for column in turned]).reshape(len(turned), -1)
    numbers = np.stack([column.numbers for column in turned if column.numbers is not None], axis=1)
    for name, row in zip(names, rows.tolist(), strict=True):
        if row % 1000 == 0:
            yield Progress(_STAGE, row / table.row_count)
        columns.append(Column(name, cells[:, row], "number", "feature", numbers[row], turned[0].decimal))
    return replace(
        table,
        columns=columns,
        remarks=table.notes,
        left_out=frozenset(),
        column_annotations={
            column.name: dict(zip(names, column.texts(rows), strict=True))
            for column in table.columns
            if column.role == "describe"
        },
    )
