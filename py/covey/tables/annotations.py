"""A second table that describes the first one's rows or columns, matched by name."""

import re
from dataclasses import replace

import numpy as np

from covey.errors import CoveyError
from covey.tables.table import Column, Origin, Role, Table, check_table, distinct_names, tidy
from covey.wording import listed, quoted


def annotated(table: Table, other: Table) -> Table:
    """Add a second table that describes the rows or the columns, matched by name.

    Parameters
    ----------
    table : Table
        From `read_table`.
    other : Table
        One of its columns holds names of the rows or of the columns of `table`.

    Returns
    -------
    Table
        With the other columns of `other`. They describe the clusters, and are not clustered on.

    Examples
    --------
    >>> import covey
    >>> trees = covey.read_table({"name": ["Ash", "Elm"], "size": [1.5, 4]})
    >>> sites = covey.read_table({"name": ["Elm", "Ash"], "site": ["north", "south"]})
    >>> covey.annotated(trees, sites).columns[-1].texts()
    ['south', 'north']
    """
    check_table(table, "annotated")
    check_table(other, "annotated")
    table = replace(table, paths=table.paths + other.paths)
    sides = {"columns": [column.name for column in table.columns if column.role == "feature"]}
    if table.label:
        sides["rows"] = table.label.texts()
        if table.is_distances:  # Its columns are its rows again.
            del sides["columns"]
    keys = [c for place, c in enumerate(other.columns) if not place or c.role in ("label", "ignore")][:5]
    matches = [(side, key, _match(names, key)) for side, names in sides.items() for key in keys]
    side, key, rows = max(matches, key=lambda match: float((match[2] >= 0).sum()) / max(len(match[2]), 1))
    details = [column for column in other.columns if column is not key]
    if not (rows >= 0).any():
        raise CoveyError(
            f"No name in {other.name} matches a row or a column of {table.name}. Its first column has names "
            f"like {quoted(other.columns[0].texts([0])[0])}; give it the same names as the table has."
        )
    if not details:
        raise CoveyError(f"{other.name} has only names. Add a column that says something about each.")

    names = sides[side]
    notes = [*table.remarks, f"{other.name} describes {(rows >= 0).sum():,} of the {len(names):,} {side}."]
    if (rows < 0).any():
        notes[-1] += f" It does not name {listed([quoted(names[i]) for i in np.flatnonzero(rows < 0)])}."
    if len(set(key.texts())) < other.row_count:
        notes[-1] += " Where it repeats a name, the first row counts."
    if side == "rows":
        titles = distinct_names(column.name for column in [*table.columns, *details])[len(table.columns) :]
        added = [_reordered(column, title, rows) for column, title in zip(details, titles, strict=True)]
        columns = [*table.columns, *added]
        origin = Origin([*table.headings, *titles], roles=dict(enumerate(column.role for column in columns)))
        return replace(
            table,
            columns=columns,
            remarks=notes,
            origin=origin,
            annotation_names=(*table.annotation_names, *titles),
        )
    about = dict(table.column_annotations)
    titles = distinct_names([*about, *(column.name for column in details)])[len(about) :]
    for column, title in zip(details, titles, strict=True):
        about[title] = dict(zip(names, _reordered(column, title, rows).texts(), strict=True))
    return replace(
        table, column_annotations=about, remarks=notes, annotation_names=(*table.annotation_names, *titles)
    )


def _match(names: list[str], key: Column) -> np.ndarray:
    """For each name, its row in `key` or -1. Case and punctuation count only where they tell names apart."""
    texts = [tidy(text) for text in key.texts()]
    exact = {text: row for row, text in reversed(list(enumerate(texts))) if text}
    wanted = [tidy(name) for name in names]
    loose: dict[str, int] = {}
    for text in exact.keys() - set(wanted):
        loose[_loosely(text)] = -1 if _loosely(text) in loose else exact[text]
    return np.array([exact[n] if n in exact else loose.get(_loosely(n), -1) for n in wanted], np.intp)


def _loosely(name: str) -> str:
    # R turns the dashes and spaces of a column's name into points.
    return re.sub(r"[-_. ]", ".", name).casefold()


def _reordered(column: Column, name: str, rows: np.ndarray) -> Column:
    """A row of -1 is blank."""
    taken = column.take(rows)
    role: Role = "picture" if column.role == "picture" else "describe"
    numbers = None if taken.numbers is None else np.where(rows < 0, np.nan, taken.numbers)
    return replace(taken, name=name, cells=taken.cells.only(rows >= 0), numbers=numbers, role=role)
