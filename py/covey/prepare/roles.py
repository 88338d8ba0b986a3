"""Gives each column the role that the Recipe asks for."""

from collections.abc import Collection, Iterable
from dataclasses import replace

import numpy as np

from covey.errors import CoveyError
from covey.prepare.recipe.recipe import Recipe
from covey.tables.table import Column, Role, Table
from covey.wording import nearest_hint, quoted, quoted_list


def named_in(recipe: Recipe) -> list[str]:
    """The columns whose roles it speaks of."""
    lists = (recipe.columns, recipe.roles, recipe.categories, (recipe.label, recipe.truth))
    return [name for names in lists for name in names or () if name is not None]


def require_names(names: Iterable[str], known: list[str]) -> None:
    present = set(known)
    for name in names:
        if name not in present:
            raise CoveyError(f"The table has no column {quoted(name)}.{nearest_hint(name, known)}")


def with_role(table: Table, names: Collection[str], role: Role) -> Table:
    columns = [replace(c, role=role) if c.name in names and c.role != role else c for c in table.columns]
    return replace(table, columns=columns)


def as_numbers(column: Column) -> Column:
    """A column of new rows, which held numbers before."""
    column.check()
    if column.numbers is not None:
        return column
    if not column.blank.all():
        example = quoted_list(column.texts(np.flatnonzero(~column.blank)[:1]))
        raise CoveyError(
            f"{quoted(column.name)} must hold numbers, as it did before, but here it has {example}."
        )
    return replace(column, kind="number", numbers=np.full(len(column.cells), np.nan))


def with_roles(table: Table, recipe: Recipe) -> Table:
    """A name that the table lacks is passed over."""
    names = set(named_in(recipe))
    present = {column.name for column in table.columns if column.name in names}
    asked = {name: role for name, role in (recipe.roles or {}).items() if name in present}
    exact = [name for name in recipe.columns or () if name in present]
    asked |= dict.fromkeys(exact, "feature")
    only = set(exact) if exact or recipe.columns == () else None
    for name, use in ((recipe.truth, "truth"), (recipe.label, "label")):
        if asked.get(name or "") == "feature" and (only is None or name in only):
            raise CoveyError(f"{quoted(name or '')} cannot be both a feature and the {use}. Choose one.")
    if recipe.label in present:
        asked = {name: "describe" if role == "label" else role for name, role in asked.items()}
        asked[recipe.label] = "label"
    for single in ("label", "picture"):
        if len(rivals := [name for name, role in asked.items() if role == single]) > 1:
            raise CoveyError(
                f"Only one column can be the {single}, but {quoted_list(rivals)} are. Choose one."
            )
    taken = {"label", "picture"} & set(asked.values())
    coded, columns = present.intersection(recipe.categories or ()), []
    for column in table.columns:
        if column.name in coded:
            column = replace(column, kind="category", numbers=None, fault=None)
        role, is_unlisted = asked.get(column.name, column.role), only is not None and column.name not in only
        if role == "feature" and (is_unlisted or column.name == recipe.truth):
            role = "describe"
        elif role in taken and column.name not in asked:
            role = "ignore"
        columns.append(column if role == column.role else replace(column, role=role))
    return replace(table, columns=columns)
