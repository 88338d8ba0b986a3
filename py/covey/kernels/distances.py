"""The loops of distances.c."""

from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum, auto

import numpy as np

from covey.arrays import Floats, Ints
from covey.kernels.loader import Kernel

LANES = 16

ROWS = ("f64 rows[n,d]", "f64 weights[d]", "out f64 scratch[room]")
_measure_rows = Kernel(
    "measure_rows",
    *(*ROWS, f"f64 panels[panel_count,d,{LANES}]", "out f64 out[pair_count]"),
    *("size formula", "size blanks", "size first < n", "size stop <= n"),
)
_measure_across = Kernel(
    "measure_across",
    *(*ROWS, f"f64 panels[panel_count,d,{LANES}]", "f64 queries[m,d]", "out f64 out[m,n]"),
    *("size formula", "size blanks"),
)
_measure_pairs = Kernel("measure_pairs", *ROWS, "i64 pairs[m,2]", "out f64 out[m]", "size formula")
_relax = Kernel(
    "relax",
    *(*ROWS, f"out f64 panels[panel_count,d,{LANES}]", "out i64 links[n,2]", "out f64 gaps[n]"),
    *("f64 cores[n]", "size formula", "size blanks", "size joined < n", "size last < n"),
    returns="size",
)


class Formula(IntEnum):
    """In the order of the enums in panels.h and distances.c."""

    SQUARES = 0
    EUCLIDEAN = auto()
    MANHATTAN = auto()
    CHEBYSHEV = auto()
    GOWER = auto()
    JACCARD = auto()
    COSINE = auto()
    PEARSON = auto()
    SPEARMAN = auto()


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
        vectorised = self.formula <= Formula.CHEBYSHEV and not self.has_blanks
        return 64_000_000 if vectorised else 4_000_000

    def between(self, pairs: Ints) -> Floats:
        """The distance within each of the (m, 2) pairs of rows."""
        found = np.empty(len(pairs))
        _measure_pairs(*self.arrays(), pairs, found, self.formula)
        return found

    def filler(self) -> tuple[Floats, Callable[[int, int], None]]:
        """An empty condensed matrix, and a function that fills in the rows from `first` to `stop`."""
        count = len(self.rows)
        matrix = np.empty(count * (count - 1) // 2)
        fill = _measure_rows.bind(*self.arrays(), self.panels(), matrix)
        return matrix, lambda first, stop: fill(self.formula, self.has_blanks, first, stop)

    def measurer(self) -> Callable[[Floats], Floats]:
        """A function from some rows like these to their distances from each of these."""
        arrays = (*self.arrays(), self.panels())

        def measure(queries: Floats) -> Floats:
            found = np.empty((len(queries), len(self.rows)))
            _measure_across(*arrays, queries, found, self.formula, self.has_blanks)
            return found

        return measure

    def relaxer(self, links: Ints, gaps: Floats, cores: Floats) -> Callable[[int, int], int]:
        """The inner loop of Prim's algorithm, as a function of `joined` and `last`."""
        relax, formula = _relax.bind(*self.arrays(), self.panels(), links, gaps, cores), int(self.formula)
        return lambda joined, last: relax(formula, self.has_blanks, joined, last)

    def arrays(self) -> tuple[Floats, Floats, Floats]:
        return self.rows, self.weights, np.empty(3 * self.rows.shape[1] + 1)

    def panels(self) -> Floats:
        count, columns = self.rows.shape
        whole, rest = divmod(count, LANES)
        panels = np.zeros((whole + 1, columns, LANES))
        panels[:whole] = self.rows[: count - rest].reshape(whole, LANES, columns).transpose(0, 2, 1)
        panels[whole, :, :rest] = self.rows[count - rest :].T
        return panels
