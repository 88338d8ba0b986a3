"""Spectral clustering as an Algorithm: found on a sample of a long table, and carried to the other rows."""

from collections.abc import Sequence
from dataclasses import dataclass

from covey.algorithms.base import Algorithm, Candidate, Model, State, require
from covey.algorithms.spectral.fit import diffusion_axes, split
from covey.arrays import Ints
from covey.labels import cluster_count
from covey.metrics.dataset import Dataset
from covey.metrics.embedding import principal_places
from covey.metrics.registry import METRICS, Metric
from covey.neighbours.nearest import NEIGHBOURS
from covey.neighbours.sample import Sample, carried, draw_rows
from covey.work import Work


@dataclass(frozen=True, eq=False, kw_only=True)
class SpectralModel(Model):
    def methods_text(self, metric: Metric, clusters: str) -> str:
        return (
            f"Rows were joined to their nearest neighbours by {metric.formal_name}, on the leading principal "
            f"axes, and k-means on that graph's leading eigenvectors (spectral clustering) gave {clusters}."
        )


@dataclass(frozen=True, kw_only=True)
class SpectralAlgorithm(Algorithm):
    name = "spectral"
    title = "spectral clustering"
    label = "Linked rows (spectral)"
    help = "Cuts the fewest links between near rows. Best for series and other long rows."
    metrics = tuple(METRICS)
    follows_neighbours = True
    resampled_rows = 600

    def fit(self, data: Dataset) -> Work[Model]:
        k = self.checked_k(data)
        rows, drawn = yield from draw_rows(data, k)
        axes = yield from diffusion_axes((yield from principal_places(drawn)), NEIGHBOURS)
        labels = yield from carried(data, rows, (yield from split(axes, k)))
        return SpectralModel(algorithm=self.with_k(k), labels=labels)

    def candidates(self, sample: Sample, ks: Sequence[int]) -> Work[list[Candidate]]:
        axes, found = (yield from diffusion_axes(sample.principal, NEIGHBOURS)), []
        for k in ks:
            found.append(Candidate(self.with_k(k), (yield from split(axes, k))))
        return found

    def restore(self, data: Dataset, labels: Ints, state: State) -> Model:
        require(self.k == cluster_count(labels) and labels.min() >= 0)
        return SpectralModel(algorithm=self, labels=labels)
