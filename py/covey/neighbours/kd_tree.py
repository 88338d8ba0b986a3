"""A k-d tree for exact neighbour search. It prunes little in many columns, but then costs little too."""

from functools import partial

import numpy as np

from covey.arrays import Floats, Indices
from covey.kernels.distances import empty_panels
from covey.kernels.loader import LANES, loops
from covey.kernels.threads import in_steps
from covey.work import Work

# The columns that follow a row's coordinates. neighbours.c describes the layout.
LIGHTNESS, SPREAD, GROUP = -3, -2, -1
_STAGE = "Sorting the rows"
# How many numbers a loop may go through between two reports of progress.
_SEARCH_CELLS = 60_000_000
_BUILD_CELLS = 2_000_000


def with_extras(coordinates: Floats) -> Floats:
    """Rows for the tree: each in a group of its own, at plain squared distances from the others."""
    rows = np.empty((len(coordinates), coordinates.shape[1] + 3))
    rows[:, :LIGHTNESS] = coordinates
    rows[:, LIGHTNESS] = 0.5
    rows[:, SPREAD] = 0
    rows[:, GROUP] = np.arange(len(rows))
    return rows


class KdTree:
    """A tree over the rows listed in `order`. It can be searched once `build` has run to its end."""

    def __init__(self, rows: Floats, order: Indices) -> None:
        self.order = order
        self.slots = np.empty(len(rows), dtype=np.int32)
        self._rows = rows
        self._panels = empty_panels(-(-len(order) // LANES), rows.shape[1])
        self._panels[-1, SPREAD] = np.inf
        self._boxes = np.empty((max(2, 1 << (len(self._panels) - 1).bit_length()), rows.shape[1], 4))
        self._boxes[...] = np.inf, np.inf, -np.inf, -np.inf
        self.arrays = rows, order, self._panels, self._boxes, self.slots
        self.visits_a_step = max(1, _SEARCH_CELLS // (LANES * (rows.shape[1] + 16)))
        self._panels_a_step = 1 << (_BUILD_CELLS // (LANES * (rows.shape[1] + 4))).bit_length()

    def build(self) -> Work[None]:
        count = len(self.order)
        divide = loops.split.bind(self._rows, self.order, np.empty(count))
        span = len(self._boxes) * LANES
        while span > LANES:
            step = max(span, self._panels_a_step * LANES)
            yield from in_steps(partial(divide, span), count, step, _STAGE)
            span //= 2
        self.slots[self.order] = np.arange(count)
        yield from self.refit()

    def refit(self) -> Work[None]:
        """Takes in changes to the rows, leaving each in its slot."""
        fit = loops.refit.bind(self._rows, self.order, self._panels, self._boxes)
        return in_steps(fit, len(self._panels), self._panels_a_step, _STAGE)
