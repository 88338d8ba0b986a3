"""The fitted preparation, which puts new rows into the same space as the old."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np

from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.labels import NOISE, NOISE_REASON
from covey.prepare.draft import BY_CHOICE, Draft, Feature, LeftOut, gather, row_names
from covey.prepare.kinds.base import Shaped
from covey.prepare.notes import filled_note, left_out_notes, wild_notes
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.roles import with_role
from covey.prepare.screening import leave_out_shapeless
from covey.prepare.shaping import reshaped, turned
from covey.reprs import Brief
from covey.tables.table import Column, Table
from covey.wording import counted, quoted, quoted_list
from covey.work import Work


@dataclass(frozen=True, eq=False)
class Points(Brief):
    """The rows of a table that can be clustered, as a matrix."""

    table: Table
    """Transposed, or otherwise reshaped, so that its rows are what is clustered."""
    matrix: Floats
    """Points by features. NaN only where the distance skips blanks."""
    rows: Ints
    """Each point's row in the table, rising."""
    filled: Ints
    """How many cells were filled in each row of the table."""
    left_out: Sequence[LeftOut]
    notes: Sequence[str]
    shaped: Shaped

    @property
    def source(self) -> Table:
        """The table whose rows get clusters: `table`, but with a long table's rows and every cell as read."""
        return self.shaped.source

    def by_row(self, values: np.ndarray, otherwise: Any) -> np.ndarray:
        """From one value a point to one for each row of `source`."""
        spread = np.full((self.table.row_count + 1, *values.shape[1:]), otherwise, values.dtype)
        spread[self.rows] = values
        return spread[self._owners]

    @cached_property
    def _owners(self) -> Ints:
        """Each row of `source` as a row of `table`, or -1."""
        if self.shaped.owners is None:
            return np.arange(self.table.row_count, dtype=np.int64)
        owners = self.shaped.owners.copy()
        owners[sorted(self.source.left_out)] = -1
        return owners

    @property
    def filled_by_row(self) -> Ints:
        """For each row of `source`, how many cells were filled or interpolated."""
        filled = self.filled if self.shaped.filled is None else self.filled + self.shaped.filled
        return self.by_row(filled[self.rows], 0)

    @property
    def reasons(self) -> list[str | None]:
        """Why each row of `source` was left out, or None."""
        return self.reasons_with(np.zeros(len(self.rows), np.int64))

    def unclustered(self, labels: Ints) -> list[LeftOut]:
        """The rows of `source` that have no cluster, by reason: those left out, and then noise."""
        groups = [*self.left_out, LeftOut(NOISE_REASON, self.rows[labels == NOISE])]
        if (owners := self.shaped.owners) is not None:
            groups = [LeftOut(g.reason, np.flatnonzero(np.isin(self._owners, g.rows))) for g in groups]
            groups.append(LeftOut("has no subject", np.flatnonzero(owners < 0)))
            groups.append(LeftOut(BY_CHOICE, np.array(sorted(self.source.left_out), np.int64)))
        return [group for group in groups if len(group.rows)]

    def reasons_with(self, labels: Ints) -> list[str | None]:
        """Why each row of `source` has no cluster, or None."""
        reasons = np.full(self.source.row_count, None, object)
        for group in self.unclustered(labels):
            reasons[group.rows] = group.reason
        return list(reasons.tolist())

    @property
    def names(self) -> list[str]:
        """One for each row of `source`. The rows of a long table go by their subjects."""
        names = row_names(self.table, np.arange(self.table.row_count))
        if self.shaped.owners is None:
            return names
        return [
            names[own] if own >= 0 else f"Row {n}" for n, own in enumerate(self.shaped.owners.tolist(), 1)
        ]

    def clusters(self, labels: Ints) -> list[int | None]:
        """From each point's label to the cluster of each row of `source`, from 1, or None if it has none."""
        clusters = self.by_row(labels + 1, 0)
        return list(np.where(clusters == NOISE + 1, None, clusters).tolist())  # type: ignore[call-overload]


