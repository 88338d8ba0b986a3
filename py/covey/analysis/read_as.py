"""The line above the figure: how the table was read, in plain words, and the likeliest other readings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from covey.analysis.result import Result
from covey.prepare.kinds.base import Offer
from covey.prepare.kinds.evidence.statistics import summarise
from covey.prepare.kinds.registry import KINDS, kind_of
from covey.prepare.roles import with_roles
from covey.wording import counted, listed, quoted
from covey.work import Work

_SCALINGS = {
    "z": "each column z-scored",
    "range": "each column scaled from 0 to 1",
    "robust": "each column scaled by its quartiles",
    "rank": "each column turned into ranks",
    "none": "all columns left on one scale",
}


@dataclass(frozen=True)
class ReadAs:
    sentence: str
    offers: Sequence[Offer]


def read_as(result: Result) -> Work[ReadAs]:
    """What the page shows above the figure."""
    return ReadAs(read_as_sentence(result), (yield from _offers(result)))


def read_as_sentence(result: Result) -> str:
    """Such as "Read as counts: logged, and compared by pattern, not level." """
    recipe = result.recipe
    *others, last = _steps(result)
    steps = f"{', '.join(others)}, and {last}" if others else last
    whose = f", one for each {quoted(recipe.subject)}" if recipe.subject else ""
    proposed = (recipe.roles or {}).keys() - {
        *(result.asked.roles or ()),
        recipe.subject,
        *(recipe.time or ()),
    }
    aside = [c.name for c in result.prepared.source.columns if c.name in proposed and c.role == "describe"]
    ending = f" {_few(aside, 'column')} {'are' if aside[1:] else 'is'} set aside." if aside else ""
    return f"Read as {kind_of(recipe).title}{whose}: {steps}.{ending}"


def _steps(result: Result) -> Iterator[str]:
    recipe, prepared = result.recipe, result.prepared
    lines, variables = prepared.receipt.features, prepared.shaped.variables
    if not lines:
        alike = result.table.reading.pairs == "similarities"
        yield "a larger number means two things are " + ("more alike" if alike else "farther apart")
        return
    yield from kind_of(recipe).steps(recipe, prepared.shaped)
    if recipe.blanks == "zero":
        yield "blanks taken as 0"
    if prepared.shaped.by_depth:
        yield "samples evened out for depth"
    if logged := list(dict.fromkeys(variables.get(line.name, line.name) for line in lines if line.logged)):
        yield "logged" if all(line.logged for line in lines) else f"{_few(logged, 'column')} logged"
    if limited := sum(line.limited for line in lines):
        yield f"{counted(limited, 'wild value')} limited"
    if recipe.transpose and recipe.scale == "none" and not (recipe.row_z or recipe.distance.angular):
        yield f"columns compared on {len(lines):,} {'of the most variable ' if recipe.top else ''}rows"
    elif recipe.scale == "none" and (recipe.row_z or recipe.distance.angular):
        yield "compared by pattern, not level"
    elif recipe.distance.weighted:
        yield f"compared by {recipe.distance.title}"
    elif recipe.kind != "places" or recipe.scale != "none":
        yield _SCALINGS[str(recipe.scale)].replace(
            "each column", "each variable" if variables else "each column"
        )


def _few(names: Sequence[str], noun: str) -> str:
    """By name, where that keeps the line short."""
    is_short = len(names) <= 2 and sum(map(len, names)) <= 30
    return listed(list(map(quoted, names))) if is_short else counted(len(names), noun)


def _offers(result: Result) -> Work[list[Offer]]:
    recipe, table = result.recipe, result.table
    # Only a file can be read again: a project holds its table as it was read.
    pairs = [each for each in ("distances", "similarities") if each != table.reading.pairs]
    if not result.prepared.features:
        if "pairs" not in table.findings.choices:
            return []
        return [Offer("Read as ordinary rows", {"pairs": "no", "kind": None})]
    offers = kind_of(recipe).offers(recipe)
    if "pairs" in table.findings.choices:
        return [Offer(f"Read as {each} between pairs", {"pairs": each, "kind": None}) for each in pairs]
    if recipe.blanks == "zero" and result.asked.blanks is None and not offers:
        return [Offer("Take blanks as unknown", {"blanks": "fill"})]

    asked = result.asked.changed({"subject": None, "time": None})
    stats = yield from summarise(with_roles(table, asked), asked)
    others = [kind for kind in KINDS.values() if kind.name != recipe.kind and kind.could_be(stats, asked)]
    # A reading that would be taken unasked comes before one that is merely possible.
    others.sort(key=lambda kind: not kind.recognises(stats, asked))
    titles = {kind.name: f"Read as {kind.title}" for kind in others}
    if not titles and recipe.kind == "measurements" and _was_adjusted(result):
        titles["plain"] = "Take the columns as they are"
    spent = {"subject": None, "time": None} | ({"blanks": None} if asked.blanks == "interpolate" else {})
    return [*offers, *(Offer(title, {"kind": name, **spent}) for name, title in list(titles.items())[:1])]


def _was_adjusted(result: Result) -> bool:
    """Whether the kind did more than the z-scores that a plain table gets."""
    recipe, asked = result.recipe, result.asked
    return (
        (bool(recipe.log) and asked.log is None)
        or (recipe.scale != "z" and asked.scale is None)
        or recipe.roles != asked.roles
        or any(line.limited for line in result.prepared.receipt.features)
    )
