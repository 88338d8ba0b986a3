"""What a table calls for. It follows from the table and how its rows are shaped, and from nothing else."""

from contextlib import suppress
from dataclasses import replace

from covey.errors import CoveyError
from covey.prepare.draft import Draft, Shaped
from covey.prepare.plan import fit_steps
from covey.prepare.propose.base import Choices
from covey.prepare.propose.counts import has_sample_sheet
from covey.prepare.propose.evidence.amounts import are_comparable
from covey.prepare.propose.evidence.statistics import mostly_blank, summarise
from covey.prepare.propose.points.choose import propose_points, propose_scales
from covey.prepare.propose.registry import KINDS
from covey.prepare.recipe.recipe import AUTO, GATHERING, SERIES, Recipe
from covey.prepare.resolve import Proposal, Shaping, with_column_choices
from covey.prepare.roles import with_roles
from covey.prepare.steps.order import table_steps
from covey.tables.table import Table
from covey.work import Work, as_work

# `columns` says which table it is, and the known classes must not sway what is compared with them.
_SHAPING = ("kind", "transpose", *GATHERING, "columns", "truth")


def shaping_of(recipe: Recipe) -> Recipe:
    """All of a Recipe that the proposal may depend on."""
    choices = {name: getattr(recipe, name) for name in _SHAPING}
    return Recipe.from_values(choices | {"metric": recipe.metric if recipe.distance.precomputed else None})


def propose(table: Table, shaping: Recipe) -> Work[Proposal]:
    """`shaping` comes from `shaping_of`."""
    proposal = yield from propose_columns(table, shaping)
    if proposal.kind in ("pairs", "plain"):
        return proposal
    recipe, _ = with_column_choices(table, proposal, shaping)
    # The user's own choices may yet mend what cannot be clustered as proposed.
    sound = [replace(column, fault=None) if column.fault else column for column in table.columns]
    is_sound = not any(column.fault for column in table.columns)
    start = table if is_sound else replace(table, columns=sound)
    with suppress(CoveyError):
        draft, steps = Draft(Shaped(start, start)), table_steps(table, recipe)
        shaped = Shaping(steps, (yield from fit_steps(steps, draft)), draft)
        stats = (yield from summarise(draft.table, recipe)).features
        hinted = replace(recipe, scale=proposal.numbers.get("scale"))
        own = propose_scales(stats, recipe) or KINDS[proposal.kind].propose(stats, hinted, draft.shaped)
        numbers = {**proposal.numbers, **own}
        proposal = replace(proposal, numbers=numbers, are_comparable=are_comparable(stats))
        return replace(proposal, shaping=shaped if is_sound else None)
    return proposal


def propose_columns(table: Table, shaping: Recipe) -> Work[Proposal]:
    """The first, quick part: the kind of table, and what that makes of the file's own columns."""
    if table.is_distances or shaping.distance.precomputed:
        return Proposal("pairs")
    table = with_roles(table, shaping)
    if choices := (yield from propose_points(table, shaping)):
        kind = KINDS["series" if choices["points"] in SERIES else "mixed"]
        if shaping.kind not in (None, kind.name):
            raise CoveyError(f"Lines that are gathered into points cannot be {shaping.kind}. Drop the kind.")
    elif shaping.kind == "plain":
        return Proposal("plain")
    else:
        stats = yield from summarise(table, shaping)
        recognised = (kind for kind in KINDS.values() if kind.recognises(stats, shaping))
        kind = KINDS[shaping.kind] if shaping.kind else next(recognised)
        choices = yield from as_work(kind.arrange(stats, shaping))
    numbers: Choices = {name: choices.pop(name) for name in ("scale", "weights") if name in choices}
    now = {column.name: column.role for column in table.columns}
    roles = {name: role for name, role in choices.get("roles", {}).items() if now[name] != role}
    if shaping.columns is not None or "feature" not in (now | roles).values():
        roles = {}
    sparse = [c.name for c in table.columns if c.numbers is not None and mostly_blank(c, shaping)]
    return Proposal(kind.name, choices | {"roles": roles}, kind.aside, sparse, numbers)


def sheet_means_columns(table: Table, asked: Recipe) -> Work[bool]:
    """Whether a sample sheet was added for the columns of a table of counts, which are then what is meant."""
    if asked.algorithm not in (None, AUTO) or not has_sample_sheet(table, "columns"):
        return False
    return (yield from propose_columns(table, shaping_of(asked))).columns.get("depth") == "columns"


def with_proposed_columns(table: Table, asked: Recipe) -> Work[tuple[Recipe, list[str]]]:
    """The Recipe with its kind and the roles of the file's columns settled, and notes."""
    return with_column_choices(table, (yield from propose_columns(table, shaping_of(asked))), asked)
