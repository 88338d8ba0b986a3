"""What every way of gathering a table's lines into points shares."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from covey import limits
from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.prepare.draft import BY_CHOICE, Draft, Shaped
from covey.prepare.steps.base import Step
from covey.randomness import Random
from covey.tables.cells import StoredNumbers
from covey.tables.distinct import distinct
from covey.tables.table import Column, Role, Table, distinct_names
from covey.wording import quoted, were
from covey.work import Work

COUNT = "count"
"""The `amount` under which each line counts once."""
SHARE = " (%)"
"""Ends the name of a column of shares."""
_SAMPLE = 50_000


class Numerals(StoredNumbers):
    """Numbers that a step worked out, and that no file holds."""


def derived(name: str, numbers: np.ndarray, role: Role = "feature") -> Column:
    """Rounded to about four digits of a typical value, but never past the cents, so as to read well."""
    sizes = abs(numbers[:: 1 + len(numbers) // 1000])
    typical = np.median(sizes[sizes > 0]) if (sizes > 0).any() else 1
    unit = float(10 ** min(20, max(2, 2 - int(f"{typical:e}".split("e")[1]))))
    rounded = np.rint(numbers * unit) / unit + 0
    return Column(name, Numerals(rounded, "."), "number", role, rounded)


def ratio(above: np.ndarray, below: np.ndarray) -> Floats:
    return np.asarray(above / np.where(below, below, np.nan))


def never_repeats(column: Column) -> bool:
    """Judged on a sample, since spelling out a million IDs takes longer than rolling them up."""
    count = len(column.cells)
    rows = np.unique(Random(0).integers(count, _SAMPLE)) if count > _SAMPLE else np.arange(count)
    return len(distinct(column.cells[rows])[0]) == len(rows)


class Groups:
    """A table's lines by the point that each belongs to."""

    def __init__(self, table: Table, owners: Ints, count: int) -> None:
        self.table, self.owners, self.count = table, owners, count
        usable = owners >= 0
        usable[sorted(table.left_out)] = False
        self.lines = np.flatnonzero(usable)
        """Those that have a point, and that the user has not left out."""
        self.places = owners[self.lines].astype(np.intp, copy=False)

    @staticmethod
    def by(table: Table, key: Column) -> "Groups":
        levels, codes = key.levels()
        if not levels:
            raise CoveyError(
                f"{quoted(key.name)} is empty, so it cannot say whose each line is. Choose another."
            )
        return Groups(table, codes, len(levels))

    @cached_property
    def sizes(self) -> Ints:
        return np.bincount(self.places, minlength=self.count).astype(np.int64)

    @cached_property
    def firsts(self) -> Ints:
        """Each point's first line."""
        firsts = np.full(self.count + 1, len(self.owners) - 1, np.int64)
        np.minimum.at(firsts, self.owners, np.arange(len(self.owners), dtype=np.int64))
        return firsts[:-1]

    def total(self, values: np.ndarray) -> Floats:
        """Of one value for each of `lines`."""
        return np.bincount(self.places, values, self.count).astype(np.float64, copy=False)

    def extent(self, values: Floats) -> tuple[Floats, Floats]:
        """The least and the greatest, likewise, or NaN where there is none."""
        low, high, known = np.full(self.count, np.inf), np.full(self.count, -np.inf), ~np.isnan(values)
        places, values = (self.places, values) if known.all() else (self.places[known], values[known])
        np.minimum.at(low, places, values)
        np.maximum.at(high, places, values)
        return np.where(low > high, np.nan, low), np.where(low > high, np.nan, high)

    def fixes(self, column: Column | Floats, exceptions: float = 0) -> bool:
        """Whether the column is the same throughout each point, but for this share of the lines."""
        values: np.ndarray = column if isinstance(column, np.ndarray) else _codes(column)
        # A few lines are enough to rule out most columns.
        for part in (slice(None, None, 1 + len(self.lines) // 5000), slice(None)):
            own, first = values[self.lines[part]], values[self.firsts[self.places[part]]]
            if np.count_nonzero((own != first) & ((own == own) | (first == first))) > exceptions * len(own):
                return False
        return True

    def first_of(self, column: Column) -> Column:
        return replace(column.take(self.firsts), aside=None)


@dataclass(frozen=True, eq=False)
class Gather(Step):
    """Makes one point of many lines."""

    kept: Sequence[str] = field(default=(), kw_only=True)
    """Columns that describe a point by its first line, even if they change."""
    is_spent = True

    def carried(self, groups: Groups, besides: Sequence[str]) -> list[Column]:
        """The columns that are the points' own, such as a customer's country."""
        columns = (
            c for c in groups.table.columns if c.name not in besides and c.role not in ("ignore", "label")
        )
        return [groups.first_of(c) for c in columns if c.name in self.kept or groups.fixes(c)]

    def finish(
        self, draft: Draft, groups: Groups, keys: Sequence[str], columns: Sequence[Column], **shaped: Any
    ) -> Work[None]:
        """Puts a table of `columns` in place of the lines. `shaped` are further fields of `Shaped`."""
        names = distinct_names(column.name for column in columns)
        columns = [
            c if c.name == name else replace(c, name=name) for c, name in zip(columns, names, strict=True)
        ]
        others = replace(draft.table, columns=[c for c in draft.table.columns if c.name not in keys])
        table = Table(others.name, columns, others.notes, others.reading)
        points = Shaped(table, draft.shaped.source, "subject", groups.owners, derived=True)
        draft.reshape(replace(points, **shaped))
        if lost := int(np.count_nonzero(groups.owners < 0)):
            draft.notes.append(f"{were(lost, 'line')} left out, for a blank in {quoted(keys[0])}.")
        yield from draft.leave_out(groups.sizes == 0, BY_CHOICE)


def _codes(column: Column) -> np.ndarray:
    return column.levels()[1] if column.numbers is None else column.numbers


def label_of(subject: Column, groups: Groups) -> Column:
    return Column(subject.name, subject.cells[groups.firsts], "text", "label")


def check_size(points: int, width: int, remedy: str) -> None:
    if points * width > limits.current().cells:
        raise CoveyError(f"{points:,} points of {width:,} columns each are more than fits. {remedy}")
