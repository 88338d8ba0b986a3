"""What a clustering found."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from covey.algorithms.base import Model
from covey.analysis.auto.choice import AutoChoice
from covey.analysis.summary import as_html, one_line, read_as_sentence
from covey.arrays import Floats, Ints
from covey.labels import cluster_sizes
from covey.prepare.prepare import Prepared
from covey.prepare.recipe.recipe import Recipe
from covey.prepare.steps.scaling import RowZ
from covey.tables.table import Table
from covey.work import Work, finish

if TYPE_CHECKING:
    from covey.assess.describe.rules.find import Rules
    from covey.assess.describe.topics import Topic
    from covey.assess.judge.survey import Survey
    from covey.assess.verdict import Assessment


@dataclass(frozen=True, eq=False)
class Result:
    """The clusters of a table, as `cluster` and `analyse` return them.

    A point is a row that was clustered: `prepared.rows` gives its row in the table.

    Attributes
    ----------
    clusters : list of int or None
        For each row of the table, its cluster from 1, or None if it was left out or is noise.
    labels : ndarray of shape (n_points,)
        For each point, its cluster from 0, or -1 for noise.
    sizes : list of int
        For each cluster, how many points it has.
    recipe : Recipe
        Every choice, with the defaults filled in.
    verdict : Assessment
        Whether to believe the clusters.
    notes : list of str
        What was skipped, filled, scaled or tied.
    """

    table: Table = field(repr=False)
    """As it was given, where `prepared.table` has the Recipe's roles and any transposing."""
    asked: Recipe = field(repr=False)
    """As it was given and with any choice by Auto, where `recipe` has its defaults."""
    prepared: Prepared = field(repr=False)
    key: str = field(repr=False)
    """Stands for the points, the metric and the linkage."""
    model: Model = field(repr=False)
    checked: "Assessment | None" = field(default=None, repr=False)
    """The verdict, if the Recipe asks for the check. Only then do the exports hold it."""
    auto: AutoChoice | None = field(default=None, repr=False)
    """If Auto chose the method: why, and the runners-up."""
    put_to_auto: Recipe | None = field(default=None, repr=False)
    """If Auto chose the method: the Recipe before its choice was written in."""
    survey: "Survey | None" = field(default=None, repr=False)
    """What every method made of the table, if that has been worked out."""
    saved_sentence: str | None = field(default=None, repr=False)
    """What Auto said of these clusters, if they come from a project."""

    def __repr__(self) -> str:
        return f"<Result: {one_line(self.prepared, self.model)}>"

    def _repr_html_(self) -> str:
        notes = [self.read_as, *filter(None, [self.auto_sentence]), *self.notes]
        return as_html(self.prepared, self.model, self.verdict, notes)

    @property
    def auto_sentence(self) -> str | None:
        """What Auto chose and why, if it did. A project keeps this."""
        return self.auto.sentence if self.auto else self.saved_sentence

    @property
    def read_as(self) -> str:
        """How the table was read and prepared, in a sentence."""
        return read_as_sentence(self.prepared, self.asked)

    @cached_property
    def verdict(self) -> "Assessment":
        """Whether to believe the clusters. Without `check=True`, it is worked out when first asked for."""
        return finish(self.assess())

    def assess(self) -> "Work[Assessment]":
        """`verdict`, as work."""
        from covey.assess.verdict import assess

        return self.checked or (yield from assess(self.prepared, self.model, self.survey, bool(self.auto)))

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

    def to_frame(self, names: Sequence[str] = (), *, backend: str | None = None) -> Any:
        """Give every row back with its cluster, or with the reason why it has none.

        Parameters
        ----------
        names : sequence of str, optional
            One for each cluster.
        backend : {"pandas", "polars", "pyarrow"}, optional
            By default the library of the frame that was clustered, or pandas if the data was no frame.

        Returns
        -------
        DataFrame
            The frame that was given, with its index and types, and the columns that a saved CSV gains:
            `cluster`, from 1, `cluster_name`, `filled_cells` and `left_out`. A lazy frame comes back
            collected. If the columns were clustered, each is a row.

        Examples
        --------
        >>> import covey
        >>> import pandas as pd
        >>> frame = pd.DataFrame({"x": [1, 2, 8, 9, 10]}, index=list("abcde"))
        >>> covey.cluster(frame, k=2).to_frame()["cluster"].to_dict()
        {'a': 2, 'b': 2, 'c': 1, 'd': 1, 'e': 1}
        """
        from covey.analysis.added_columns import added_columns, check_names, cluster_names
        from covey.analysis.frames import clustered_frame

        check_names(names, len(self.sizes))
        titles = cluster_names(names, len(self.sizes))
        confidence = self.checked.confidence if self.checked else None
        added = added_columns(self.prepared, self.labels, titles, confidence, self.model)
        return clustered_frame(self.prepared, added, backend=backend)

    def profile(self, statistic: str = "mean") -> Any:
        """Describe each cluster by every column, clustered on or not, in the table's own units.

        Parameters
        ----------
        statistic : {"mean", "median", "total", "pattern"}
            "total" is the cluster's share of the column's total. "pattern" is the mean of the features'
            z-scores within each row. Blanks are skipped.

        Returns
        -------
        DataFrame or dict of lists
            A frame of the user's own kind if one was clustered, with a row for each cluster. Its columns
            are `cluster`, `rows`, each column of numbers, and each level of a category, such as
            "Sex: female", with the share of the rows that have it.

        Examples
        --------
        >>> import covey
        >>> covey.cluster({"x": [1, 2, 8, 9, 10]}, k=2).profile()
        {'cluster': [1, 2], 'rows': [3, 2], 'x': [9.0, 1.5]}
        """
        from covey.assess.describe.table import profile_columns

        columns = finish(profile_columns(self.prepared, self.labels, statistic))
        if self.table.frame is None:
            return columns
        from covey.analysis.frames import frame_like

        return frame_like(self.table.frame, columns)

    @cached_property
    def topics(self) -> "list[Topic]":
        """If text was clustered, each cluster's suggested `name`, telling `words` and typical `texts`."""
        from covey.assess.describe.topics import find_topics

        return finish(find_topics(self.prepared, self.labels))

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
        """Clusters by `prepared.features`, in the table's units. None without centres, or for text.

        For a logged column that is a geometric mean, and for a level of a category its share.
        """
        if self.model.centres is None or self.prepared.texts:
            return None
        prepared, centres = self.prepared, self.model.centres
        if prepared.plan.has(RowZ):  # That cannot be undone, so average the rows as they were before it.
            labels = self.labels.astype(np.intp)
            sums = np.column_stack([np.bincount(labels, line) for line in finish(prepared.levels()).T])
            centres = sums / np.array(self.sizes)[:, None]
        return prepared.plan.before(RowZ).undo(centres, prepared.features)
