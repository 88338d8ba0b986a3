"""Logarithms of amounts."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import Self

import numpy as np

from covey.arrays import Floats
from covey.errors import CoveyError
from covey.kernels.arithmetic import log2
from covey.prepare.draft import Draft, Feature
from covey.prepare.steps.base import BY_COLUMN, Step, Words
from covey.wording import all_of, few_by_name, quoted, shortened
from covey.work import PREPARING, Progress, Work, in_parts

_FEW_COUNTS = 100
# With this many amounts below the shift for each zero, the zeros are no denser than their neighbours.
_AMOUNTS_A_ZERO = 3


class Log(Step):
    shifts: Mapping[str, float] = field(metadata=BY_COLUMN)
    """For each logged column, what is added to it so that a zero has a log. If all are 0, it is fitted."""
    together: bool = False
    """Whether the columns stay on one scale, and so get the same shift."""
    floored: bool = False
    """Whether a later step brings back a new row's zero, where no old row had one."""
    close_to_zeros: bool = False
    """Whether a column with many zeros gets a shift so large that no gap opens above them."""

    def fit(self, draft: Draft) -> Work[Self]:
        if other := next((f for f in draft.features if f.column in self.shifts and not f.numeric), None):
            raise CoveyError(f"{quoted(other.column)} is not a column of numbers, so it has no log.")
        draft.require_numbers(1, "Taking logs")
        is_logged = np.array([feature.column in self.shifts for feature in draft.features])
        logged, shifts = np.flatnonzero(is_logged), np.zeros(len(is_logged))
        lows = np.where(is_logged, np.fmin.reduce(draft.values, axis=1, initial=1), 1)
        if (lows < 0).any():
            line = int((lows < 0).argmax())
            raise CoveyError(
                f"{draft.cell(line, int((draft.values[line] < 0).argmax()))}, and a negative number has no "
                "log. Turn the log off for that column, or correct the cell."
            )
        if any(self.shifts.values()):
            return self
        families = draft.variables
        families = [draft.numeric] if self.together and len(families) < 2 else families
        for family in (families or list(logged[:, None])) if lows.min() == 0 else ():
            if lows[family].min() == 0:
                lines = family[is_logged[family]]
                shifts[lines] = _small_amount(draft.values[lines], self.close_to_zeros)
                yield Progress(PREPARING, 0)
        if shifts.any():
            added = f"{shifts.max():,.15g}" if np.ptp(shifts[logged]) == 0 else "a small amount"
            draft.notes.append(f"Some values are 0, so the logs are log₂(x + {added}).")
        return replace(self, shifts={draft.features[line].column: float(shifts[line]) for line in logged})

    def apply(self, draft: Draft) -> Work[None]:
        is_logged = np.array([feature.column in self.shifts for feature in draft.features])
        logged, shifts = np.flatnonzero(is_logged), draft.by_feature(self.shifts, 0)
        draft.update(log=is_logged, shift=shifts)
        if draft.is_new and not self.floored:
            values = draft.values[logged]
            has_none = ((values < 0) | (values + shifts[logged, None] == 0)).any(axis=0)
            yield from draft.leave_out(has_none, "has a value with no log")

        def take(part: slice) -> None:
            shifted = draft.values[logged, part] + shifts[logged, None]
            draft.values[logged, part] = log2(np.maximum(shifted, np.finfo(float).smallest_subnormal))

        yield from in_parts(len(draft.rows), len(logged), take)

    def undo(self, points: Floats, features: Sequence[Feature]) -> Floats:
        logged, values = [line for line, feature in enumerate(features) if feature.log], points.copy()
        values[:, logged] = np.exp2(values[:, logged]) - [features[line].shift for line in logged]
        return values

    def describe(self, draft: Draft) -> Words:
        logged = [feature for feature in draft.features if feature.log]
        if not logged:
            return Words()
        names = list(dict.fromkeys(draft.shaped.variables.get(f.column, f.column) for f in logged))
        shift, *others = {feature.shift for feature in logged}
        formula = f"log2(x + {shift:,.15g})" if shift else "log2(x)"
        if others:
            shifts = [f"{f.shift:,.15g} for {shortened(f.column)}" for f in logged if f.shift]
            formula = f"log2(x + c), where c was {all_of(shifts)}, and otherwise 0"
        if len(logged) == len(draft.features):
            return Words([f"All values were transformed to {formula}."], "logged")
        sentence = f"The values of {all_of(names)} were transformed to {formula}."
        return Words([sentence], f"{few_by_name(names)} logged")


def _small_amount(values: Floats, close_to_zeros: bool) -> float:
    """The 2nd percentile of the numbers above 0, to one digit; but 1 for counts, as is the custom.

    `close_to_zeros` raises that percentile with the share of zeros, up to the median.
    """
    amounts = values[values > 0]
    if not len(amounts):
        return 1.0
    place = len(amounts) // 50
    if close_to_zeros:
        place = max(place, min(len(amounts) // 2, _AMOUNTS_A_ZERO * int(np.count_nonzero(values == 0))))
    small = float(np.partition(amounts, place)[place])
    is_custom = 0.2 <= amounts.min() <= 5 and small < _FEW_COUNTS and place == len(amounts) // 50
    return 1.0 if is_custom else float(f"{small:.1g}")
