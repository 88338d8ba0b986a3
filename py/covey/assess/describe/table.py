"""The profile table: one statistic of every column in every cluster."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

import numpy as np

from covey.arrays import Floats, Ints
from covey.assess.describe.measures import STAGE, Measure, SortedRows, compares_patterns, measure_columns
from covey.errors import CoveyError
from covey.prepare.numerics import quantiles
from covey.prepare.prepare import Prepared
from covey.tables.dates import date_text
from covey.tables.table import distinct_names
from covey.wording import listed, quoted
from covey.work import Work, in_parts

Statistic = Literal["mean", "median", "total", "pattern"]
STATISTIC_TITLES: dict[Statistic, str] = {
    "mean": "Mean",
    "median": "Median",
    "total": "Share of total",
    "pattern": "Mean z-score within rows",
}
SHADE_COLOURS = "#86b6e6", "#f5a55f"
"""Far below the whole, and far above it. Both are light enough for black text."""
# The difference from the whole, in standard deviations, that gets the strongest shade.
_FULL_SHADE = 1.5


@dataclass(frozen=True, eq=False)
class Line:
    measure: Measure
    values: Floats
    """Each cluster's, and then that of all the rows."""
    shades: Floats
    """Each cluster against the whole, from -1 (far below) to 1 (far above)."""
    is_share: bool


def default_statistic(prepared: Prepared) -> Statistic:
    return "pattern" if compares_patterns(prepared) else "mean"


def tabulate(measures: Sequence[Measure], groups: SortedRows, statistic: Statistic) -> Work[list[Line]]:
    """A line for each measure. A level or a yes/no column has no median, and gives its share instead."""
    lines: list[Line] = []

    def add_lines(part: slice) -> None:
        some = measures[part]
        values = np.array([measure.means for measure in some])
        if statistic == "total":
            lines.extend(_share_of_total(measure, groups) for measure in some)
            return
        numeric = {i: m.numbers for i, m in enumerate(some) if m.numbers is not None and not m.is_share}
        if statistic == "median" and numeric:
            block = np.array([numbers[groups.rows] for numbers in numeric.values()])
            values[list(numeric)] = np.column_stack([quantiles(block[:, p], 0.5)[0] for p in groups.parts])
        lines.extend(
            Line(measure, line, _shades(measure, line), measure.is_share)
            for measure, line in zip(some, values, strict=True)
        )

    yield from in_parts(len(measures), len(groups.rows) + 100 * len(groups.sizes), add_lines, STAGE)
    return lines


def _share_of_total(measure: Measure, groups: SortedRows) -> Line:
    """Of dates, or with a value below zero, shares mean nothing."""
    sums = measure.means * measure.counts
    if measure.is_date or (measure.numbers is not None and (measure.numbers[groups.rows] < 0).any()):
        sums = sums * np.nan
    shares = np.where(measure.counts > 0, sums, 0).clip(0) / sums[-1]
    # A cluster has more than its share of the total just where its mean is above the whole's.
    return Line(measure, shares, np.where(np.isnan(shares[:-1]), 0, _shades(measure, measure.means)), True)


def _shades(measure: Measure, values: Floats) -> Floats:
    return np.asarray((measure.standardised(values) / _FULL_SHADE).clip(-1, 1))


def profile_columns(prepared: Prepared, labels: Ints, statistic: str) -> Work[dict[str, list[Any]]]:
    """The table with a row for each cluster, as `Result.profile` gives it."""
    chosen = next((each for each in STATISTIC_TITLES if each == statistic), None)
    if chosen is None:
        choices = listed(list(map(quoted, get_args(Statistic))))
        raise CoveyError(f"There is no statistic called {quoted(str(statistic))}. There are {choices}.")
    groups = SortedRows.of(prepared, labels, every=True)
    measures = yield from measure_columns(prepared, groups, by_row=chosen == "pattern")
    lines = yield from tabulate(measures, groups, chosen)
    *names, cluster, rows = distinct_names([*(measure.name for measure in measures), "cluster", "rows"])
    columns = {cluster: list(range(1, len(groups.sizes) + 1)), rows: groups.sizes.tolist()}
    return columns | {name: _by_cluster(line) for name, line in zip(names, lines, strict=True)}


def _by_cluster(line: Line) -> list[Any]:
    values: list[float] = line.values[:-1].tolist()
    if line.measure.is_date and not line.is_share:
        return [None if math.isnan(days) else date_text(days) for days in values]
    return values
