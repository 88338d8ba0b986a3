"""How alike two clusterings of the same rows are."""

import numpy as np

from covey.arrays import Floats, Indices, Ints
from covey.kernels.loader import loops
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
    return float(agreements(first + 1, (second[None] + 1).astype(np.int32))[0])


def agreements(labels: Ints, others: Indices) -> Floats:
    """Hubert and Arabie's index with each row of `others`: 1 for the same groups, 0 for unrelated ones."""
    sizes, (both, theirs) = np.bincount(labels.astype(np.intp)) * 1.0, np.empty((2, len(others)))
    table = np.zeros((len(sizes), others.max(initial=0) + 1), np.int32)
    loops.pairs_together(labels.astype(np.int32), others, table, both, theirs)
    own, every = (sizes * (sizes - 1)).sum() / 2, len(labels) * (len(labels) - 1) / 2
    room = (own + theirs) * every - 2 * own * theirs
    return np.where(room > 0, 2 * (both * every - own * theirs) / np.maximum(room, 1), 1)
