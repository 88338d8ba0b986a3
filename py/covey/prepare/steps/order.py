"""The steps that a settled Recipe stands for, in the order in which they are taken."""

from collections.abc import Iterator

from covey.prepare.draft import Draft
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.steps.base import Step
from covey.prepare.steps.blanks import BlanksAsZeros, DropBlankRows, Fill, FillByRow, Interpolate
from covey.prepare.steps.columns import Numbers, UseColumns, roles_of
from covey.prepare.steps.depth import Depth, FewCounts
from covey.prepare.steps.distance import Distance, GivenDistances, Inspect
from covey.prepare.steps.encoders.answers import Answers
from covey.prepare.steps.encoders.categories import Codes, OneHot
from covey.prepare.steps.encoders.cycles import Cycles, Globe, Position, coordinates_of
from covey.prepare.steps.encoders.text import Embed, is_text
from covey.prepare.steps.log import Log
from covey.prepare.steps.points.events import Events
from covey.prepare.steps.points.items import Items
from covey.prepare.steps.points.network import Network, NodePositions
from covey.prepare.steps.points.panel import Panel
from covey.prepare.steps.points.transpose import Transpose
from covey.prepare.steps.rows import ChosenRows, MostVariableColumns, MostVariableRows
from covey.prepare.steps.scaling import Rank, RowZ, Scale, Weights
from covey.prepare.steps.wild import Limit
from covey.tables.table import Table


def table_steps(table: Table, recipe: Recipe) -> list[Step]:
    """From the file's table to the one whose rows and features are clustered."""
    chosen_rows = ChosenRows(recipe.leave_out, recipe.only)
    if table.is_distances or recipe.distance.precomputed:
        return [roles_of(recipe), chosen_rows]
    of_points = roles_of(recipe, but=[column.name for column in table.columns])
    asked = [name for name, role in (recipe.roles or {}).items() if role == "feature"]
    return [
        roles_of(recipe, binds=not recipe.transpose),
        *_points(table, recipe),
        of_points,
        chosen_rows,
        *_amounts(recipe),
        UseColumns([*asked, *(recipe.columns or ())]),
    ]


def _points(table: Table, recipe: Recipe) -> Iterator[Step]:
    by_scale = recipe.kind == "survey" or (
        recipe.kind == "mixed" and recipe.blanks != "zero" and not recipe.subject
    )
    if by_scale or recipe.levels:
        yield Answers(recipe.categories or (), levels=recipe.levels or {}, by_scale=by_scale)
    if recipe.kind == "places":
        yield Globe([column.name for column in coordinates_of(table)])
    if recipe.transpose:
        yield Transpose()
    subject, time, asked = str(recipe.subject), recipe.time or (), recipe.columns or ()
    kept = [*filter(None, [recipe.truth])]
    if recipe.points == "events":
        yield Events(subject, time, kept=kept, asked=asked)
    elif recipe.points in ("items", "network"):
        step = Items if recipe.points == "items" else Network
        yield step(subject, str(recipe.across), str(recipe.amount), kept=kept, asked=asked)
    elif recipe.points in ("series", "resampled", "stretched"):
        kept += recipe.categories or ()
        yield Panel(recipe.subject, time, recipe.points, recipe.fold, kept=kept, asked=asked)


def _amounts(recipe: Recipe) -> Iterator[Step]:
    lists_things = recipe.kind == "counts" and not recipe.transpose and recipe.depth != "rows"
    if recipe.blanks == "zero":
        yield BlanksAsZeros()
    if lists_things and recipe.depth == "columns":
        yield FewCounts()
    if recipe.depth not in (None, "none"):
        yield Depth(by_column=(recipe.depth == "columns") != recipe.transpose)
    if lists_things and recipe.blanks == "fill" and not recipe.distance.weighted:
        yield FillByRow()
    if recipe.blanks == "interpolate":
        yield Interpolate()


def matrix_steps(draft: Draft, recipe: Recipe) -> Iterator[Step]:
    """From there to the matrix. `draft` has been through `table_steps`."""
    metric, scale, is_limited = recipe.distance, recipe.scale or "none", recipe.wild == "limit"
    if metric.precomputed:
        yield GivenDistances()
        return
    cycles = {name: period for name, period in (recipe.cycles or {}).items() if period and name in draft.used}
    position = [column.name for column in coordinates_of(draft.table)]
    is_on_globe = (
        recipe.kind == "mixed" and scale != "none" and {*cycles, *recipe.logged}.isdisjoint(position)
    )
    position = position if is_on_globe else []
    columns = [c for c in draft.columns(draft.used) if c.name not in cycles and c.name not in position]
    numbers = [column.name for column in columns if column.numbers is not None]
    yield Numbers(numbers)
    if draft.shaped.links:
        yield NodePositions()
    if cycles:
        yield Cycles(cycles)
    if position:
        yield Position(position)
    if texts := [column.name for column in columns if is_text(column)]:
        yield Embed(texts, recipe.text_model)
    if categories := {c.name: () for c in columns if c.numbers is None and c.name not in texts}:
        yield Codes(categories) if metric.mixed else OneHot(categories)
    yield DropBlankRows(incomplete=recipe.blanks == "drop")
    if recipe.log is True or not set(draft.used).isdisjoint(recipe.logged):
        logged = dict.fromkeys(numbers if recipe.log is True else recipe.logged, recipe.pseudocount or 0.0)
        yield Log(
            logged,
            together=scale == "none" and not metric.mixed,
            floored=is_limited,
            close_to_zeros=recipe.kind == "mixed" and scale != "none",
        )
    if is_limited:
        yield Limit(one_unit=scale == "none")
    if recipe.top:  # It counts the rows of the file.
        yield MostVariableColumns(recipe.top) if recipe.transpose else MostVariableRows(recipe.top)
    yield Fill(whole=metric.binary, skip=recipe.skips_blanks, flags_as_shares=scale == "typed")
    yield Inspect(metric.name, is_scaled=scale != "none", by_row=bool(recipe.row_z))
    if recipe.row_z:
        yield RowZ()
    if scale == "rank":
        yield Rank()
    if not metric.weighted:
        yield Scale(scale)
    if recipe.weights:
        yield Weights(recipe.weights, multiply=not metric.weighted)
    yield Distance(metric.name)
