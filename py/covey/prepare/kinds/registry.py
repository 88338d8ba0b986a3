"""The kinds in the order in which they are tried, and how a proposal joins the user's choices."""

from dataclasses import replace

from covey.prepare.kinds.base import Choices, Kind
from covey.prepare.kinds.counts import Counts
from covey.prepare.kinds.evidence.statistics import Statistics
from covey.prepare.kinds.measurements import Measurements
from covey.prepare.kinds.pairs import Pairs
from covey.prepare.kinds.places import Places
from covey.prepare.kinds.plain import Plain
from covey.prepare.kinds.series import Series
from covey.prepare.kinds.survey import Survey
from covey.prepare.recipe.recipe import Recipe

KINDS: dict[str, Kind] = {
    kind.name: kind for kind in (Pairs(), Counts(), Series(), Survey(), Places(), Measurements(), Plain())
}


def kind_of(recipe: Recipe) -> Kind:
    """For a Recipe whose defaults are filled in."""
    return KINDS[recipe.kind or Plain.name]


def recognise(stats: Statistics, recipe: Recipe) -> Kind:
    """The first kind for which the evidence is enough."""
    return next(kind for kind in KINDS.values() if kind.recognises(stats, recipe))


def with_proposal(recipe: Recipe, choices: Choices) -> Recipe:
    """`recipe`, with `choices` wherever it leaves room for them."""
    taken = {name: value for name, value in choices.items() if getattr(recipe, name) is None}
    if choices.get("weights"):
        taken["weights"] = choices["weights"] | dict(recipe.weights or {})
    if choices.get("categories"):
        taken["categories"] = [*(recipe.categories or ()), *choices["categories"]]
    return replace(recipe, **taken)
