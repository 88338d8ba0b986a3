"""Agglomerative clustering as an Algorithm: a tree, and a cut through it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from covey.algorithms.base import DEFAULT_K, Algorithm, Candidate, Dendrogram, Model, State, require
from covey.algorithms.hierarchy.build import build_tree, check_tree, default_linkage
from covey.algorithms.hierarchy.cut import cut_tree
from covey.algorithms.hierarchy.linkages import Linkage, linkage_named
from covey.algorithms.hierarchy.walk import as_tree
from covey.arrays import Floats, Ints
from covey.metrics.dataset import Dataset
from covey.metrics.registry import METRICS, Metric
from covey.neighbours.sample import Sample
from covey.wording import counted
from covey.work import Work

# A tree under most distances needs every pair of rows in memory, so Auto builds none of a longer table.
_OFFERED_ROWS = 5_000


@dataclass(frozen=True, eq=False, kw_only=True)
class TreeModel(Model):
    algorithm: "TreeAlgorithm"
    dendrogram: Dendrogram

    def state(self) -> State:
        return {"linkage": self.dendrogram.linkage}

    def summary(self, metric: Metric) -> str:
        return f"{self.algorithm.rule.title} with {metric.title}"

    def methods_text(self, metric: Metric, clusters: str) -> str:
        height = self.algorithm.height
        at = "into" if height is None else f"at a height of {height:g}, which gave"
        return (
            f"A tree was built by agglomerative clustering with {self.algorithm.rule.formal_name} "
            f"on {metric.formal_name}. It was cut {at} {clusters}."
        )


@dataclass(frozen=True, kw_only=True)
class TreeAlgorithm(Algorithm):
    name = "tree"
    title = "a tree"
    label = "Tree"
    help = "Joins the nearest rows and groups, again and again."
    metrics = tuple(METRICS)
    skips_blanks = builds_tree = True
    cut_parameters = ("k", "height")

    height: float | None = None
    linkage: str | None = None

    @property
    def rule(self) -> Linkage:
        return linkage_named(self.linkage or "ward")

    def fit(self, data: Dataset) -> Work[Model]:
        settled = self.with_defaults(data.metric)
        return (yield from settled._cut((yield from build_tree(data, settled.linkage)), data))

    def check(self, data: Dataset) -> None:
        check_tree(data, self.with_defaults(data.metric).rule)

    def recut(self, model: Model, data: Dataset) -> Work[Model]:
        assert model.dendrogram
        return self.with_defaults(data.metric)._cut(model.dendrogram.linkage, data)

    def at_each_k(self, sample: Sample, ks: Sequence[int]) -> Work[list[Candidate]]:
        """Auto takes none under Euclidean distance: they seldom beat k-means, and one row can tip them."""
        is_offered = not sample.data.is_euclidean and sample.drawn_from <= _OFFERED_ROWS
        return [replace(each, is_offered=is_offered) for each in (yield from super().at_each_k(sample, ks))]

    def restore(self, data: Dataset, labels: Ints, state: State) -> Work[Model]:
        require(self.linkage)
        model = yield from self._cut(as_tree(state["linkage"].reshape(-1, 4)), data)
        require(np.array_equal(model.labels, labels))
        return model

    def default_metric(self, mixed: bool) -> str:
        return super().default_metric(mixed and not (self.linkage and self.rule.euclidean))

    def with_defaults(self, metric: Metric) -> Self:
        return replace(self, linkage=self.linkage or default_linkage(metric))

    def with_k(self, k: int) -> Self:
        return replace(self, k=k, height=None)

    def most_clusters(self, data: Dataset, enough: int) -> int:
        return len(data)

    def _cut(self, tree: Floats, data: Dataset) -> Work[Model]:
        k, notes = self.k, []
        if k is None and self.height is None:
            k = min(DEFAULT_K, 1 + int(np.count_nonzero(tree[:, 2])))
        cut = yield from cut_tree(tree, k, self.height)
        if data.metric.precomputed and self.rule.euclidean:
            notes.append(f"{self.rule.title} assumes that these distances are Euclidean.")
        if cut.splits_tie and not self.rule.balanced:
            notes.append(
                f"The cut into {counted(k or 0, 'cluster')} falls between merges of equal height, "
                "so another split would be just as good."
            )
        return TreeModel(
            algorithm=replace(self, k=k),
            labels=cut.labels,
            dendrogram=Dendrogram(tree, cut.node_clusters, cut.height),
            colours=cut.colours,
            notes=tuple(notes),
        )
