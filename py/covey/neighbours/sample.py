"""The rows on which methods are tried and judged, which do not depend on the table's order."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covey.arrays import Floats, Ints
from covey.kernels.arithmetic import MOST_AXES
from covey.labels import renumbered
from covey.metrics.dataset import Dataset
from covey.metrics.embedding import MOST_UNTIED, as_euclidean, lengths_of, principal_places
from covey.metrics.ordering import in_canonical_order
from covey.neighbours.landscape import Landscape, estimate_landscape
from covey.randomness import Random
from covey.work import Work

# Thin shapes need many rows, and in few columns neighbours are quick to find.
_ENOUGH_ROWS, _MOST_ROWS, _MOST_CELLS = 2_000, 10_000, 20_000
# So many copies of one row, and this share of the table, are a group of their own.
_HEAP_ROWS, _HEAP_SHARE = 10, 0.05


@dataclass(frozen=True, eq=False)
class Sample:
    """Measured once, for every method. Everything in it is in the order of `rows`."""

    rows: Ints
    drawn_from: int
    data: Dataset
    columns: Dataset | None
    """The rows under Euclidean distance, column for column. None for given distances."""
    principal: Floats
    """Their places on the leading principal axes."""
    landscape: Landscape

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def axes(self) -> Dataset:
        """Few Euclidean coordinates: the columns, or for many of them the principal axes."""
        if self.columns is not None and self.columns.matrix.shape[1] <= MOST_AXES:
            return Dataset(self.columns.matrix)
        return Dataset(self.principal)

    @cached_property
    def is_coarse(self) -> bool:
        """Whether the columns have so few values that spreading their ties may blur real gaps too."""
        if self.columns is None:
            return False
        matrix = self.data.matrix[:, :MOST_UNTIED]
        commonest = [np.unique(values, return_counts=True)[1].max() for values in matrix.T]
        return bool(2 * np.count_nonzero(np.array(commonest) > max(2, len(self) / 5)) > len(commonest))

    @cached_property
    def is_on_small_sphere(self) -> bool:
        """Whether the columns are few, and the distance or z-scores by row give every row one length."""
        lengths = lengths_of(self.data.matrix)
        is_level = self.data.metric.angular or np.ptp(lengths) < 1e-6 * lengths.max()
        return bool(is_level and 2 < self.data.matrix.shape[1] <= MOST_AXES and not self.is_coarse)

    @property
    def reduced(self) -> Dataset:
        """As `reduce_columns` gives it."""
        return self.axes if _is_mostly_noise(self.data) else self.data


def reduce_columns(data: Dataset, k: int | None) -> Work[Dataset]:
    """A wide table's rows on their leading principal axes, if those are enough to span `k` groups."""
    plain = (yield from as_euclidean(data)) if data.metric.in_time else data
    if data.links or (k or 0) > MOST_AXES or not _is_mostly_noise(plain):
        return data
    return Dataset((yield from principal_places(plain)), counts=data.counts)


def _is_mostly_noise(data: Dataset) -> bool:
    """Each column adds its noise to a distance, while the groups differ in a few directions."""
    return data.matrix.shape[1] > MOST_UNTIED and data.is_euclidean


def measure_sample(whole: Dataset) -> Work[Sample]:
    rows, data = yield from draw_rows(whole)
    if data.metric.in_time:
        data = yield from as_euclidean(data)
    landscape = yield from estimate_landscape(data)
    columns = None if data.metric.precomputed else (yield from as_euclidean(data))
    # A wide table's landscape already lies on its principal axes, as no ties were spread.
    is_wide = columns is None or columns.matrix.shape[1] > MOST_UNTIED
    principal = landscape.points if is_wide else (yield from principal_places(data))
    return Sample(rows, len(whole), data, columns, principal, landscape)


def draw_rows(whole: Dataset, fewest: int = 0) -> Work[tuple[Ints, Dataset]]:
    """Which rows, and their Dataset: all of a short table, and more of a long one if its columns are few.

    A repeated row is taken once. If that could leave under `fewest` different rows, all are taken.
    """
    most = min(_MOST_ROWS, max(_ENOUGH_ROWS, _MOST_CELLS // whole.matrix.shape[1]))
    ordered = yield from in_canonical_order(whole)
    places = Random(0).permutation(len(whole))[: most if whole.metric.sum_of_squares else _ENOUGH_ROWS]
    if not whole.metric.precomputed:
        places = places[_without_copies(ordered.data.matrix[places])]
    if fewest > len(places):
        places = np.arange(len(whole), dtype=np.int64)
    places = places.repeat(2) if len(places) == 1 else places  # A landscape takes two rows.
    return ordered.rows[places], ordered.data.take(places)


def carried(whole: Dataset, rows: Ints, labels: Ints) -> Work[Ints]:
    """Labels for every row, from those of `rows`. Each other row goes where the nearest of those went."""
    places = np.full(len(whole), -1, np.int64)
    places[rows] = np.arange(len(rows))
    others = np.flatnonzero(places < 0)
    if whole.metric.precomputed:
        places[others] = whole.matrix[np.ix_(others, rows)].argmin(axis=1)
    elif len(others):
        ordered = yield from in_canonical_order(whole)
        now = np.argsort(ordered.rows).astype(np.int64)
        places[others], _ = yield from ordered.data.nearest(ordered.data.matrix[now[others]], now[rows])
    return renumbered(labels[places])


def _without_copies(matrix: Floats) -> Ints:
    """Copies of a row would be a tight little group. Rows of coarse values are equal by chance, and stay."""
    matrix = matrix[:, :MOST_UNTIED]
    every = np.arange(len(matrix), dtype=np.int64)
    hashes = (np.nan_to_num(matrix) * Random(0).uniform(matrix.shape[1])).cumsum(axis=1)[:, -1]
    _, firsts, which, counts = np.unique(hashes, return_index=True, return_inverse=True, return_counts=True)
    if len(firsts) == len(every):
        return every
    values = 1 + (np.diff(np.sort(matrix[firsts], axis=0), axis=0) > 0).sum(axis=0)
    if len(firsts) < _HEAP_ROWS or (2 * values > len(firsts)).sum() < 2:
        return every
    heaped = counts[which] >= max(_HEAP_ROWS, _HEAP_SHARE * len(every))
    return np.flatnonzero((firsts[which] == every) | heaped).astype(np.int64)
