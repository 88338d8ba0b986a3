"""The loops of distances.c."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import partial
from typing import Any

import numpy as np

from covey.arrays import Floats, Ints
from covey.kernels.loader import LANES, Kernel, loops

_CACHE_LINE = 64


class Formula(IntEnum):
    """In the order of the enums in panels.h and distances.c."""

    SQUARES = 0
    EUCLIDEAN = auto()
    MANHATTAN = auto()
    CHEBYSHEV = auto()
    GOWER = auto()
    JACCARD = auto()
    PACKED_JACCARD = auto()
    GIVEN = auto()
    GIVEN_SQUARES = auto()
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
    """One for each column. If the distances are given, they are here, and the rows say where."""
    has_blanks: bool

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def are_given(self) -> bool:
        return self.formula in (Formula.GIVEN, Formula.GIVEN_SQUARES)

    @property
    def cells_a_step(self) -> int:
        """How many cells can be measured between two reports of progress."""
        if self.formula <= Formula.CHEBYSHEV and not self.has_blanks:
            return 64_000_000
        return 16_000_000 if self.formula < Formula.COSINE else 4_000_000

    def packed(self) -> "Points":
        """Points with the same distances, to be measured by panels: 64 traits to a column, if they allow."""
        if self.formula != Formula.JACCARD or self.has_blanks or (self.weights != 1).any():
            return self
        bits = np.packbits(self.rows != 0, axis=1)
        words = np.pad(bits, [(0, 0), (0, -bits.shape[1] % 8)]).view(np.float64)
        return Points(words, Formula.PACKED_JACCARD, np.ones(words.shape[1]), has_blanks=False)

    def squared(self) -> "Points":
        """From Euclidean or given distances to their squares."""
        return replace(self, formula=Formula.GIVEN_SQUARES if self.are_given else Formula.SQUARES)

    def take(self, rows: Ints) -> "Points":
        return replace(self, rows=self.rows[rows])

    def bind(self, kernel: Kernel, *arrays: np.ndarray) -> Callable[..., Any]:
        """For a loop that measures these. It gets scratch space of its own, which threads must not share."""
        scratch = np.empty(3 * self.rows.shape[1] + 1)
        return partial(kernel.bind(self.rows, self.weights, scratch, *arrays), self.formula, self.has_blanks)

    def measurer(self) -> Callable[[Floats], Floats]:
        """A function from some rows like these to their distances from each of these."""
        panels = self.panels()

        def measure(queries: Floats) -> Floats:
            found = np.empty((len(queries), len(self.rows)))
            self.bind(loops.measure_across, panels, queries, found)()
            return found

        return measure

    def panels(self) -> Floats:
        count, columns = self.rows.shape
        whole, rest = divmod(count, LANES)
        panels = empty_panels(whole + 1, columns)
        panels[:whole] = self.rows[: count - rest].reshape(whole, LANES, columns).transpose(0, 2, 1)
        panels[whole, :, :rest] = self.rows[count - rest :].T
        return panels
