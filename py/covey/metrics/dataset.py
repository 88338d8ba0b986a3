"""Rows together with the way to measure them: all that an algorithm knows of a table."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from covey.arrays import Flags, Floats, Ints, as_matrix
from covey.kernels.distances import Formula, Points
from covey.kernels.loader import LANES, loops
from covey.kernels.threads import in_steps
from covey.metrics.condensed import as_given, check_matrix_fits, given_points, measure_square, rows_of
from covey.metrics.graph import Graph
from covey.metrics.points import MEASURING, RowNamer, by_position, points_for
from covey.metrics.registry import METRICS, Metric, metric_named
from covey.work import Work

# What a pair of rows costs besides its columns.
_PAIR_CELLS = 4


@dataclass(frozen=True, eq=False)
class Dataset:
    matrix: Floats
    """Rows by features, with NaN only where the metric skips blanks. If it is precomputed, a square."""
    metric: Metric = METRICS["euclidean"]
    categorical: Flags | None = None
    column_weights: Floats | None = None
    """Only for a metric that is `weighted`."""
    counts: Ints | None = None
    """Row weights: how many copies each row stands for, as in a resample. None is one each."""
    name_row: RowNamer = by_position
    sources: Ints | None = None
    """For each feature, the table's column that it encodes. A category, cycle or position has several."""
    indicators: Flags | None = None
    """The features that are a flag or one level of a category, and so take two values but where filled."""
    filled: Flags | None = None
    """Rows by features: the cells that were blank."""
    links: Graph | None = None
    """If the rows are the nodes of a network."""
    keeps_order: bool = False
    """Whether random starts go by the rows as they stand, and not by their canonical order."""

    @staticmethod
    def of(
        X: ArrayLike, metric: str, categorical: ArrayLike | None = None, weights: ArrayLike | None = None
    ) -> "Dataset":
        """From the arguments of an array function. Here alone, given distances may be condensed."""
        measure = metric_named(metric)
        matrix = as_given(X) if measure.precomputed else as_matrix(X, allow_blanks=True)
        by_column: list[Any] = [None if each is None else np.asarray(each) for each in (categorical, weights)]
        return Dataset(matrix, measure, *by_column)

    def __len__(self) -> int:
        return len(self.matrix) if self.matrix.ndim == 2 else rows_of(self.matrix)

    @property
    def is_euclidean(self) -> bool:
        return self.metric.sum_of_squares and not np.isnan(self.matrix.min())

    def take(self, rows: Ints, counts: Ints | None = None) -> "Dataset":
        matrix = self.matrix[np.ix_(rows, rows)] if self.metric.precomputed else self.matrix[rows]
        return replace(
            self,
            matrix=matrix,
            counts=counts,
            links=self.links and self.links.take(rows),
            name_row=lambda row: self.name_row(int(rows[row])),
            filled=None if self.filled is None else self.filled[rows],
        )

    def with_columns(self, columns: Ints) -> "Dataset":
        """With the features in this order, and their sources numbered afresh by first appearance."""
        names = ("matrix", "categorical", "column_weights", "indicators", "filled")
        taken = {name: getattr(self, name) for name in names if getattr(self, name) is not None}
        taken = {name: values.take(columns, axis=-1) for name, values in taken.items()}
        if self.sources is not None:
            _, firsts, which = np.unique(self.sources[columns], return_index=True, return_inverse=True)
            taken["sources"] = np.argsort(np.argsort(firsts))[which].astype(np.int64)
        return replace(self, **taken)

    def points(self, new: int = 0) -> Work[Points]:
        """Ready for the distance loops. Under an angular metric, their squared distance is the metric."""
        if self.metric.precomputed:
            return given_points(self.matrix, self.name_row)
        rows = np.ascontiguousarray(self.matrix, np.float64)
        return points_for(rows, self.metric, self.categorical, self.column_weights, self.name_row, new)

    def distances(self) -> Work[Floats]:
        """Between every pair of rows, as a square matrix."""
        check_matrix_fits(len(self))
        return (yield from measure_square((yield from self.points())))

    def nearest(self, new: Floats, among: Ints | None = None) -> Work[tuple[Ints, Floats]]:
        """For each new row, its nearest of the rows `among` (as a place in that), and the distance to it.

        The distance is infinite where blanks leave nothing to compare.
        """
        both = replace(self, matrix=np.vstack([new, self.matrix]), name_row=by_position)
        points = yield from both.points(len(new))
        old = points.take(len(new) + (np.arange(len(self), dtype=np.int64) if among is None else among))
        places, least = np.zeros(len(new), np.int64), np.full(len(new), np.inf)
        search = old.bind(loops.nearest_across, old.panels(), points.rows[: len(new)], places, least)
        step = max(1, old.cells_a_step // (max(LANES, len(old)) * (old.rows.shape[1] + _PAIR_CELLS)))
        yield from in_steps(search, len(new), step, MEASURING)
        return places, np.sqrt(least) if old.formula == Formula.EUCLIDEAN else least
