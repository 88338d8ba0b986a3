"""Finds the wild values: those so far from the rest of their column that they would take a cluster."""

from collections.abc import Mapping
from dataclasses import field, replace
from typing import Self

import numpy as np

from covey.arrays import Floats, ascending
from covey.prepare.draft import Draft, row_names
from covey.prepare.numerics import measured
from covey.prepare.steps.base import BY_COLUMN, Step, Words
from covey.wording import EXAMPLES, all_of, counted, listed, quoted, shortened, were
from covey.work import PREPARING, Progress, Work

_FEWEST_ROWS = 10
# The core of a column lies between its 2nd and 98th percentiles. A value is far if it lies this many
# widths of the core beyond it, which is 8 SDs from the mean of a normal variable. In a short column,
# whose core says less, it must lie farther.
_REACH, _SHORT_COLUMN = 1.5, 100
# Far values that lie together are a small group, and stay: 3 of them, or in a long table up to 10.
_LEAST_GROUP, _MOST_NEEDED, _ROWS_PER_MEMBER = 3, 10, 500


class Limit(Step):
    """Brings each wild value back to the farthest ordinary one (winsorises it)."""

    one_unit: bool = False
    low: Mapping[str, float] = field(default_factory=dict, metadata=BY_COLUMN)
    high: Mapping[str, float] = field(default_factory=dict, metadata=BY_COLUMN)

    def fit(self, draft: Draft) -> Work[Self | None]:
        ends = yield from measured(draft.values, _ends)
        lines, (least, low, high, most, counts) = draft.numeric, ends[:, draft.numeric]
        limits: dict[int, dict[str, float]] = {-1: {}, 1: {}}
        with np.errstate(all="ignore"):
            # Where columns are not scaled apart, a value that stands out in a quiet one does no harm.
            widths = np.fmax.reduce(high - low, initial=0) if self.one_unit else high - low
            reach = widths * np.maximum(_REACH, _REACH * _SHORT_COLUMN / counts)
            reach[(counts < _FEWEST_ROWS) | (reach == 0)] = np.inf
            for sign, edge, end in ((-1, low, least), (1, high, most)):
                for at in np.flatnonzero(sign * (end - edge) > reach):
                    last = _last_tame(sign * draft.values[lines[at]], sign * edge[at], reach[at])
                    if last < np.inf:
                        limits[sign][draft.features[lines[at]].column] = sign * last
        # A later row may hold a zero that has no log. It then counts as half the least value.
        for feature, half in zip(draft.features, (ends[0] - 1).tolist(), strict=True):
            if feature.log and not np.isnan(half):
                limits[-1].setdefault(feature.column, half)
        return replace(self, low=limits[-1], high=limits[1]) if any(limits.values()) else None

    def apply(self, draft: Draft) -> Work[None]:
        for line, feature in zip(draft.values, draft.features, strict=True):
            if feature.column in self.low or feature.column in self.high:
                yield Progress(PREPARING, 0)
                limited = line.clip(self.low.get(feature.column), self.high.get(feature.column))
                if len(wild := np.flatnonzero(abs(limited - line) > 0)):
                    draft.wild.append((feature.column, draft.rows[wild]))
                    line[:] = limited
        if not (count := sum(len(rows) for _, rows in draft.wild)):
            return
        examples = []
        for name, rows in draft.wild[:EXAMPLES]:
            (column,) = draft.columns([name])
            farthest = rows[[np.argmax(abs(np.asarray(column.numbers)[rows]))]]
            (text,), (row,) = column.texts(farthest), row_names(draft.table, farthest)
            examples.append(f"{shortened(text.strip())} in {quoted(name)} ({shortened(row)})")
        draft.notes.append(
            f"{were(count, 'wild value')} limited to the farthest ordinary one, so as not to take a cluster: "
            f"{listed(examples, count)}."
        )

    def describe(self, draft: Draft) -> Words:
        if not (count := sum(len(rows) for _, rows in draft.wild)):
            return Words()
        sentence = f"{were(count, 'extreme value')} winsorised, in {all_of(list(dict(draft.wild)))}."
        return Words([sentence], f"{counted(count, 'wild value')} limited")


def _ends(lines: Floats) -> Floats:
    """For each line: its least value, the edges of its core, its greatest value, and how many it has."""
    ranked, count = ascending(lines), np.count_nonzero(~np.isnan(lines), axis=1)
    tail = np.maximum(1, count // 50)
    places = np.array([0 * tail, tail, count - 1 - tail, count - 1]).clip(0, ranked.shape[1] - 1)
    return np.vstack([ranked[np.arange(len(ranked)), places], count])


def _last_tame(values: Floats, edge: float, reach: float) -> float:
    """The greatest value that is not wild, above the `edge` of the core. Infinite if none is wild."""
    outer = np.sort(values[values >= edge])
    near = int(np.count_nonzero(outer <= outer[0] + reach))
    size = min(_MOST_NEEDED, max(_LEAST_GROUP, len(values) // _ROWS_PER_MEMBER))
    last = near - 1
    # A group lies beyond a gap that is wider than its first few members span. A long tail has no such gap.
    for start in range(near, len(outer) - size + 1):
        gap = outer[start] - outer[start - 1]
        if start > last and gap > max(reach / 2, 2 * (outer[start + size - 1] - outer[start])):
            last = start + int(np.count_nonzero(outer[start:] <= outer[start] + gap)) - 1
    return float(outer[last]) if last < len(outer) - 1 else np.inf
