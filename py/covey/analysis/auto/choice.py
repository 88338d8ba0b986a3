"""What Auto chose, and what else it found worth a look."""

from dataclasses import dataclass
from typing import Literal

from covey.prepare.recipe.recipe import RecipeValues
from covey.reprs import Brief

AutoReason = Literal["valleys", "stable", "given", "few"]
"""Gaps part the clusters. Or none do, and: this split has the most support; it has the most for the k that
was given; the rows are too few or too alike to compare methods."""


@dataclass(frozen=True, eq=False)
class RunnerUp(Brief):
    title: str
    """Such as "k-means, 4 clusters"."""
    k: int
    change: RecipeValues
    """`recipe.changed(change)` adopts it."""


@dataclass(frozen=True, eq=False)
class AutoChoice(Brief):
    reason: AutoReason
    sentence: str
    """What was chosen, and why."""
    change: RecipeValues
    """`recipe.changed(change)` pins it."""
    runners_up: list[RunnerUp]
    """Coarsest first. Each differs from the choice, and from the others."""
