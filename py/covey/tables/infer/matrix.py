"""Recognising a square matrix, or one triangle of it, of distances or similarities."""

import re
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from covey.arrays import Flags, Floats
from covey.tables.cells import Cells
from covey.tables.table import Column, Reading, distinct_names
from covey.wording import quoted

_DECORATION = re.compile(r"^[XV](?=\d)|[\W_]")
_ROUNDING = 1e-6
# Tools that compare each pair both ways, as fastANI does, get answers within this share of the largest.
_MOST_ASYMMETRY = 0.01
# So many rows can be read across at once without leaving the processor's cache.
_STRIP = 64


def as_distances(
    columns: Sequence[Column], reading: Reading, notes: list[str], *, has_names: bool
) -> tuple[list[Column], str | None]:
    """If there is a value for each pair of rows: the label and a feature a row, and what the cells hold."""
    size = len(columns[0].cells)
    is_export = size + 1 < len(columns) and columns[size + 1].name == "cluster"
    added = [replace(column, role="ignore") for column in columns[size + 1 :]] if is_export else []
    label, square = _label_and_square(columns[: len(columns) - len(added)], has_names)
    # An empty column is the last of a lower triangle.
    if reading.pairs == "no" or not square or any(c.numbers is None and c.missing < size for c in square):
        return [], None
    values = _stacked(square)
    if not (pairs := reading.pairs or pairs_by_diagonal(values)):
        return [], None

    # A slight difference passes only where the names show that the rows are the columns again.
    is_named, whole = has_names and label is columns[0], _mirrored(values)
    faults = np.zeros(whole.shape, np.bool_) if whole is values else asymmetric(whole, is_exact=not is_named)
    if pairs == "distances":
        faults |= whole < 0
    if faults.any():
        a, b = np.argwhere(faults)[0]
        if is_named or reading.pairs:
            notes.append(
                f"This looks like a matrix of {pairs}, but from {quoted(square[b].name)} to "
                f"{quoted(square[a].name)} is {whole[a, b]:g} and back is {whole[b, a]:g}, so its rows were "
                f"read as ordinary rows. {pairs.capitalize()} must be the same both ways"
                f"{', and not negative' if pairs == 'distances' else ''}."
            )
        return [], None

    how = f": a distance is {_most_similar(values):.4g} minus the value" if pairs == "similarities" else ""
    notes.append(f"The table has a value for each pair of rows, and those were read as {pairs}{how}.")
    features = _with_matrix(square, values, whole, pairs, notes)
    return [replace(label, kind="text", role="label", numbers=None), *features, *added], pairs


def with_distances(square: Sequence[Column], pairs: str | None) -> list[Column]:
    """Columns that are known to be such a square, with the distances that their cells stand for."""
    values = _stacked(square)
    return _with_matrix(square, values, _mirrored(values), pairs, [])


def _stacked(square: Sequence[Column]) -> Floats:
    return np.stack([np.full(len(square), np.nan) if c.numbers is None else c.numbers for c in square])


def _with_matrix(
    square: Sequence[Column], values: Floats, whole: Floats, pairs: str | None, notes: list[str]
) -> list[Column]:
    """`whole` is `values`, mirrored, and may be changed."""
    if whole is not values:
        if np.isnan(_without_filler(values)).sum() > np.isnan(whole).sum():
            notes.append("Blanks were taken from the other side of the diagonal.")
        if asymmetric(whole, is_exact=True).any():
            notes.append("The two values of a pair differ slightly, so their mean was taken.")
            whole = (whole + whole.T) / 2
    if pairs == "similarities":
        whole = _most_similar(values) - whole
    np.fill_diagonal(whole, 0)
    # People put a cross on the diagonal.
    return [
        replace(
            column,
            kind="number",
            role="feature",
            numbers=whole[row],
            strays=column.strays[column.strays != row],
        )
        for row, column in enumerate(square)
    ]


def pairs_by_diagonal(values: Floats) -> str | None:
    """Distances have a diagonal of zeros or blanks, and similarities one of their largest value."""
    diagonal, largest = np.nan_to_num(values.diagonal()), _largest(values)
    if np.abs(diagonal).max() <= _ROUNDING / 10 * largest:
        return "distances"
    return "similarities" if diagonal.min() >= (1 - 10 * _ROUNDING) * largest else None


def _largest(values: Floats) -> float:
    """In size, and passing over blanks."""
    return float(max(np.fmax.reduce(values, None, initial=0), -np.fmin.reduce(values, None, initial=0)))


def _mirrored(values: Floats) -> Floats:
    """With each blank taken from the other side of the diagonal.

    Most matrices are symmetric to the last bit. They come back themselves, and need no other look.
    """
    strips = (slice(start, start + _STRIP) for start in range(0, len(values), _STRIP))
    if all((values[s.start :, s] == values[s, s.start :].T).all() for s in strips):
        return values
    values = _without_filler(values)
    return np.where(np.isnan(values), values.T, values)


def asymmetric(values: Floats, *, is_exact: bool) -> Flags:
    """Which values are not the same both ways. A blank equals anything."""
    slack = 0 if is_exact else _MOST_ASYMMETRY * _largest(values)
    return np.abs(values - values.T) > slack + _ROUNDING * np.abs(values)


def _most_similar(values: Floats) -> float:
    """A row's similarity to itself."""
    return float(np.fmax.reduce(values, None, initial=1))


def _without_filler(values: Floats) -> Floats:
    """With blanks for a triangle of zeros, which is how some programs leave one empty."""
    upper = np.triu(np.ones(values.shape, np.bool_), 1)
    for empty in (upper, upper.T) if len(values) > 2 else ():
        if not values[empty].any() and np.count_nonzero(np.nan_to_num(values[empty.T])) * 2 > empty.sum():
            return np.where(empty, np.nan, values)
    return values


def _label_and_square(columns: Sequence[Column], has_names: bool) -> tuple[Column, Sequence[Column]]:
    """The column that names the rows, and one column for each row; or none, if the shape is not that."""
    size, first = len(columns[0].cells), columns[0]
    if len(columns) == size > 2:
        names = [column.name if has_names else f"Row {row}" for row, column in enumerate(columns, 1)]
        return Column(distinct_names([*names, "Name"])[-1], Cells.of(names), "text", "label"), columns
    if len(columns) != size + 1 or size < 2:
        return first, []
    if has_names:
        return first, _in_row_order(first, columns[1:])
    return first, columns[1:] if size > 2 and first.numbers is None else []


def _in_row_order(label: Column, columns: Sequence[Column]) -> Sequence[Column]:
    """The columns in the order of the rows that they are named after, or none if the names differ."""
    rows = [bare_name(name) for name in distinct_names(label.texts())]
    names = [bare_name(column.name) for column in columns]
    if rows == names:
        return columns
    by_name = dict(zip(names, columns, strict=True))
    return [by_name[name] for name in rows] if len(by_name) == len(rows) and set(rows) == set(names) else []


def bare_name(name: str) -> str:
    """R writes the columns "New York" and "1" as "New.York", and "X1" or "V1"."""
    return _DECORATION.sub("", name).lower()
