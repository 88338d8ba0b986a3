"""The numbers on their way from a table to a matrix. Fitting and assigning take the same steps here."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from operator import attrgetter

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.chunks import in_parts
from covey.errors import CoveyError
from covey.prepare.numerics import log2, mean_and_sd
from covey.tables.table import Column, Table
from covey.wording import quoted
from covey.work import Work

BY_CHOICE = "by your choice"


@dataclass(frozen=True, slots=True)
class Feature:
    """One column of the matrix: `(value - offset) / factor * weight`, after any log, limits and fill."""

    column: str
    level: str | None = None
    """For one level of a category, whose value is 1 in the rows that have it and otherwise 0."""
    coded: bool = False
    """For a whole category under Gower distance, whose value is the index of the row's level."""
    log: bool = False
    fill: float = 0.0
    offset: float = 0.0
    factor: float = 1.0
    weight: float = 1.0
    shift: float = 0.0
    """Added before the log, so that a zero has one."""
    low: float | None = None
    high: float | None = None
    """With `low`, what a wild value is brought back to, after any log."""

    @property
    def name(self) -> str:
        return self.column if self.level is None else f"{self.column}: {self.level}"

    @property
    def numeric(self) -> bool:
        return self.level is None and not self.coded


@dataclass(frozen=True)
class LeftOut:
    reason: str
    rows: Ints


def row_names(table: Table, rows: Ints) -> list[str]:
    """A row goes by its label, or else by its number."""
    labels = table.label.texts(rows) if table.label else [""] * len(rows)
    return [label or f"Row {row + 1}" for label, row in zip(labels, rows.tolist(), strict=True)]


def gather(table: Table, features: Sequence[Feature], fitted: Table | None = None) -> Work[Floats]:
    """Features by rows, in the table's units, with NaN for a blank. Codes are those of `fitted`, if given."""
    columns = {column.name: column for column in table.columns}
    known = {column.name: column for column in (fitted or table).columns}
    values = np.empty((len(features), table.row_count))

    def copy(part: slice) -> None:
        for line, feature in zip(values[part], features[part], strict=True):
            line[:] = _values_of(columns[feature.column], feature, known[feature.column])

    yield from in_parts(len(features), table.row_count, copy)
    return values


def _values_of(column: Column, feature: Feature, fitted: Column) -> Floats | None:
    if feature.numeric:
        return column.numbers
    levels, codes = column.levels()
    if feature.coded:
        numbers = {level: code for code, level in enumerate(fitted.levels()[0])}
        recoded: Floats = np.array([*(numbers.get(level, len(numbers)) for level in levels), np.nan])[codes]
        return recoded
    return np.where(
        codes < 0, np.nan, codes == (levels.index(feature.level) if feature.level in levels else -1)
    )


