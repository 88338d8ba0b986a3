"""A matrix of points, and the way back from them to the rows of the user's table."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import numpy as np

from covey.arrays import Flags, Floats, Ints
from covey.labels import NOISE, NOISE_REASON
from covey.prepare.draft import BY_CHOICE, Draft, LeftOut, Shaped, row_names
from covey.reprs import Brief
from covey.tables.table import Reading, Table
from covey.wording import EXAMPLES, listed, shortened, were
from covey.work import Work


@dataclass(frozen=True, eq=False)
class Encoded(Brief):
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
    blank: Flags | None
    """Which cells of `matrix` were filled, if any."""

    @property
    def noun(self) -> str:
        """What a point is in the user's file: "row", "column" or "subject"."""
        return self.shaped.noun

    @property
    def source(self) -> Table:
        """The table whose rows get clusters: `table`, but with a long table's rows and every cell as read."""
        return self.shaped.source

    def by_point(self) -> Self:
        """As if the user's table had been the one with a row for each subject."""
        table = replace(self.table, reading=Reading())
        return replace(self, shaped=replace(self.shaped, source=table, owners=None, variables={}))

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
        owners = enumerate(self.shaped.owners.tolist(), 1)
        return [names[owner] if owner >= 0 else f"Row {number}" for number, owner in owners]

    def clusters(self, labels: Ints) -> list[int | None]:
        """From each point's label to the cluster of each row of `source`, from 1, or None if it has none."""
        clusters = self.by_row(labels + 1, 0)
        return list(np.where(clusters == NOISE + 1, None, clusters).tolist())  # type: ignore[call-overload]


def encoded(draft: Draft) -> Work[Encoded]:
    notes = [*left_out_notes(draft.table, draft.left_out), *draft.notes]
    matrix = yield from draft.matrix()
    blank = None if draft.blank is None else draft.blank.T
    return Encoded(draft.table, matrix, draft.rows, draft.filled, draft.left_out, notes, draft.shaped, blank)


def left_out_notes(table: Table, left_out: Sequence[LeftOut]) -> list[str]:
    notes = []
    for group in left_out:
        names, count = list(map(shortened, row_names(table, group.rows[:EXAMPLES]))), len(group.rows)
        notes.append(f"{were(count, 'row')} left out ({group.reason}): {listed(names, count)}.")
    return notes
