"""A category is one feature a level or, under Gower distance, one in all."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import field, replace
from typing import Self

import numpy as np

from covey import limits
from covey.errors import CoveyError
from covey.prepare.draft import Draft, Feature, gather
from covey.prepare.notes import all_of
from covey.prepare.steps.base import BY_COLUMN, Step, Words
from covey.tables.grid import check_cells
from covey.tables.table import Column, Table
from covey.wording import counted, quoted, quoted_list, shortened
from covey.work import Work

_MOST_LEVELS = 1000
# A category whose columns of 0s and 1s would pass this many cells gets them only for its commonest levels.
_MOST_LEVEL_CELLS, _KEPT_LEVELS = 4_000_000, 40


class OneHot(Step):
    levels: Mapping[str, Sequence[str]] = field(metadata=BY_COLUMN)
    """For each column, the levels that get a feature. Fitting finds them where there are none."""
    rare: Mapping[str, Sequence[str]] = field(default_factory=dict, metadata=BY_COLUMN)
    """Those that get none."""

    def fit(self, draft: Draft) -> Work[Self]:
        yield from ()
        levels, rare, rows, width = {}, {}, draft.table.row_count, len(draft.used)
        columns = draft.columns(self.levels)
        draft.notes += _notes(columns)
        for column in columns:
            name, every = column.name, column.levels()[0]
            is_long = len(every) * rows > _MOST_LEVEL_CELLS
            levels[name] = self.levels[name] or (_commonest(column) if is_long else every) or [""]
            width += len(levels[name])
            if len(every) > _MOST_LEVELS or rows * width > limits.current().cells:
                raise CoveyError(
                    f"{quoted(name)} has {len(every):,} different values, too many for a category that is a "
                    "feature. Let it describe the clusters instead."
                )
            if others := [level for level in every if level not in levels[name]]:
                rare[name] = others
                draft.notes.append(
                    f"Only the {len(levels[name])} commonest of the {len(every):,} levels of {quoted(name)} "
                    "draw rows together, as the table is long. Gower distance, in a tree or k-medoids, uses "
                    "them all."
                )
        return replace(self, levels=levels, rare=rare)

    def apply(self, draft: Draft) -> Work[None]:
        for column in draft.columns(self.levels) if draft.is_new else ():
            draft.notes += _new_levels(column, {*self.levels[column.name], *self.rare.get(column.name, ())})
        features = [Feature(name, level) for name, levels in self.levels.items() for level in levels]
        check_cells(len(features) * draft.table.row_count)
        draft.add(features, (yield from gather(draft.table, features)))

    def describe(self, draft: Draft) -> Words:
        thinned = (
            f"Only the {len(self.levels[name])} commonest levels of {shortened(name)} were encoded."
            for name in self.rare
        )
        encoded = f"Each category ({all_of(list(self.levels))}) was one-hot encoded and scaled"
        return Words([f"{encoded} to count as one column.", *thinned])

    def for_rows(self, table: Table) -> Self:
        seen = {
            column.name: set(column.levels()[0]) for column in table.columns if column.name in self.levels
        }
        levels = {
            name: [level if level in seen[name] else f"({place})" for place, level in enumerate(levels)]
            for name, levels in self.levels.items()
        }
        rare = {
            name: [level for level in levels if level in seen[name]] for name, levels in self.rare.items()
        }
        return replace(self, levels=levels, rare=rare)


class Codes(Step):
    levels: Mapping[str, Sequence[str]] = field(metadata=BY_COLUMN)
    """For each column, its levels in the order of their codes."""

    def fit(self, draft: Draft) -> Work[Self]:
        yield from ()
        columns = draft.columns(self.levels)
        draft.notes += _notes(columns)
        return replace(self, levels={column.name: column.levels()[0] for column in columns})

    def apply(self, draft: Draft) -> Work[None]:
        lines = []
        for column in draft.columns(self.levels):
            known = {level: code for code, level in enumerate(self.levels[column.name])}
            levels, codes = yield from column.find_levels()
            lines.append(np.array([*(known.get(level, len(known)) for level in levels), np.nan])[codes])
            draft.notes += _new_levels(column, known)
        draft.add([Feature(name, coded=True) for name in self.levels], np.array(lines))

    def for_rows(self, table: Table) -> Self:
        return replace(self, levels={c.name: c.levels()[0] for c in table.columns if c.name in self.levels})


def _commonest(category: Column) -> list[str]:
    levels, codes = category.levels()
    counts = np.bincount(codes[codes >= 0].astype(np.intp), minlength=len(levels))
    return [levels[code] for code in np.sort(np.argsort(-counts, kind="stable")[:_KEPT_LEVELS])]


def _notes(columns: Sequence[Column]) -> list[str]:
    names, subject = [column.name for column in columns], "are categories" if columns[1:] else "is a category"
    notes = [
        f"{quoted_list(names)} {subject}: two rows either match or differ, and that counts as one column."
    ]
    if varied := [c.name for c in columns if len(c.levels()[0]) > max(10, len(c.cells) / 2)]:
        notes.append(
            f"Few rows share a value of {quoted_list(varied)}, so there is little there to group by."
        )
    return notes


def _new_levels(column: Column, known: Collection[str]) -> list[str]:
    if not (new := [level for level in column.levels()[0] if level not in known]):
        return []
    return [
        f"{quoted(column.name)} has {counted(len(new), 'new level')} ({quoted_list(new)}), "
        "taken to be equally unlike each old one."
    ]
