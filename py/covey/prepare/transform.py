"""The fitted preparation, which puts new rows into the same space as the old."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.labels import NOISE, NOISE_REASON
from covey.prepare.draft import Draft, Feature, LeftOut, gather, row_names
from covey.prepare.notes import filled_note, left_out_notes
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.roles import with_role
from covey.prepare.screening import leave_out_shapeless
from covey.tables.table import Table
from covey.tables.transpose import transposed
from covey.wording import counted, quoted, quoted_list
from covey.work import Work


@dataclass(frozen=True, eq=False)
class Points:
    """The rows of a table that can be clustered, as a matrix."""

    table: Table
    """After any transposing."""
    matrix: Floats
    """Points by features. NaN only where the distance skips blanks."""
    rows: Ints
    """Each point's row in the table, rising."""
    filled: Ints
    """How many cells were filled in each row of the table."""
    left_out: Sequence[LeftOut]
    notes: Sequence[str]

    @property
    def reasons(self) -> list[str | None]:
        """Why each row of the table was left out, or None."""
        return self.reasons_with(np.zeros(len(self.rows), np.int64))

    def unclustered(self, labels: Ints) -> list[LeftOut]:
        """The rows that have no cluster, by reason: those left out, and then noise."""
        noise = self.rows[labels == NOISE]
        return [*self.left_out, LeftOut(NOISE_REASON, noise)] if len(noise) else list(self.left_out)

    def reasons_with(self, labels: Ints) -> list[str | None]:
        """Why each row of the table has no cluster, or None."""
        reasons = np.full(self.table.row_count, None, object)
        for group in self.unclustered(labels):
            reasons[group.rows] = group.reason
        return list(reasons.tolist())

    @property
    def names(self) -> list[str]:
        """One for each row of the table."""
        return row_names(self.table, np.arange(self.table.row_count))

    def clusters(self, labels: Ints) -> list[int | None]:
        """From each point's label to each row's cluster, from 1, or None if it has none."""
        clusters = np.full(self.table.row_count, None, object)
        clusters[self.rows] = np.where(labels == NOISE, None, labels + 1)  # type: ignore[call-overload]
        return list(clusters.tolist())


@dataclass(frozen=True)
class Transform:
    features: Sequence[Feature]
    recipe: Recipe
    log_shift: float = 0.0

    def each(self, attribute: str) -> Floats:
        return np.array([getattr(feature, attribute) for feature in self.features], np.float64)

    def apply(self, table: Table, fitted: Table) -> Work[Points]:
        """Nothing is fitted again, so a row lands where it would have in the `fitted` table."""
        table, notes = self._matched(
            (yield from transposed(table)) if self.recipe.transpose else table, fitted
        )
        draft = Draft(table, self.features, (yield from gather(table, self.features, fitted)))
        yield from draft.leave_out_unusable(incomplete=self.recipe.blanks == "drop")
        logged = draft.values[self.each("log") > 0]
        unloggable = ((logged < 0) | (logged + self.log_shift == 0)).any(axis=0)
        yield from draft.leave_out(unloggable, "has a value with no log")
        yield from draft.take_logs(self.log_shift)
        if not self.recipe.skips_blanks:
            yield from draft.fill(self.each("fill"))
        if self.recipe.row_z:
            yield from draft.z_score_rows()
        yield from draft.rescale(self.each("offset"), self.each("factor"), self.each("weight"))
        yield from leave_out_shapeless(draft, self.recipe.distance)
        notes += [*left_out_notes(table, draft.left_out), *filled_note(draft.filled, "the saved values")]
        return Points(table, (yield from draft.matrix()), draft.rows, draft.filled, draft.left_out, notes)

    def unscaled(self, points: Floats) -> Floats:
        """Undoes the weights and the scaling of columns, but not logs or z-scores by row."""
        return points / self.each("weight") * self.each("factor") + self.each("offset")

    def unlogged(self, values: Floats) -> Floats:
        logged, values = self.each("log") > 0, values.copy()
        values[:, logged] = np.exp2(values[:, logged]) - self.log_shift
        return values

    def _matched(self, table: Table, fitted: Table) -> tuple[Table, list[str]]:
        """The table, once it is known to have each feature, and notes on levels never seen before."""
        columns = {column.name: column for column in table.columns}
        levels: dict[str, set[str | None]] = {}
        for feature in self.features:
            levels.setdefault(feature.column, set()).add(feature.level)
        coded = {feature.column for feature in self.features if feature.coded}
        levels |= {column.name: {*column.levels()[0]} for column in fitted.columns if column.name in coded}
        if absent := [name for name in levels if name not in columns]:
            raise CoveyError(
                f"{table.name} lacks {quoted_list(absent)}. It needs every column that the clusters were "
                "found with, under the same name."
            )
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
            column.check()
            if column.numbers is None:
                if not column.blank.all():
                    example = quoted_list(column.texts(np.flatnonzero(~column.blank)[:1]))
                    raise CoveyError(
                        f"{quoted(name)} must hold numbers, as it did before, but here it has {example}."
                    )
                columns[name] = replace(column, kind="number", numbers=np.full(table.row_count, np.nan))
        return with_role(replace(table, columns=list(columns.values())), levels, "feature"), notes
