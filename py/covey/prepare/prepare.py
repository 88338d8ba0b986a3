"""Table + Recipe -> matrix: transpose, log, keep the most variable rows, fill, scale, weight."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from covey.arrays import Floats
from covey.chunks import STAGE, in_parts, stretch
from covey.errors import CoveyError
from covey.metrics.dataset import Dataset
from covey.prepare import notes as say
from covey.prepare import screening
from covey.prepare.draft import Draft, Feature, gather, row_names
from covey.prepare.features import feature_columns, features_of, without_idle_columns
from covey.prepare.numerics import mean_and_sd
from covey.prepare.receipt import Receipt, write_receipt
from covey.prepare.recipe.defaults import with_defaults
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.roles import arranged, with_role
from covey.prepare.scaling import fit_fills, fit_scales
from covey.prepare.transform import Points, Transform
from covey.tables.table import Table
from covey.wording import counted, quoted_list
from covey.work import Work, as_part


@dataclass(frozen=True, eq=False)
class Prepared(Points):
    """For a distance matrix, `matrix` is square and there are no features."""

    recipe: Recipe
    """With its defaults filled in."""
    transform: Transform
    receipt: Receipt

    @property
    def features(self) -> Sequence[Feature]:
        """One for each column of `matrix`."""
        return self.transform.features

    @cached_property
    def dataset(self) -> Dataset:
        metric, table, rows = self.recipe.distance, self.table, self.rows
        return Dataset(
            self.matrix,
            metric,
            self.transform.each("coded") > 0 if metric.mixed else None,
            _weights(self.features, self.recipe) if metric.weighted else None,
            name_row=lambda point: quoted_list(row_names(table, rows[[point]])),
        )


def prepare(table: Table, recipe: Recipe) -> Work[Prepared]:
    if table.is_distances or recipe.distance.precomputed:
        return (yield from _prepare_distances(table, recipe))
    table = yield from as_part(arranged(table, recipe), STAGE, 0, 0.05)
    table, idle = yield from as_part(without_idle_columns(table, recipe), STAGE, 0.05, 0.1)
    recipe, unused = with_defaults(table, recipe)
    features = features_of(table, recipe)
    draft = Draft(table, features, (yield from as_part(gather(table, features), STAGE, 0.1, 0.2)))
    shift, chosen = yield from stretch(_choose(draft, recipe), 0.2, 0.5)
    scaled = yield from stretch(_fill_and_scale(draft, recipe), 0.5, 0.85)
    transform = Transform(draft.features, recipe, shift)
    matrix = yield from as_part(draft.matrix(), STAGE, 0.85, 0.9)
    receipt = yield from stretch(write_receipt(draft, matrix, recipe, shift), 0.9, 1)
    notes = [*table.notes, *unused, *idle, *chosen, *say.left_out_notes(table, draft.left_out), *scaled]
    return Prepared(
        draft.table, matrix, draft.rows, draft.filled, draft.left_out, notes, recipe, transform, receipt
    )


def _choose(draft: Draft, recipe: Recipe) -> Work[tuple[float, list[str]]]:
    """Takes the logs, which decide what the most variable rows are."""
    yield from draft.leave_out_unusable(incomplete=recipe.blanks == "drop")
    screening.require_rows(draft)
    if recipe.distance.binary:
        screening.require_binary(draft)
    shift = yield from screening.log_shift(draft)
    yield from draft.take_logs(shift)
    notes = ["Some values are 0, so the logs are log₂(x + 1)."] if shift else []
    if recipe.top is None:
        return shift, notes
    if recipe.top < len(draft.rows):
        keep = screening.most_variable((yield from draft.row_spreads()), recipe.top)
        yield from draft.leave_out(~keep, f"not among the {recipe.top:,} most variable")
    elif recipe.transpose and recipe.top < len(draft.numeric):
        yield from _keep_variable_columns(draft, recipe.top)
        notes.append(
            f"There are only {counted(len(draft.rows), 'row')} after transposing, so the {recipe.top:,} most "
            "variable rows of the file were kept, as columns."
        )
    else:
        notes.append(
            f"There are no more than {recipe.top:,} rows, so none was dropped for varying too little."
        )
    return shift, notes


def _keep_variable_columns(draft: Draft, count: int) -> Work[None]:
    numeric = draft.numeric
    spreads = np.empty(len(numeric))
    yield from in_parts(
        len(numeric),
        len(draft.rows),
        lambda part: np.copyto(spreads[part], mean_and_sd(draft.values[numeric[part]])[1]),
    )
    dropped = numeric[~screening.most_variable(spreads, count)]
    names = {draft.features[line].column for line in dropped.tolist()}
    draft.table = with_role(draft.table, names, "ignore")
    draft.features = [feature for feature in draft.features if feature.column not in names]
    draft.values = np.delete(draft.values, dropped, axis=0)


def _fill_and_scale(draft: Draft, recipe: Recipe) -> Work[list[str]]:
    fills = yield from fit_fills(draft)
    screening.require_values(draft, fills)
    if recipe.distance.binary:
        fills = np.floor(fills)  # The median of as many 0s as 1s is a half, which Jaccard cannot take.
    if not recipe.skips_blanks:
        yield from draft.fill(fills)
    raw_sizes = yield from _sizes(draft, recipe)
    if recipe.row_z:
        yield from draft.z_score_rows()
        screening.require_rows(draft)
    offsets, factors, sds = yield from fit_scales(draft, recipe.scale)
    weights = np.ones(len(sds)) if recipe.distance.weighted else _weights(draft.features, recipe)
    yield from draft.rescale(offsets, factors, weights)
    yield from screening.leave_out_shapeless(draft, recipe.distance)
    screening.require_rows(draft)
    fitted = np.column_stack([fills, offsets, factors, weights]).tolist()
    draft.features = features = [
        Feature(feature.column, feature.level, feature.coded, feature.log, *numbers)
        for feature, numbers in zip(draft.features, fitted, strict=True)
    ]

    mixed = not all(feature.numeric for feature in features)
    filling = (
        "the column's median, or for a category the shares of its levels" if mixed else "the column's median"
    )
    notes = [*say.filled_note(draft.filled, filling), *say.category_note(features, draft.table)]
    if recipe.skips_blanks and (blanks := int(np.isnan(draft.values)[draft.column_starts].sum())):
        notes.append(
            f"Two rows are compared on the columns that both have, skipping {counted(blanks, 'blank')}."
        )
    if not recipe.distance.angular and not recipe.distance.binary:
        notes += say.constant_note(features, sds)
    if recipe.scale == "z" and len(draft.numeric) > 1:
        notes.append("Columns were put on one scale (z-scores), so their units don't matter.")
    if recipe.scale == "none" and not recipe.distance.weighted:
        notes += say.size_note(features, sds if raw_sizes is None else raw_sizes)
    return notes


def _sizes(draft: Draft, recipe: Recipe) -> Work[Floats | None]:
    """Where a row's shape is compared, a column outweighs others by its level as well as its spread."""
    if not recipe.row_z and not recipe.distance.angular:
        return None
    sizes = np.empty(len(draft.features))
    yield from in_parts(
        len(draft.features),
        len(draft.rows),
        lambda part: np.copyto(sizes[part], np.hypot(*mean_and_sd(draft.values[part]))),
    )
    return sizes


