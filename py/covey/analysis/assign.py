"""New rows into the clusters that were found before."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from covey.analysis.added_columns import AddedColumn, added_columns, check_names, cluster_names
from covey.analysis.matching import as_before, has_features
from covey.analysis.result import Result
from covey.analysis.unfamiliar import far_from_ranges, far_from_rows
from covey.arrays import Flags, Ints
from covey.errors import CoveyError
from covey.labels import NOISE, cluster_sizes
from covey.prepare.draft import row_names
from covey.prepare.encoded import Encoded, encoded
from covey.reprs import Brief
from covey.tables.read import as_table, is_project, read_file
from covey.tables.read_alike import read_like, readings_like
from covey.tables.table import FileFacts, Reading, Table
from covey.wording import counted, listed, quoted, were
from covey.work import Work, as_part, finish

STAGE = "Assigning the rows"


@dataclass(frozen=True, eq=False)
class Assignment(Brief):
    points: Encoded = field(repr=False)
    labels: Ints = field(repr=False)
    """Each point's cluster, from 0, or -1 for noise."""
    is_unfamiliar: Flags = field(repr=False)
    """For each point."""
    sizes: list[int]
    """How many of the new rows fell in each cluster."""
    notes: list[str]

    @cached_property
    def names(self) -> list[str]:
        """One for each row of the table."""
        return self.points.names

    @cached_property
    def clusters(self) -> list[int | None]:
        """One for each row of the table: its cluster, from 1, or None if it was left out."""
        return self.points.clusters(self.labels)

    @cached_property
    def unfamiliar(self) -> list[bool]:
        """One for each row of the table: whether it is unlike any that the clusters were found with."""
        return list(self.points.by_row(self.is_unfamiliar, False).tolist())

    def added_columns(self, names: Sequence[str]) -> Iterator[AddedColumn]:
        named = cluster_names(names, len(self.sizes))
        return added_columns(self.points, self.labels, named, unfamiliar=self.is_unfamiliar)

    def to_frame(self, names: Sequence[str] = (), *, backend: str | None = None) -> Any:
        """Give every new row back with its cluster, as `Result.to_frame` does."""
        from covey.analysis.frames import clustered_frame

        check_names(names, len(self.sizes))
        return clustered_frame(self.points, self.added_columns(names), backend=backend)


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
        With `clusters`, `unfamiliar`, `names`, `sizes`, `notes` and `to_frame()`.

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
    result: Result, content: bytes, name: str, reading: Reading, found: FileFacts | None = None
) -> Work[Assignment]:
    """Reads the file as the first was read, as far as that fits. `found` is filled in along the way."""
    _check_assignable(result)
    if is_project(content, name):
        raise CoveyError(f"{name} is a project. Give the new rows as a table, such as a CSV or a workbook.")
    failures: list[tuple[bool, CoveyError, FileFacts]] = []
    for attempt in readings_like(result.table.reading, result.asked.reading, reading):
        own, fits = FileFacts(), False
        try:
            table = yield from read_like(content, name, attempt, result.table.reading, own)
            own.reading, fits = table.reading, has_features(table, result)
            assigned = yield from assign_table(result, table)
        except CoveyError as error:
            failures.append((fits, error, own))
        else:
            vars(found or FileFacts()).update(vars(own))
            return assigned
    # The reading that found the right columns has the true cause.
    _, failure, own = next((each for each in failures if each[0]), failures[-1])
    vars(found or FileFacts()).update(vars(own))
    raise failure


def assign_table(result: Result, table: Table) -> Work[Assignment]:
    _check_assignable(result)
    prepared = result.prepared
    table, taken = as_before(table, result)
    points = yield from encoded((yield from prepared.plan.apply(table, prepared.source)))
    if not len(points.rows):
        raise CoveyError(" ".join([f"No row of {table.name} can be assigned.", *points.notes]))
    rows = points.matrix
    if result.model.algorithm.models_blanks and prepared.recipe.kind == "mixed" and points.blank is not None:
        rows = np.where(points.blank, np.nan, rows)
    labels = yield from as_part(result.model.predict(prepared.dataset, rows), STAGE, 0, 0.5)
    far = yield from as_part(far_from_rows(prepared.dataset, result.labels, points.matrix), STAGE, 0.5, 1)
    far |= far_from_ranges(prepared, points)
    notes = [*_outcome(table, points, labels, far), *table.remarks, *taken, *points.notes]
    sizes = cluster_sizes(labels, result.model.k).tolist()
    return Assignment(points, labels, far, sizes, notes)


def _outcome(table: Table, points: Encoded, labels: Ints, unfamiliar: Flags) -> Iterator[str]:
    if len(table.findings.sheets) > 1:
        yield f"The new rows are those of the sheet {quoted(str(table.reading.sheet))}."
    if missed := int(np.count_nonzero(points.by_row(labels, NOISE) == NOISE)):
        yield f"{missed:,} of {counted(points.source.row_count, 'row')} got no cluster."
    if len(far := points.rows[unfamiliar]):
        examples = listed([quoted(name) for name in row_names(points.table, far[:3])], len(far))
        yield (
            f"{were(len(far), 'row')} marked unfamiliar, being unlike any seen before: {examples}. "
            "Up to 1 in 20 is usual. If there are more, check the units, or cluster again with the new rows."
        )


def _check_assignable(result: Result) -> None:
    if result.recipe.distance.precomputed:
        raise CoveyError(
            "These clusters were found from distances alone, so a new row cannot be measured against them. "
            "Cluster a matrix that holds the new rows too."
        )
