"""Evens out samples that were measured more or less deeply, such as sequencing libraries.

A sample's size factor is the interquartile mean of its ratios to the average sample. As in the median of
ratios (Anders and Huber 2010), a few abundant things that really change cannot sway it. Sparse tables have
too few things in every sample for that, and go by their totals.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Self

import numpy as np

from covey.arrays import Floats, ascending
from covey.errors import CoveyError
from covey.prepare.draft import Draft
from covey.prepare.numerics import mean_and_sd, measured, total
from covey.prepare.steps.base import Step, Words
from covey.wording import flag, quoted
from covey.work import Work

# How many things must be found in every sample, and what share of those that are found at all.
_FEWEST_COMMON, _LEAST_COMMON_SHARE = 20, 0.1
# DESeq2's advice: below this many reads in all, a pattern is noise.
_LEAST_TOTAL = 10
FEWEST_THINGS = 30


class Depth(Step):
    by_column: bool
    """Whether the samples are the features, and not the points."""
    columns: Sequence[str] = ()
    typical: float = 1.0
    """The median of the samples' totals."""
    reference: Floats | None = None
    """For each column: its size factor, or else its count in the average sample, where all have it."""
    is_spent = True

    def fit(self, draft: Draft) -> Work[Self | None]:
        if not (columns := draft.numeric_columns):
            return None
        known = np.delete([c.numbers for c in columns], sorted(draft.table.left_out), axis=1)
        samples = known if self.by_column else known.T
        totals = (yield from measured(samples, _depths)) if samples.size else np.zeros(len(samples))
        found, typical, average = samples[totals > 0] > 0, 1.0, np.zeros(samples.shape[1])
        if len(found):
            typical, common = float(np.median(totals[totals > 0])), found.all(axis=0)
            if common.sum() >= max(_FEWEST_COMMON, _LEAST_COMMON_SHARE * found.any(axis=0).sum()):
                shares = samples[totals > 0][:, common] / totals[totals > 0, None]
                average[common] = total(shares, 0) * (typical / len(shares))
        if self.by_column:
            average = (yield from _size_factors(samples, typical, average)) if len(found) else totals * 0 + 1
        return replace(self, columns=[column.name for column in columns], typical=typical, reference=average)

    def apply(self, draft: Draft) -> Work[None]:
        numeric = {column.name: column for column in draft.table.columns if column.numbers is not None}
        present = [name in numeric for name in self.columns]
        if not (columns := [numeric[name] for name in self.columns if name in numeric]):
            return
        values, reference = np.array([c.numbers for c in columns]), np.asarray(self.reference)[present]
        if (negative := (values < 0).any(axis=1)).any():
            raise CoveyError(
                f"{quoted(columns[negative.argmax()].name)} has negative numbers, so it has no depth. "
                f"Turn off evening out the depth{flag('--depth none')}."
            )
        if self.by_column:
            values /= reference[:, None]
        else:
            values /= yield from _size_factors(values.T, self.typical, reference)
        draft.derive(replace(column, numbers=line) for column, line in zip(columns, values, strict=True))
        draft.shaped = replace(draft.shaped, by_depth=True)

    def describe(self, draft: Draft) -> Words:
        sentence = (
            "Each sample was divided by a size factor: the interquartile mean of its ratios to the average "
            "sample or, where few things occur in all, its relative total."
        )
        return Words([sentence], "samples evened out for depth")


class FewCounts(Step):
    """Leaves out the things that were counted too seldom to have a pattern."""

    is_spent = True

    def fit(self, draft: Draft) -> Self | None:
        # Where few totals are any larger, the small ones are all there is to go by.
        return self if np.count_nonzero(_totals(draft) >= _LEAST_TOTAL) >= FEWEST_THINGS else None

    def apply(self, draft: Draft) -> Work[None]:
        if not any((np.asarray(c.numbers) % 1 > 0).any() for c in draft.numeric_columns):
            few = _totals(draft)[draft.rows] < _LEAST_TOTAL
            yield from draft.leave_out(few, f"counted under {_LEAST_TOTAL} times")


def _totals(draft: Draft) -> Floats:
    counts = (np.nan_to_num(np.asarray(column.numbers)) for column in draft.numeric_columns)
    return sum(counts, np.zeros(draft.table.row_count))


def _depths(samples: Floats) -> Floats:
    return total(np.nan_to_num(samples), 1)


def _size_factors(samples: Floats, typical: float, average: Floats) -> Work[Floats]:
    """`samples` is samples by things. `average` is 0 for a thing that some sample lacks."""
    common = np.flatnonzero(average)
    middle = slice(len(common) // 4, len(common) - len(common) // 4)

    def size_factors(some: Floats) -> Floats:
        ratios = ascending(some[:, common] / average[common])
        return mean_and_sd(ratios[:, middle])[0] if len(common) else _depths(some) / typical

    factors = yield from measured(samples, size_factors)
    return np.where(factors > 0, factors, 1)
