"""Keeps a Recipe usable when its table changes under it, or when it does not fit at all."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, fields

from covey.engine.operation import operation
from covey.engine.requests import Data, Subject
from covey.engine.stages import result_for, table_for
from covey.errors import CoveyError
from covey.prepare.recipe.column_choices import named_columns, with_columns_renamed
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.recipe.values import RecipeValues
from covey.prepare.shaping import settle_kind, shape
from covey.tables.table import Reading
from covey.wording import listed, quoted_list
from covey.work import Work


@dataclass(frozen=True)
class CarriedRecipe:
    recipe: RecipeValues
    renamed: dict[str, str]
    note: str | None
    """On the choices that were dropped."""


@dataclass(frozen=True)
class RepairedRecipe:
    recipe: RecipeValues
    dropped: str
    """Completes "Go on without ..."."""


@operation
def carry(data: Data, recipe: RecipeValues, before: Subject, shown: list[str]) -> Work[CarriedRecipe]:
    """Follows the columns that `recipe` and `shown` name from the table of `before` to this one.

    One that has only changed its name, by an edit or another encoding, is known by its place in the file.
    """
    chosen = named_columns(recipe)
    present = yield from _column_names(data, recipe, [*chosen, *shown])
    missing, renamed = [name for name in [*chosen, *shown] if name not in present], {}
    places_hold = data["file"] == before["data"]["file"] and all(
        recipe.get(field) == before["recipe"].get(field) for field in ("sheet", "separator", "transpose")
    )
    if missing and places_hold:
        with suppress(CoveyError):
            old = yield from _column_names({**before["data"], "annotations": []}, before["recipe"], missing)
            new = yield from _column_names({**data, "annotations": []}, recipe, missing)
            successors = {place: name for name, place in new.items() if name not in old}
            renamed = {name: successors[old[name]] for name in missing if old.get(name) in successors}
    lost = [name for name in chosen if name not in present and name not in renamed]
    note = f"The table no longer has {quoted_list(lost)}. The other choices stand." if lost else None
    return CarriedRecipe(with_columns_renamed(recipe, {**dict.fromkeys(lost), **renamed}), renamed, note)


@operation
def repair(data: Data, recipe: RecipeValues) -> Work[RepairedRecipe | None]:
    """As much of a refused Recipe as gives a result. None if the fault is in the table."""
    valid = {field: value for field, value in recipe.items() if _is_valid({field: value})}
    unknown: list[str] = []
    with suppress(CoveyError):
        present = yield from _column_names(data, valid, named_columns(valid))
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


def _column_names(data: Data, recipe: RecipeValues, wanted: list[str]) -> Work[dict[str, tuple[bool, int]]]:
    """The names that a Recipe may use, each with its place and whether that is in the reshaped table."""
    table = yield from table_for(data, recipe)
    places = {column.name: (False, place) for place, column in enumerate(table.columns)}
    if all(name in places for name in wanted):
        return places
    # A transposed table, or a long one made wide, has columns of its own.
    absent = dict.fromkeys(name for name in named_columns(recipe) if name not in places)
    with suppress(CoveyError):
        settled, _ = yield from settle_kind(table, Recipe.from_values(with_columns_renamed(recipe, absent)))
        reshaped = (yield from shape(table, settled)).table
        places = {column.name: (True, place) for place, column in enumerate(reshaped.columns)} | places
    return places
