"""A category is one feature a level or, under Gower distance, one in all."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import Self

import numpy as np

from covey import limits
from covey.errors import CoveyError
from covey.prepare.draft import Draft, Feature, gather
from covey.prepare.numerics import tally
from covey.prepare.steps.base import BY_COLUMN, Step, Words
from covey.tables.grid import check_cells
from covey.tables.table import Table
from covey.wording import all_of, counted, quoted, quoted_list
from covey.work import Work

_MOST_LEVELS = 1000
# A category whose columns of 0s and 1s would pass this many cells gets them only for its commonest levels.
_MOST_LEVEL_CELLS, _KEPT_LEVELS = 4_000_000, 40


class OneHot(Step):
    levels: Mapping[str, Sequence[str]] = field(metadata=BY_COLUMN)
    """For each column, the levels that get a feature. Fitting finds them where there are none."""
    thinned: Sequence[str] = field(default=(), metadata=BY_COLUMN)
    """The columns in which some levels get none."""

    def fit(self, draft: Draft) -> Work[Self]:
        levels, thinned, rows, width = {}, [], draft.table.row_count, len(draft.used)
        for column in draft.columns(self.levels):
            name, (every, codes) = column.name, (yield from column.find_levels())
            most = _KEPT_LEVELS if len(every) * rows > _MOST_LEVEL_CELLS else len(every)
            commonest = np.sort(np.argsort(-tally(codes), kind="stable")[:most])
            levels[name] = self.levels[name] or [every[code] for code in commonest] or [""]
            width += len(levels[name])
            if len(every) > _MOST_LEVELS or rows * width > limits.current().cells:
                raise CoveyError(
                    f"{quoted(name)} has {len(every):,} different values, too many for a category that is a "
                    "feature. Let it describe the clusters instead."
                )
            if len(every) > len(levels[name]):
                thinned.append(name)
                draft.notes.append(
                    f"Only the {len(levels[name])} commonest of the {len(every):,} levels of {quoted(name)} "
                    "draw rows together, as the table is long. Gower distance uses them all."
                )
        return replace(self, levels=levels, thinned=thinned)

    def apply(self, draft: Draft) -> Work[None]:
        _note_levels(
            draft, {name: levels for name, levels in self.levels.items() if name not in self.thinned}
        )
        features = [Feature(name, level) for name, levels in self.levels.items() for level in levels]
        check_cells(len(features) * draft.table.row_count)
        draft.add(features, (yield from gather(draft.table, features)))

    def describe(self, draft: Draft) -> Words:
        encoded = f"Each category ({all_of(list(self.levels))}) was one-hot encoded and scaled"
        thinned = [f"Of {all_of(self.thinned)}, only the {_KEPT_LEVELS} commonest levels were encoded."]
        return Words([f"{encoded} to count as one column.", *(thinned if self.thinned else ())])

    def for_rows(self, table: Table) -> Self:
        levels = {}
        for column in (column for column in table.columns if column.name in self.levels):
            seen, own = set(column.levels()[0]), enumerate(self.levels[column.name])
            levels[column.name] = [level if level in seen else f"({place})" for place, level in own]
        return replace(self, levels=levels)


class Codes(Step):
    levels: Mapping[str, Sequence[str]] = field(metadata=BY_COLUMN)
    """For each column, its levels in the order of their codes."""

    def fit(self, draft: Draft) -> Self:
        return self.for_rows(draft.table)

    def apply(self, draft: Draft) -> Work[None]:
        _note_levels(draft, self.levels)
        lines = []
        for column in draft.columns(self.levels):
            known = {level: code for code, level in enumerate(self.levels[column.name])}
            levels, codes = yield from column.find_levels()
            lines.append(np.array([*(known.get(level, len(known)) for level in levels), np.nan])[codes])
        draft.add([Feature(name, coded=True) for name in self.levels], np.array(lines))

    def for_rows(self, table: Table) -> Self:
        return replace(self, levels={c.name: c.levels()[0] for c in table.columns if c.name in self.levels})


def _note_levels(draft: Draft, known: Mapping[str, Sequence[str]]) -> None:
    for column in draft.columns(known):
        name, levels, old = quoted(column.name), column.levels()[0], set(known[column.name])
        if new := [level for level in levels if level not in old]:
            found = f"{counted(len(new), 'new level')} ({quoted_list(new)})"
            draft.notes.append(f"{name} has {found}, taken to be equally unlike each old one.")
        elif not draft.is_new and len(levels) > max(10, len(column.cells) / 2):
            draft.notes.append(f"Few rows share a value of {name}, so there is little there to group by.")
