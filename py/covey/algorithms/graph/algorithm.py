"""Leiden on the neighbour graph, as an Algorithm."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from math import isqrt
from typing import Self

from covey.algorithms.base import Algorithm, Candidate, Model, State, require
from covey.algorithms.graph.fit import GraphFit, at_resolutions, fit_graph
from covey.arrays import Ints
from covey.labels import cluster_count, renumbered
from covey.metrics.dataset import Dataset
from covey.metrics.ordering import in_canonical_order
from covey.metrics.registry import METRICS, Metric
from covey.neighbours.nearest import NEIGHBOURS
from covey.neighbours.sample import Sample
from covey.work import Work

# Plain modularity, at 1, cuts most large groups into pieces.
RESOLUTION = 0.3
_TRIED_RESOLUTIONS = [0.03, 0.06, 0.125, 0.25, 0.5, 1.0, 2.0, 4.0]
# Communities that are also found with this many neighbours seldom hang on a few rows.
_BROAD = 50
_APPROXIMATE = (
    "Neighbours were found by a quicker, approximate search, which got {:.0%} of them on a sample of rows."
)


@dataclass(frozen=True, eq=False, kw_only=True)
class GraphModel(Model):
    algorithm: "GraphAlgorithm"
    fit: GraphFit
    has_links: bool = False
    """Whether the network was given."""

    def state(self) -> State:
        return {name: getattr(self.fit, name) for name in ("modularity", "recall", "adjusted", "axes")}

    def methods_text(self, metric: Metric, clusters: str) -> str:
        settings, fit = self.algorithm, self.fit
        search = "" if fit.recall is None else f" (approximate, with a recall of {fit.recall:.2f})"
        adjusted = ", split or merged to the number asked for" if fit.adjusted else ""
        joined = f"Each row was joined to its {settings.neighbours} nearest neighbours{search} by "
        axes = f" on the leading {fit.axes} principal axes" if fit.axes else ""
        joined += f"{metric.formal_name}{axes}, with UMAP's weights. "
        return (
            f"{'' if self.has_links else joined}The Leiden algorithm (resolution "
            f"{settings.resolution:g}, seed {settings.seed}{adjusted}) gave {clusters}, with a "
            f"modularity of {fit.modularity:.3f}."
        )


@dataclass(frozen=True, kw_only=True)
class GraphAlgorithm(Algorithm):
    name = "graph"
    title = "Leiden"
    label = "Neighbours (Leiden)"
    help = "Links each row to those most like it. Best for wide tables."
    metrics = tuple(METRICS)
    skips_blanks = finds_k = reduces_columns = True

    neighbours: int | None = None
    resolution: float | None = None
    seed: int = 0

    def fit(self, data: Dataset) -> Work[Model]:
        ordered = yield from in_canonical_order(data)
        fit = yield from self._run(ordered.data, self.seed, quick=False)
        return self._model(data, fit._replace(labels=renumbered(ordered.in_own_order(fit.labels))))

    def candidates(self, sample: Sample, ks: Sequence[int]) -> Work[list[Candidate]]:
        """One for each resolution, in a narrow graph and a broad one. A k that holds over two was found."""
        # In a short table, the usual number of neighbours would reach across every small group.
        root, space, found = isqrt(len(sample)), (yield from sample.reduced.points()), []
        reaches = [self.neighbours] if self.neighbours else [min(NEIGHBOURS, root), min(_BROAD, 2 * root)]
        resolutions = _TRIED_RESOLUTIONS if self.resolution is None else [self.resolution]
        for witness, neighbours in enumerate(reaches):
            levels = yield from at_resolutions(space, neighbours, resolutions)
            ks = [cluster_count(labels) for labels in levels]
            for resolution, labels, k in zip(resolutions, levels, ks, strict=True):
                settled = replace(self, k=k, neighbours=neighbours, resolution=resolution)
                found.append(Candidate(settled, labels, witness=witness, found_k=ks.count(k) > 1))
        return found

    def refit(self, data: Dataset, turn: int, whole: Model | None = None) -> Work[Model]:
        return self._model(data, (yield from self._run(data, self.seed + turn, quick=True)))

    def restore(self, data: Dataset, labels: Ints, state: State) -> Model:
        require(self.k == cluster_count(labels) and labels.min() >= 0)
        recall = None if state["recall"] is None else float(state["recall"])
        adjusted, axes = bool(state["adjusted"]), int(state.get("axes", 0))
        return self._model(data, GraphFit(labels, float(state["modularity"]), recall, adjusted, axes))

    def with_defaults(self, metric: Metric) -> Self:
        resolution = RESOLUTION if self.resolution is None else self.resolution
        return replace(self, neighbours=self.neighbours or NEIGHBOURS, resolution=resolution)

    def _run(self, data: Dataset, seed: int, quick: bool) -> Work[GraphFit]:
        settled = self.with_defaults(data.metric)
        assert settled.neighbours and settled.resolution is not None
        return fit_graph(data, self.k, settled.neighbours, settled.resolution, seed, quick)

    def _model(self, data: Dataset, fit: GraphFit) -> Model:
        return GraphModel(
            algorithm=replace(self.with_defaults(data.metric), k=cluster_count(fit.labels)),
            labels=fit.labels,
            notes=() if fit.recall is None else (_APPROXIMATE.format(fit.recall),),
            fit=fit,
            has_links=data.links is not None,
        )
