"""How the file was read, and its cells, for the page to check and edit."""

from contextlib import suppress
from dataclasses import dataclass, replace

import numpy as np

from covey.arrays import Ints
from covey.engine.engine import operation
from covey.engine.stages import Data, table_for
from covey.errors import CoveyError
from covey.prepare.propose.proposal import with_proposed_columns
from covey.prepare.recipe.column_choices import named_columns, with_columns_renamed
from covey.prepare.recipe.recipe import Recipe, RecipeValues
from covey.prepare.roles import with_roles
from covey.tables.edits import row_lines
from covey.tables.layout.skipped import Use
from covey.tables.read import read_bytes
from covey.tables.table import ColumnType, FileFacts, Role, Table
from covey.work import Work

_FAULTS_SHOWN = 3


@dataclass(frozen=True)
class PreviewColumn:
    name: str
    role: Role
    """With the Recipe's corrections."""
    kind: ColumnType
    missing: int


@dataclass(frozen=True)
class Fault:
    """A cell that stops its column from being clustered."""

    column: int
    row: int
    message: str
    stray: bool
    """True for a word among numbers; false for a number that could be read in two ways."""


@dataclass(frozen=True)
class PreviewTable:
    """The table as read and edited, before any transposing."""

    row_count: int
    columns: list[PreviewColumn]
    is_distances: bool
    faults: list[Fault]
    notes: list[str]
    rows_above: Ints
    """For each skipped line, how many rows come before it."""
    lines: Ints
    """What edits know each row by."""


@dataclass
class Preview(FileFacts):
    table: PreviewTable | None = None
    problem: str | None = None
    """Why there is no table."""


@dataclass(frozen=True)
class SkippedLine:
    line: int
    last_line: int
    """Later than `line` for a run of empty lines."""
    is_annotation: bool
    reason: str
    texts: list[str] | None
    """Under each column that was asked for, unless the line does not fit the columns."""
    text: str


@dataclass(frozen=True)
class CellWindow:
    texts: list[list[str]]
    """Column by column."""
    strays: list[list[int]]
    """For each column, the rows that hold a word among its numbers."""
    left_out: list[int]
    set_aside: list[str | None]
    """For each row, why reading left it out, if it did."""
    skipped: list[SkippedLine]


@operation
def preview(data: Data, recipe: RecipeValues) -> Work[Preview]:
    """Answers even when the file cannot be read, with what is known that helps to correct that."""
    try:
        table = yield from table_for(data, recipe)
    except CoveyError as error:
        found = Preview(problem=str(error))
        with suppress(CoveyError):
            reading = Recipe.from_values(recipe).reading
            yield from read_bytes(data["file"].content, data["file"].name, reading, found)
        return found
    table = yield from _with_roles(table, recipe)
    columns = [PreviewColumn(c.name, c.role, c.kind, c.missing) for c in table.columns]
    faults = [
        Fault(place, c.fault_row, c.fault, c.is_stray(c.fault_row))
        for place, c in enumerate(table.columns)
        if c.fault and c.role == "feature"
    ]
    shown = PreviewTable(
        table.row_count,
        columns,
        table.is_distances,
        faults[:_FAULTS_SHOWN],
        table.notes,
        _rows_above(table),
        row_lines(table),
    )
    return Preview(**vars(replace(table.findings, reading=table.reading)), table=shown)


@operation
def cells(
    data: Data,
    recipe: RecipeValues,
    rows: tuple[int, int],
    columns: tuple[int, int],
    skipped: tuple[int, int] = (0, 0),
) -> Work[CellWindow]:
    """`rows`, `columns` and `skipped` lines are each a start and a stop, which may lie past the end."""
    table = yield from table_for(data, recipe)
    shown, wanted = range(table.row_count)[slice(*rows)], table.columns[slice(*columns)]
    return CellWindow(
        texts=[column.texts(shown) for column in wanted],
        strays=[[row for row in shown if column.is_stray(row)] for column in wanted],
        left_out=[row for row in shown if row in table.left_out],
        set_aside=[next((why for why, own in table.set_aside.items() if row in own), None) for row in shown],
        skipped=_skipped_lines(table, slice(*skipped), slice(*columns)),
    )


def _rows_above(table: Table) -> Ints:
    if not (origin := table.origin) or origin.skipped is None or origin.lines is None:
        return np.zeros(0, np.int64)
    firsts, _ = origin.skipped.listed(table.row_count)
    return np.searchsorted(origin.lines, origin.skipped.lines[firsts]).astype(np.int64)


def _skipped_lines(table: Table, wanted: slice, columns: slice) -> list[SkippedLine]:
    if not table.origin or (skipped := table.origin.skipped) is None:
        return []
    places, found = list(table.origin.places), []
    for first, last in zip(*(each[wanted] for each in skipped.listed(table.row_count)), strict=True):
        line = skipped.cells[first]
        filled = np.count_nonzero(line.lengths)
        fits = filled == np.count_nonzero(line[places].lengths) and line[places[1:]].lengths.any()
        found.append(
            SkippedLine(
                line=int(skipped.lines[first]),
                last_line=int(skipped.lines[last]),
                is_annotation=bool(skipped.uses[first] == Use.ANNOTATION),
                reason=skipped.reason(first),
                texts=line[places[columns]].texts() if fits else None,
                text=skipped.text(first),
            )
        )
    return found


def _with_roles(table: Table, recipe: RecipeValues) -> Work[Table]:
    """Names that the table lacks are ignored: after a change of reading, they must not block the preview."""
    absent = dict.fromkeys(name for name in named_columns(recipe) if name not in table.named)
    chosen = Recipe.from_values(with_columns_renamed(recipe, absent))
    try:
        return with_roles(
            table, chosen if table.is_distances else (yield from with_proposed_columns(table, chosen))[0]
        )
    except CoveyError:  # Clustering reports the clash, and here is where the user resolves it.
        return table
