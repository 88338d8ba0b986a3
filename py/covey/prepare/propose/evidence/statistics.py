"""The evidence that kinds go by: a table's columns of numbers, summarised on a sample of its rows."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from covey.arrays import Flags, Floats, Ints, ascending, extremes
from covey.prepare.numerics import measured
from covey.prepare.recipe.recipe import Recipe
from covey.randomness import Random
from covey.tables.infer.role_rules import SPARSE
from covey.tables.table import Column, Table
from covey.work import Work, in_parts

_FEWEST_ROWS, _MOST_ROWS, _MOST_CELLS = 200, 4000, 500_000


@dataclass(frozen=True, eq=False)
class Statistics:
    """Each array has one entry, or one line, for each of `columns`."""

    table: Table
    rows: Ints
    """The sampled rows."""
    columns: list[Column]
    """The features that hold numbers, and those that would be features but for their blanks."""
    values: Floats
    ranked: Floats
    """`values` in rising order, with the blanks last."""
    low: Floats
    high: Floats
    """With `low`, over all the rows."""

    def where(self, chosen: Flags) -> "Statistics":
        if chosen.all():
            return self
        columns = [column for column, kept in zip(self.columns, chosen.tolist(), strict=True) if kept]
        arrays = {name: getattr(self, name)[chosen] for name in ("values", "ranked", "low", "high")}
        return replace(self, columns=columns, **arrays)

    @cached_property
    def features(self) -> "Statistics":
        return self.where(np.array([column.role == "feature" for column in self.columns], bool))

    @cached_property
    def varying(self) -> "Statistics":
        return self.where(self.high > self.low)

    @cached_property
    def names(self) -> list[str]:
        return [column.name for column in self.columns]

    @cached_property
    def filled(self) -> Ints:
        """How many of the sampled cells hold a number."""
        return np.asarray(np.count_nonzero(~np.isnan(self.values), axis=1), np.int64)

    @cached_property
    def whole(self) -> Flags:
        return np.asarray(~(self.values > np.floor(self.values)).any(axis=1))

    @cached_property
    def distinct(self) -> Ints:
        return np.asarray(1 + np.count_nonzero(self.ranked[:, 1:] > self.ranked[:, :-1], axis=1), np.int64)

    @cached_property
    def pooled(self) -> Floats:
        """The numbers of all the columns together, in rising order."""
        return ascending(self.values[~np.isnan(self.values)])

    def quantile(self, share: float) -> Floats:
        places = np.rint(share * np.maximum(0, self.filled - 1)).astype(np.intp)
        return self.ranked[np.arange(len(places)), places]


def summarise(table: Table, recipe: Recipe) -> Work[Statistics]:
    """`table` has the Recipe's roles."""
    usable = (column for column in table.columns if column.role == "feature" or mostly_blank(column, recipe))
    columns = [column for column in usable if column.numbers is not None]
    kept = sampled_rows(table, table.row_count)
    rows = sampled_rows(table, min(_MOST_ROWS, max(_FEWEST_ROWS, _MOST_CELLS // max(1, len(columns)))))
    values, (low, high) = np.full((len(columns), max(1, len(rows))), np.nan), np.empty((2, len(columns)))

    def measure(part: slice) -> None:
        lines = np.array([column.numbers for column in columns[part]])
        values[part, : len(rows)] = lines[:, rows]
        low[part], high[part] = extremes(lines[:, kept] if table.left_out else lines)

    yield from in_parts(len(columns), table.row_count + 50, measure)
    ranked = (yield from measured(values, lambda lines: ascending(lines).T)).T
    stats = Statistics(table, rows, columns, values, ranked, low, high)
    return stats.where(stats.filled > 0)


def sampled_rows(table: Table, count: int) -> Ints:
    """One row from each stretch of the table, since every nth could fall in step with its pattern."""
    kept = np.delete(np.arange(table.row_count, dtype=np.int64), sorted(table.left_out))
    if len(kept) <= count:
        return kept
    places = (np.arange(count) + Random(0).uniform(count)) * (len(kept) / count)
    return kept[np.unique(places.astype(np.intp))]


def mostly_blank(column: Column, recipe: Recipe) -> bool:
    """Whether it is no feature only because of its blanks."""
    is_free = recipe.columns is None and column.name != recipe.truth
    return is_free and column.role != "feature" and column.aside == SPARSE


def quantile_of(ranked: Floats, share: float) -> float:
    """The nearest of some numbers in rising order."""
    return float(ranked[round(share * (len(ranked) - 1))])


def within(sizes: Floats, factor: float) -> bool:
    """Whether, but for a tenth at each end, the largest is at most `factor` times the least."""
    ranked = np.sort(sizes)
    return quantile_of(ranked, 0.9) <= factor * quantile_of(ranked, 0.1)
