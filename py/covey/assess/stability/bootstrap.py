"""Clusters resampled rows again and again, and sees what comes back.

Hennig, "Cluster-wise assessment of cluster stability", Computational Statistics & Data Analysis 52
(2007). It exposes clusters that hang on a few rows, but noise can split repeatably too.
"""

from dataclasses import replace

import numpy as np

from covey.algorithms.base import Model
from covey.algorithms.kmeans.partition import nearest
from covey.arrays import Floats, Ints
from covey.assess.sample import STREAM, Subset, centres
from covey.assess.scores.agreement import jaccard_matrix, merged_alike
from covey.assess.stability.branches import best_matches, runs_of
from covey.labels import NOISE, cluster_sizes
from covey.randomness import Random
from covey.work import Progress, Work, as_part, in_parts

STAGE = "Resampling the rows"
RESAMPLES = 25
"""Enough for a mean Jaccard similarity within about 0.03."""
HIGHLY_STABLE, STABLE, TRUSTED = 0.85, 0.75, 0.6


class _Mean:
    """Running means that skip NaN."""

    def __init__(self, count: int) -> None:
        self._totals, self._counts = np.zeros(count), np.zeros(count)

    def add(self, values: Floats, where: Ints | slice = slice(None)) -> None:
        self._totals[where] += np.nan_to_num(values)
        self._counts[where] += ~np.isnan(values)

    @property
    def value(self) -> Floats:
        return np.where(self._counts > 0, self._totals / np.maximum(1, self._counts), np.nan)


class Bootstrap:
    """Call `resample` for each turn. In each, the user's merges of the clusters of `model` are made again."""

    def __init__(self, sample: Subset, model: Model) -> None:
        found, tree = model.unmerged, model.dendrogram
        self._sample, self._k, self._fitted_k = sample, model.k, found.k
        self._own = model.labels[sample.points]
        self._start = replace(found, labels=found.labels[sample.points])
        self._runs = runs_of(tree.linkage) if tree else None
        self._branches = self._runs.top_branches(sample.points) if self._runs else None
        self._jaccard, self._stayed = _Mean(self._k), _Mean(len(sample))
        self._support = _Mean(0 if self._branches is None else self._branches.shape[1])
        self._fits: list[tuple[Floats, Ints]] = []

    def resample(self, turn: int) -> Work[None]:
        count, done = len(self._sample), turn / RESAMPLES
        data = yield from as_part(self._sample.compact(), STAGE, done, done)
        if not turn and self._start.centres is not None:
            means = centres(data.matrix, self._start.labels, self._fitted_k)
            self._start = replace(self._start, centres=means)
        drawn = np.sort(Random(self._sample.prepared.recipe.seed, STREAM, turn).integers(count, count))
        refitting = self._sample.refit(drawn, self._fitted_k, turn, self._start)
        labels, refit = yield from as_part(refitting, STAGE, done, done)
        once = np.diff(drawn, prepend=-1) > 0
        own, found, is_merged = self._own[drawn[once]], labels[once], self._k < self._fitted_k
        if is_merged:
            found = merged_alike(found, self._start.labels[drawn[once]], own)
        similarity = jaccard_matrix(own, found, self._k, self._k)
        self._jaccard.add(np.where(cluster_sizes(own, self._k) > 0, similarity.max(axis=1), np.nan))
        stands_for = np.append(similarity.argmax(axis=0), NOISE)
        if refit.centres is not None and not is_merged:
            means = refit.centres
            if self._sample.partial and data is not self._sample.dataset:  # The other rows have every column.
                means = centres(self._sample.dataset.matrix[drawn], labels, len(means))
            self._fits.append((means, stands_for))
        else:
            self._stayed.add((stands_for[found] == own) * 1.0, drawn[once])
        if self._branches is not None and refit.dendrogram:
            other = runs_of(refit.dendrogram.linkage)
            self._support.add(best_matches(self._branches.take(drawn[once], axis=0), other))
        yield Progress(STAGE, (turn + 1) / RESAMPLES)

    @property
    def stability(self) -> list[float | None]:
        """Each cluster's mean Jaccard with the most similar cluster of each resample."""
        return [None if np.isnan(value) else value for value in self._jaccard.value.tolist()]

    @property
    def support(self) -> Floats | None:
        """The same for each merge, or NaN where it is not known."""
        if self._runs is None:
            return None
        known = self._support.value
        return np.concatenate([np.full(len(self._runs.linkage) - len(known), np.nan), known])

    def confidence(self, labels: Ints) -> Work[tuple[Floats, list[str]]]:
        """The share of resamples that put each point in its own cluster, and notes on any short cut."""
        if self._fits:
            return (yield from self._confidence_by_centroids(labels))
        stayed = np.nan_to_num(self._stayed.value, nan=1)
        if not self._sample.partial:
            return stayed, []
        if self._runs is None:
            return (yield from self._confidence_by_neighbours(stayed))
        places, confidence = self._runs.starts[: len(labels)], np.ones(len(labels))
        for cluster in range(self._k):
            yield Progress(STAGE, 1)
            known = np.flatnonzero(self._own == cluster)
            known = known[np.argsort(places[self._sample.points[known]], kind="stable")]
            if len(known):
                members, beside = labels == cluster, places[self._sample.points[known]]
                confidence[members] = np.interp(places[members], beside, stayed[known])
        return confidence, ["The other rows take their confidence from those beside them in the tree."]

    def _confidence_by_neighbours(self, stayed: Floats) -> Work[tuple[Floats, list[str]]]:
        data, points = self._sample.prepared.dataset, self._sample.points
        if data.metric.precomputed:
            places = data.matrix[:, points].argmin(axis=1)
        else:
            places, _ = yield from as_part(data.nearest(data.matrix, points), STAGE, 1, 1)
        return stayed[places], ["The other rows take their confidence from the nearest of those."]

    def _confidence_by_centroids(self, labels: Ints) -> Work[tuple[Floats, list[str]]]:
        sample = self._sample
        matrix = sample.prepared.matrix if sample.partial else (yield from sample.compact()).matrix
        stayed = np.zeros(len(matrix))

        def count(part: slice) -> None:
            for centroids, stands_for in self._fits:
                stayed[part] += stands_for[nearest(matrix[part], centroids)[0]] == labels[part]

        yield from as_part(in_parts(len(matrix), self._k + matrix.shape[1], count), STAGE, 1, 1)
        return stayed / len(self._fits), []
