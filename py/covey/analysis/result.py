"""What a clustering found."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from covey.algorithms.base import Model
from covey.analysis.auto.choice import AutoChoice
from covey.arrays import Floats, Ints
from covey.labels import cluster_sizes
from covey.prepare.draft import Draft, gather
from covey.prepare.prepare import Prepared
from covey.prepare.recipe.recipe import Recipe
from covey.tables.table import Table
from covey.work import finish

if TYPE_CHECKING:
    from covey.assess.describe.rules.find import Rules
    from covey.assess.verdict import Assessment


@dataclass(frozen=True, eq=False)
class Result:
    """A point is a row that was clustered: `prepared.rows` gives its row in the table."""

    table: Table = field(repr=False)
    """As it was given, where `prepared.table` has the Recipe's roles and any transposing."""
    asked: Recipe = field(repr=False)
    """As it was given and with any choice by Auto, where `recipe` has its defaults."""
    prepared: Prepared = field(repr=False)
    key: str = field(repr=False)
    """Stands for the points, the metric and the linkage."""
    model: Model = field(repr=False)
    verdict: "Assessment | None" = field(default=None, repr=False)
    """Only if the Recipe asks for the check."""
    auto: AutoChoice | None = field(default=None, repr=False)
    """If Auto chose the method: why, and the runners-up."""

    @property
    def recipe(self) -> Recipe:
        """With every default filled in. Running it again gives this result."""
        return self.prepared.recipe

    @property
    def labels(self) -> Ints:
        """Each point's cluster, from 0, or -1 for noise."""
        return self.model.labels

    @property
    def membership(self) -> Floats | None:
        """Points by clusters, if the Model says how likely each is to belong to each."""
        return self.model.membership

    @property
    def linkage(self) -> Floats | None:
        """SciPy's linkage matrix over the points, if the Model has a tree."""
        return self.model.dendrogram.linkage if self.model.dendrogram else None

    @property
    def tree_key(self) -> str:
        """Stands for the tree, wherever it is cut."""
        return f"{self.key} {self.model.algorithm.uncut}"

    @property
    def notes(self) -> list[str]:
        return list(dict.fromkeys([*self.prepared.notes, *self.model.notes]))

    @cached_property
    def reasons(self) -> list[str | None]:
        """One for each row of the table: why it has no cluster, or None."""
        return self.prepared.reasons_with(self.labels)

    @cached_property
    def names(self) -> list[str]:
        """One for each row of the table."""
        return self.prepared.names

    @cached_property
    def clusters(self) -> list[int | None]:
        """One for each row of the table: its cluster, from 1, or None if it was left out or is noise."""
        return self.prepared.clusters(self.labels)

    @cached_property
    def sizes(self) -> list[int]:
        return list(cluster_sizes(self.labels).tolist())

    def profile(self, statistic: str = "mean") -> dict[str, list[Any]]:
        """Describe each cluster by every column, clustered on or not, in the table's own units.

        Parameters
        ----------
        statistic : {"mean", "median", "total", "pattern"}
            "total" is the cluster's share of the column's total. "pattern" is the mean of the features'
            z-scores within each row. Blanks are skipped.

        Returns
        -------
        dict of lists
            A table with a row for each cluster. Its columns are `cluster`, `rows`, each column of numbers,
            and each level of a category, such as "Sex: female", with the share of the rows that have it.

        Examples
        --------
        >>> import covey
        >>> covey.analyse(covey.read_table({"x": [1, 2, 8, 9, 10]}), covey.Recipe(k=2)).profile()
        {'cluster': [1, 2], 'rows': [3, 2], 'x': [9.0, 1.5]}
        """
        from covey.assess.describe.table import profile_columns

        return finish(profile_columns(self.prepared, self.labels, statistic))

    @cached_property
    def rules(self) -> "Rules":
        """A few if-then rules in the table's own units that imitate the clusters, scored on held-out rows."""
        from covey.assess.describe.rules.find import find_rules

        return finish(find_rules(self.prepared, self.labels)).rules

    @property
    def inertia(self) -> float | None:
        """For k-means, the sum of squared distances to the centroids, in the clustered space."""
        return self.model.inertia

    @cached_property
    def centroids(self) -> Floats | None:
        """Clusters by `prepared.features`, in the table's units. None if the Model has no centres.

        For a logged column that is a geometric mean, and for a level of a category its share.
        """
        if self.model.centres is None:
            return None
        prepared, transform = self.prepared, self.prepared.transform
        if not self.recipe.row_z:
            return transform.unlogged(transform.unscaled(self.model.centres))
        # Z-scores by row cannot be undone, so average the rows as they were before that step.
        draft = Draft(prepared.table, prepared.features, finish(gather(prepared.table, prepared.features)))
        finish(transform.fill(draft))
        labels = self.labels.astype(np.intp)
        sums = np.column_stack([np.bincount(labels, line[prepared.rows]) for line in draft.values])
        return transform.unlogged(sums / np.array(self.sizes)[:, None])
