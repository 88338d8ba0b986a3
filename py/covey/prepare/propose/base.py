"""What a kind of table declares. Every answer is a proposal, which a choice of the user's overrules."""

from dataclasses import dataclass
from typing import Any, ClassVar

from covey.prepare.draft import Shaped
from covey.prepare.propose.evidence.statistics import Statistics
from covey.prepare.recipe.recipe import Recipe, RecipeValues
from covey.work import Work

Choices = dict[str, Any]
"""Values for some of the Recipe's fields."""


@dataclass(frozen=True)
class Offer:
    """Another way to read the table, one click away."""

    title: str
    change: RecipeValues
    """None stands for a choice that is to be left open again."""


class Kind:
    """The defaults propose nothing. Each `recipe` that it proposes for says only how the rows are shaped."""

    name: ClassVar[str]
    title: ClassVar[str]
    """Completes "Read as ..."."""
    help: ClassVar[str]
    """For the page's menu."""
    aside: ClassVar[str] = ""
    """Why it lets some features only describe the clusters."""
    figure: ClassVar[str | None] = None
    """The first figure, where the algorithm's usual one would say less."""
    ordered: ClassVar[bool] = False
    """Whether figures keep the columns in their order."""

    def recognises(self, stats: Statistics, recipe: Recipe) -> bool:
        """Whether the evidence is strong enough to read the table this way unasked."""
        return False

    def could_be(self, stats: Statistics, recipe: Recipe) -> bool:
        """Whether the evidence is strong enough to offer this reading."""
        return self.recognises(stats, recipe)

    def arrange(self, stats: Statistics, recipe: Recipe) -> Choices | Work[Choices]:
        """The choices that concern the file's own columns, such as their roles."""
        return {}

    def propose(self, stats: Statistics, recipe: Recipe, shaped: Shaped) -> Choices:
        """The choices that concern the reshaped table, such as its logs and scaling."""
        return {}

    def offers(self, recipe: Recipe) -> list[Offer]:
        """Other readings within this kind."""
        return []
