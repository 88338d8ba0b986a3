"""Lays the user's choices over Covey's proposal. A choice changes only what it names."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from covey.errors import CoveyError
from covey.prepare.draft import Draft
from covey.prepare.recipe.defaults import with_distance, without
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.roles import named_in, require_names, with_roles
from covey.prepare.steps.base import Step
from covey.tables.table import Table
from covey.wording import flag, quoted_list

_FOR_FEATURES: dict[str, Any] = {"scale": "none", "blanks": "fill", "log": False, "row_z": False}
_FOR_FEATURES |= {"transpose": False} | dict.fromkeys(["top", "weights", "wild", "depth", "pseudocount"])


@dataclass(frozen=True, eq=False)
class Shaping:
    """Steps that have been taken, kept so that the same ones need not be taken again."""

    steps: Sequence[Step]
    fitted: Sequence[Step]
    draft: Draft


@dataclass(frozen=True, eq=False)
class Proposal:
    """Its choices are values for the Recipe's fields."""

    kind: str
    columns: Mapping[str, Any] = field(default_factory=dict)
    """The choices that make a table of points from the file."""
    aside: str = ""
    """Why some features only describe."""
    sparse: Sequence[str] = ()
    """The columns that are features if blanks mean zero."""
    numbers: Mapping[str, Any] = field(default_factory=dict)
    """The choices that make a matrix from that table."""
    are_comparable: bool = False
    """Whether a row has a shape across the features as they are."""
    shaping: Shaping | None = None


def with_column_choices(table: Table, proposal: Proposal, asked: Recipe) -> tuple[Recipe, list[str]]:
    """The Recipe with all settled that makes a table of points, and notes."""
    if proposal.kind == "pairs":
        if asked.kind not in (None, "plain", "pairs"):
            raise CoveyError(
                "This table was read as distances, so it can be no other kind. "
                f"Read it as ordinary rows first{flag('--pairs no')}."
            )
        recipe = replace(asked, kind=asked.kind or "pairs")
        return without(recipe, "Distances are used as they are", _FOR_FEATURES)
    if proposal.kind != "series" and asked.blanks == "interpolate":
        remedy = f"Read the table as series{flag('--kind series')}, or drop that choice."
        raise CoveyError(f"Only series have interpolated blanks. {remedy}")
    proposed = {"kind": proposal.kind, "blanks": "fill", **proposal.columns}
    roles = dict(proposed.get("roles") or {})
    if proposal.kind == "text" and roles.get(asked.label) == "feature":
        # Texts that name the rows are not clustered, so nothing is set aside for their sake.
        proposed["kind"], roles = "mixed", {}
    if (asked.blanks or proposed["blanks"]) == "zero":
        roles |= dict.fromkeys(proposal.sparse, "feature")
    # To give a column a weight, a log or a type is to want it.
    wanted = {*(asked.weights or ()), *asked.logged, *(asked.categories or ())}
    if asked.columns is None:
        typed = {*(asked.levels or ()), *(name for name, period in (asked.cycles or {}).items() if period)}
        wanted |= typed
        unused = {c.name for c in table.columns if c.role != "feature" and c.name != asked.truth}
        roles |= dict.fromkeys(sorted(typed & unused), "feature")
    roles = {name: role for name, role in roles.items() if role == "feature" or name not in wanted}
    roles = {name: role for name, role in roles.items() if name not in (asked.label, *(asked.roles or ()))}
    recipe = replace(asked, **_left_open(asked, proposed))
    recipe = replace(recipe, roles=roles | dict(asked.roles or {}) or None, categories=None)
    recipe = replace(recipe, **_types(with_roles(table, recipe), proposed, asked))
    keys = (recipe.subject, *(recipe.time or ()))
    aside = [name for name, role in roles.items() if role == "describe" and name not in keys]
    verbs = "only describe the clusters" if aside[1:] else "describes the clusters, and is no feature"
    return recipe, [f"{quoted_list(aside)} {verbs}: {proposal.aside}."] if aside else []


def _types(table: Table, proposed: Mapping[str, Any], asked: Recipe) -> dict[str, Any]:
    """A proposed type holds for a column once it is a feature, unless the user has given it another."""
    # Numbers that are taken as they are have no other type.
    are_plain = asked.scale == "none" or asked.distance.binary or asked.distance.angular
    free = {c.name for c in table.columns if c.role == "feature" and (c.numbers is None or not are_plain)}
    free -= {*(asked.categories or ()), *(asked.levels or ()), *(asked.cycles or ()), *asked.logged}
    codes = [name for name in proposed.get("categories") or () if name in free]
    types: dict[str, Any] = {"categories": [*(asked.categories or ()), *codes] or None}
    for name in ("levels", "cycles"):
        own = {column: value for column, value in (proposed.get(name) or {}).items() if column in free}
        types[name] = own | dict(getattr(asked, name) or {}) or None
    return types


