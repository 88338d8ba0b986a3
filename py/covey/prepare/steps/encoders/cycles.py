"""A time of day, or another cycle, becomes a point on a circle, so that 23:50 is near 00:10."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import Self

import numpy as np

from covey.arrays import Floats
from covey.errors import CoveyError
from covey.prepare.draft import Draft, Feature
from covey.prepare.notes import all_of, few_by_name
from covey.prepare.numerics import mean_and_sd, sine_and_cosine, total
from covey.prepare.steps.base import BY_COLUMN, Step, Words
from covey.tables.dates import readings_as_days
from covey.tables.table import Column
from covey.wording import quoted
from covey.work import Work

HOURS = 24


class Cycles(Step):
    periods: Mapping[str, float] = field(metadata=BY_COLUMN)
    radii: Mapping[str, float] = field(default_factory=dict, metadata=BY_COLUMN)
    """At which each has as much variance as a z-score."""

    def fit(self, draft: Draft) -> Work[Self]:
        yield from ()
        columns = draft.columns(self.periods)
        return replace(
            self, radii={c.name: 1 / spread_of(self._on_circle(c)[:, draft.rows]) for c in columns}
        )

    def apply(self, draft: Draft) -> Work[None]:
        yield from ()
        for column in draft.columns(self.periods):
            parts = [Feature(column.name, part=part) for part in range(2)]
            draft.add(parts, self._on_circle(column) * self.radii[column.name])

    def describe(self, draft: Draft) -> Words:
        periods = all_of([f"{name} (period {period:g})" for name, period in self.periods.items()])
        return Words(
            [f"We encoded {periods} as a sine and a cosine, scaled together to count as one column."],
            f"{few_by_name(list(self.periods))} wrapped round",
        )

    def _on_circle(self, column: Column) -> Floats:
        column.check()
        if (phases := phases_of(column)) is None:
            raise CoveyError(
                f"{quoted(column.name)} holds neither numbers nor times of day, so it cannot be a cycle. "
                "Leave that column out, or drop it from the cycles."
            )
        return np.array(sine_and_cosine(phases * (360 / self.periods[column.name])))


def phases_of(column: Column) -> Floats | None:
    """Its numbers, or its times of day in hours."""
    if column.numbers is not None:
        return column.numbers
    if column.blank.all():
        return np.full(len(column.cells), np.nan)
    readings = readings_as_days(column) if column.kind == "date" else []
    return readings[0] * HOURS if readings and np.fmax.reduce(readings[0]) <= 1 else None


def spread_of(lines: Floats | Sequence[Floats]) -> float:
    """The root of the total variance, or 1 if there is none."""
    sds = np.nan_to_num(mean_and_sd(np.asarray(lines))[1])
    return float(np.sqrt(total(sds * sds, 0))) or 1.0
