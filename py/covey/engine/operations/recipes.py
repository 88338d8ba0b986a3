"""Keeps the user's choices usable after a change, or when they do not fit at all."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, fields
from typing import cast

from covey.analysis.figures.display import Display
from covey.engine.carry.change import Change
from covey.engine.carry.method import carry_clusters, carry_method
from covey.engine.carry.table import carry_table, column_names
from covey.engine.engine import operation
from covey.engine.stages import Data, Edit, Subject, result_for
from covey.errors import CoveyError
from covey.prepare.recipe.column_choices import named_columns, with_columns_renamed
from covey.prepare.recipe.recipe import CHOICES, Recipe, RecipeValues
from covey.tables.table import Reading
from covey.wording import listed, quoted_list
from covey.work import Work


@dataclass(frozen=True)
class Carried:
    recipe: RecipeValues
    display: Display
    earlier: list[RecipeValues]
    edits: list[Edit] | None
    """None if they all stand."""
    note: str | None
    """On what was made by hand and had to go."""


@dataclass(frozen=True)
class RepairedRecipe:
    recipe: RecipeValues
    dropped: str
    """Completes "Go on without ..."."""


@operation
def carry(
    data: Data,
    recipe: RecipeValues,
    display: Display,
    earlier: list[RecipeValues],
    before: Subject,
    named: list[str],
) -> Work[Carried]:
    """Keeps each choice that was made for `before` for as long as it means something.

    `named` are the fields of `recipe` and `display` that the user has set since. After a refusal the
    page keeps `before`, so a slip that is then mended costs nothing.
    """
    change = Change(before, frozenset(named), data, dict(recipe), dict(display), list(earlier))
    carry_method(change)
    stages = {CHOICES[name].stage for name in named if name in CHOICES}
    if data != before["data"] or stages & {"read", "prepare"}:
        yield from carry_table(change)
    yield from carry_clusters(change)
    note = f"That change dropped {listed(change.lost)}." if change.lost else None
    edits = None if change.data is data else change.data["edits"]
    return Carried(change.recipe, cast(Display, change.display), change.earlier, edits, note)


@operation
def repair(data: Data, recipe: RecipeValues) -> Work[RepairedRecipe | None]:
    """As much of a refused Recipe as gives a result. None if the fault is in the table."""
    valid = {field: value for field, value in recipe.items() if _is_valid({field: value})}
    unknown: list[str] = []
    with suppress(CoveyError):
        present = yield from column_names(data, valid, named_columns(valid))
        unknown = [name for name in named_columns(valid) if name not in present]
    fitting = with_columns_renamed(valid, dict.fromkeys(unknown))
    for dropped in _suspects(fitting, has_edits=bool(data.get("edits"))):
        candidate = {field: value for field, value in fitting.items() if field not in dropped}
        with suppress(CoveyError):
            yield from result_for(data, candidate)
            parts = [f"the choice of {field}" for field in recipe if field not in valid or field in dropped]
            if len(parts) > 2:
                parts = ["these choices"]
            if unknown:
                parts.append(quoted_list(unknown))
            return RepairedRecipe(candidate, listed(parts)) if parts else None
    return None


def _suspects(recipe: RecipeValues, has_edits: bool) -> Iterator[set[str]]:
    """Sets of fields to do without, the smallest first. Edits are tied to the way the file is read."""
    fixed = {field.name for field in fields(Reading)} if has_edits else set()
    # Nearly any refusal goes away with the algorithm, but it is the choice that the user would miss most.
    free = sorted((field for field in recipe if field not in fixed), key=lambda field: field == "algorithm")
    yield set()
    yield from ({field} for field in free)
    yield set(free)


def _is_valid(recipe: RecipeValues) -> bool:
    with suppress(CoveyError):
        return bool(Recipe.from_values(recipe))
    return False