def with_number_choices(
    table: Table, draft: Draft, proposal: Proposal, asked: Recipe, recipe: Recipe
) -> tuple[Recipe, list[str]]:
    """`recipe`, from `with_column_choices`, with the rest settled; and notes. `draft` is shaped by it."""
    known = [column.name for each in (table, draft.shaped.source, draft.table) for column in each.columns]
    typed = [*(asked.weights or ()), *asked.logged, *(asked.levels or ()), *(asked.cycles or ())]
    require_names([*named_in(asked), *typed], list(dict.fromkeys(known)))
    is_one_space = proposal.numbers.get("scale") == "typed" and asked.columns is None
    recipe, notes = _by_feature(with_distance(draft.table, recipe, is_one_space), draft), list[str]()
    metric, used = recipe.distance, dict.fromkeys(draft.used)
    if metric.precomputed:
        return recipe, notes
    if metric.mixed:
        recipe, notes = without(recipe, f"{metric.title} scales each column by its range", {"scale": "none"})
    elif metric.binary and (recipe.row_z or recipe.scale not in (None, "none")):
        raise CoveyError(f"{metric.title} needs plain 0s and 1s. Turn off scaling and row z-scores.")
    if recipe.row_z and recipe.transpose:
        # The rows of the file are the features now.
        recipe = replace(recipe, row_z=False, scale="z" if recipe.scale in (None, "none") else recipe.scale)

    usual = {"wild": "keep", "log": False, "row_z": False, "scale": "z" if metric.z_scored else "none"}
    proposed: dict[str, Any] = usual | _that_apply(proposal, recipe)
    if isinstance(log := proposed["log"], list):
        logged = [name for name in log if name in used]
        proposed["log"] = len(logged) == len(used) or logged or False
    weights, chosen = recipe.weights or {}, _by_feature(asked, draft)
    named = dict.fromkeys([*(chosen.weights or ()), *chosen.logged])
    if idle := [name for name in named if name not in used and weights.get(name) != 0]:
        notes.append(f"Only features take a weight or a log, so {quoted_list(idle)} got none.")
    by_evidence = {name: weight for name, weight in proposed.pop("weights", {}).items() if name in used}
    recipe = replace(recipe, **_left_open(recipe, proposed), weights=by_evidence | dict(weights) or None)
    if lowered := [name for name, weight in by_evidence.items() if weight < 1 and name not in weights]:
        notes.append(f"For sharing less with the other columns, {quoted_list(lowered)} got less weight.")
    if recipe.log and asked.log is None and recipe.kind != "counts":
        names = list(dict.fromkeys(draft.shaped.variables.get(name, name) for name in recipe.logged))
        which = quoted_list(names) if names else "every feature"
        notes.append(f"Logs were taken of {which}, where the amounts are heavily skewed.")
    return replace(recipe, log=recipe.log or False), notes


def _that_apply(proposal: Proposal, recipe: Recipe) -> dict[str, Any]:
    """The one way in which a choice reaches past its own field.

    Logs, limits and weights are part of putting unlike columns on one scale. A choice that takes the
    columns as they are leaves no room for any of that: a logged column would vanish beside the others.
    """
    metric, numbers = recipe.distance, proposal.numbers
    by_shape = recipe.row_z or (metric.angular and proposal.are_comparable)
    takes_as_they_are = recipe.scale == "none" or (recipe.scale is None and by_shape)
    if metric.weighted or (takes_as_they_are and numbers.get("scale") != "none"):
        return {"scale": "none"}
    # Z-scores would turn a cosine into a correlation.
    return {**numbers, "row_z": False} if metric.angular and not metric.centred else dict(numbers)


def _left_open(recipe: Recipe, proposed: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in proposed.items() if getattr(recipe, name) is None}


def _by_feature(recipe: Recipe, draft: Draft) -> Recipe:
    """The log or the weight of a long table's variable is that of each of its times."""
    if not draft.shaped.variables:
        return recipe
    times: dict[str, list[str]] = {}
    for name, variable in draft.shaped.variables.items():
        times.setdefault(variable, []).append(name)
    log = [each for name in recipe.logged for each in times.get(name, [name])] or recipe.log
    weights = {each: w for name, w in (recipe.weights or {}).items() for each in times.get(name, [name])}
    return replace(recipe, log=log, weights=weights or None)
