"""One change on its way through the steps that carry the other choices across it."""

from dataclasses import dataclass, field
from typing import Any

from covey.engine.stages import Data, Subject
from covey.prepare.recipe.recipe import RecipeValues


@dataclass
class Change:
    """Each step alters these fields, but for `before` and `named`."""

    before: Subject
    """What the choices that were not named still refer to."""
    named: frozenset[str]
    """The fields of the Recipe and the Display that the user set. These stand."""
    data: Data
    recipe: dict[str, Any]
    display: dict[str, Any]
    earlier: list[RecipeValues]
    """Recipes that the user may return to: the last of each algorithm, and of each wider selection."""
    lost: list[str] = field(default_factory=list)
    """What the user had made by hand, and had to go."""

    def alters(self, *fields: str) -> bool:
        return any((self.recipe.get(f) or None) != (self.before["recipe"].get(f) or None) for f in fields)

    def choose(self, name: str, value: object) -> None:
        """An empty value leaves the choice open."""
        self.recipe.pop(name, None)
        self.recipe |= {name: value} if value else {}

    def drop(self, *fields: str, loss: str | None = None) -> None:
        """Leaves these choices open again. `loss` words that, if the user is to be told."""
        for values in (self.recipe, self.display):
            for name in values.keys() & set(fields) - self.named:
                del values[name]
                if loss and loss not in self.lost:
                    self.lost.append(loss)

    def forget_other_selections(self) -> None:
        self.earlier = [each for each in self.earlier if each.get("only") == self.recipe.get("only")]
