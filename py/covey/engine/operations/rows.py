"""The table of rows under the figure, and Find."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from covey.arrays import Floats, Ints
from covey.engine.engine import operation
from covey.engine.stages import Data, result_for
from covey.labels import NOISE
from covey.prepare.draft import row_names
from covey.prepare.prepare import Prepared
from covey.prepare.recipe.recipe import RecipeValues
from covey.tables.table import Column
from covey.wording import counted, quoted
from covey.work import Work, as_part, in_parts

_SORTING = "Sorting the rows"
_SAME, _STARTS, _CONTAINS, _LACKS = range(4)


@dataclass(frozen=True)
class RowWindow:
    cells: list[list[str]]
    """Row by row, the cells of the columns asked for."""
    reasons: list[str | None]
    """Why each row was left out, if it was."""


@dataclass(frozen=True)
class Found:
    points: Ints
    """The whole name first, then names that start with the text, then those that contain it."""
    note: str | None
    """On the matching rows that were left out."""
    columns: Sequence[str] = ()
    """The features that match, in the same order, in place of rows that match less well."""


@operation
def window(data: Data, recipe: RecipeValues, rows: Ints, columns: Sequence[int]) -> Work[RowWindow]:
    prepared = (yield from result_for(data, recipe)).prepared
    texts = [prepared.table.columns[column].texts(rows) for column in columns]
    return RowWindow(
        [[column[row] for column in texts] for row in range(len(rows))], _reasons(prepared, rows)
    )


@operation
def order(
    data: Data, recipe: RecipeValues, by: int | Literal["row", "cluster", "confidence"], falling: bool
) -> Work[Ints]:
    """All the rows, sorted. Blanks come last either way, and ties keep their order."""
    result = yield from result_for(data, recipe)
    table, rows = result.prepared.table, result.prepared.rows
    keys = np.full(table.row_count, np.nan)
    if isinstance(by, int):
        keys = yield from _sort_keys(table.columns[by])
    elif by == "row":
        keys[:] = np.arange(table.row_count)
    elif by == "cluster":
        keys[rows] = np.where(result.labels == NOISE, result.model.k, result.labels)
    else:
        from covey.engine.operations.assess import verdict

        confidence = (yield from as_part(verdict(data, recipe), _SORTING, 0, 1)).confidence
        keys[rows] = np.nan if confidence is None else confidence
    return np.argsort(-keys if falling else keys, kind="stable")


@operation
def find(data: Data, recipe: RecipeValues, text: str, columns: bool = False) -> Work[Found]:
    """The rows whose name, or clustered text, contains `text`, whatever the case; or else such `columns`."""
    prepared = (yield from result_for(data, recipe)).prepared
    table, wanted = prepared.table, text.casefold()
    ranks = np.empty(table.row_count, np.int8)

    def rank(name: str) -> int:
        if wanted not in name:
            return _LACKS
        return _SAME if name.strip() == wanted else _STARTS if name.startswith(wanted) else _CONTAINS

    def rank_names(part: slice) -> None:
        names = row_names(table, np.arange(part.start, part.stop))
        searched = [names, *(column.texts(part) for column in prepared.texts)]
        ranks[part] = np.min([[rank(each.casefold()) for each in cells] for cells in searched], axis=0)

    yield from in_parts(len(ranks), 8, rank_names, "Searching")
    named = {each.column: rank(each.column.casefold()) for each in prepared.features if columns}
    if min(named.values(), default=_LACKS) < ranks.min():
        found = sorted((name for name in named if named[name] < _LACKS), key=named.__getitem__)
        return Found(np.empty(0, np.int64), None, found)
    rows = np.argsort(ranks, kind="stable")[: np.count_nonzero(ranks < _LACKS)]
    is_point = np.isin(rows, prepared.rows)
    note = None
    if len(absent := rows[~is_point]):
        (name,), (reason,) = row_names(table, absent[:1]), _reasons(prepared, absent[:1])
        others = f" So {'was' if len(absent) == 2 else 'were'} {counted(len(absent) - 1, 'other')}."
        note = f"{quoted(name)} was left out ({reason}).{others if len(absent) > 1 else ''}"
    return Found(np.searchsorted(prepared.rows, rows[is_point]), note)


def _reasons(prepared: Prepared, rows: Ints) -> list[str | None]:
    reasons = np.full(len(rows), None, object)
    for group in prepared.left_out:
        reasons[group.rows.take(np.searchsorted(group.rows, rows), mode="clip") == rows] = group.reason
    return list(reasons.tolist())


def _sort_keys(column: Column) -> Work[Floats]:
    """NaN for a blank."""
    if column.numbers is not None:
        return column.numbers
    levels, codes = yield from column.find_levels()
    places = np.full(len(levels) + 1, np.nan)
    places[sorted(range(len(levels)), key=lambda level: levels[level].casefold())] = np.arange(len(levels))
    return places[codes]
