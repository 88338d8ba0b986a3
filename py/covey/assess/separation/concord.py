"""Evidence of groups where no valley could show: among categories, and among very few rows.

Any one column of a few values parts the rows cleanly, and so do a few rows by chance. Groups show when many
columns part the same rows, and far more cleanly than a cut through one cloud does.
"""

import numpy as np

from covey.arrays import Flags, Floats, total
from covey.kernels.arithmetic import multiply
from covey.metrics.dataset import Dataset
from covey.metrics.embedding import centre_of, row_sums

ENOUGH_CONCORD = 2
"""Columns agree when they say as much as two copies of one would."""
# The halves of an even spread lie 3.5 standard deviations apart, and two touching discs 4. A few rows reach
# more by chance: this much, divided by their number.
APART, _FOR_FEW = 4, 24


def concord(columns: Dataset, step: Floats) -> float:
    """How many times the variance along `step` is what unrelated columns would give, less what chance adds.

    It is the ratio in Cronbach's alpha. No direction through unrelated columns gets more than the edge of
    Marchenko and Pastur's law, however it was found.
    """
    count, width = columns.matrix.shape
    sources = np.arange(width) if columns.sources is None else columns.sources
    parts = columns.matrix * step
    if sources.max() + 1 < width:
        parts = multiply(parts, 1.0 * (sources[:, None] == np.arange(sources.max() + 1)))
    alone, together = total(np.square(parts)), total(np.square(row_sums(parts)))
    return together / alone - float(np.square(1 + np.sqrt(width / count)) - 1) if alone else 0.0


def apartness(columns: Dataset, first: Flags, second: Flags) -> tuple[float, Floats]:
    """How many more standard deviations part two clusters than part slices, and the step between them."""
    sides = columns.matrix[first], columns.matrix[second]
    centres = [centre_of(side)[0] for side in sides]
    means, variances = [], []
    for side, own, other in zip(sides, centres, centres[::-1], strict=True):
        # Each row is measured from its cluster's centre without it, or many columns would part any two sets.
        places = row_sums((side - other) ** 2) - row_sums(((side - own) * len(side) / (len(side) - 1)) ** 2)
        means.append(total(places) / len(side))
        variances.append(total(np.square(places - means[-1])) / (len(side) - 1))
    apart = (means[0] + means[1]) / max(1e-9, float(np.sqrt((variances[0] + variances[1]) / 2)))
    return apart - APART - _FOR_FEW / sum(map(len, sides)), centres[1] - centres[0]
