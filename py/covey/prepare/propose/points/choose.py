"""What one point is: the likeliest reading of the table that fits the user's choices, and the others."""

from collections.abc import Iterator
from typing import cast

import numpy as np

from covey.errors import CoveyError
from covey.prepare.propose.base import Choices, Offer
from covey.prepare.propose.evidence.statistics import Statistics
from covey.prepare.propose.points.findings import Finding, Gathering, amount_of, findings, folds, series_form
from covey.prepare.propose.points.structure import Structure
from covey.prepare.recipe.recipe import SERIES, Recipe, RecipeValues
from covey.prepare.roles import require_names
from covey.prepare.steps.points.gathering import COUNT, SHARE, Groups
from covey.tables.table import Table
from covey.wording import flag, shortened
from covey.work import PREPARING, Progress, Work

_MOST_READINGS, _FEWEST_OFFERED = 12, 10
# Beyond this share of zeros, the distance between two raters says more of how much they rate than of what.
_SPARSE = 0.75


def gathering_of(recipe: Recipe) -> Gathering:
    return Gathering(*(getattr(recipe, name) for name in Gathering._fields))


def propose_points(table: Table, recipe: Recipe) -> Work[Choices]:
    """Nothing, if each row is a point. `table` has the Recipe's roles."""
    yield Progress(PREPARING, 0)
    asked, structure = gathering_of(recipe), Structure(table)
    gathers = any(asked[1:]) or asked.points not in (None, "rows")
    if gathers and (asked.points == "rows" or recipe.transpose):
        raise CoveyError("A point is either one row or column, or many lines together. Drop either choice.")
    if gathers:
        # Only events sum up a subject's words.
        has_words = any(c.role == "feature" and c.numbers is None for c in table.columns)
        wants_words = has_words and not structure.measures and not asked.across
        implied = "series" if recipe.kind == "series" else "events" if wants_words else None
        found = _completed(asked, structure, implied)
    elif asked.points or recipe.transpose or recipe.kind not in (None, "series"):
        return {}
    else:
        likely = (how for how, is_likely in findings(structure) if is_likely)
        found = next((how for how in likely if _suits(how, recipe, structure)), Gathering())
    if found.points not in SERIES:
        return found._asdict() if found.points else {}
    # What never changes for a subject, such as a year of birth, is no series.
    groups = Groups.by(table, structure.named[found.subject]) if found.subject else None
    roles = {column.name: "describe" for column in structure.measures if groups and groups.fixes(column)}
    return found._asdict() | {"blanks": "interpolate", "roles": roles}


def _suits(how: Gathering, recipe: Recipe, structure: Structure) -> bool:
    """To name only the file's own columns as the features is to want them as they are, or as series."""
    named = set(recipe.columns or ())
    if how.points in SERIES:
        return named.isdisjoint([how.subject, *(how.time or ())])
    return recipe.kind != "series" and not (named and named <= structure.named.keys())


def _completed(asked: Gathering, structure: Structure, implied: str | None) -> Gathering:
    """With whatever the user left open filled in. `implied` is the `points` that other choices call for."""
    wants_series = implied == "series"
    named = [*filter(None, [asked.subject, asked.across]), *(asked.time or ())]
    require_names(named, list(structure.named))
    if len(set(named)) < len(named):
        raise CoveyError("The subject, the time and the items each need a column of their own.")
    if asked.fold:
        found = Gathering("series", time=[column.name for column in structure.timeline()])
    elif wants_series and asked.subject and asked.time:
        found = Gathering("series")
    else:
        found = _likeliest(asked, structure, asked.points or implied)
    whole = Gathering._make(own or other for own, other in zip(asked, found, strict=True))
    if (whole.points in SERIES or wants_series) and not whole.time:
        raise CoveyError(f"A series needs a column that says when each line is. Name it{flag('--time')}.")
    takes = {"events": ["time"], "series": ["time", "fold"], "resampled": ["time"], "stretched": ["time"]}
    needs = takes.get(str(whole.points), ["across", "amount"])
    for name in ("time", "fold", "across", "amount"):
        if getattr(whole, name) and name not in needs:
            raise CoveyError(f"Lines that are gathered as {whole.points} take no {name}. Drop that choice.")
    if "across" in needs and not whole.across:
        raise CoveyError(f"No column plainly holds each line's item or target. Name one{flag('--across')}.")
    return whole


