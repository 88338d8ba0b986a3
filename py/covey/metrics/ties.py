"""Spreads out tied values, so that rounding, heaping, floors, zeros and price lists leave no gaps."""

import numpy as np

from covey.arrays import Floats
from covey.randomness import Random

# A heap has this many rows, and this share as many as the commonest value.
_HEAP_ROWS, _OF_COMMONEST = 3, 0.25
# Unless most rows are in heaps, each needs this many times the usual value's rows, or it is a coincidence.
_OF_USUAL = 4
# Heaps that hold less than this share of the rows make no group.
_HEAPED = 0.03


def tie_widths(values: Floats) -> Floats:
    """How far each value must be blurred to fill the space between its column's heaps."""
    distinct, counts = np.unique(values, return_counts=True)
    is_heap = counts >= max(_HEAP_ROWS, _OF_COMMONEST * counts.max())
    if 2 * counts[is_heap].sum() < len(values):
        is_heap &= counts > _OF_USUAL * len(values) / len(distinct)
    heaps = distinct[is_heap]
    if len(distinct) == 1 or counts[is_heap].sum() < _HEAPED * len(values):
        return np.zeros(len(values))
    if len(heaps) == 1:
        # Zeros or a limit: the step is that to the nearer of the other values.
        others = np.sort(abs(values[values != heaps[0]] - heaps[0]))
        return np.full(len(values), others[len(others) // 10])
    steps = np.diff(heaps)
    # A step far wider than the usual one is a real gap.
    steps = np.minimum(steps, 2 * np.sort(steps)[(len(steps) - 1) // 2])
    widest = np.maximum(np.append(steps[0], steps), np.append(steps, steps[-1]))
    widths: Floats = widest[((heaps[1:] + heaps[:-1]) / 2).searchsorted(values)]
    return widths


def blurred(values: Floats, widths: Floats, random: Random) -> Floats:
    """By a triangular kernel, which joins the counts of neighbouring heaps with straight lines."""
    return values + widths * (random.uniform(len(values)) - random.uniform(len(values)))
