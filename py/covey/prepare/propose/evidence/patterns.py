"""Matrices whose rows differ so much in size that size alone would cluster them."""

import numpy as np

from covey.kernels.arithmetic import log, multiply
from covey.prepare.numerics import mean_and_sd
from covey.prepare.propose.evidence.amounts import is_skewed
from covey.prepare.propose.evidence.association import own_groups
from covey.prepare.propose.evidence.statistics import Statistics, quantile_of, within

# Fewer columns give a row too little of a pattern.
_FEWEST_COLUMNS, _FEWEST_ROWS = 15, 12
_MOSTLY_ABSENT = 0.5
# Columns in one unit are within this factor of each other.
_ONE_UNIT = 10
# The median row is this many times the size of a small one, and a large one this many times the median.
_VERY_DIFFERENT = 1.6
_COMPARED_ROWS, _ONE_SHAPE = 100, 0.5


def calls_for_patterns(stats: Statistics) -> bool:
    """Whether the columns share a unit, and the rows are best compared by their patterns across them."""
    stats = stats.varying
    if len(stats.names) < _FEWEST_COLUMNS or len(stats.rows) < _FEWEST_ROWS or np.median(stats.distinct) < 4:
        return False
    if stats.low.min() == 0 and np.count_nonzero(stats.values == 0) >= _MOSTLY_ABSENT * stats.filled.sum():
        # Such as the cover of species, where the few abundant ones would decide.
        return is_skewed(stats.pooled) and within(stats.high, _ONE_UNIT**2)
    magnitudes = mean_and_sd(abs(stats.values))[0]
    if magnitudes.max() > _ONE_UNIT * np.median(magnitudes) or not within(magnitudes, _ONE_UNIT):
        return False
    means, sizes = mean_and_sd(stats.values.T)
    shapes = np.nan_to_num((stats.values - means)[:, sizes > 0] / sizes[sizes > 0])[:, :_COMPARED_ROWS]
    if len(sizes := np.sort(sizes[sizes > 0])) < _FEWEST_ROWS:
        return False
    small, median, large = (quantile_of(sizes, share) for share in (0.15, 0.5, 0.85))
    # Sizes that fall into groups are the groups, and rows of one shape have nothing else to tell them by.
    if min(median / small, large / median) < _VERY_DIFFERENT or own_groups(log(sizes)):
        return False
    return bool(np.median((multiply(shapes.T, shapes) / len(shapes)) ** 2) < _ONE_SHAPE)
