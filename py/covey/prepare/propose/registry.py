"""The kinds in the order in which they are tried."""

from covey.prepare.propose.base import Kind
from covey.prepare.propose.counts import Counts
from covey.prepare.propose.mixed import Mixed
from covey.prepare.propose.presets import Measurements, Pairs, Places, Plain, SurveyPreset
from covey.prepare.propose.series import Series
from covey.prepare.propose.text import Text
from covey.prepare.recipe.recipe import Recipe

_IN_ORDER = (Pairs, Text, Counts, Series, Places, Mixed, Measurements, SurveyPreset, Plain)
KINDS: dict[str, Kind] = {kind.name: kind() for kind in _IN_ORDER}


def kind_of(recipe: Recipe) -> Kind:
    """For a Recipe whose defaults are filled in."""
    return KINDS[recipe.kind or Plain.name]
