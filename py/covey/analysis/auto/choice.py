"""What Auto chose, and what else it found worth a look."""

from dataclasses import dataclass
from typing import Literal

from covey.arrays import Ints
from covey.prepare.recipe.values import RecipeValues
from covey.reprs import Brief

Reason = Literal["valleys", "fit", "stable", "given", "few"]
"""Valleys part the clusters. Or none do, and: ovals fit better than one cloud; this is the most stable
split; k was given, and this is the simplest method; the rows are too few or too alike to compare methods."""


@dataclass(frozen=True, eq=False)
class RunnerUp(Brief):
    title: str
    """Such as "k-means, 4 clusters"."""
    change: RecipeValues
    """`recipe.changed(change)` adopts it."""
    labels: Ints
    """For each of the choice's `points`: its cluster, from 0, or -1 for noise."""


@dataclass(frozen=True, eq=False)
class AutoChoice(Brief):
    reason: Reason
    sentence: str
    """What was chosen, and why."""
    change: RecipeValues
    """`recipe.changed(change)` pins it."""
    points: Ints
    """A sample of the points, rising, that is enough for a thumbnail."""
    runners_up: list[RunnerUp]
    """Best first. Each differs from the choice, and from the others."""
