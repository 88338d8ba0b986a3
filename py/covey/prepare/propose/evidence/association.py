"""How much each column shares with the others beyond chance, and whether one has groups of its own."""

from collections.abc import Sequence

import numpy as np

from covey.arrays import Floats, Ints
from covey.kernels.arithmetic import multiply
from covey.work import PREPARING, Progress, Work

# Normal deviates for p = 0.005, and for the deepest of a histogram's valleys.
_BEYOND_CHANCE, _REAL_VALLEY = 2.6, 3.1
_MOST_BINS, _ROWS_A_CELL = 5, 10
# A level with fewer rows is pooled with the other rare ones.
_FEWEST_ROWS = 5
_HISTOGRAM_BINS = 12
# A valley starts to count at this share of the lower peak beside it, and counts fully at a third of that.
_VALLEY = 0.3
_LEAST_SIDE = 0.1


def binned(values: Floats) -> Ints:
    """Each value's quantile bin, or -1 for NaN. Ties share a bin, and a short column gets fewer bins."""
    ranked = np.sort(values[~np.isnan(values)])
    bins = int(min(_MOST_BINS, max(2, np.sqrt(len(values) / _ROWS_A_CELL))))
    if not len(ranked):
        return np.full(len(values), -1, np.int64)
    cuts = ranked[np.arange(1, bins) * len(ranked) // bins]
    below, up_to = (np.searchsorted(ranked, cuts, side) for side in ("left", "right"))
    # A cut among ties moves to the nearer end of them.
    is_after = (below + up_to) * bins < 2 * np.arange(1, bins) * len(ranked)
    codes = np.searchsorted(np.where(is_after, np.nextafter(cuts, np.inf), cuts), values, "right")
    return np.where(np.isnan(values), -1, codes).astype(np.int64)


def pooled(codes: Ints) -> Ints:
    """With the rare levels as one."""
    counts = np.bincount((codes + 1).astype(np.intp))[1:]
    return np.append(np.where(counts < _FEWEST_ROWS, len(counts), np.arange(len(counts))), -1)[codes]


def associations(columns: Sequence[Ints], partners: int) -> Work[tuple[Floats, Floats]]:
    """Pearson's φ², which is about r², between each column and each of the first `partners`.

    With it comes each column's sum over the others, less what chance could give. Testing the sum finds
    a column that is faintly related to many, which tests of each pair would miss.
    """
    codes, rows = [(each + 1).astype(np.intp) for each in columns], len(columns[0])
    width = max(int(each.max()) for each in codes[:partners]) + 1
    cells = np.array([each + width * turn for turn, each in enumerate(codes[:partners])])
    shared, freedom = np.zeros((2, len(columns), partners))
    for place, own in enumerate(codes):
        shape = int(own.max()) + 1, partners, width
        counts = np.bincount((cells + own * (width * partners)).ravel(), minlength=int(np.prod(shape)))
        shared[place], freedom[place] = _chi_squared(counts.reshape(shape)[1:, :, 1:].astype(np.float64))
        yield Progress(PREPARING, place / len(codes))
    # The order of the levels sways only the last bits of a sum, and those must sway nothing.
    shared, is_other = (shared / rows).round(8), 1 - np.eye(len(columns), partners)
    levels = free_levels(columns)
    # Partners that share nothing are left out of a second round, so that they sway no other column's sum.
    is_related = _beyond_chance(shared, freedom, levels, is_other, rows)[:partners] > 0
    return shared * is_other, _beyond_chance(shared, freedom, levels, is_other * is_related, rows)


def free_levels(columns: Sequence[Ints]) -> Ints:
    """One fewer than each column's levels, which is the most φ² that it can share with another."""
    return np.maximum(1, [len(np.unique(each[each >= 0])) - 1 for each in columns], dtype=np.int64)


def _beyond_chance(shared: Floats, freedom: Floats, levels: Ints, counted: Floats, rows: int) -> Floats:
    """Partners that repeat each other widen a sum's spread (Satterthwaite, 1946)."""
    among = shared[: shared.shape[1]]
    trace = np.maximum(1, (counted * among.diagonal()).sum(axis=1))
    spread = 2 * (multiply(counted, among) * counted).sum(axis=1) / (9 * levels * trace * trace)
    root = 1 - spread + _BEYOND_CHANCE * np.sqrt(spread)  # After Wilson and Hilferty.
    chance = np.maximum(1, (freedom * counted).sum(axis=1)) * root * root * root / rows
    return np.asarray(((shared * counted).sum(axis=1) - chance).clip(0).round(8))


def _chi_squared(counts: Floats) -> tuple[Floats, Floats]:
    """With its degrees of freedom, on the rows that have both. `counts` is levels by partners by levels."""
    own, theirs = counts.sum(axis=2, keepdims=True), counts.sum(axis=0)
    ratios = (counts * counts / np.maximum(1, own * theirs)).sum(axis=(0, 2))
    freedom = np.maximum(0, (own > 0).sum(axis=(0, 2)) - 1) * np.maximum(0, (theirs > 0).sum(axis=1) - 1)
    return theirs.sum(axis=1) * np.maximum(0, ratios - 1), freedom


def own_groups(values: Floats) -> float:
    """From 0 to 1: how clear the deepest valley in a histogram is. Ties count once, so they make none."""
    distinct, repeats = np.unique(values[~np.isnan(values)], return_counts=True)
    if len(distinct) < _HISTOGRAM_BINS:
        return 0
    low, high = distinct[[len(distinct) // 100, -1 - len(distinct) // 100]] / 2
    places = (
        ((distinct / 2 - low) / (high - low) * _HISTOGRAM_BINS).clip(0, _HISTOGRAM_BINS - 1).astype(np.intp)
    )
    # A heap, such as the zeros, is cut down to a common value's size. A price list is then just a few rows.
    counts = np.bincount(places, np.minimum(repeats, 2 * np.median(repeats)), _HISTOGRAM_BINS)
    peaks = np.minimum(np.maximum.accumulate(counts), np.maximum.accumulate(counts[::-1])[::-1])
    sides = np.minimum(counts.cumsum(), counts[::-1].cumsum()[::-1])
    is_real = peaks - counts > _REAL_VALLEY * np.sqrt(peaks + counts)
    is_real &= sides >= _LEAST_SIDE * repeats.sum()
    depth = (counts[is_real] / peaks[is_real]).min(initial=1)
    return float(np.clip(1.5 * (1 - depth / _VALLEY), 0, 1))
