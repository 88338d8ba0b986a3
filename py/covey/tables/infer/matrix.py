"""Recognising a matrix of distances."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from covey.arrays import Floats
from covey.tables.cells import Cells
from covey.tables.table import Column, distinct_names
from covey.wording import quoted


def as_distances(columns: Sequence[Column], *, has_names: bool) -> tuple[list[Column] | None, list[str]]:
    """The label and then one feature a row, if the columns are distances between the rows; and notes."""
    size = len(columns[0].cells)
    if size + 1 < len(columns) and columns[size + 1].name == "cluster":  # An export of one.
        matrix, notes = as_distances(columns[: size + 1], has_names=has_names)
        added = [replace(column, role="ignore") for column in columns[size + 1 :]]
        return ([*matrix, *added], notes) if matrix else (None, [])
    if size < 2 or len(columns) not in (size, size + 1):
        return None, []
    if len(columns) == size:
        if size < 3:
            return None, []
        names = [column.name if has_names else f"Row {row}" for row, column in enumerate(columns, 1)]
        label, square = (
            Column(distinct_names([*names, "Name"])[-1], Cells.of(names), "text", "label"),
            columns,
        )
    elif has_names:
        label, square = columns[0], _in_row_order(columns[0], columns[1:])
    else:
        label, square = columns[0], columns[1:] if size > 2 and columns[0].numbers is None else []
    # An empty column is the last of a lower triangle.
    if not square or any(column.numbers is None and column.missing < size for column in square):
        return None, []

    blank = np.full(size, np.nan)
    values = np.stack([blank if column.numbers is None else column.numbers for column in square])
    diagonal = np.nan_to_num(values.diagonal())
    whole = mirrored(values)
    symmetric = np.allclose(whole, whole.T, rtol=1e-6, atol=0, equal_nan=True)
    is_named = has_names and label is columns[0]
    if np.abs(diagonal).max() > 1e-7 * np.abs(np.nan_to_num(whole)).max():
        similar = is_named and symmetric and np.allclose(diagonal, diagonal[0])
        return None, [
            "This looks like a matrix of similarities, so its rows were read as ordinary rows."
        ] * similar
    if not symmetric or (whole < 0).any():
        if not is_named:
            return None, []
        a, b = np.argwhere(~np.isclose(whole, whole.T, rtol=1e-6, atol=0, equal_nan=True) | (whole < 0))[0]
        fault = (
            f"This looks like a matrix of distances, but from {quoted(square[b].name)} to "
            f"{quoted(square[a].name)} "
            f"is {whole[a, b]:g} and back is {whole[b, a]:g}, so its rows were read as ordinary rows. "
            "Distances must be the same both ways, and not negative."
        )
        return None, [fault]

    notes = ["The table is square and symmetric with a zero diagonal, so it was read as distances."]
    if np.isnan(values).sum() > np.isnan(whole).sum():
        notes.append("Blank distances were taken from the other side of the diagonal.")
    features = [replace(c, kind="number", role="feature", numbers=whole[i]) for i, c in enumerate(square)]
    return [replace(label, kind="text", role="label", numbers=None), *features], notes


def mirrored(values: Floats) -> Floats:
    """A square matrix with a zero diagonal and its blanks filled from the other side."""
    whole = np.where(np.isnan(values), values.T, values)
    np.fill_diagonal(whole, 0)
    return whole


def _in_row_order(label: Column, columns: Sequence[Column]) -> Sequence[Column]:
    """The columns in the order of the rows that they are named after, or none if the names differ."""
    rows = [_bare(name) for name in distinct_names(label.texts())]
    names = [_bare(column.name) for column in columns]
    if rows == names:
        return columns
    by_name = dict(zip(names, columns, strict=True))
    return [by_name[name] for name in rows] if len(by_name) == len(rows) and set(rows) == set(names) else []


def _bare(name: str) -> str:
    # R writes the columns "New York" and "1" as "New.York", and "X1" or "V1".
    return re.sub(r"^[XV](?=\d)|[\W_]", "", name).lower()
