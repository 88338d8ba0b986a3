"""The user's table with the columns that Covey adds, ready to be spelt as CSV or XLSX."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import count

import numpy as np

from covey.algorithms.base import Model
from covey.analysis.assign import Assignment
from covey.arrays import Floats, Ints
from covey.prepare.transform import Points
from covey.tables.cells import Cells
from covey.tables.table import Column
from covey.work import Progress, Work

STAGE = "Writing the table"
_BLOCK_CELLS, _FEWEST_ROWS, _MOST_ROWS = 100_000, 32, 10_000


@dataclass(frozen=True)
class Sheet:
    headings: Sequence[str]
    columns: Sequence[Column]
    separator: str = ","
    """The one that the user's spreadsheet expects in a CSV."""
    spare: int = 0
    """How many of the last columns only repeat the user's file, turned on its side."""

    @property
    def row_count(self) -> int:
        return len(self.columns[0].cells)

    def spell(
        self,
        spell_cells: Callable[[Column, slice], list[bytes]],
        write: Callable[[list[list[bytes]]], object],
    ) -> Work[None]:
        """Hands `write` one block of rows after another, as a list for each column."""
        step = min(max(_BLOCK_CELLS // len(self.columns), _FEWEST_ROWS), _MOST_ROWS)
        for start in range(0, self.row_count, step):
            block, progress = [], Progress(STAGE, start / self.row_count)
            for column in self.columns:
                block.append(spell_cells(column, slice(start, start + step)))
                yield progress
            write(block)


def cluster_names(names: Sequence[str], k: int) -> list[str]:
    """A cluster without a name goes by its number."""
    given = [*names[:k], *[""] * (k - len(names))]
    return [name if name.strip() else f"Cluster {number}" for number, name in enumerate(given, 1)]


def clustered_sheet(
    points: Points,
    labels: Ints,
    names: Sequence[str],
    confidence: Floats | None = None,
    model: Model | None = None,
    *,
    transposed: bool = False,
) -> Work[Sheet]:
    """`names` has one for each cluster; `labels` and `confidence` one for each point."""
    table = points.source
    separator = ";" if table.reading.separator == ";" and not transposed else ","
    added = []
    for column in _added_columns(points, labels, names, confidence, model):
        yield Progress(STAGE, 0)
        added.append(column)
    if any(column.decimal == "," for column in table.columns) and separator == ";":
        added = list(map(_with_decimal_comma, added))
    own = [column.name for column in table.columns] if transposed else table.headings
    # A transposed table can be wider than a spreadsheet shows, so there the clusters precede the numbers.
    at = sum(column.numbers is None for column in table.columns) if transposed else len(own)
    return Sheet(
        [*own[:at], *_unclashed([column.name for column in added], own), *own[at:]],
        [*table.columns[:at], *added, *table.columns[at:]],
        separator,
        len(own) - at,
    )


def assigned_sheet(assigned: Assignment, names: Sequence[str]) -> Work[Sheet]:
    named = cluster_names(names, len(assigned.sizes))
    return clustered_sheet(assigned.points, assigned.labels, named, transposed=assigned.transposed)


def _added_columns(
    points: Points, labels: Ints, names: Sequence[str], confidence: Floats | None, model: Model | None
) -> Iterator[Column]:
    def column(name: str, values: Sequence[str] | Floats | Ints, codes: Ints) -> Column:
        """Each row has the value that its code points to, or a blank for -1."""
        if not isinstance(values, np.ndarray):
            return Column(name, Cells.of([*values, ""])[codes], "category", "describe")
        cells = Cells.of([*map(str, values.tolist()), ""])[codes]
        return Column(name, cells, "number", "describe", np.append(values, np.nan)[codes])

    def by_row(codes: Ints | Floats) -> Ints:
        return points.by_row(codes.astype(np.int64), -1)

    clusters, reasons = by_row(labels), np.full(points.source.row_count, -1, np.int64)
    for code, group in enumerate(unclustered := points.unclustered(labels)):
        reasons[group.rows] = code
    yield column("cluster", np.arange(1, len(names) + 1), clusters)
    yield column("cluster_name", names, clusters)
    filled = points.filled_by_row
    yield column("filled_cells", np.arange(filled.max() + 1), filled)
    yield column("left_out", [group.reason for group in unclustered], reasons)
    if model and model.medoids is not None:
        yield column(
            "cluster_medoid", ["no", "yes"], by_row(np.isin(np.arange(len(labels)), model.medoids) * 1)
        )
    if model and model.membership is not None:
        for number, shares in enumerate(model.membership.T, 1):
            yield column(f"membership_{number}", np.arange(1001) / 1000, by_row(np.rint(shares * 1000)))
    if confidence is not None:
        from covey.assess.verdict import DOUBTFUL_BELOW

        # Rounded down, so that a doubtful row never shows the threshold itself.
        hundredths = np.nan_to_num(np.floor(confidence.clip(0, 1) * 100 + 1e-9), nan=-1)
        yield column("cluster_confidence", np.arange(101) / 100, by_row(hundredths))
        yield column("cluster_doubtful", ["no", "yes"], by_row((confidence < DOUBTFUL_BELOW) * 1))


def _with_decimal_comma(column: Column) -> Column:
    if column.numbers is None:
        return column
    return replace(
        column, cells=replace(column.cells, buffer=column.cells.buffer.replace(b".", b",")), decimal=","
    )


def _unclashed(added: list[str], own: Sequence[str]) -> list[str]:
    """All get the same ending, so that a table clustered twice shows which columns belong together."""
    taken = {name.strip().casefold() for name in own}
    endings = (f"_{turn}" if turn > 1 else "" for turn in count(1))
    ending = next(ending for ending in endings if taken.isdisjoint(name + ending for name in added))
    return [name + ending for name in added]