def _likeliest(asked: Gathering, structure: Structure, points: str | None) -> Gathering:
    subject = structure.key(structure.named[asked.subject]) if asked.subject else None
    fitting = [
        (how, is_likely)
        for how, is_likely in findings(structure, subject)
        if all(getattr(asked, name) in (None, getattr(how, name)) for name in ("subject", "time", "across"))
        if points in (None, how.points) or {points, how.points} <= {*SERIES}
    ]
    if fitting:
        # Where none is likely, totals are the safest: they invent no values.
        return min(fitting, key=lambda each: (not each[1], not each[1] and each[0].points != "events"))[0]
    if subject is None:
        raise CoveyError(f"No column plainly says whose each line is. Name one{flag('--subject')}.")
    if asked.across:
        return Gathering("items", amount=amount_of(subject, structure.named[asked.across]))
    time = [structure.named[name] for name in asked.time or ()]
    time = time or [column for column in structure.clocks if column is not subject.column][:1]
    if time and structure.measures:
        clock = structure.clock(*time)
        if points in SERIES or subject.is_dense(clock):
            return Gathering(series_form(subject, clock), time=[column.name for column in time])
    return Gathering("events", time=[column.name for column in time] or None)


def propose_scales(stats: Statistics, recipe: Recipe) -> Choices | None:
    """Items share a unit, and so do positions. None where the kind of table decides."""
    if recipe.points not in ("items", "network"):
        return None
    if stats.names and stats.names[0].endswith(SHARE):
        # A log, so that the commonest item cannot decide alone; but a gentle one, or rare items would.
        return {"scale": "none", "log": True, "pseudocount": max(1, round(100 / len(stats.names)))}
    return {"scale": "none", "row_z": bool(np.count_nonzero(stats.values == 0) > _SPARSE * stats.values.size)}


def readings(table: Table, recipe: Recipe) -> list[tuple[Offer, bool]]:
    """What one point can be, that of the settled `recipe` first, and whether each deserves a button."""
    titled: dict[str, tuple[Offer, bool]] = {}
    for how, is_offered in _readings(Structure(table), gathering_of(recipe)):
        change = {"kind": None, "transpose": None, **how._asdict()}
        titled.setdefault(_title(how), (Offer(_title(how), cast(RecipeValues, change)), is_offered))
        if len(titled) == _MOST_READINGS:
            break
    return list(titled.values())


def _readings(structure: Structure, now: Gathering) -> Iterator[Finding]:
    yield now._replace(points=now.points or "rows"), False
    yield Gathering("rows"), True
    yield from ((how, True) for how in folds(structure, now.subject if now.points in SERIES else None))
    if now.points in ("resampled", "stretched"):
        yield now._replace(points="resampled" if now.points == "stretched" else "stretched"), True
    if now.points == "items":
        yield now._replace(amount=COUNT), False
    others = {key.name: key for key in structure.keys if key.size >= _FEWEST_OFFERED and key.is_subject}
    for how, is_likely in sorted(findings(structure), key=lambda each: not each[1]):
        others.pop(str(how.subject), None)
        is_rival, whose = now.subject not in (None, how.subject), structure.named[str(how.subject)]
        if is_likely or how.points != "items" or not is_rival:
            is_log = not now.subject and how.points == "events" and structure.key(whose).is_who
            yield how, is_log or (is_likely and not is_rival)
    yield from ((Gathering(subject=name), False) for name in others)


def _title(how: Gathering) -> str:
    """Completes "One point for each"."""
    subject = shortened(how.subject or "")
    if how.fold:
        return f"{subject}, by its average {how.fold}" if subject else how.fold
    time, across = shortened(" and ".join(how.time or ())), shortened(how.across or "")
    return {
        "rows": "row",
        "items": f"{subject}, across {across}" + ", by count" * (how.amount == COUNT),
        "network": f"node of {subject} and {across}",
        "series": f"{subject}, over {time}",
        "resampled": f"{subject}, over {time}",
        "stretched": f"{subject}, from its start to its end",
    }.get(str(how.points), subject)
