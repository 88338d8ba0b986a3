"""New rows into the clusters that were found before."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from covey.analysis.added_columns import added_columns, check_names, cluster_names
from covey.analysis.matching import as_before, has_features
from covey.analysis.result import Result
from covey.arrays import Ints
from covey.errors import CoveyError
from covey.labels import NOISE, cluster_sizes
from covey.prepare.draft import row_names
from covey.prepare.transform import Points
from covey.reprs import Brief
from covey.tables.formats.project import is_project
from covey.tables.read import as_table, read_file
from covey.tables.read_alike import read_like, readings_like
from covey.tables.table import Findings, Reading, Table
from covey.wording import counted, listed, quoted
from covey.work import Work, as_part, finish

STAGE = "Assigning the rows"
# Half as far again as the farthest row that the clusters were found with.
_FAR = 1.5


@dataclass(frozen=True, eq=False)
class Assignment(Brief):
    points: Points = field(repr=False)
    labels: Ints = field(repr=False)
    """Each point's cluster, from 0, or -1 for noise."""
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

    def to_frame(self, names: Sequence[str] = (), *, backend: str | None = None) -> Any:
        """Give every new row back with its cluster, as `Result.to_frame` does."""
        from covey.analysis.frames import clustered_frame

        check_names(names, len(self.sizes))
        added = added_columns(self.points, self.labels, cluster_names(names, len(self.sizes)))
        return clustered_frame(self.points, added, transposed=self.transposed, backend=backend)


def assign(result: Result, table: Any) -> Assignment:
    """Put new rows into the clusters that were found before.

    Nothing is fitted again: the rows are filled and scaled with the values that `result` used.

    Parameters
    ----------
    result : Result
        From `cluster` or `analyse`, or the `result` of a project.
    table : Table, DataFrame, path or array-like
        The new rows. Columns are matched by name. A file is read as the first one was, as far as that fits.

    Returns
    -------
    Assignment
        With `clusters`, `names`, `sizes`, `notes` and `to_frame()`.

    Examples
    --------
    >>> import covey
    >>> result = covey.cluster({"x": [1, 2, 8, 9, 10]}, k=2)
    >>> covey.assign(result, {"x": [0, 7]}).clusters
    [2, 1]
    """
    if not isinstance(result, Result):
        raise CoveyError("assign takes what covey.analyse returns, or the `result` of a project.")
    if not isinstance(table, str | os.PathLike):
        return finish(assign_table(result, as_table(table, Reading())))
    path = Path(table)
    assigned = finish(assign_file(result, read_file(path), path.name, Reading()))
    # With its path, which `save` then refuses to replace.
    located = replace(assigned.points.table, paths=(path.absolute(),))
    return replace(assigned, points=replace(assigned.points, table=located))


def assign_file(
    result: Result, content: bytes, name: str, reading: Reading, found: Findings | None = None
) -> Work[Assignment]:
    """Reads the file as the first was read, as far as that fits. `found` is filled in along the way."""
    _check_assignable(result)
    if is_project(content, name):
        raise CoveyError(f"{name} is a project. Give the new rows as a table, such as a CSV or a workbook.")
    failures: list[tuple[bool, CoveyError, Findings]] = []
    for attempt in readings_like(result.table.reading, result.asked.reading, reading):
        own, fits = Findings(), False
        try:
            table = yield from read_like(content, name, attempt, result.table.reading, own)
            own.reading, fits = table.reading, has_features(table, result)
            assigned = yield from assign_table(result, table)
        except CoveyError as error:
            failures.append((fits, error, own))
        else:
            vars(found or Findings()).update(vars(own))
            return assigned
    # The reading that found the right columns has the true cause.
    _, failure, own = next((each for each in failures if each[0]), failures[-1])
    vars(found or Findings()).update(vars(own))
    raise failure


def assign_table(result: Result, table: Table) -> Work[Assignment]:
    _check_assignable(result)
    prepared = result.prepared
    table, taken = as_before(table, result)
    points = yield from prepared.transform.apply(table, prepared.table)
    if not len(points.rows):
        raise CoveyError(" ".join([f"No row of {table.name} can be assigned.", *points.notes]))
    labels, remoteness = yield from as_part(
        result.model.predict(prepared.dataset, points.matrix), STAGE, 0, 1
    )
    notes = [*table.remarks, *taken, *points.notes]
    if len(far := points.rows[(remoteness > _FAR) & (labels != NOISE)]):
        examples = listed([quoted(name) for name in row_names(points.table, far[:3])], len(far))
        notes.append(
            f"{counted(len(far), 'row')} ({examples}) got the nearest cluster despite being far from "
            "all of them. Check that the units are the same as before."
        )
    sizes = cluster_sizes(labels, result.model.k).tolist()
    return Assignment(points, labels, sizes, notes, result.recipe.transpose)


def _check_assignable(result: Result) -> None:
    if result.recipe.distance.precomputed:
        raise CoveyError(
            "These clusters were found from distances alone, so a new row cannot be measured against them. "
            "Cluster a matrix that holds the new rows too."
        )
