"""The kinds in the order in which they are tried."""

from covey.prepare.propose.base import Kind
from covey.prepare.propose.counts import Counts
from covey.prepare.propose.evidence.statistics import Statistics
from covey.prepare.propose.mixed import Mixed
from covey.prepare.propose.pairs import Pairs
from covey.prepare.propose.presets import Measurements, Places, Plain, SurveyPreset
from covey.prepare.propose.series import Series
from covey.prepare.propose.text import Text
from covey.prepare.recipe.recipe import Recipe

KINDS: dict[str, Kind] = {
    kind.name: kind
    for kind in (
        Pairs(),
        Text(),
        Counts(),
        Series(),
        Places(),
        Mixed(),
        Measurements(),
        SurveyPreset(),
        Plain(),
    )
}


def kind_of(recipe: Recipe) -> Kind:
    """For a Recipe whose defaults are filled in."""
    return KINDS[recipe.kind or Plain.name]


def recognise(stats: Statistics, recipe: Recipe) -> Kind:
    """The first kind for which the evidence is enough."""
    return next(kind for kind in KINDS.values() if kind.recognises(stats, recipe))
