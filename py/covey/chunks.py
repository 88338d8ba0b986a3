"""Work on a big array, cut into steps short enough to report progress between."""

from collections.abc import Callable
from itertools import count

import numpy as np

from covey.work import Progress, T, Work, relayed

STAGE = "Preparing the table"
_CELLS_A_STEP = 200_000


def in_parts(lines: int, width: int, do: Callable[[slice], object], stage: str = STAGE) -> Work[None]:
    """Calls `do` on slices that cover so many `lines`, of `width` cells each."""
    step = max(1, _CELLS_A_STEP // max(1, width))
    for start in range(0, lines, step):
        # Overflow is found in the result, where the column can be named.
        with np.errstate(all="ignore"):
            do(slice(start, min(lines, start + step)))
        yield Progress(stage, min(1, (start + step) / lines))


def stretch(work: Work[T], start: float, stop: float, stage: str = STAGE) -> Work[T]:
    """Runs work of several passes, each reporting from 0 to 1, as progress that only ever rises."""
    rising = (start + (stop - start) * reports / (reports + 20) for reports in count(1))
    return relayed(work, lambda _: Progress(stage, next(rising)))
