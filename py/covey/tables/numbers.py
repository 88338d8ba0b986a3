"""Numbers as people write them."""

import numpy as np

from covey.arrays import Floats
from covey.tables.cells import Cells
from covey.work import Progress, Work


def read_numbers(cells: Cells, decimal: str) -> Work[Floats]:
    """Each cell's number, or NaN."""
    values = np.full(len(cells), np.nan)
    for row, text in enumerate(cells.texts()):
        try:
            values[row] = float(text.replace(decimal, "."))
        except ValueError:
            continue
    yield Progress("Reading numbers", 1)
    return np.where(np.isfinite(values), values, np.nan)
