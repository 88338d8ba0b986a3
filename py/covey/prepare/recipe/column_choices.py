"""The choices that name columns, and what becomes of them when the columns change."""

from collections.abc import Mapping
from typing import Any

from covey.prepare.recipe.recipe import CHOICES, RecipeValues

COLUMN_FIELDS = [name for name, choice in CHOICES.items() if choice.names_columns]


def named_columns(recipe: RecipeValues) -> list[str]:
    """Every column that the Recipe mentions, once each."""
    return list(dict.fromkeys(name for field in COLUMN_FIELDS for name in _names_in(recipe.get(field))))


def with_columns_renamed(recipe: RecipeValues, renamed: Mapping[str, str | None]) -> dict[str, Any]:
    """The Recipe with each column under its new name, and without those whose new name is None."""
    changed = dict(recipe)
    for field in COLUMN_FIELDS:
        if not (names := _names_in(value := recipe.get(field))):
            continue
        kept = {name: new for name in names if (new := renamed.get(name, name)) is not None}
        if not kept:
            del changed[field]
        elif isinstance(value, Mapping):
            changed[field] = {new: value[name] for name, new in kept.items()}
        else:
            changed[field] = kept[value] if isinstance(value, str) else list(kept.values())
    return changed


def _names_in(value: object) -> list[str]:
    if isinstance(value, str):
        return [value]
    return list(value) if isinstance(value, list | tuple | Mapping) else []
