"""What every way of gathering a table's lines into points shares."""

import re
from collections.abc import Sequence
from dataclasses import field, replace
from functools import cached_property
from typing import Any

import numpy as np

from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.prepare.draft import BY_CHOICE, Draft, Shaped
from covey.prepare.steps.base import Step
from covey.randomness import Random
from covey.tables.cells import StoredNumbers, distinct
from covey.tables.programs import heading_words
from covey.tables.table import Column, Table, distinct_names
from covey.wording import flag, quoted, quoted_list, were
from covey.work import Work

COUNT = "count"
"""The `amount` under which each line counts once."""
SHARE = " (%)"
"""Ends the name of a column of shares."""
_SAMPLE = 50_000
# Subjects that a heading such as "Customer ID" names, and whose plural is plain.
_NOUN = re.compile(
    "(customer|client|user|member|household|account|donor|patient|student|store)( ?(id|no|number|name))?"
)


class Numerals(StoredNumbers):
    """Numbers that a step worked out, and that no file holds."""


def derived(name: str, numbers: np.ndarray, is_feature: bool = True) -> Column:
    """Rounded to about four digits of a typical value, but never past the cents, so as to read well."""
    sizes = abs(numbers[:: 1 + len(numbers) // 1000])
    typical = np.median(sizes[sizes > 0]) if (sizes > 0).any() else 1
    unit = float(10 ** min(20, max(2, 2 - int(f"{typical:e}".split("e")[1]))))
    rounded = np.rint(numbers * unit) / unit + 0
    return Column(name, Numerals(rounded, "."), "number", "feature" if is_feature else "describe", rounded)


def ratio(above: np.ndarray, below: np.ndarray) -> Floats:
    return np.asarray(above / np.where(below, below, np.nan))


def size_of(column: Column) -> int:
    return len(column.levels()[0])


def is_whole(column: Column) -> bool:
    """Whether it holds whole numbers or words, as an ID does."""
    return column.numbers is None or not (column.numbers[:1000] % 1 > 0).any()


def repeats(column: Column) -> bool:
    """Judged on a sample, since spelling out a million IDs takes longer than rolling them up."""
    count = len(column.cells)
    rows = np.unique(Random(0).integers(count, _SAMPLE)) if count > _SAMPLE else np.arange(count)
    return len(distinct(column.cells[rows])[0]) < len(rows)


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

    def label(self, subject: Column) -> Column:
        return Column(subject.name, subject.cells[self.firsts], "text", "label")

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


class Gather(Step):
    """Makes one point of many lines."""

    kept: Sequence[str] = field(default=(), kw_only=True)
    """Columns that describe a point by its first line, even if they change."""
    asked: Sequence[str] = field(default=(), kw_only=True)
    """The Recipe's `columns`."""
    is_spent = True

    def carried(self, groups: Groups, besides: Sequence[str]) -> list[Column]:
        """The columns that are the points' own, such as a customer's country."""
        others = (c for c in groups.table.columns if c.name not in besides)
        return [
            replace(column.take(groups.firsts), aside=None)
            for column in others
            if column.role not in ("ignore", "label") and (column.name in self.kept or groups.fixes(column))
        ]

    def finish(
        self, draft: Draft, groups: Groups, used: Sequence[str], columns: Sequence[Column], **shaped: Any
    ) -> Work[None]:
        """Puts a table of `columns` in place of the lines. `shaped` are further fields of `Shaped`.

        `used` are the lines' columns that went into it, with the subject first.
        """
        counted = {*used, *(column.name for column in columns if column.role == "feature")}
        if lost := [c.name for c in draft.table.columns if c.name in self.asked and c.name not in counted]:
            raise CoveyError(
                f"{quoted_list(lost)} cannot be summed up for each {quoted(used[0])} in this way. Drop that "
                f"from the columns, or cluster the lines themselves{flag('--points rows')}."
            )
        names = distinct_names(column.name for column in columns)
        columns = [replace(column, name=name) for column, name in zip(columns, names, strict=True)]
        others = replace(draft.table, columns=[c for c in draft.table.columns if c.name not in used])
        table = Table(others.name, columns, others.notes, others.reading)
        plain = _NOUN.fullmatch(heading_words(used[0]))
        points = Shaped(
            table, draft.shaped.source, plain[1] if plain else "subject", groups.owners, derived=True
        )
        draft.reshape(replace(points, **shaped))
        if blank := int(np.count_nonzero(groups.owners < 0)):
            draft.notes.append(f"{were(blank, 'line')} left out, for a blank in {quoted(used[0])}.")
        yield from draft.leave_out(groups.sizes == 0, BY_CHOICE)


def _codes(column: Column) -> np.ndarray:
    return column.levels()[1] if column.numbers is None else column.numbers
