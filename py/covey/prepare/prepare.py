"""Table + Recipe -> matrix: shape, log, limit, keep the most variable rows, fill, scale, weight."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from covey.arrays import Floats, Ints
from covey.chunks import STAGE, in_parts, stretch
from covey.errors import CoveyError
from covey.metrics.dataset import Dataset
from covey.prepare import notes as say
from covey.prepare import screening
from covey.prepare.chosen_rows import as_chosen
from covey.prepare.draft import Draft, Feature, gather, row_names
from covey.prepare.features import feature_columns, features_of, without_idle_columns
from covey.prepare.kinds.base import Shaped
from covey.prepare.kinds.evidence.statistics import summarise
from covey.prepare.kinds.registry import kind_of, with_proposal
from covey.prepare.numerics import mean_and_sd
from covey.prepare.receipt import Receipt, write_receipt
from covey.prepare.recipe.defaults import with_defaults
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.roles import with_role
from covey.prepare.scaling import fit_fills, fit_scales
from covey.prepare.shaping import by_feature, settle_kind, shape, with_used_columns
from covey.prepare.transform import Points, Transform
from covey.prepare.wild import fit_limits
from covey.tables.table import Table
from covey.wording import counted, flag, quoted_list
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
    """The matrix that `recipe` makes of `table`, with what it leaves open as the table's kind proposes."""
    if table.is_distances or recipe.distance.precomputed:
        return (yield from _prepare_distances(table, recipe))
    shaped, recipe, settled = yield from stretch(_settle(table, recipe), 0, 0.1)
    table = shaped.table
    features = features_of(table, recipe)
    draft = Draft(table, features, (yield from as_part(gather(table, features), STAGE, 0.1, 0.2)))
    chosen = yield from stretch(_choose(draft, recipe, shaped), 0.2, 0.5)
    ranks, scaled = yield from stretch(_fill_and_scale(draft, recipe, shaped), 0.5, 0.85)
    matrix = yield from as_part(draft.matrix(), STAGE, 0.85, 0.9)
    receipt = yield from stretch(write_receipt(draft, matrix, recipe, shaped), 0.9, 1)
    notes = [*table.notes, *settled, *chosen, *say.left_out_notes(table, draft.left_out), *scaled]
    points = draft.table, matrix, draft.rows, draft.filled, draft.left_out, notes, shaped
    return Prepared(*points, recipe, Transform(draft.features, recipe, shaped.source, ranks), receipt)


def _settle(table: Table, asked: Recipe) -> Work[tuple[Shaped, Recipe, list[str]]]:
    """The table to cluster and the whole Recipe, with notes."""
    recipe, aside = yield from settle_kind(table, asked)
    shaped = yield from shape(table, recipe)
    recipe = by_feature(recipe, shaped)
    table, idle = yield from without_idle_columns(as_chosen(shaped.table, recipe), recipe)
    if recipe.kind != "plain":
        # The distance that the algorithm takes by default bears on what suits the numbers.
        metric = with_defaults(table, replace(recipe, scale=None, row_z=None))[0].metric
        stats = (yield from summarise(table, recipe)).features
        choices = kind_of(recipe).propose(stats, replace(recipe, metric=metric), shaped)
        if choices.get("log") == [column.name for column in feature_columns(table)]:
            choices["log"] = True
        recipe = with_proposal(recipe, {"wild": "keep"} | choices)
    recipe, unused = with_defaults(table, recipe)
    notes = [*unused, *aside, *shaped.notes, *idle]
    if recipe.log and asked.log is None and recipe.kind != "counts":
        logged = dict.fromkeys(shaped.variables.get(name, name) for name in recipe.logged)
        which = quoted_list(list(logged)) if logged else "every feature"
        notes.append(f"Logs were taken of {which}, where the amounts are heavily skewed.")
    return with_used_columns(shaped, replace(table, left_out=shaped.table.left_out)), recipe, notes


