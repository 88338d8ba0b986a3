"""Evens out samples that were measured more or less deeply, such as sequencing libraries.

A sample's size factor is the interquartile mean of its ratios to the average sample. As in the median of
ratios (Anders and Huber 2010), a few abundant things that really change cannot sway it. Sparse tables have
too few things in every sample for that, and go by their totals.
"""

import numpy as np

from covey.arrays import Floats
from covey.chunks import in_parts
from covey.errors import CoveyError
from covey.prepare.numerics import mean_and_sd, total
from covey.prepare.roles import with_numbers
from covey.tables.table import Table
from covey.wording import flag, quoted
from covey.work import Work

# How many things must be found in every sample, and what share of those that are found at all.
_FEWEST_COMMON, _LEAST_COMMON_SHARE = 20, 0.1


def normalised_for_depth(table: Table, fitted: Table, *, by_column: bool) -> Work[Table]:
    """With each sample, which is a feature or else a row, brought to the typical depth in `fitted`."""
    numbers = {c.name: c.numbers for c in table.columns if c.numbers is not None}
    columns = [
        c for c in fitted.columns if c.role == "feature" and c.numbers is not None and c.name in numbers
    ]
    if not columns:
        return table
    known, values = (
        np.array(lines) for lines in ([c.numbers for c in columns], [numbers[c.name] for c in columns])
    )
    if (negative := (values < 0).any(axis=1)).any():
        raise CoveyError(
            f"{quoted(columns[negative.argmax()].name)} has negative numbers, so it has no depth. "
            f"Turn off evening out the depth{flag('--depth none')}."
        )
    if fitted.left_out:
        known = np.delete(known, sorted(fitted.left_out), axis=1)
    if by_column:
        values /= (yield from _size_factors(known, known))[:, None]
    else:
        values /= yield from _size_factors(values.T, known.T)
    return with_numbers(table, {column.name: line for column, line in zip(columns, values, strict=True)})


def _size_factors(samples: Floats, known: Floats) -> Work[Floats]:
    """For `samples`, against the `known` ones. Both are samples by things."""
    if not known.size:
        return np.ones(len(samples))
    totals = total(np.nan_to_num(known), 1)
    found = known[totals > 0] > 0
    if not len(found):
        return np.ones(len(samples))
    typical, common = np.median(totals[totals > 0]), found.all(axis=0)
    enough = max(_FEWEST_COMMON, _LEAST_COMMON_SHARE * np.count_nonzero(found.any(axis=0)))
    factors = total(np.nan_to_num(samples), 1) / typical
    if np.count_nonzero(common) >= enough:
        shares = known[totals > 0][:, common] / totals[totals > 0, None]
        average = total(shares, 0) * (typical / len(shares))

        def measure(part: slice) -> None:
            ratios = np.sort(samples[part][:, common] / average, axis=1)
            factors[part] = mean_and_sd(ratios[:, len(average) // 4 : -(len(average) // 4)])[0]

        yield from in_parts(len(samples), 4 * len(average), measure)
    return np.where(factors > 0, factors, 1)
