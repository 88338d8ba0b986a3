"""How alike two clusterings of the same rows are."""

import numpy as np

from covey.arrays import Floats, Ints
from covey.labels import NOISE, cluster_count


def cross_table(first: Ints, second: Ints, rows: int = 0, columns: int = 0) -> Ints:
    """How many rows have each pair of codes, from 0, in a table of at least `rows` by `columns`."""
    rows, columns = max(rows, int(first.max()) + 1), max(columns, int(second.max()) + 1)
    cells = np.bincount((first * columns + second).astype(np.intp, copy=False), minlength=rows * columns)
    return cells.reshape(rows, columns).astype(np.int64)


def jaccard_matrix(first: Ints, second: Ints, rows: int = 0, columns: int = 1) -> Floats:
    """For each cluster of `first` and each of `second`, the rows in both over the rows in either."""
    table = cross_table(first + 1, second + 1, rows + 1, columns + 1)
    either = table.sum(axis=0) + table.sum(axis=1, keepdims=True) - table
    shares: Floats = table / np.maximum(either, 1)
    return shares[1:, 1:]


def merged_alike(other: Ints, unmerged: Ints, merged: Ints) -> Ints:
    """`other`, with its clusters joined as those of `unmerged` that they most resemble were in `merged`.

    All three label the same rows. This repeats the user's merges on a resample, or under another setting.
    """
    pairs = cross_table(unmerged + 1, merged + 1)[1:, 1:] > 0
    numbers = np.arange(cluster_count(other), dtype=np.int64)
    if not len(numbers) or not (pairs.sum(axis=0) > 1).any():
        return other
    similarity = jaccard_matrix(unmerged, other)
    homes = pairs.argmax(axis=1)[similarity.argmax(axis=0)]
    for cluster in np.flatnonzero(pairs.sum(axis=0) > 1):
        if (parts := (homes == cluster) & (similarity.max(axis=0) > 0)).any():
            numbers[parts] = parts.argmax()
    return np.append(numbers, NOISE)[other]


def agreement(first: Ints, second: Ints) -> float:
    """The adjusted Rand index, with noise as one more class."""
    return adjusted_rand(cross_table(first + 1, second + 1))


def adjusted_rand(table: Ints) -> float:
    """Hubert and Arabie's index: 1 for the same grouping, about 0 for an unrelated one."""
    by_row = table.sum(axis=1)
    count = int(by_row.sum())
    both, first, second = (
        (int(each @ each) - count) // 2 for each in (table.ravel(), by_row, table.sum(axis=0))
    )
    every = count * (count - 1) // 2
    room = (first + second) * every - 2 * first * second
    return 2 * (both * every - first * second) / room if room else 1.0
