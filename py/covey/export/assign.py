"""New rows into the clusters that k-means found before."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property

import numpy as np

from covey.analysis.result import Result
from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.export.detect import is_project
from covey.export.sheet import Sheet, cluster_names, clustered_sheet
from covey.kmeans.meter import Meter
from covey.kmeans.partition import Partition
from covey.prepare.draft import row_names
from covey.prepare.roles import with_role
from covey.prepare.transform import Points
from covey.tables.read import read_bytes
from covey.tables.table import Column, Reading, Table, tidy
from covey.wording import counted, listed, quoted
from covey.work import Work, as_part, finish

STAGE = "Assigning the rows"
# In squared distance: half as far again as the farthest row that the clusters were found with.
_FAR = 1.5**2


@dataclass(frozen=True, eq=False)
class Assignment:
    points: Points = field(repr=False)
    labels: Ints = field(repr=False)
    """Each point's cluster, from 0."""
    sizes: list[int]
    """How many of the new rows fell in each cluster."""
    notes: list[str]
    transposed: bool = field(repr=False)

    @cached_property
    def names(self) -> list[str]:
        """One for each row of the table."""
        return self.points.names

    @cached_property
    def clusters(self) -> list[int | None]:
        """One for each row of the table: its cluster, from 1, or None if it was left out."""
        return self.points.clusters(self.labels)

    def sheet(self, names: Sequence[str]) -> Sheet:
        named = cluster_names(names, len(self.sizes))
        return clustered_sheet(self.points, self.labels, named, transposed=self.transposed)


def assign(result: Result, table: Table) -> Assignment:
    """Gives each row of `table` its nearest centroid, after the filling and scaling that `result` had."""
    if not isinstance(result, Result):
        raise CoveyError("assign takes what covey.analyse returns, or the `result` of a project.")
    if not isinstance(table, Table):
        raise CoveyError("assign takes a Table. Pass your file or DataFrame to covey.read_table first.")
    return finish(assign_table(result, table))


def assign_file(result: Result, content: bytes, name: str, reading: Reading) -> Work[Assignment]:
    """A choice that the first file needed, such as its sheet, holds for this one too if it fits."""
    _centroids(result)
    if is_project(content, name):
        raise CoveyError(f"{name} is a project. Give the new rows as a table, such as a CSV or a workbook.")
    given = {choice: value for choice, value in asdict(reading).items() if value is not None}
    if (as_before := replace(result.asked.reading, **given)) != reading:
        with suppress(CoveyError):
            return (yield from assign_table(result, (yield from read_bytes(content, name, as_before))))
    reading = replace(reading, strays=as_before.strays)
    return (yield from assign_table(result, (yield from read_bytes(content, name, reading))))


def assign_table(result: Result, table: Table) -> Work[Assignment]:
    centroids, transform = _centroids(result), result.prepared.transform
    remarks = list(table.remarks)
    points = yield from transform.apply(_with_roles_as_before(table, result))
    if not len(points.rows):
        raise CoveyError(" ".join([f"No row of {table.name} can be assigned.", *points.notes]))
    labels, errors = yield from as_part(_nearest(points.matrix, centroids), STAGE, 0, 0.5)
    usual = (yield from as_part(_nearest(result.prepared.matrix, centroids), STAGE, 0.5, 1))[1].max()
    notes = [*remarks, *points.notes]
    if usual and len(far := points.rows[errors > _FAR * usual]):
        examples = listed([quoted(name) for name in row_names(points.table, far[:3])], len(far))
        notes.append(
            f"{counted(len(far), 'row')} ({examples}) got the nearest cluster despite being far from "
            "all of them. Check that the units are the same as before."
        )
    sizes = np.bincount(labels.astype(np.intp), minlength=len(centroids)).tolist()
    return Assignment(points, labels, sizes, notes, transform.transpose)


def _centroids(result: Result) -> Floats:
    if result.fit is None:
        raise CoveyError("New rows can join only k-means clusters, and these come from a tree. Use k-means.")
    return result.fit.centroids


def _with_roles_as_before(table: Table, result: Result) -> Table:
    """The same column names the rows, the same ones are categories, and the same ones are transposed."""
    levels: dict[str, set[str]] = {}
    for feature in result.prepared.features:
        if feature.level:
            levels.setdefault(feature.column, set()).add(feature.level)
    table = replace(
        table, columns=[_as_category(c, levels[c.name]) if c.name in levels else c for c in table.columns]
    )
    named_by = (result.table if result.recipe.transpose else result.prepared.table).label
    label = result.recipe.label or (named_by and named_by.name)
    if label and any(column.name == label for column in table.columns):
        table = with_role(table, [table.label.name] if table.label else [], "describe")
        table = with_role(table, [label], "label")
    if result.recipe.transpose:
        table = with_role(table, set(result.names), "feature")
    return table


def _as_category(column: Column, levels: set[str]) -> Column:
    """If "NA" was North America before, it still is in a file with no other region to show that."""
    column = replace(column, kind="category", role="feature", numbers=None, fault=None)
    marked = np.flatnonzero(column.blank & (column.cells.lengths > 0))
    column.blank[marked] = [tidy(text) not in levels for text in column.texts(marked)]
    return column


def _nearest(matrix: Floats, centroids: Floats) -> Work[tuple[Ints, Floats]]:
    """By the very loop that labelled the old rows, so that each of those gets its own label back."""
    partition = Partition(matrix, len(centroids), Meter())
    yield from partition.place(centroids)
    return partition.labels.astype(np.int64), partition.errors
