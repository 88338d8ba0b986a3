"""What a clustering found."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from covey.algorithms.hierarchy.cut import Cut
from covey.algorithms.kmeans.fit import KMeansFit
from covey.arrays import Floats, Ints
from covey.prepare.draft import Draft, gather
from covey.prepare.prepare import Prepared
from covey.prepare.recipe.recipe import Recipe
from covey.tables.table import Table
from covey.work import finish

if TYPE_CHECKING:
    from covey.assess.verdict import Assessment


@dataclass(frozen=True, eq=False)
class Result:
    """A point is a row that was clustered: `prepared.rows` gives its row in the table."""

    table: Table = field(repr=False)
    """As it was given, where `prepared.table` has the Recipe's roles and any transposing."""
    asked: Recipe = field(repr=False)
    """As it was given, where `recipe` is settled."""
    prepared: Prepared = field(repr=False)
    key: str = field(repr=False)
    """Stands for the points and the method: the same whatever k, the cut or the seed."""
    labels: Ints = field(repr=False)
    """Each point's cluster, from 0."""
    notes: Sequence[str]
    fit: KMeansFit | None = field(default=None, repr=False)
    linkage: Floats | None = field(default=None, repr=False)
    """SciPy's linkage matrix, over the points."""
    cut: Cut | None = field(default=None, repr=False)
    verdict: "Assessment | None" = field(default=None, repr=False)
    """Only if the Recipe asks for the check."""

    @property
    def recipe(self) -> Recipe:
        """With every default settled. Running it again gives this result."""
        return self.prepared.recipe

    @cached_property
    def names(self) -> list[str]:
        """One for each row of the table."""
        return self.prepared.names

    @cached_property
    def clusters(self) -> list[int | None]:
        """One for each row of the table: its cluster, from 1, or None if it was left out."""
        return self.prepared.clusters(self.labels)

    @cached_property
    def sizes(self) -> list[int]:
        return list(np.bincount(self.labels.astype(np.intp)).tolist())

    @property
    def inertia(self) -> float | None:
        """For k-means, the sum of squared distances to the centroids, in the clustered space."""
        return self.fit.inertia if self.fit else None

    @cached_property
    def centroids(self) -> Floats | None:
        """Clusters by `prepared.features`, in the table's units. None for a tree.

        For a logged column that is a geometric mean, and for a level of a category its share.
        """
        if not self.fit:
            return None
        prepared, transform = self.prepared, self.prepared.transform
        if not transform.row_z:
            return transform.unlogged(transform.unscaled(self.fit.centroids))
        # Z-scores by row cannot be undone, so average the rows as they were before that step.
        draft = Draft(prepared.table, prepared.features, finish(gather(prepared.table, prepared.features)))
        finish(draft.take_logs(transform.log_shift))
        finish(draft.fill(transform.each("fill")))
        labels = self.labels.astype(np.intp)
        sums = np.column_stack([np.bincount(labels, line[prepared.rows]) for line in draft.values])
        return transform.unlogged(sums / np.array(self.sizes)[:, None])
