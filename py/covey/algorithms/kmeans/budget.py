"""Effort, counted in work so that a slow machine gives the same answer as a fast one."""

from covey.arrays import Floats
from covey.work import Progress

# A unit of work is about what one column adds to one distance: under a nanosecond.
CALL = 20_000
"""The cost of a call from Python into the loops, with what surrounds it."""
REPORT_INTERVAL = 30_000_000
"""The work between two reports of progress."""


def distances(count: float, columns: int) -> float:
    """The cost of measuring `count` distances."""
    return count * (columns + 10)


def pass_cost(X: Floats, k: int) -> float:
    """About what it costs to give every row its nearest centroid."""
    return distances(len(X) * min(k + 4, 24), X.shape[1])


class Meter:
    def __init__(self, expected: float = REPORT_INTERVAL) -> None:
        """Progress creeps towards 1, and is halfway after the `expected` work, which is only a guess."""
        self.spent = self._reported = 0.0
        self._expected = expected

    def charge(self, work: float) -> tuple[Progress, ...]:
        """Counts `work`, and gives a report if one is due: `yield from meter.charge(work)`."""
        self.spent += work
        if self.spent - self._reported < REPORT_INTERVAL:
            return ()
        self._reported = self.spent
        return (Progress("Finding clusters", self.spent / (self.spent + self._expected)),)
