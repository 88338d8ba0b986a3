"""The rows that a check works on, and the clustering of parts of them by the result's own method."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from covey.algorithms.base import Algorithm, Model
from covey.algorithms.kmeans.span import in_own_span, is_wide
from covey.arrays import Floats, Ints
from covey.labels import cluster_sizes
from covey.metrics.dataset import Dataset
from covey.metrics.registry import METRICS
from covey.neighbours.sample import reduce_columns
from covey.prepare.prepare import Prepared
from covey.randomness import Random
from covey.work import Work

MOST_CLUSTERS = 200
COMPARED_ROWS = 1000
"""On so many rows, a score is steady enough to compare one setting with another."""
_MOST_CELLS = 200_000
_FEWEST_ROWS = 400
_ROWS_A_CLUSTER = 10
STREAM = 703
"""Of the Recipe's seed, for the checks' draws of rows."""


@dataclass(frozen=True, eq=False)
class Subset:
    prepared: Prepared
    points: Ints
    """Rising indices into the prepared matrix."""
    _compact: list[Dataset] = field(default_factory=list)

    def __len__(self) -> int:
        return len(self.points)

    @property
    def partial(self) -> bool:
        return len(self) < len(self.prepared.rows)

    @cached_property
    def dataset(self) -> Dataset:
        return self.prepared.dataset.take(self.points)

    def compact(self) -> Work[Dataset]:
        """`dataset`, or for a wide table the same distances in far fewer numbers, to cluster many times."""
        if not self._compact:
            self._compact.append((yield from _compacted(self.dataset, self.prepared.recipe.method)))
        return self._compact[0]

    def refit(self, rows: Ints, k: int, turn: int, whole: Model | None = None) -> Work[tuple[Ints, Model]]:
        """Clusters these rising rows of the sample, as the result's were.

        Gives a label for each of `rows`, and the Model of `compact`, in which a repeated row is one.
        """
        distinct, places, counts = np.unique(rows, return_inverse=True, return_counts=True)
        data = (yield from self.compact()).take(distinct, counts if len(distinct) < len(rows) else None)
        algorithm = self.prepared.recipe.method
        if algorithm.k or not algorithm.finds_k:
            algorithm = algorithm.with_k(min(k, algorithm.most_clusters(data, k)))
        if len(data) == 1:
            model = Model(algorithm=algorithm, labels=np.zeros(1, np.int64))
        else:
            model = yield from algorithm.refit(data, turn, whole)
        return model.labels.take(places), model

    def note(self, subject: str) -> list[str]:
        """Says so, if `subject` rests on only some of the rows."""
        drawn = f"{len(self):,} of the {len(self.prepared.rows):,} rows, drawn at random"
        return [f"{subject} uses {drawn}."] if self.partial else []


def _compacted(data: Dataset, algorithm: Algorithm) -> Work[Dataset]:
    if algorithm.reduces_columns and (reduced := (yield from reduce_columns(data, algorithm.k))) is not data:
        return reduced
    if not is_wide(data.matrix) or algorithm.goes_by_columns:
        return data
    if data.is_euclidean:
        return Dataset((yield from in_own_span(data.matrix)), data.metric)
    if algorithm.builds_tree and not data.metric.sum_of_squares:
        return Dataset((yield from data.distances()), METRICS["precomputed"])
    return data


def draw_sample(prepared: Prepared, most: int, labels: Ints | None = None) -> Subset:
    """Every point, or `most` at random (fewer of a wide table). With `labels`, no cluster is missed."""
    points = np.arange(len(prepared.rows), dtype=np.int64)
    count = len(points)
    most = min(most, max(_FEWEST_ROWS, _MOST_CELLS // max(1, len(prepared.features))))
    if count <= most:
        return Subset(prepared, points)
    # Keeping the lowest of one random number a point makes a smaller sample part of every larger one.
    lots = Random(prepared.recipe.seed, STREAM).uniform(count)
    chosen = lots <= np.partition(lots, most - 1)[most - 1]
    if labels is not None:
        sizes = np.append(cluster_sizes(labels), count)  # Noise, at -1, is never rare.
        rare = sizes * most < _ROWS_A_CLUSTER * count
        chosen |= rare[labels] & (lots * sizes[labels] < _ROWS_A_CLUSTER)
    return Subset(prepared, points[chosen])


def centres(points: Floats, labels: Ints, k: int) -> Floats:
    """Each cluster's mean, or zeros if it has no rows."""
    return np.array([points[labels == c].sum(axis=0) / max(1, (labels == c).sum()) for c in range(k)])
