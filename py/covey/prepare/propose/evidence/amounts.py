"""Tests on the numbers that several kinds share: skew, a common unit, and what blanks mean."""

import re

import numpy as np

from covey.arrays import Floats
from covey.kernels.arithmetic import log2
from covey.prepare.numerics import mean_and_sd
from covey.prepare.propose.evidence.statistics import Statistics, quantile_of, within

_FEWEST_AMOUNTS = 15
# From the 2nd percentile to the 98th: a log changes little over less than this factor.
_LEAST_SPAN = 8
# The upper tail against the lower: 1 for a normal variable, and 4 for a log-normal one whose SD is 0.67.
_LEAST_ASYMMETRY = 4
# The typical growth from one percentile to the next but one, in the top eighth. A far group of ordinary
# measurements is skewed too, but it is tight, whereas amounts spread out as they grow.
_LEAST_GROWTH, _GROWTH_BESIDE_AMOUNTS = 1.05, 1.03

# Fewer columns may well be as alike as pixels by chance, or, like the parts of a flower, differ in size.
_FEWEST_OF_ONE_UNIT, _FEWEST_NUMBERED = 10, 20
_WIDEST_RANGE = 5
_COMPONENT = re.compile(r"(pc|pca|dim|emb|embedding|pixel|px|umap|tsne|mds)[ _.-]?\d+", re.IGNORECASE)
_COMPARABLE = 3
_OFTEN_ABSENT, _LARGEST_TALLY = 0.4, 30

_FEWEST_WITH_GAPS, _LEAST_BLANK = 4, 0.25
_NOTHING = ("", "-", "–", "—", ".")


def is_skewed(ranked: Floats, least_growth: float = _LEAST_GROWTH) -> bool:
    """Whether these numbers, in rising order, are amounts that vary by factors."""
    amounts = ranked[ranked > 0]
    if len(amounts) < _FEWEST_AMOUNTS or ranked[0] < 0:
        return False
    # Never the very last, which may be wild.
    last = min(0.98, 1 - 1 / (len(amounts) - 1))
    low, middle, high = (quantile_of(amounts, share) for share in (1 - last, 0.5, last))
    # Among small counts, the step from 1 to 2 is no doubling of an amount.
    unit = 1.0 if low == 1 else 0.0
    if high + unit < _LEAST_SPAN * (low + unit) or high - middle < _LEAST_ASYMMETRY * (middle - low):
        return False
    top = np.array([quantile_of(amounts, share) for share in np.linspace(0.88, last, 6).tolist()])
    if len(amounts) < 60:
        top = amounts[len(amounts) * 2 // 3 :]
    return bool(np.median(top[1:] / top[:-1]) >= least_growth)


def skewed_columns(stats: Statistics) -> list[str]:
    """Those of amounts that vary by factors."""
    candidates = np.flatnonzero((stats.low >= 0) & (stats.high >= _LEAST_SPAN * stats.low))
    certain = [line for line in candidates.tolist() if is_skewed(stats.ranked[line])]
    # A column that is mostly zeros shows its skew only when those count as small amounts.
    sure = set(certain)
    likely = [
        line
        for line in (candidates.tolist() if len(certain) > 1 else ())
        if line in sure or is_skewed(_without_zeros(stats.ranked[line]), _GROWTH_BESIDE_AMOUNTS)
    ]
    # Where most of the skewed columns are amounts, so are the rest.
    return [stats.names[line] for line in (likely if 2 * len(certain) > len(likely) > 0 else certain)]


def _without_zeros(ranked: Floats) -> Floats:
    amounts = ranked[ranked > 0]
    return np.maximum(ranked, amounts[0]) if len(amounts) >= _FEWEST_AMOUNTS else ranked


def are_tallies(stats: Statistics) -> bool:
    """Whether the columns say, in small whole numbers, how much there is of things that are often absent."""
    if len(stats.names) < _FEWEST_OF_ONE_UNIT or not stats.whole.all() or stats.low.min() != 0:
        return False
    absent = np.count_nonzero(stats.values == 0) / stats.filled.sum()
    return bool(absent >= _OFTEN_ABSENT and np.median(stats.high) > 1 and stats.high.max() <= _LARGEST_TALLY)


def share_a_unit(stats: Statistics) -> bool:
    """Whether the columns are pixels, a spectrum or an embedding, where a wider spread means more signal."""
    stats = stats.varying
    if len(stats.names) > 1 and all(map(_COMPONENT.fullmatch, stats.names)):
        return True
    if len(stats.names) < _FEWEST_OF_ONE_UNIT:
        return False
    if are_tallies(stats):
        return True
    ranges = stats.high / 2 - stats.low / 2
    # A wild value must not decide this, nor may one column in another unit slip through.
    if (stats.quantile(0.98) / 2 - stats.quantile(0.02) / 2).max() > _WIDEST_RANGE * np.median(ranges):
        return False
    bounded = np.count_nonzero(stats.high == np.median(stats.high)) > len(ranges) / 2
    stems = {re.sub(r"[\d.]+", "", name) for name in stats.names}
    numbered = len(stems) == 1 and len(ranges) >= _FEWEST_NUMBERED and within(ranges, 4 * _WIDEST_RANGE)
    return bool(bounded or numbered)


def are_comparable(stats: Statistics) -> bool:
    """Whether the columns are alike enough in size for a row to have a shape across them."""
    mean, sd = mean_and_sd(stats.varying.values)
    sizes = np.maximum(abs(mean), sd)
    return bool(len(sizes) < 2 or sizes.max() <= _COMPARABLE * sizes.min()) or share_a_unit(stats)


def level_share(values: Floats) -> float:
    """How much of the variance within columns is just each row being high or low throughout."""
    centred = values - mean_and_sd(values)[0][:, None]
    levels, spreads = mean_and_sd(centred.T)
    between, rest = (mean_and_sd(each[None] ** 2)[0][0] for each in (levels, spreads))
    return float(between / (between + rest)) if between > 0 else 0.0


def logged(stats: Statistics) -> Floats:
    """The sampled values, which must not be negative, on a scale where a zero is just a small amount."""
    return log2(stats.values + quantile_of(stats.pooled[stats.pooled > 0], 0.02))


def blanks_mean_absent(stats: Statistics) -> bool:
    """Whether blanks stand where zeros would: there are many, no zero, and amounts that fade towards it."""
    blank = 1 - stats.filled / max(1, len(stats.rows))
    if len(blank) < _FEWEST_WITH_GAPS or stats.low.min() <= 0:
        return False
    if np.median(blank) < _LEAST_BLANK or not within(stats.quantile(0.5), 10):
        return False
    # Blanks that come in blocks, or are spelt NA, are values that nobody has.
    gaps = np.isnan(stats.values)
    if len(np.unique(gaps[:64], axis=1).T) <= min(len(blank), 64, len(stats.rows) / 2):
        return False
    for column, line in zip(stats.columns[:20], gaps, strict=False):
        if any(text.strip() not in _NOTHING for text in column.texts(stats.rows[line][:5])):
            return False
    pooled = stats.pooled
    if stats.whole.all() and pooled[-1] <= 10:
        # Tallies are mostly 1, whereas a blank among ratings is a question that was skipped.
        return bool(np.count_nonzero(pooled == 1) > len(pooled) / 2)
    return quantile_of(pooled, 0.02) <= quantile_of(pooled, 0.5) / 4
