"""Changes made in the page, replayed on the table as it was read."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Any

import numpy as np

from covey.arrays import Ints
from covey.errors import CoveyError
from covey.tables.build import build_table
from covey.tables.cells import Cells
from covey.tables.formats.workbook.number_formats import shows_percent
from covey.tables.grid import check_cells
from covey.tables.table import Origin, Table, check_table
from covey.work import Work, finish

_PERCENTAGE = re.compile(r"([-+]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+))\s*%")


def edited(table: Table, edits: Sequence[Mapping[str, Any]]) -> Table:
    """Replay edits on a table, as the workbench's table dialog makes them.

    Parameters
    ----------
    table : Table
        From `read_table`. It is not changed.
    edits : sequence of dict
        Each has a `kind`: "set" (with `row`, `column` and `text`), "add_row", "add_column" (`name`),
        "rename" (`column`, `name`) or "leave_out" (`row`, `out`). Rows and columns count from 0.
        In place of `row`, `line` names a line of the file, from 1, or the rows that were added, as -1, -2
        and so on. Such an edit does nothing while its line is skipped.

    Returns
    -------
    Table
        With its columns' types and roles found afresh.

    Examples
    --------
    >>> import covey
    >>> table = covey.read_table({"x": [1, 2, 80]})
    >>> covey.edited(table, [{"kind": "set", "row": 2, "column": 0, "text": "8"}]).columns[0].numbers
    array([1., 2., 8.])
    """
    check_table(table, "edited")
    return finish(apply_edits(table, edits))


def row_lines(table: Table) -> Ints:
    """What edits know each row by: its line in the file, or else its number; -1, -2... if it was added."""
    lines = table.origin.lines if table.origin else None
    own = np.arange(1, table.row_count - table.added_rows + 1) if lines is None else lines
    return np.concatenate([own, -np.arange(1, table.added_rows + 1)]).astype(np.int64)


def by_line(table: Table, edits: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """`edits` with `line` in place of `row`. `table` is the one that they apply to."""
    lines, moved = row_lines(table), [dict(edit) for edit in edits]
    for edit in moved:
        if (row := edit.pop("row", None)) is not None:
            edit["line"] = int(lines[row]) if row < len(lines) else len(lines) - row - 1
    return moved


def _by_row(table: Table, edits: Sequence[Mapping[str, Any]]) -> Iterator[Mapping[str, Any]]:
    first_added = table.row_count - table.added_rows
    lines = row_lines(table)[:first_added]
    for edit in edits:
        match edit:
            case {"line": int(line)} if line < 0:
                yield {**edit, "row": first_added - line - 1}
            case {"line": int(line)} if line:
                if (row := bisect_left(lines, line)) < first_added and lines[row] == line:
                    yield {**edit, "row": row}
            case _:
                yield edit


def apply_edits(table: Table, edits: Sequence[Mapping[str, Any]]) -> Work[Table]:
    """`table` after `edits`, as `engine.stages.Edit` has them. Kinds and roles are found afresh."""
    if not edits:
        return table
    # A table from a project has no file behind it, so its roles stand.
    origin = table.origin or Origin(
        [column.name for column in table.columns], roles=dict(enumerate(c.role for c in table.columns))
    )
    names, rows, left_out = list(origin.names), table.row_count, set(table.left_out)
    changes: dict[tuple[int, int], str] = {}
    for edit in _by_row(table, edits):
        match edit:
            case {"kind": "set", "row": int(row), "column": int(column), "text": str(text)} if (
                0 <= row < rows and 0 <= column < len(names)
            ):
                changes[row, column] = _as_stored(text, table, row, column)
            case {"kind": "add_row"}:
                rows += 1
            case {"kind": "add_column", "name": str(name)}:
                names.append(name)
            case {"kind": "rename", "column": int(column), "name": str(name)} if 0 <= column < len(names):
                names[column] = name
            case {"kind": "leave_out", "row": int(row), "out": bool(out)} if 0 <= row < rows:
                (left_out.add if out else left_out.discard)(row)
            case _:
                raise CoveyError(
                    "An edit does not fit the table as it is now read. Undo or discard the edits."
                )
    has_faults = any(column.fault for column in table.columns)  # Leaving a row out may mend one.
    if not changes and rows == table.row_count and names == list(origin.names) and not has_faults:
        return replace(table, left_out=frozenset(left_out))

    check_cells(rows * len(names))
    columns = _changed_cells(table, rows, len(names), changes)
    formats = {place: (c.number_format, c.other_formats) for place, c in enumerate(table.columns)}
    origin = replace(origin, names=names, formats=formats)
    built = yield from build_table(table.name, columns, origin, table.reading, frozenset(left_out))
    renamed = {old.name: new.name for old, new in zip(table.columns, built.columns, strict=False)}
    about = {
        annotation: {renamed.get(name, name): text for name, text in texts.items()}
        for annotation, texts in table.column_annotations.items()
    }
    return replace(
        built,
        set_aside=table.set_aside,
        former_names={
            new: former
            for old, new in renamed.items()
            if (former := table.former_names.get(old, old)) != new and not table.is_distances
        },
        paths=table.paths,
        findings=table.findings,
        column_annotations=about,
        edited_cells=table.edited_cells + _count_changed(table, changes),
        added_rows=table.added_rows + rows - table.row_count,
    )


def _as_stored(text: str, table: Table, row: int, place: int) -> str:
    """A workbook keeps 15% as 0.15, so that is what it means when typed among such cells."""
    if place >= len(table.columns) or not (typed := _PERCENTAGE.fullmatch(text.strip())):
        return text
    column = table.columns[place]
    shown = next((each for each, rows in column.other_formats.items() if row in rows), column.number_format)
    if shown is None or not shows_percent(shown):
        return text
    fraction = Decimal(typed[1].replace(",", ".")).scaleb(-2).normalize()
    return f"{fraction:f}".replace(".", column.decimal)


def _count_changed(table: Table, changes: Mapping[tuple[int, int], str]) -> int:
    return sum(
        text != (table.columns[column].texts([row])[0] if column < len(table.columns) else "")
        for (row, column), text in changes.items()
        if row < table.row_count - table.added_rows
    )


def _changed_cells(table: Table, rows: int, width: int, changes: dict[tuple[int, int], str]) -> list[Cells]:
    joined = Cells.join([*(column.cells for column in table.columns), Cells.of(list(changes.values()))])
    shape, spans = (len(table.columns), table.row_count), np.zeros((2, width, rows), joined.starts.dtype)
    changed_rows, changed_columns = np.array(list(changes), np.intp).reshape(-1, 2).T
    for new, offsets in zip(spans, (joined.starts, joined.stops), strict=True):
        old, typed = np.split(offsets, [shape[0] * shape[1]])
        new[: shape[0], : shape[1]] = old.reshape(shape)
        new[changed_columns, changed_rows] = typed
    return [Cells(joined.buffer, starts, stops) for starts, stops in zip(*spans, strict=True)]
