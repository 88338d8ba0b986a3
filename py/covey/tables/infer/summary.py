"""What several rules ask of a column's numbers, worked out once."""

from typing import NamedTuple

import numpy as np

from covey.arrays import Flags, Floats


class Summary(NamedTuple):
    filled: int
    """How many are not blank."""
    low: float
    high: float
    """Both are 0 if all are blank."""
    is_whole: bool


def summarise(columns: Floats) -> list[Summary]:
    """One for each row of `columns`."""
    filled = columns.shape[1] - np.isnan(columns).sum(axis=1)
    low, high = (np.nan_to_num(end.reduce(columns, axis=1, initial=np.nan)) for end in (np.fmin, np.fmax))
    is_whole: Flags = np.logical_not((np.floor(columns[:, :50]) < columns[:, :50]).any(axis=1))
    rest = columns[is_whole]
    is_whole[is_whole] = ~(np.floor(rest) < rest).any(axis=1)
    return list(map(Summary, filled.tolist(), low.tolist(), high.tolist(), is_whole.tolist()))