def _choose(draft: Draft, recipe: Recipe, shaped: Shaped) -> Work[list[str]]:
    """Takes the logs and limits, which decide what the most variable rows are."""
    yield from draft.leave_out_unusable(incomplete=recipe.blanks == "drop", besides=shaped.left_out)
    screening.require_rows(draft)
    if recipe.distance.binary:
        screening.require_binary(draft)
    if recipe.log:
        families = None if recipe.kind == "plain" else _on_one_scale(draft, recipe, shaped)
        draft.update(shift=(yield from screening.fit_shifts(draft, families)))
        yield from draft.take_logs()
    if recipe.wild == "limit":
        low, high = yield from fit_limits(draft, one_unit=recipe.scale == "none")
        if recipe.log or np.isfinite([low, high]).any():
            draft.update(low=low, high=high)
            draft.limit()
    notes = [*say.shift_note(draft.features), *say.wild_notes(draft)]
    return (
        notes if recipe.top is None else notes + (yield from _keep_most_variable(draft, recipe, recipe.top))
    )


def _on_one_scale(draft: Draft, recipe: Recipe, shaped: Shaped) -> list[Ints]:
    """The features, in the families that are scaled alike."""
    if recipe.scale == "none" and not recipe.distance.mixed and len(set(shaped.variables.values())) < 2:
        return [draft.numeric]
    return _variables(draft, shaped) or list(draft.numeric[:, None])


def _variables(draft: Draft, shaped: Shaped) -> list[Ints]:
    """For each variable of a long table, the features that are its times."""
    lines: dict[str, list[int]] = {}
    for line, feature in enumerate(draft.features if shaped.variables else ()):
        if feature.numeric:
            lines.setdefault(shaped.variables.get(feature.column, feature.column), []).append(line)
    return [np.array(each) for each in lines.values()]


def _keep_most_variable(draft: Draft, recipe: Recipe, count: int) -> Work[list[str]]:
    """`top` is about the rows of the file, but in a plain table about whichever side is long enough."""
    across = recipe.transpose and not (recipe.kind == "plain" and count < len(draft.rows))
    if count >= len(draft.numeric if across else draft.rows):
        return [f"There are no more than {count:,} rows, so none was dropped for varying too little."]
    if across:
        yield from _keep_variable_columns(draft, count)
        return [f"The {count:,} most variable rows of the file were kept, as columns."]
    keep = screening.most_variable((yield from draft.row_spreads()), count)
    yield from draft.leave_out(~keep, f"not among the {count:,} most variable")
    return []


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


def _fill_and_scale(draft: Draft, recipe: Recipe, shaped: Shaped) -> Work[tuple[list[Floats], list[str]]]:
    """Returns the numbers that ranks were taken among, if any were, and notes."""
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
    ranks = (yield from draft.rank()) if recipe.scale == "rank" else []
    offsets, factors, sds = yield from fit_scales(draft, recipe.scale, _variables(draft, shaped))
    weights = np.ones(len(sds)) if recipe.distance.weighted else _weights(draft.features, recipe)
    yield from draft.rescale(offsets, factors, weights)
    yield from screening.leave_out_shapeless(draft, recipe.distance)
    screening.require_rows(draft)
    draft.update(fill=fills, offset=offsets, factor=factors, weight=weights)

    features = draft.features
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
    return ranks, notes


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
    if recipe.kind not in (None, "plain", "pairs"):
        raise CoveyError(
            f"This table was read as distances, so it cannot be {kind_of(recipe).title}. "
            f"Read it as ordinary rows first{flag('--pairs no')}."
        )
    recipe, unused = with_defaults(table, replace(recipe, kind=recipe.kind or "pairs"))
    shaped = yield from shape(table, recipe)
    table = shaped.table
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
    yield from draft.leave_out_unusable(incomplete=False, besides=shaped.left_out)
    screening.require_rows(draft)
    draft.values, draft.features = draft.values[draft.rows], []
    matrix = yield from draft.matrix()
    receipt = yield from write_receipt(draft, matrix, recipe, shaped)
    notes = [*table.notes, *unused, *say.left_out_notes(table, draft.left_out)]
    points = table, matrix, draft.rows, draft.filled, draft.left_out, notes, shaped
    return Prepared(*points, recipe, Transform((), recipe), receipt)
