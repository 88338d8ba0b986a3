"""A table on its way to a matrix. Each step of a Plan changes it in place."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.errors import CoveyError
from covey.metrics.graph import Graph
from covey.prepare.numerics import measured
from covey.tables.table import Column, Table
from covey.wording import quoted, quoted_list, shortened
from covey.work import Work, in_parts

BY_CHOICE = "by your choice"


@dataclass(slots=True)
class Feature:
    """One column of the matrix. It reads `(value - offset) / factor * weight`, after any log."""

    column: str
    level: str | None = None
    """For one level of a category, whose value is 1 in the rows that have it and otherwise 0."""
    coded: bool = False
    """For a whole category under Gower distance, whose value is the index of the row's level."""
    part: int | None = None
    """For one of several coordinates that an encoder made and scaled. Alone, it means nothing to a reader."""
    log: bool = False
    shift: float = 0.0
    """Added before the log, so that a zero has one."""
    offset: float = 0.0
    factor: float = 1.0
    weight: float = 1.0

    @property
    def name(self) -> str:
        detail = self.level if self.part is None else self.part + 1
        return self.column if detail is None else f"{self.column}: {detail}"

    @property
    def numeric(self) -> bool:
        return self.level is None and not self.coded and self.part is None


@dataclass(frozen=True)
class LeftOut:
    reason: str
    rows: Ints


@dataclass(frozen=True, eq=False)
class Shaped:
    """The table whose rows are clustered, beside the one that it was made from."""

    table: Table
    source: Table
    """The table whose rows exports list, with its cells as they were read."""
    noun: str = "row"
    """What a row of `table` is in the user's file."""
    owners: Ints | None = None
    """For each row of `source`, its row in `table`; None where they are the same rows."""
    variables: Mapping[str, str] = field(default_factory=dict)
    """For a column that holds one time of a series, the column of `source` that it came from."""
    links: Graph | None = None
    """Between the rows of `table`, if they are the nodes of a network."""
    feature_label: Column | None = None
    """The column of the file whose cells name the features, if they are its rows."""
    has_file_rows: bool = True
    """Whether the rows of `source` are the file's."""
    derived: bool = False
    """Whether some numbers are no longer what their cells say."""
    by_depth: bool = False
    """Whether the samples were normalised for depth."""
    filled: Ints | None = None
    """How many cells of each row were filled from the rest of that row."""


def row_names(table: Table, rows: Ints) -> list[str]:
    """A row goes by its label, or else by its number."""
    labels = table.label.texts(rows) if table.label else [""] * len(rows)
    return [label or f"Row {row + 1}" for label, row in zip(labels, rows.tolist(), strict=True)]


def gather(table: Table, features: Sequence[Feature]) -> Work[Floats]:
    """Features by rows, in the table's units, with NaN for a blank."""
    values = np.empty((len(features), table.row_count))

    def copy(part: slice) -> None:
        for line, feature in zip(values[part], features[part], strict=True):
            line[:] = _values_of(table.named[feature.column], feature)

    yield from in_parts(len(features), table.row_count, copy)
    return values


def _values_of(column: Column, feature: Feature) -> Floats | None:
    if feature.numeric:
        return column.numbers
    levels, codes = column.levels()
    code = levels.index(feature.level) if feature.level in levels else -1
    return np.where(codes < 0, np.nan, codes if feature.coded else codes == code)


