"""How clusters are numbered."""

import numpy as np

from covey.arrays import Ints


def by_falling_size(labels: Ints) -> tuple[Ints, Ints]:
    """`labels` renumbered from 0 by falling size, ties by first row, and each new number's old one.

    Noise stays -1.
    """
    old, first_rows, sizes = np.unique(labels[labels >= 0], return_index=True, return_counts=True)
    order = old[np.lexsort((first_rows, -sizes))].astype(np.int64)
    numbers = np.full(labels.max(initial=0) + 2, -1, dtype=np.int64)
    numbers[order] = np.arange(len(order))
    return numbers[labels], order
