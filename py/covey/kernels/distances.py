"""The loops of distances.c."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np

from covey.arrays import Floats, Ints
from covey.kernels.loader import LANES, loops

_CACHE_LINE = 64
_ROOM_BELOW = 2_000_000


class Formula(IntEnum):
    """In the order of the enums in panels.h and distances.c."""

    SQUARES = 0
    EUCLIDEAN = auto()
    MANHATTAN = auto()
    CHEBYSHEV = auto()
    GOWER = auto()
    JACCARD = auto()
    PACKED_JACCARD = auto()
    COSINE = auto()
    PEARSON = auto()
    SPEARMAN = auto()


def empty_panels(count: int, columns: int) -> Floats:
    """Zeros that start on a cache line, since a wide vector that straddles two is slow to load."""
    size = count * columns * LANES
    block = np.zeros(size + _CACHE_LINE // 8)
    skipped = -block.ctypes.data % _CACHE_LINE // 8
    return block[skipped : skipped + size].reshape(count, columns, LANES)


@dataclass(frozen=True)
class Points:
    """Rows that are ready to be measured with `formula`."""

    rows: Floats
    formula: Formula
    weights: Floats
    has_blanks: bool

    @property
    def cells_a_step(self) -> int:
        """How many cells can be measured between two reports of progress."""
        if self.formula <= Formula.CHEBYSHEV and not self.has_blanks:
            return 64_000_000
        return 16_000_000 if self.formula <= Formula.PACKED_JACCARD else 4_000_000

    def packed(self) -> "Points":
        """Points with the same distances, to be measured by panels: 64 traits to a column, if they allow."""
        if self.formula != Formula.JACCARD or self.has_blanks or (self.weights != 1).any():
            return self
        bits = np.packbits(self.rows != 0, axis=1)
        words = np.pad(bits, [(0, 0), (0, -bits.shape[1] % 8)]).view(np.float64)
        return Points(words, Formula.PACKED_JACCARD, np.ones(words.shape[1]), has_blanks=False)

    def between(self, pairs: Ints) -> Floats:
        """The distance within each of the (m, 2) pairs of rows."""
        found = np.empty(len(pairs))
        loops.measure_pairs(*self.arrays(), pairs, found, self.formula)
        return found

    def filler(self) -> tuple[Floats, Callable[[int, int], None]]:
        """An empty condensed matrix, and a function that fills in the rows from `first` to `stop`."""
        count = len(self.rows)
        panels = self.panels()
        # WebAssembly's heap never shrinks. With this much left free below it, no small array settles above
        # the matrix, which would keep the next matrix from taking its place.
        room_below = np.empty(min(count * count // 16, _ROOM_BELOW))
        matrix = np.empty(count * (count - 1) // 2)
        del room_below

        def fill(first: int, stop: int) -> None:
            loops.measure_rows(*self.arrays(), panels, matrix, self.formula, self.has_blanks, first, stop)

        return matrix, fill

    def measurer(self) -> Callable[[Floats], Floats]:
        """A function from some rows like these to their distances from each of these."""
        arrays = (*self.arrays(), self.panels())

        def measure(queries: Floats) -> Floats:
            found = np.empty((len(queries), len(self.rows)))
            loops.measure_across(*arrays, queries, found, self.formula, self.has_blanks)
            return found

        return measure

    def relaxer(self, links: Ints, gaps: Floats, cores: Floats) -> Callable[[int, int], int]:
        """The inner loop of Prim's algorithm, as a function of `joined` and `last`."""
        relax, formula = (
            loops.relax.bind(*self.arrays(), self.panels(), links, gaps, cores),
            int(self.formula),
        )
        return lambda joined, last: relax(formula, self.has_blanks, joined, last)

    def arrays(self) -> tuple[Floats, Floats, Floats]:
        """With fresh scratch space, which threads must not share."""
        return self.rows, self.weights, np.empty(3 * self.rows.shape[1] + 1)

    def panels(self) -> Floats:
        count, columns = self.rows.shape
        whole, rest = divmod(count, LANES)
        panels = empty_panels(whole + 1, columns)
        panels[:whole] = self.rows[: count - rest].reshape(whole, LANES, columns).transpose(0, 2, 1)
        panels[whole, :, :rest] = self.rows[count - rest :].T
        return panels