class Draft:
    """`values` is features by `rows`, so that each feature is contiguous. Encoders fill it."""

    def __init__(self, shaped: Shaped, *, is_new: bool = False, earlier: Table | None = None) -> None:
        self.earlier = earlier
        """With new rows, the table that the steps were fitted on."""
        self.is_new = is_new
        """Whether these are other rows than those that the steps were fitted on."""
        self.notes: list[str] = []
        self.used: Sequence[str] = ()
        """The columns to encode, in the order of their features."""
        self.wild: list[tuple[str, Ints]] = []
        """The columns that had wild values, each with the rows that held them."""
        self.reshape(shaped)

    def reshape(self, shaped: Shaped) -> None:
        """Starts again from every row of `shaped.table`."""
        self.shaped = shaped
        self.rows: Ints = np.arange(shaped.table.row_count, dtype=np.int64)
        self.left_out: list[LeftOut] = []
        self.filled: Ints = np.zeros(len(self.rows), np.int64)
        self.features: list[Feature] = []
        self.values: Floats = np.empty((0, len(self.rows)))
        self.blank: Flags | None = None
        """Which of `values` were filled, if any."""

    def copy(self) -> "Draft":
        """Before any column is encoded."""
        other = copy(self)
        other.notes, other.wild, other.left_out = [*self.notes], [*self.wild], [*self.left_out]
        other.filled = self.filled.copy()
        return other

    @property
    def table(self) -> Table:
        return self.shaped.table

    @table.setter
    def table(self, table: Table) -> None:
        self.shaped = replace(self.shaped, table=table)

    def derive(self, columns: Iterable[Column]) -> None:
        """Puts these columns in place of those with the same names, or else at the end."""
        joined = {column.name: column for column in (*self.table.columns, *columns)}
        table = replace(self.table, columns=list(joined.values()))
        self.shaped = replace(self.shaped, table=table, derived=True)

    def columns(self, names: Iterable[str]) -> list[Column]:
        known, wanted = self.table.named, list(names)
        if absent := [name for name in wanted if name not in known]:
            raise CoveyError(
                f"{self.table.name} lacks {quoted_list(absent)}. It needs every column that the clusters "
                "were found with, under the same name."
            )
        return [known[name] for name in wanted]

    @property
    def numeric_columns(self) -> list[Column]:
        return [c for c in self.table.columns if c.role == "feature" and c.numbers is not None]

    def add(self, features: Sequence[Feature], values: Floats) -> None:
        """`values` has a line for each of `features`, over all the rows of the table."""
        if len(self.rows) < values.shape[1]:
            values = values.take(self.rows, axis=1)
        if not self.features:
            self.features, self.values = list(features), values
            return
        joined, places = [*self.features, *features], {name: at for at, name in enumerate(self.used)}
        order = np.argsort([places[feature.column] for feature in joined], kind="stable")
        merged, lines = np.empty((len(joined), len(self.rows))), np.argsort(order)
        merged[lines[: len(self.features)]], merged[lines[len(self.features) :]] = self.values, values
        self.features, self.values = [joined[line] for line in order], merged

    def update(self, **values: Floats) -> None:
        """Sets these attributes of the features, from one number a feature."""
        for name, numbers in values.items():
            for feature, number in zip(self.features, numbers.tolist(), strict=True):
                setattr(feature, name, number)

    def change(self, change: Callable[[Floats, slice], Floats]) -> Work[None]:
        """`change` gets the values of a few features at a time, and which those are."""
        yield from in_parts(
            len(self.values),
            len(self.rows),
            lambda part: np.copyto(self.values[part], change(self.values[part], part)),
        )

    def by_feature(self, by_column: Mapping[str, float], otherwise: float) -> Floats:
        return np.array([by_column.get(feature.column, otherwise) for feature in self.features], np.float64)

    @property
    def numeric(self) -> Ints:
        return np.flatnonzero([feature.numeric for feature in self.features])

    @property
    def column_starts(self) -> Ints:
        """The first feature of each column: a category has one feature a level."""
        names = [feature.column for feature in self.features]
        return np.flatnonzero([name != before for name, before in zip(names, [None, *names], strict=False)])

    @property
    def variables(self) -> list[Ints]:
        """For each variable of a long table, the features that are its times."""
        lines, variables = dict[str, list[int]](), self.shaped.variables
        for line, feature in enumerate(self.features if variables else ()):
            if feature.numeric:
                lines.setdefault(variables.get(feature.column, feature.column), []).append(line)
        return [np.array(each) for each in lines.values()]

    def leave_out(self, out: Flags, reason: str) -> Work[None]:
        """`out` has one flag for each of `rows`."""
        if not out.any():
            return
        rows = self.rows[out]
        if self.left_out and self.left_out[-1].reason == reason:
            rows = np.union1d(self.left_out.pop().rows, rows)
        self.left_out.append(LeftOut(reason, rows))
        self.filled[self.rows[out]] = 0
        kept = np.flatnonzero(~out)
        self.rows = self.rows[kept]
        self.blank = None if self.blank is None else self.blank[:, kept]
        whole, self.values = self.values, self.values[:, : len(kept)]
        yield from self.change(lambda _, part: whole[part].take(kept, axis=1))

    def blanks_by_row(self) -> Work[Ints]:
        starts = self.column_starts
        return measured(self.values.T, lambda rows: np.count_nonzero(np.isnan(rows.T[starts]), axis=0))

    def require_numbers(self, least: int, purpose: str) -> None:
        if len(self.numeric) < least:
            raise CoveyError(
                f"{purpose} needs {'a column' if least == 1 else 'two columns'} of numbers among the "
                "features. Add one, or turn it off."
            )

    def cell(self, line: int, point: int) -> str:
        """For a message: "Row 2 (Ann) of “age” holds -3"."""
        name, rows = self.features[line].column, self.rows[point : point + 1]
        (text,) = self.columns([name])[0].texts(rows)
        label = f" ({shortened(self.table.label.texts(rows)[0])})" if self.table.label else ""
        return f"Row {rows[0] + 1}{label} of {quoted(name)} holds {shortened(text)}"

    def matrix(self) -> Work[Floats]:
        """Rows by features."""
        matrix = np.empty((len(self.rows), len(self.values)))
        yield from in_parts(
            len(matrix), matrix.shape[1], lambda part: np.copyto(matrix[part], self.values[:, part].T)
        )
        return matrix
