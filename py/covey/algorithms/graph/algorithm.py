"""Leiden on the neighbour graph, as an Algorithm."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isqrt
from typing import TYPE_CHECKING, Self

from covey.algorithms.base import Algorithm, Candidate, Model, State, require
from covey.arrays import Ints
from covey.labels import cluster_count, renumbered
from covey.metrics.dataset import Dataset
from covey.metrics.ordering import in_canonical_order
from covey.metrics.registry import METRICS, Metric
from covey.neighbours.nearest import NEIGHBOURS
from covey.work import Progress, Work

if TYPE_CHECKING:
    from covey.neighbours.sample import Sample

# Plain modularity, at 1, cuts most large groups into pieces.
RESOLUTION = 0.3
_TRIED_RESOLUTIONS = [0.03, 0.06, 0.125, 0.25, 0.5, 1.0, 2.0, 4.0]


@dataclass(frozen=True, eq=False, kw_only=True)
class GraphModel(Model):
    algorithm: "GraphAlgorithm"
    modularity: float
    recall: float | None
    """Of the neighbours, if they were approximate."""
    adjusted: bool
    """Whether the communities were split or merged to make k."""
    has_links: bool = False
    """Whether the network was given."""

    def state(self) -> State:
        return {"modularity": self.modularity, "recall": self.recall, "adjusted": self.adjusted}

    def methods_text(self, metric: Metric, clusters: str) -> str:
        settings = self.algorithm
        search = "" if self.recall is None else f" (approximate, with a recall of {self.recall:.2f})"
        adjusted = ", split or merged to the number asked for" if self.adjusted else ""
        joined = f"Each row was joined to its {settings.neighbours} nearest neighbours{search} by "
        joined += f"{metric.formal_name}, with UMAP's weights. "
        return (
            f"{'' if self.has_links else joined}The Leiden algorithm (resolution "
            f"{settings.resolution:g}, seed {settings.seed}{adjusted}) gave {clusters}, with a "
            f"modularity of {self.modularity:.3f}."
        )


@dataclass(frozen=True, kw_only=True)
class GraphAlgorithm(Algorithm):
    name = "graph"
    title = "Leiden"
    label = "Neighbours (Leiden)"
    help = "Links each row to those most like it. Best for wide tables."
    metrics = tuple(METRICS)
    skips_blanks = finds_k = follows_neighbours = True

    neighbours: int | None = None
    resolution: float | None = None
    seed: int = 0

    def fit(self, data: Dataset) -> Work[Model]:
        ordered = yield from in_canonical_order(data)
        model = yield from self.with_defaults(data.metric)._fit(ordered.data, self.seed, quick=False)
        return replace(model, labels=renumbered(ordered.in_own_order(model.labels)))

    def candidates(self, sample: "Sample", ks: Sequence[int]) -> Work[list[Candidate]]:
        """One for each resolution. A k that holds over two of them was found."""
        from covey.algorithms.graph.fit import at_resolutions

        # In a short table, the usual number of neighbours would reach across every small group.
        settled = replace(self, neighbours=self.neighbours or min(NEIGHBOURS, isqrt(len(sample))))
        resolutions = _TRIED_RESOLUTIONS if self.resolution is None else [self.resolution]
        space = yield from sample.reduced.points()
        found = yield from at_resolutions(space, settled.neighbours or NEIGHBOURS, resolutions)
        counts = [cluster_count(labels) for labels in found]
        return [
            Candidate(replace(settled, k=k, resolution=resolution), labels, found_k=counts.count(k) > 1)
            for resolution, labels, k in zip(resolutions, found, counts, strict=True)
        ]

    def refit(self, data: Dataset, turn: int, whole: Model | None = None) -> Work[Model]:
        return self.with_defaults(data.metric)._fit(data, self.seed + turn, quick=True)

    def restore(self, data: Dataset, labels: Ints, state: State) -> Work[Model]:
        yield Progress("Restoring", 1)
        require(self.k == cluster_count(labels) and labels.min() >= 0)
        recall = None if state["recall"] is None else float(state["recall"])
        settled = self.with_defaults(data.metric)
        return settled._model(data, labels, float(state["modularity"]), recall, bool(state["adjusted"]))

    def with_defaults(self, metric: Metric) -> Self:
        resolution = RESOLUTION if self.resolution is None else self.resolution
        return replace(self, neighbours=self.neighbours or NEIGHBOURS, resolution=resolution)

    def _fit(self, data: Dataset, seed: int, quick: bool) -> Work[Model]:
        from covey.algorithms.graph.fit import fit_graph

        assert self.neighbours and self.resolution is not None
        fit = yield from fit_graph(data, self.k, self.neighbours, self.resolution, seed, quick)
        return self._model(data, *fit)

    def _model(
        self, data: Dataset, labels: Ints, modularity: float, recall: float | None, adjusted: bool
    ) -> Model:
        notes = []
        if recall is not None:
            notes.append(
                f"Neighbours were found by a quicker, approximate search, which got {recall:.0%} of them "
                "on a sample of rows."
            )
        return GraphModel(
            algorithm=replace(self, k=cluster_count(labels)),
            labels=labels,
            notes=tuple(notes),
            modularity=modularity,
            recall=recall,
            adjusted=adjusted,
            has_links=data.links is not None,
        )