@dataclass(frozen=True)
class Transform:
    features: Sequence[Feature]
    recipe: Recipe
    source: Table | None = None
    """The table that it was fitted on, before any reshaping."""
    ranked: Sequence[Floats] = ()
    """Under `scale="rank"`, each numeric feature's values in rising order."""

    def each(self, attribute: str) -> Floats:
        return np.array([getattr(feature, attribute) for feature in self.features], np.float64)

    def apply(self, table: Table, fitted: Table) -> Work[Points]:
        """Nothing is fitted again, so a row lands where it would have in the `fitted` table."""
        recipe, before = self.recipe, self.source or fitted
        source = (yield from turned(table, recipe)) if recipe.transpose else table
        if not recipe.transpose:
            source = _with_features_of(source, before, recipe)
        shaped = yield from reshaped(source, recipe, before)
        table, notes = self._matched(shaped.table, fitted)
        draft = Draft(table, self.features, (yield from gather(table, self.features, fitted)))
        yield from draft.leave_out_unusable(incomplete=recipe.blanks == "drop", besides=shaped.left_out)
        unlimited = np.array([feature.log and feature.low is None for feature in self.features])
        logged = draft.values[unlimited]
        unloggable = ((logged < 0) | (logged + self.each("shift")[unlimited, None] == 0)).any(axis=0)
        yield from draft.leave_out(unloggable, "has a value with no log")
        yield from self.repeat(draft)
        yield from leave_out_shapeless(draft, recipe.distance)
        notes += [*shaped.notes, *wild_notes(draft), *left_out_notes(table, draft.left_out)]
        notes += filled_note(draft.filled, "the saved values")
        matrix = yield from draft.matrix()
        return Points(table, matrix, draft.rows, draft.filled, draft.left_out, notes, shaped)

    def fill(self, draft: Draft) -> Work[None]:
        """Takes the steps up to z-scoring the rows."""
        yield from draft.take_logs()
        draft.limit()
        if not self.recipe.skips_blanks:
            yield from draft.fill(self.each("fill"))

    def repeat(self, draft: Draft) -> Work[list[Floats]]:
        """Takes every step. Returns `ranked`, which comes from `draft` itself if there is none yet."""
        yield from self.fill(draft)
        if self.recipe.row_z:
            yield from draft.z_score_rows()
        ranked = (yield from draft.rank(self.ranked or None)) if self.recipe.scale == "rank" else []
        yield from draft.rescale(self.each("offset"), self.each("factor"), self.each("weight"))
        return ranked

    def unscaled(self, points: Floats) -> Floats:
        """Undoes the weights, the scaling and any ranking of columns, but not logs or z-scores by row."""
        values = points / self.each("weight") * self.each("factor") + self.each("offset")
        numeric = (line for line, feature in enumerate(self.features) if feature.numeric)
        for ranked, line in zip(self.ranked, numeric, strict=False):
            values[:, line] = np.interp(
                values[:, line] / 100 * len(ranked) - 0.5, np.arange(len(ranked)), ranked
            )
        return values

    def unlogged(self, values: Floats) -> Floats:
        logged, values = self.each("log") > 0, values.copy()
        values[:, logged] = np.exp2(values[:, logged]) - self.each("shift")[logged]
        return values

    def _matched(self, table: Table, fitted: Table) -> tuple[Table, list[str]]:
        """The table, once it is known to have each feature, and notes on levels never seen before."""
        columns = {column.name: column for column in table.columns}
        levels: dict[str, set[str | None]] = {}
        for feature in self.features:
            levels.setdefault(feature.column, set()).add(feature.level)
        categories = {feature.column for feature in self.features if not feature.numeric}
        levels |= {
            column.name: {*column.levels()[0]} for column in fitted.columns if column.name in categories
        }
        _require_columns(table, levels)
        notes = []
        for name, known in levels.items():
            column = columns[name]
            if None not in known:
                if new := [level for level in column.levels()[0] if level not in known]:
                    notes.append(
                        f"{quoted(name)} has {counted(len(new), 'new level')} ({quoted_list(new)}), "
                        "taken to be equally unlike each old one."
                    )
                continue
            columns[name] = _as_numbers(column)
        return with_role(replace(table, columns=list(columns.values())), levels, "feature"), notes


def _with_features_of(table: Table, fitted: Table, recipe: Recipe) -> Table:
    """`table` with the features that `fitted` had before it was reshaped, and no others."""
    features = {column.name: column for column in fitted.columns if column.role == "feature"}
    _require_columns(table, [*features, *filter(None, [recipe.subject]), *(recipe.time or ())])

    def as_before(column: Column) -> Column:
        if (old := features.get(column.name)) is None:
            return replace(column, role="describe") if column.role == "feature" else column
        column = column if old.numbers is None else _as_numbers(column)
        return column if column.role == "feature" else replace(column, role="feature")

    return replace(table, columns=list(map(as_before, table.columns)))


def _require_columns(table: Table, names: Iterable[str]) -> None:
    present = {column.name for column in table.columns}
    if absent := [name for name in dict.fromkeys(names) if name not in present]:
        raise CoveyError(
            f"{table.name} lacks {quoted_list(absent)}. It needs every column that the clusters were "
            "found with, under the same name."
        )


def _as_numbers(column: Column) -> Column:
    column.check()
    if column.numbers is not None:
        return column
    if not column.blank.all():
        example = quoted_list(column.texts(np.flatnonzero(~column.blank)[:1]))
        raise CoveyError(
            f"{quoted(column.name)} must hold numbers, as it did before, but here it has {example}."
        )
    return replace(column, kind="number", numbers=np.full(len(column.cells), np.nan))