def _weights(features: Sequence[Feature], recipe: Recipe) -> Floats:
    weights = recipe.weights or {}
    return np.array([weights.get(feature.column, 1.0) for feature in features])


def _prepare_distances(table: Table, recipe: Recipe) -> Work[Prepared]:
    recipe, unused = with_defaults(table, recipe)
    table = yield from arranged(table, recipe)
    columns = feature_columns(table)
    if len(columns) != table.row_count or any(column.numbers is None for column in columns):
        raise CoveyError(
            f"A table of distances needs one column of numbers for each row, but this has "
            f"{counted(table.row_count, 'row')} and {counted(len(columns), 'feature')}. "
            + ("To drop one, leave out its row." if table.is_distances else "Choose another metric.")
        )
    for column in columns:
        column.check()
    features = [Feature(column.name) for column in columns]
    draft = Draft(table, features, (yield from gather(table, features)))
    yield from draft.leave_out_unusable(incomplete=False)
    screening.require_rows(draft)
    draft.values, draft.features = draft.values[draft.rows], []
    matrix = yield from draft.matrix()
    receipt = yield from write_receipt(draft, matrix, recipe, 0)
    notes = [*table.notes, *unused, *say.left_out_notes(table, draft.left_out)]
    return Prepared(
        table, matrix, draft.rows, draft.filled, draft.left_out, notes, recipe, Transform((), recipe), receipt
    )
