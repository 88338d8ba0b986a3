"""Series as their values together with their rises, peaks and bends, wherever in time those fall.

Differences of the first three orders, at every doubling of the lag, are pooled over time, as in ROCKET
(Dempster, Petitjean and Webb, 2020) but with fixed filters. It finds shapes that are shifted or stretched.
"""

import numpy as np

from covey.arrays import Floats
from covey.kernels.arithmetic import multiply
from covey.kernels.loader import loops
from covey.work import Progress, Work

FEWEST_TIMES = 30
"""In a shorter series, such as a day's hours, when a thing happens is most of what there is to see."""
# As in motifs.c.
_STATISTICS, _ORDERS = 5, 3
# The values' share of all the variance. It is enough to tell a morning peak from the same one at night.
_VALUES_SHARE = 1 / 3
_CELLS_A_STEP = 400_000


def with_motifs(rows: Floats, stage: str, new: int = 0) -> Work[Floats]:
    """Centred, with a total variance of 1. The first `new` rows have no say in the scales."""
    count, times = rows.shape
    motifs = np.zeros((count, _STATISTICS * (1 + _ORDERS * (max(1, times - 1).bit_length() - 1))))
    run, step = loops.motifs.bind(rows, motifs, *np.empty((2, times))), max(1, _CELLS_A_STEP // times)
    for first in range(0, count, step):
        run(first, min(first + step, count))
        yield Progress(stage, 0)
    values, variances = _centred(rows, new)
    values *= np.sqrt(_VALUES_SHARE / (variances.cumsum()[-1] or 1))
    motifs, variances = _centred(motifs, new)
    motifs *= np.sqrt((1 - _VALUES_SHARE) / (np.count_nonzero(variances) or 1))
    return np.hstack([values, motifs / np.sqrt(np.where(variances > 0, variances, np.inf))])


def _centred(rows: Floats, new: int) -> tuple[Floats, Floats]:
    """With each column's variance, which is 0 if its values differ only by rounding."""
    share = np.full((1, len(rows) - new), 1 / (len(rows) - new))
    means = multiply(share, rows[new:])[0]
    rows = rows - means
    variances = multiply(share, np.square(rows[new:]))[0]
    return rows, np.where(variances > 1e-20 * means * means, variances, 0)
