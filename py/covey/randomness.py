"""Seeded random numbers that are the same, bit for bit, on every platform and NumPy version.

NumPy promises that only for a bit generator's raw stream, so everything here is built from that
stream with arithmetic that IEEE 754 rounds one way.
"""

import numpy as np

from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.kernels.arithmetic import log


def starts_for(rows: int) -> int:
    """How many tries a quick search gets. In a short table luck counts most, and tries are cheap."""
    return min(12, max(3, 6_000 // rows))


class Random:
    """A stream of random numbers. Different `stream` numbers give independent streams of one seed."""

    def __init__(self, seed: int, *stream: int) -> None:
        if not isinstance(seed, int | np.integer) or seed < 0:
            raise CoveyError(f"The seed must be a whole number, 0 or more, not {seed!r}.")
        self._bits = np.random.PCG64(np.random.SeedSequence(int(seed), spawn_key=stream))

    def uniform(self, n: int) -> Floats:
        """`n` numbers from 0 up to, but not including, 1."""
        return (self._bits.random_raw(n) >> np.uint64(11)) * 2.0**-53

    def integers(self, below: int, n: int) -> Ints:
        return (self.uniform(n) * below).astype(np.int64)

    def permutation(self, n: int) -> Ints:
        return np.argsort(self._bits.random_raw(n), kind="stable").astype(np.int64)

    def weighted(self, weights: Floats, n: int) -> Ints:
        """`n` indices, each drawn in proportion to its weight. If all are zero, the first."""
        totals = np.cumsum(weights)
        return np.asarray(totals.searchsorted((1 - self.uniform(n)) * totals[-1]), np.int64)

    def normal(self, n: int) -> Floats:
        """`n` standard normal numbers, by Marsaglia's polar method."""
        found = np.empty(0)
        while len(found) < n:
            pairs = 2 * self.uniform(2 * (n - len(found))).reshape(-1, 2) - 1
            squared = pairs[:, 0] * pairs[:, 0] + pairs[:, 1] * pairs[:, 1]
            inside = (squared > 0) & (squared < 1)
            stretch = np.sqrt(-2 * log(squared[inside]) / squared[inside])
            found = np.append(found, pairs[inside] * stretch[:, None])
        return found[:n]
