"""Recognising a square matrix, or one triangle of it, of distances or similarities."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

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


@dataclass(frozen=True)
class Square:
    columns: list[Column] = field(default_factory=list)
    """The label and then one feature a row, whose numbers are distances. Empty if this is no such matrix."""
    pairs: str | None = None
    """What its cells hold: "distances" or "similarities"."""
    notes: list[str] = field(default_factory=list)


def as_distances(columns: Sequence[Column], reading: Reading, *, has_names: bool) -> Square:
    """The columns as the distances between the rows, if that is what they are. Else perhaps why not."""
    size = len(columns[0].cells)
    if reading.pairs == "no":
        return Square()
    if size + 1 < len(columns) and columns[size + 1].name == "cluster":  # An export of one.
        found = as_distances(columns[: size + 1], reading, has_names=has_names)
        added = [replace(column, role="ignore") for column in columns[size + 1 :]]
        return replace(found, columns=[*found.columns, *added]) if found.columns else Square()
    label, square = _label_and_square(columns, has_names)
    # An empty column is the last of a lower triangle.
    if not square or any(column.numbers is None and column.missing < size for column in square):
        return Square()

    blank = np.full(size, np.nan)
    values = np.stack([blank if column.numbers is None else column.numbers for column in square])
    pairs = reading.pairs or pairs_by_diagonal(values)
    if not pairs:
        return Square()
    # A slight difference passes only where the names show that the rows are the columns again.
    is_named = has_names and label is columns[0]
    is_symmetric = _is_symmetric(values)
    whole = values if is_symmetric else _mirrored(_without_filler(values))
    faults = whole < 0 if pairs == "distances" else np.zeros(whole.shape, np.bool_)
    if not is_symmetric:
        faults |= asymmetric(whole, is_exact=not is_named)
    if faults.any():
        a, b = np.argwhere(faults)[0]
        fault = (
            f"This looks like a matrix of {pairs}, but from {quoted(square[b].name)} to "
            f"{quoted(square[a].name)} is {whole[a, b]:g} and back is {whole[b, a]:g}, so its rows were read "
            f"as ordinary rows. {pairs.capitalize()} must be the same both ways"
            f"{', and not negative' if pairs == 'distances' else ''}."
        )
        return Square(notes=[fault] if is_named or reading.pairs else [])

    notes = ["The table has a value for each pair of rows, and those were read as distances."]
    if pairs == "similarities":
        notes = [
            "The table has a value for each pair of rows, and those were read as similarities: "
            f"a distance is {_most_similar(values):.4g} minus the value."
        ]
    if not is_symmetric and np.isnan(_without_filler(values)).sum() > np.isnan(whole).sum():
        notes.append("Blanks were taken from the other side of the diagonal.")
    if not is_symmetric and asymmetric(whole, is_exact=True).any():
        notes.append("The two values of a pair differ slightly, so their mean was taken.")
    matrix = _as_distances(values, values, pairs) if is_symmetric else distance_matrix(values, pairs)
    features = [replace(c, kind="number", role="feature", numbers=matrix[i]) for i, c in enumerate(square)]
    return Square([replace(label, kind="text", role="label", numbers=None), *features], pairs, notes)


def pairs_by_diagonal(values: Floats) -> str | None:
    """Distances have a diagonal of zeros or blanks, and similarities one of their largest value."""
    diagonal, largest = np.nan_to_num(values.diagonal()), _largest(values)
    if np.abs(diagonal).max() <= _ROUNDING / 10 * largest:
        return "distances"
    return "similarities" if diagonal.min() >= (1 - 10 * _ROUNDING) * largest else None


def _largest(values: Floats) -> float:
    """In size, and passing over blanks."""
    return float(max(np.fmax.reduce(values, None, initial=0), -np.fmin.reduce(values, None, initial=0)))


def _is_symmetric(values: Floats) -> bool:
    """To the last bit, as most matrices are, which saves every other look at both sides."""
    strips = (slice(start, start + _STRIP) for start in range(0, len(values), _STRIP))
    return all((values[s.start :, s] == values[s, s.start :].T).all() for s in strips)


def _mirrored(values: Floats) -> Floats:
    """With each blank taken from the other side of the diagonal."""
    return np.where(np.isnan(values), values.T, values)


def asymmetric(values: Floats, *, is_exact: bool) -> Flags:
    """Which values are not the same both ways. A blank equals anything."""
    slack = 0 if is_exact else _MOST_ASYMMETRY * _largest(values)
    unequal: Flags = np.abs(values - values.T) > slack + _ROUNDING * np.abs(values)
    return unequal


def distance_matrix(values: Floats, pairs: str | None) -> Floats:
    """The symmetric matrix, with a zero diagonal, that the cells' `values` stand for."""
    whole = _mirrored(_without_filler(values))
    if asymmetric(whole, is_exact=True).any():
        whole = (whole + whole.T) / 2
    return _as_distances(whole, values, pairs)


def _as_distances(whole: Floats, values: Floats, pairs: str | None) -> Floats:
    """`whole` is `values` made symmetric, and may be changed."""
    if pairs == "similarities":
        whole = _most_similar(values) - whole
    np.fill_diagonal(whole, 0)
    return whole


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
