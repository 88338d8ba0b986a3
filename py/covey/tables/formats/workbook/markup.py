"""What a sheet says about its cells besides their values. Rows and columns count from 0 at A1."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from covey.tables.table import GENERAL_FORMAT, NumberFormat


class Area(NamedTuple):
    """The rows `top:bottom` of the columns `left:right`."""

    top: int
    bottom: int
    left: int
    right: int


@dataclass
class Markup:
    merged: list[Area] = field(default_factory=list)
    hidden_rows: list[int] = field(default_factory=list)
    """By hand, by a filter or in a closed group."""
    hidden_columns: list[int] = field(default_factory=list)
    uncomputed: list[tuple[int, int]] = field(default_factory=list)
    """The row and column of each formula whose value is not stored."""
    formats: list[NumberFormat] = field(default_factory=lambda: [GENERAL_FORMAT])
    format_codes: NDArray[np.uint16] | None = None
    """Each cell's index into `formats`. None if all have the first."""
