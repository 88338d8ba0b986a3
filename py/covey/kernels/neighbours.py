"""The loops of neighbours.c, which describes the layout of the k-d tree."""

import numpy as np
from numpy.typing import NDArray

from covey.arrays import Floats
from covey.kernels.distances import LANES, empty_panels
from covey.kernels.loader import Kernel
from covey.kernels.nearest import LISTS

Indices = NDArray[np.int32]

# The columns that follow a row's coordinates.
LIGHTNESS, SPREAD, GROUP = -3, -2, -1

_TREE = (
    "out f64 rows[n,width]",
    "i32 order[count]",
    f"out f64 panels[panel_count,width,{LANES}]",
    "out f64 boxes[leaves,width,4]",
)
split = Kernel(
    "split",
    *("f64 rows[n,width]", "out i32 order[count]", "out f64 keys[count]"),
    *("size span", "size first < count", "size stop <= count"),
)
refit = Kernel("refit", *_TREE, "size first < panel_count", "size stop <= panel_count")
merge_centres = Kernel(
    "merge_centres",
    *(*_TREE, "i32 slots[n]", "i32 pairs[n,2]", "out f64 sizes[n]"),
    *("size halfway", "size ward", "size spreads", "size first < n", "size stop <= n"),
)
search = Kernel(
    "search",
    *(*_TREE, "i32 slots[n]", "i32 queries[n]", "out i32 neighbours[n]", "out i32 sources[n]"),
    *("out f64 gaps[n]", "size afresh", "size budget", "size first < n", "size stop <= n"),
    returns="size",
)
_STINT = "size budget", "size first < count", "size stop <= count"
search_reach = Kernel(
    "search_reach",
    *(*_TREE, "i32 slots[n]", "out i32 neighbours[n]", "out i32 sources[n]", "out f64 gaps[n]", *_STINT),
    returns="size",
)
search_lists = Kernel(
    "search_lists", *_TREE, "i32 slots[n]", *LISTS, "out f64 gaps[n]", *_STINT, returns="size"
)


def with_extras(coordinates: Floats) -> Floats:
    """Rows for the tree: each in a group of its own, at plain squared distances from the others."""
    rows = np.empty((len(coordinates), coordinates.shape[1] + 3))
    rows[:, :LIGHTNESS] = coordinates
    rows[:, LIGHTNESS] = 0.5
    rows[:, SPREAD] = 0
    rows[:, GROUP] = np.arange(len(rows))
    return rows


def empty_tree(count: int, width: int) -> tuple[Floats, Floats]:
    """The panels and boxes for `count` rows."""
    panels = empty_panels(-(-count // LANES), width)
    panels[-1, SPREAD] = np.inf
    boxes = np.empty((max(2, 1 << (len(panels) - 1).bit_length()), width, 4))
    boxes[...] = np.inf, np.inf, -np.inf, -np.inf
    return panels, boxes
