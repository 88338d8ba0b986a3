"""What each format of workbook gives. Rows and columns count from 0 at A1."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from covey.tables.table import GENERAL_FORMAT, NumberFormat
from covey.work import Work

FormatCodes = NDArray[np.uint16]
"""Each cell's index into `Markup.formats`."""


@dataclass
class Markup:
    """What a sheet says about its cells besides their values."""

    merged: list[tuple[slice, slice]] = field(default_factory=list)
    hidden_rows: list[slice] = field(default_factory=list)
    """By hand, by a filter or in a closed group."""
    hidden_columns: list[slice] = field(default_factory=list)
    uncomputed: list[tuple[int, int]] = field(default_factory=list)
    """The row and column of each formula whose value is not stored."""
    formats: list[NumberFormat] = field(default_factory=lambda: [GENERAL_FORMAT])


class Book(Protocol):
    sheets: list[str]
    """The visible ones first."""

    def rows(self, sheet: str) -> Iterator[list[object]]: ...

    def markup(self, sheet: str, codes: FormatCodes) -> Work[Markup]:
        """Also fills in the `codes` of the rectangle that holds the sheet's values."""
