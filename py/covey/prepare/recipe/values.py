"""The type of a Recipe on its way to or from a page."""

from collections.abc import Mapping
from typing import Annotated, Any

from covey.prepare.recipe.recipe import Recipe

RecipeValues = Annotated[Mapping[str, Any], Recipe]
"""Any of the Recipe's fields, as `Recipe.to_values` gives them. In TypeScript this is `Recipe`."""
