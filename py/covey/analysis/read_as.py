"""The line above the figure: how the table was read, in plain words, and the likeliest other readings."""

from collections.abc import Sequence
from dataclasses import dataclass

from covey.analysis.result import Result
from covey.prepare.propose.base import Offer
from covey.prepare.propose.evidence.statistics import Statistics, summarise
from covey.prepare.propose.points.choose import readings
from covey.prepare.propose.proposal import shaping_of
from covey.prepare.propose.registry import KINDS, kind_of
from covey.prepare.recipe.recipe import GATHERING, Recipe
from covey.prepare.roles import with_roles
from covey.work import Work

_MOST_BUTTONS = 2


@dataclass(frozen=True)
class ReadAs:
    sentence: str
    offers: Sequence[Offer]
    points: Sequence[Offer] = ()
    """What one point can be, with the present choice first. Each title completes "One point for each"."""


def read_as(result: Result) -> Work[ReadAs]:
    """What the page shows above the figure."""
    recipe, asked = result.recipe, shaping_of(result.asked)
    # Only a file can be read again: a project holds its table as it was read.
    could_be_pairs = "pairs" in result.table.findings.choices
    if not result.prepared.features:
        as_rows = Offer("Read as ordinary rows", {"pairs": "no", "kind": None})
        return ReadAs(result.read_as, [as_rows] if could_be_pairs else [])
    table, offers = with_roles(result.table, asked), kind_of(recipe).offers(recipe)
    if could_be_pairs:
        spent = dict.fromkeys(["kind", *GATHERING])
        pairs = (each for each in ("distances", "similarities") if each != table.reading.pairs)
        offers = [Offer(f"Read as {each} between pairs", {"pairs": each, **spent}) for each in pairs]
    elif recipe.blanks == "zero" and result.asked.blanks is None and not offers:
        offers = [Offer("Take blanks as unknown", {"blanks": "fill"})]
    elif result.prepared.shaped.owners is None:
        offers += _other_kinds(result, (yield from summarise(table, asked)), asked)
    found = readings(table, recipe)
    buttons = [Offer(f"One point for each {it.title}", it.change) for it, is_likely in found if is_likely]
    return ReadAs(result.read_as, [*buttons[:_MOST_BUTTONS], *offers], [each for each, _ in found])


def _other_kinds(result: Result, stats: Statistics, asked: Recipe) -> list[Offer]:
    recipe = result.recipe
    others = [kind for kind in KINDS.values() if kind.name != recipe.kind and kind.could_be(stats, asked)]
    # A reading that would be taken unasked comes before one that is merely possible.
    others.sort(key=lambda kind: not kind.recognises(stats, asked))
    titles = {kind.name: f"Read as {kind.title}" for kind in others}
    is_typed = recipe.kind == "mixed" and recipe.scale == "typed" and asked.columns is None
    if is_typed and (stats.features.distinct > 2).any():
        titles["measurements"] = "Use only the measurements"
    elif is_typed:
        titles["survey"] = "Weigh all answers alike"
    elif recipe.kind in ("mixed", "measurements") and _was_adjusted(result):
        titles["plain"] = "Take the columns as they are"
    spent = {"blanks": None} if result.asked.blanks == "interpolate" else {}
    # Text is no rival reading of the same columns, so it is offered as well.
    offered = [name for place, name in enumerate(titles) if place == 0 or name == "text"]
    return [Offer(titles[name], {"kind": name, **spent}) for name in offered]


def _was_adjusted(result: Result) -> bool:
    """Whether the kind did more than the z-scores that a plain table gets."""
    recipe, asked = result.recipe, result.asked
    return (
        (bool(recipe.log) and asked.log is None)
        or (recipe.scale != "z" and asked.scale is None)
        or (recipe.roles, recipe.weights) != (asked.roles, asked.weights)
        or any(line.limited for line in result.prepared.receipt.features)
    )
