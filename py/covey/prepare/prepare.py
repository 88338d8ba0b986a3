"""Table + proposal + Recipe -> a Plan, fitted, and the matrix that it makes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.metrics.dataset import Dataset
from covey.prepare.draft import Draft, Feature, Shaped, row_names
from covey.prepare.encoded import Encoded, encoded
from covey.prepare.numerics import are_two_valued
from covey.prepare.plan import Plan, fit_steps, require_rows
from covey.prepare.propose.proposal import propose, propose_columns, shaping_of
from covey.prepare.receipt import Receipt, write_receipt
from covey.prepare.recipe.defaults import with_distance
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.resolve import Proposal, with_column_choices, with_number_choices
from covey.prepare.steps.base import Step
from covey.prepare.steps.columns import UseColumns, roles_of
from covey.prepare.steps.encoders.cycles import Position
from covey.prepare.steps.encoders.text import Embed, TextMap
from covey.prepare.steps.order import matrix_steps, table_steps
from covey.prepare.steps.scaling import RowZ
from covey.tables.infer.faults import AS_WORDS
from covey.tables.table import Column, Table
from covey.wording import quoted, quoted_list
from covey.work import PREPARING, Progress, Work, stretch


@dataclass(frozen=True, eq=False)
class Prepared(Encoded):
    """For a distance matrix, `matrix` is square and there are no features."""

    features: Sequence[Feature]
    """One for each column of `matrix`."""
    recipe: Recipe
    """With its defaults filled in."""
    plan: Plan
    receipt: Receipt

    @cached_property
    def dataset(self) -> Dataset:
        metric, table, rows, weights = self.recipe.distance, self.table, self.rows, self.recipe.weights or {}
        places = {name: place for place, name in enumerate(dict.fromkeys(f.column for f in self.features))}
        for step in self.plan.steps:
            if isinstance(step, Position):
                places |= dict.fromkeys(step.coordinates, places[step.coordinates[0]])
        return Dataset(
            self.matrix,
            metric,
            np.array([feature.coded for feature in self.features]) if metric.mixed else None,
            np.array([weights.get(f.column, 1.0) for f in self.features]) if metric.weighted else None,
            name_row=lambda point: quoted_list(row_names(table, rows[[point]])),
            sources=np.array([places[f.column] for f in self.features], np.int64) if self.features else None,
            indicators=self._indicators() if self.features and not metric.mixed else None,
            links=self.shaped.links and self.shaped.links.take(rows),
            filled=self.blank if self.recipe.kind == "mixed" else None,
        )

    def _indicators(self) -> Flags:
        is_level = np.array([feature.level is not None for feature in self.features])
        if self.recipe.scale == "none" and self.recipe.kind != "survey":  # A faint pixel or gene is no flag.
            return is_level
        known = self.matrix if self.blank is None else np.where(self.blank, np.nan, self.matrix)
        is_number = np.array([feature.numeric for feature in self.features])
        return np.asarray(is_level | (is_number & are_two_valued(known.T)))

    @cached_property
    def texts(self) -> list[Column]:
        """The columns that were compared by meaning."""
        names = [n for step in self.plan.steps if isinstance(step, Embed | TextMap) for n in step.columns]
        return [column for column in self.table.columns if column.name in names]

    @property
    def text_map(self) -> TextMap | None:
        """In a packed link, all that is left of the texts."""
        return next((step for step in self.plan.steps if isinstance(step, TextMap)), None)

    def levels(self) -> Work[Floats]:
        """The matrix as it was before the rows were z-scored."""
        _, draft = yield from self.plan.unspent().before(RowZ).repeat(self.shaped, self.left_out)
        return (yield from draft.matrix())


def prepare(table: Table, asked: Recipe, proposal: Proposal | None = None) -> Work[Prepared]:
    """The matrix that `asked` makes of `table`, with what it leaves open as proposed for its `shaping_of`."""
    proposal = proposal or (yield from stretch(propose(table, shaping_of(asked)), 0, 0.1))
    recipe, notes = with_column_choices(table, proposal, asked)
    steps, draft = yield from stretch(_shape(table, recipe, proposal), 0.1, 0.2)
    recipe, more = with_number_choices(table, draft, proposal, asked, recipe)
    prepared = yield from _finish(steps, draft, recipe)
    # Answers that were scored have become numbers since they were read.
    worded = {column.name for column in table.columns if column.numbers is None}
    scored = [quoted(each.column) for each in prepared.features if each.numeric and each.column in worded]
    read = [note for note in draft.table.notes if AS_WORDS not in note or not any(n in note for n in scored)]
    return replace(prepared, notes=[*read, *notes, *more, *prepared.notes])


def shape(table: Table, asked: Recipe) -> Work[Shaped]:
    """Just the table of points, whether or not it has anything to cluster by."""
    recipe, _ = with_column_choices(table, (yield from propose_columns(table, shaping_of(asked))), asked)
    draft = Draft(Shaped(table, table))
    yield from fit_steps([step for step in table_steps(table, recipe) if step.is_spent], draft)
    return draft.shaped


def prepare_again(prepared: Prepared, points: Ints, recipe: Recipe) -> Work[Prepared]:
    """Some of the points, in a table of their own, under another settled Recipe. Nothing is proposed."""
    rows, columns = prepared.rows[points], []
    for column in prepared.table.columns:
        if column.role == "feature":
            columns.append(column.take(rows))
            yield Progress(PREPARING, 0)
    table = replace(prepared.table, columns=columns, left_out=frozenset())
    draft = Draft(Shaped(table, table, variables=prepared.shaped.variables))
    chosen = [roles_of(Recipe(columns=recipe.columns)), UseColumns([column.name for column in columns])]
    steps = yield from fit_steps(chosen, draft)
    return (yield from _finish(steps, draft, with_distance(draft.table, replace(recipe, top=None))))


def as_prepared(plan: Plan, draft: Draft, recipe: Recipe) -> Work[Prepared]:
    """`draft` has been through `plan`."""
    # New rows need only the columns that were kept to the end.
    plan = plan.with_columns({feature.column: feature.column for feature in draft.features})
    points = yield from stretch(encoded(draft), 0.85, 0.9)
    receipt = yield from stretch(write_receipt(plan, draft, points.matrix, recipe), 0.9, 1)
    return Prepared(**vars(points), features=draft.features, recipe=recipe, plan=plan, receipt=receipt)


def _shape(table: Table, recipe: Recipe, proposal: Proposal) -> Work[tuple[list[Step], Draft]]:
    steps, known = table_steps(table, recipe), proposal.shaping
    if known and repr(known.steps) == repr(steps):
        return list(known.fitted), known.draft.copy()
    draft = Draft(Shaped(table, table))
    return (yield from fit_steps(steps, draft)), draft


def _finish(steps: list[Step], draft: Draft, recipe: Recipe) -> Work[Prepared]:
    steps += yield from stretch(fit_steps(list(matrix_steps(draft, recipe)), draft), 0.2, 0.85)
    require_rows(draft)
    return (yield from as_prepared(Plan(steps), draft, recipe))