class Draft:
    """`values` is features by rows, so that each feature is contiguous. Every step works in place."""

    def __init__(self, table: Table, features: Sequence[Feature], values: Floats) -> None:
        self.table = table
        self.values = values
        self.rows: Ints = np.arange(table.row_count, dtype=np.int64)
        self.left_out: list[LeftOut] = []
        self.filled: Ints = np.zeros(table.row_count, np.int64)
        self.features = list(features)
        self.wild: list[tuple[str, Ints]] = []
        """The columns that had wild values, each with the rows that held them."""

    def update(self, **values: Floats) -> None:
        """Sets these attributes of the features, from one number a feature. An infinity stands for None."""
        lists = {name: np.where(np.isinf(each), None, each).tolist() for name, each in values.items()}  # type: ignore[call-overload]
        columns = (
            lists.get(each.name) or map(attrgetter(each.name), self.features) for each in fields(Feature)
        )
        self.features = list(map(Feature, *columns))

    @property
    def numeric(self) -> Ints:
        return np.flatnonzero([feature.numeric for feature in self.features])

    @property
    def column_starts(self) -> Ints:
        """The first feature of each column: a category has one feature a level."""
        names = [feature.column for feature in self.features]
        return np.flatnonzero([name != before for name, before in zip(names, [None, *names], strict=False)])

    def leave_out(self, out: Flags, reason: str) -> Work[None]:
        if not out.any():
            return
        rows = self.rows[out]
        if self.left_out and self.left_out[-1].reason == reason:
            rows = np.union1d(self.left_out.pop().rows, rows)
        self.left_out.append(LeftOut(reason, rows))
        self.filled[self.rows[out]] = 0
        kept = np.flatnonzero(~out)
        self.rows = self.rows[kept]

        def close_up(part: slice) -> None:
            self.values[part, : len(kept)] = self.values[part].take(kept, axis=1)

        yield from in_parts(len(self.values), len(out), close_up)
        self.values = self.values[:, : len(kept)]

    def leave_out_unusable(self, *, incomplete: bool, besides: Sequence[LeftOut] = ()) -> Work[None]:
        """Leaves out the rows that the user did, those with no values and, if asked, those with a blank."""
        hidden = self.table.left_out & self.table.hidden_rows
        yield from self.leave_out(np.isin(self.rows, list(hidden)), "hidden in the workbook")
        yield from self.leave_out(np.isin(self.rows, list(self.table.left_out)), BY_CHOICE)
        for group in besides:
            yield from self.leave_out(np.isin(self.rows, group.rows), group.reason)
        blanks = yield from self._blanks_by_row()
        empty = blanks == len(self.column_starts)
        yield from self.leave_out(empty, "no values")
        if incomplete:
            yield from self.leave_out(blanks[~empty] > 0, "has a blank")

    def take_logs(self) -> Work[None]:
        if lines := [line for line, feature in enumerate(self.features) if feature.log]:
            logged, shifts = np.array(lines), np.array([[self.features[line].shift] for line in lines])

            def take(part: slice) -> None:
                # A new row may have a zero where no old one had, which the limits then bring back.
                shifted = np.maximum(self.values[logged, part] + shifts, np.finfo(float).smallest_subnormal)
                self.values[logged, part] = log2(shifted)

            yield from in_parts(len(self.rows), len(logged), take)

    def limit(self) -> None:
        for line, feature in zip(self.values, self.features, strict=True):
            if feature.low is not None or feature.high is not None:
                limited = line.clip(feature.low, feature.high)
                if len(wild := np.flatnonzero(abs(limited - line) > 0)):
                    self.wild.append((feature.column, self.rows[wild]))
                    line[:] = limited

    def rank(self, known: Sequence[Floats] | None = None) -> Work[list[Floats]]:
        """Turns numbers into percentiles among the `known` ones, or their own, which it returns in order."""
        numeric, ranked = self.numeric.tolist(), list(known or ())

        def rank(part: slice) -> None:
            for index, line in enumerate(numeric[part], part.start):
                values = self.values[line]
                if known is None:
                    ranked.append(np.sort(values[~np.isnan(values)]))
                below, up_to = (np.searchsorted(ranked[index], values, side) for side in ("left", "right"))
                values[:] = np.where(np.isnan(values), np.nan, (below + up_to) * 50 / len(ranked[index]))

        yield from in_parts(len(numeric), 8 * len(self.rows) + 200, rank)
        return ranked

    def fill(self, fills: Floats) -> Work[None]:
        self.filled[self.rows] = yield from self._blanks_by_row()

        def fill(part: slice) -> None:
            np.copyto(self.values[part], fills[part, None], where=np.isnan(self.values[part]))

        yield from in_parts(len(self.features), len(self.rows), fill)

    def row_spreads(self) -> Work[Floats]:
        """Each row's sample SD over its numbers, which is fair to rows with blanks."""
        numeric, spreads = self.numeric, np.empty(len(self.rows))

        def measure(part: slice) -> None:
            rows = self.values[numeric, part].T
            count = np.count_nonzero(~np.isnan(rows), axis=1)
            spreads[part] = mean_and_sd(rows)[1] * np.sqrt(count / np.maximum(1, count - 1))

        yield from in_parts(len(self.rows), len(numeric), measure)
        return spreads

    def z_score_rows(self) -> Work[None]:
        numeric, flat = self.numeric, np.empty(len(self.rows), bool)

        def z_score(part: slice) -> None:
            block = self.values[numeric, part]
            mean, sd = mean_and_sd(block.T)
            self.values[numeric, part], flat[part] = (block - mean) / sd, sd == 0

        yield from in_parts(len(self.rows), len(numeric), z_score)
        yield from self.leave_out(flat, "flat, so it has no z-scores")

    def rescale(self, offsets: Floats, factors: Floats, weights: Floats) -> Work[None]:
        def rescale(part: slice) -> None:
            block = self.values[part]
            was_blank = np.isnan(block)
            block[:] = (block - offsets[part, None]) / factors[part, None] * weights[part, None]
            fits = ((abs(block) < 1e120) | was_blank).all(axis=1)
            if not fits.all():
                raise CoveyError(
                    f"The numbers in {quoted(self.features[part][fits.argmin()].column)} are too large "
                    "to compute distances with. Take logs, scale the column, or lower its weight."
                )

        yield from in_parts(len(self.features), len(self.rows), rescale)

    def matrix(self) -> Work[Floats]:
        """Rows by features."""
        matrix = np.empty((len(self.rows), len(self.values)))
        yield from in_parts(
            len(matrix), matrix.shape[1], lambda part: np.copyto(matrix[part], self.values[:, part].T)
        )
        return matrix

    def _blanks_by_row(self) -> Work[Ints]:
        starts, blanks = self.column_starts, np.empty(len(self.rows), np.int64)

        def count(part: slice) -> None:
            blanks[part] = np.count_nonzero(np.isnan(self.values[starts, part]), axis=0)

        yield from in_parts(len(blanks), len(starts), count)
        return blanks
