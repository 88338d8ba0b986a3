"""Which columns are clustered."""

from collections.abc import Mapping, Sequence
from dataclasses import field, replace
from typing import Self

import numpy as np

from covey.errors import CoveyError
from covey.prepare.draft import Draft, Feature, gather
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.roles import as_numbers, named_in, with_role, with_roles
from covey.prepare.steps.base import BY_COLUMN, Step
from covey.tables.table import Column, Role
from covey.wording import quoted_list
from covey.work import PREPARING, Progress, Work


class Roles(Step):
    """The Recipe's fields of the same names. A name that the table lacks is passed over."""

    roles: Mapping[str, Role] | None = None
    columns: Sequence[str] | None = None
    categories: Sequence[str] | None = None
    label: str | None = None
    truth: str | None = None
    binds: bool = False
    """Whether new rows get these features and no others. Where the columns are the points, they do not."""
    numeric: Mapping[str, bool] = field(default_factory=dict)
    """If so, whether each feature held numbers."""
    is_spent = True

    @property
    def _recipe(self) -> Recipe:
        named = {"columns": self.columns, "categories": self.categories, "label": self.label}
        return Recipe.from_values(named | {"roles": self.roles, "truth": self.truth})

    def fit(self, draft: Draft) -> Self:
        columns = with_roles(draft.table, self._recipe).columns if self.binds else ()
        return replace(self, numeric={c.name: c.numbers is not None for c in columns if c.role == "feature"})

    def apply(self, draft: Draft) -> None:
        shaped, table = draft.shaped, draft.table
        if not draft.is_new:
            table = with_roles(table, self._recipe)
        elif self.binds:
            table = replace(table, columns=list(map(self._as_before, table.columns)))
        source = table if shaped.source is shaped.table else shaped.source
        draft.shaped = replace(shaped, table=table, source=source)

    def _as_before(self, column: Column) -> Column:
        if column.name not in self.numeric:
            return replace(column, role="describe") if column.role == "feature" else column
        column = as_numbers(column) if self.numeric[column.name] else column
        return column if column.role == "feature" else replace(column, role="feature")


def roles_of(recipe: Recipe, *, but: Sequence[str] = (), binds: bool = False) -> Roles:
    """What the Recipe says of every column `but` these. One of weight 0 only describes."""
    named = {*named_in(recipe), *(recipe.weights or ())}.difference(but)
    idle = [name for name, weight in (recipe.weights or {}).items() if weight == 0]
    roles: dict[str, Role] = {**(recipe.roles or {}), **dict.fromkeys(idle, "describe")}
    listed = [name for name in recipe.columns or () if name in named]
    return Roles(
        {name: role for name, role in roles.items() if name in named},
        [name for name in listed if name not in idle] if listed or recipe.columns == () else None,
        [name for name in recipe.categories or () if name in named],
        recipe.label if recipe.label in named else None,
        recipe.truth if recipe.truth in named else None,
        binds,
    )


class UseColumns(Step):
    """Settles the features: all but the mostly blank ones that were not `asked` for."""

    asked: Sequence[str] = field(default=(), metadata=BY_COLUMN)
    used: Sequence[str] = field(default=(), metadata=BY_COLUMN)

    def fit(self, draft: Draft) -> Work[Self]:
        asked, sparse = set(self.asked), list[str]()
        columns = [column for column in draft.table.columns if column.role == "feature"]
        rows = slice(None) if len(draft.rows) == draft.table.row_count else draft.rows
        for column in columns:
            column.check()
            blanks = np.count_nonzero((yield from column.find_blank())[rows])
            if column.name not in asked and 2 * blanks > len(draft.rows):
                sparse.append(column.name)
            yield Progress(PREPARING, 0)
            if column.numbers is None:
                yield from column.find_levels()
        ending = "are over half blank, so they are" if sparse[1:] else "is more than half blank, so it is"
        notes = [f"{quoted_list(sparse)} {ending} not used."] if sparse else []
        if len(sparse) == len(columns):
            cause = notes[0] if notes else "Each column is unticked, or looks like names, IDs or dates."
            raise CoveyError(f"No column is left to cluster by. {cause} Choose at least one feature.")
        draft.notes += notes
        unused = set(sparse)
        return replace(self, asked=(), used=[column.name for column in columns if column.name not in unused])

    def apply(self, draft: Draft) -> None:
        draft.used, shaped = self.used, draft.shaped
        used = {column.name for column in draft.columns(self.used)}
        unused = {column.name for column in draft.table.columns if column.role == "feature"} - used
        table = with_role(with_role(draft.table, unused, "describe"), used, "feature")
        # A sample's depth is a matter of all its counts, whether they are clustered on or not.
        source = shaped.source if shaped.by_depth else with_role(shaped.source, unused, "describe")
        draft.shaped = replace(shaped, table=table, source=source)


class Numbers(Step):
    """A column of numbers is one feature."""

    columns: Sequence[str] = field(metadata=BY_COLUMN)

    def apply(self, draft: Draft) -> Work[None]:
        table = replace(draft.table, columns=list(map(as_numbers, draft.columns(self.columns))))
        if features := list(map(Feature, self.columns)):
            draft.add(features, (yield from gather(table, features)))
