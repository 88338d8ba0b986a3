"""The best split of some rows on one column, by the Gini impurity of CART (Breiman et al., 1984)."""

import math
from dataclasses import dataclass

import numpy as np

from covey.arrays import Floats, Ints
from covey.assess.describe.rules.conditions import Condition
from covey.tables.table import Column

# A threshold may move to a rounder number if the impurity then rises by no more than this share.
_ROUNDING_COST = 0.015


@dataclass(frozen=True)
class Split:
    condition: Condition
    gain: float
    """The fall in weighted impurity."""
    margin: float = 1
    """The empty stretch around the threshold, as a share of the values' range. It breaks ties."""


def best_split(column: Column, rows: Ints, tallies: Floats, usual: float) -> Split | None:
    """Find the condition on `column` that best parts the classes of these rows of the table.

    Parameters
    ----------
    tallies : ndarray
        Rows by classes: each row's weight under its class, and 0 under the others.
    usual : float
        The column's median. Where no row here is blank, a blank goes the same way as this.
    """
    if column.numbers is None:
        return _split_levels(column, rows, tallies)
    values = column.numbers[rows]
    order = np.argsort(values, kind="stable")[: np.count_nonzero(~np.isnan(values))]
    ranked, total = values[order], tallies.sum(axis=0)
    cuts = np.flatnonzero(ranked[1:] > ranked[:-1])
    if not len(cuts):
        return None
    below = np.cumsum(tallies[order], axis=0)[cuts]
    sides = [_impurities(below, total)]
    if len(order) < len(rows):
        sides.append(_impurities(below + tallies[np.isnan(values)].sum(axis=0), total))
    side = int(np.argmin([each.min() for each in sides]))
    impurities, best = sides[side], int(sides[side].argmin())
    worse = np.flatnonzero(impurities > impurities[best] * (1 + _ROUNDING_COST))
    first, last = worse[worse < best].max(initial=-1) + 1, worse[worse > best].min(initial=len(cuts)) - 1
    threshold = roundest(float(ranked[cuts[first]]), float(ranked[cuts[last] + 1]))
    margin = round(float((ranked[cuts[best] + 1] - ranked[cuts[best]]) / (ranked[-1] - ranked[0])), 9)
    takes_blank = bool(side) if len(sides) > 1 else usual <= threshold
    return Split(Condition(column, takes_blank, at_most=threshold), _gain(total, impurities[best]), margin)


def roundest(low: float, high: float) -> float:
    """The number with the fewest digits from `low` up to, but not including, `high`; central if it can be."""
    middle, gap = low / 2 + high / 2, high - low
    start = -math.floor(math.log10(max(abs(low), abs(high)))) - 1
    for places in range(start, start + 16):
        step, near = 10.0**-places, round(middle, places) + 0
        if abs(near - middle) <= 0.3 * gap and low <= near < high:
            return near
        if round(low, places) == low and step == round(gap, places + 3):  # Neighbours, such as 3 and 4.
            return low
    return low


def _split_levels(column: Column, rows: Ints, tallies: Floats) -> Split | None:
    """For each class in turn, tries the levels in order of their share of it. A blank is one more level."""
    codes, inverse = np.unique(column.levels()[1][rows], return_inverse=True)
    if len(codes) < 2:
        return None
    table = np.column_stack([np.bincount(inverse, line, len(codes)) for line in tallies.T])
    total, sizes = table.sum(axis=0), table.sum(axis=1)
    orders = np.argsort(-(table / sizes[:, None]).round(12), axis=0, kind="stable").T
    impurities = np.array([_impurities(np.cumsum(table[order], axis=0)[:-1], total) for order in orders])
    order, cut = divmod(int(impurities.argmin()), len(codes) - 1)
    # The side with fewer levels is named, so that the other takes any level that was never seen.
    named = min(np.split(orders[order], [cut + 1]), key=lambda side: (len(side), sizes[side].sum()))
    levels = frozenset(codes[named].tolist())
    return Split(Condition(column, -1 in levels, levels=levels - {-1}), _gain(total, impurities.min()))


def _impurities(left: Floats, total: Floats) -> Floats:
    """Rounded, so that every platform breaks a tie alike."""
    return np.asarray(_gini(left) + _gini(total - left)).round(6).clip(0)


def _gini(counts: Floats) -> Floats:
    sizes = counts.sum(axis=-1)
    return np.asarray(sizes - (counts * counts).sum(axis=-1) / np.maximum(sizes, 1e-12))


def _gain(total: Floats, impurity: float) -> float:
    return round(float(_gini(total) - impurity), 6)
