"""How much each column shares with the others beyond chance, and whether one has groups of its own."""

from collections.abc import Sequence

import numpy as np

from covey.arrays import Floats, Ints
from covey.chunks import STAGE
from covey.kernels.series import log
from covey.work import Progress, Work

# A normal deviate for p = 0.001. It ignores how many columns there are, so one more changes nothing.
_BEYOND_CHANCE = 3.1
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


def shared_information(columns: Sequence[Ints], partners: Sequence[int]) -> Work[Floats]:
    """Columns by partners: twice their mutual information, less what chance could give. It is about r².

    This is the G-test with Williams' correction, on the rows that have both. `partners` index `columns`.
    """
    codes = [(each + 1).astype(np.intp) for each in columns]
    width = max(int(codes[place].max()) for place in partners) + 1
    cells = np.array([codes[place] + width * turn for turn, place in enumerate(partners)])
    shared = np.zeros((len(columns), len(partners)))
    for place, own in enumerate(codes):
        shape = int(own.max()) + 1, len(partners), width
        counts = np.bincount((cells + own * (width * len(partners))).ravel(), minlength=int(np.prod(shape)))
        shared[place] = _excess(counts.reshape(shape)[1:, :, 1:].astype(np.float64)) / len(own)
        yield Progress(STAGE, place / len(codes))
    shared[partners, np.arange(len(partners))] = 0
    # The order of the levels sways only the last bits of a sum, and those must sway nothing.
    return shared.round(8)


def _excess(counts: Floats) -> Floats:
    """`counts` is own levels by partners by their levels."""
    own, theirs = counts.sum(axis=2).T, counts.sum(axis=0)
    rows = np.maximum(1, theirs.sum(axis=1))
    statistic = (counts * log(counts)).sum(axis=(0, 2)) + rows * log(rows)
    freedom, sparseness = np.ones((2, len(rows)))
    for margin in own, theirs:
        statistic -= (margin * log(margin)).sum(axis=1)
        freedom *= np.maximum(1, np.count_nonzero(margin, axis=1) - 1)
        sparseness *= np.maximum(0, rows * ((margin > 0) / np.maximum(1, margin)).sum(axis=1) - 1)
    # Wilson and Hilferty's quantile of chi-squared.
    root = 1 - 2 / (9 * freedom) + _BEYOND_CHANCE * np.sqrt(2 / (9 * freedom))
    chance = freedom * root * root * root * (1 + sparseness / (6 * rows * freedom))
    return np.asarray(np.maximum(0, 2 * statistic - chance))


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
    is_real = peaks - counts > _BEYOND_CHANCE * np.sqrt(peaks + counts)
    is_real &= sides >= _LEAST_SIDE * repeats.sum()
    depth = (counts[is_real] / peaks[is_real]).min(initial=1)
    return float(np.clip(1.5 * (1 - depth / _VALLEY), 0, 1))
