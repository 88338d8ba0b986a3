"""Runs candidates on one sample of the rows, and weighs the evidence for each."""

from dataclasses import dataclass, field, replace

import numpy as np

from covey.algorithms.base import Algorithm, Model
from covey.algorithms.density.algorithm import Density
from covey.algorithms.density.peaks import Peaks, find_peaks, least_size, natural_groups
from covey.algorithms.density.peaks_model import fit_peaks
from covey.algorithms.mixture.algorithm import GaussianMixture
from covey.algorithms.mixture.fit import fit_mixture
from covey.arrays import Ints
from covey.assess.scores.agreement import agreement, cross_table, jaccard_matrix
from covey.assess.separation.controls import Controls
from covey.assess.separation.sample import density_sample
from covey.assess.separation.valleys import strength, strength_in, without_noise
from covey.labels import cluster_count, cluster_sizes
from covey.metrics.dataset import Dataset
from covey.neighbours.landscape import NEIGHBOURS, Landscape
from covey.prepare.prepare import Prepared
from covey.randomness import Random
from covey.work import Progress, Work, as_part

STAGE = "Choosing a method"

# Only a valley this strong between peaks counts against the clusters that it runs through.
_PLAIN = 1
# A cluster holds several groups if each has this share of its rows.
_SIZEABLE = 0.2
# A mixture's clusters are found again at this adjusted Rand index, and are needed if they add this much
# to the log likelihood of each cell, after ICL's penalty.
_SAME, _BETTER = 0.5, 0.01
# A mixture that wants more than this is tiling a shape. Many real groups show by their valleys instead.
_MOST_GAUSSIANS = 10
_RESAMPLES, _RESAMPLED_ROWS, _STREAM = 4, 500, 711


@dataclass(frozen=True, eq=False)
class Trial:
    model: Model
    """Of the sample."""
    is_final: bool
    """Whether it was fitted with full effort, as its Recipe would be."""
    links: list[float]
    """The strengths of the weakest borders that join up all the clusters, in rising order."""
    missed: int
    """How many valleys run through its clusters."""
    strays: int
    """How many of its clusters are too small to count."""
    cut: int
    """How many pairs of mutual neighbours it parts."""

    @property
    def k(self) -> int:
        return self.model.k


@dataclass(eq=False)
class Trials:
    """Remembers every fit and test, none of which depends on what was asked before."""

    rows: Ints
    data: Dataset
    landscape: Landscape
    peaks: Peaks
    groups: Ints
    """Each row's group, as plain valleys part the density peaks. None is noise."""
    seed: int
    controls: Controls | None
    is_own_landscape: bool
    """Whether density peaks would estimate this landscape too."""
    _trials: dict[tuple[Algorithm, bool], Trial] = field(default_factory=dict)
    _trees: dict[Algorithm, Model] = field(default_factory=dict)
    _strengths: dict[frozenset[bytes], float] = field(default_factory=dict)
    _stabilities: dict[Trial, float] = field(default_factory=dict)

    @classmethod
    def on(cls, prepared: Prepared, seed: int) -> "Work[Trials]":
        """On the rows and the landscape that the verdict judges too."""
        sample = yield from as_part(density_sample(prepared, peaks=False), STAGE, 0, 0.5)
        rows, landscape, whole = sample.points, sample.landscape, prepared.dataset
        data = whole if len(rows) == len(whole) else whole.take(rows)
        peaks = yield from as_part(find_peaks(landscape), STAGE, 0.5, 1)
        groups = without_noise(landscape, natural_groups(landscape, peaks, least_size(len(rows)), _PLAIN))
        return cls(rows, data, landscape, peaks, groups, seed, sample.controls, sample.is_as_prepared)

    def run(self, algorithm: Algorithm, final: bool = False) -> Work[Trial]:
        """Quickly, unless it is `final`."""
        final |= algorithm.builds_tree
        if (algorithm, final) not in self._trials:
            model = yield from self._fit(algorithm, final)
            self._trials[algorithm, final] = yield from self._weigh(model, final)
        return self._trials[algorithm, final]

    def stability(self, trial: Trial) -> Work[float]:
        """How well the clusters come back in parts of the rows: their mean Jaccard similarity."""
        if trial not in self._stabilities:
            algorithm, count, total = trial.model.algorithm, len(self.data), 0.0
            for turn in range(_RESAMPLES):
                order = Random(self.seed, _STREAM, turn).permutation(count)
                rows = np.sort(order[: min(_RESAMPLED_ROWS, count * 2 // 3)])
                part = self.data.take(rows)
                if algorithm.most_clusters(part, trial.k) >= trial.k:
                    again = yield from algorithm.refit(part, turn + 1)
                    overlaps = jaccard_matrix(trial.model.labels[rows], again.labels, trial.k)
                    total += overlaps.max(axis=1).cumsum()[-1] / trial.k
            self._stabilities[trial] = float(total / _RESAMPLES)
        return self._stabilities[trial]

    def fits_ranks(self, trial: Trial) -> Work[bool]:
        """Whether a mixture's clusters are still found, and needed, once every column is made normal.

        Skewed or tied columns alone call for several Gaussians, but this takes that away.
        """
        points, form = self.landscape.points, vars(trial.model.algorithm)["covariance"]
        # Every 21st of many draws is near enough to the normal quantiles, and alike on every platform.
        normal = np.sort(Random(0, _STREAM).normal(21 * len(points)))[10::21]
        ranked = normal[np.argsort(np.argsort(points, axis=0, kind="stable"), axis=0)]
        several = yield from fit_mixture(ranked, trial.k, form=form, effort="quick", start=trial.model.labels)
        one = yield from fit_mixture(ranked, 1, effort="quick")
        return (
            one.icl - several.icl > 2 * _BETTER * points.size
            and agreement(several.labels, trial.model.labels) >= _SAME
        )

    def _fit(self, algorithm: Algorithm, final: bool) -> Work[Model]:
        if isinstance(algorithm, Density) and algorithm.density == "peaks":
            found = (self.landscape, self.peaks) if self.is_own_landscape else None
            return (yield from fit_peaks(algorithm, self.data, found))
        if isinstance(algorithm, GaussianMixture) and algorithm.k is None:
            form, criterion = algorithm.covariance or "auto", algorithm.criterion or "icl"
            fit = yield from fit_mixture(
                self.data.matrix,
                form=form,
                criterion=criterion,
                seed=self.seed,
                effort="quick",
                most=_MOST_GAUSSIANS,
            )
            settled = replace(algorithm, k=cluster_count(fit.labels), covariance=fit.form)
            return Model(algorithm=settled, labels=fit.labels)
        if not algorithm.builds_tree:
            return (yield from algorithm.fit(self.data) if final else algorithm.refit(self.data, 0))
        if algorithm.uncut not in self._trees:
            self._trees[algorithm.uncut] = yield from algorithm.uncut.fit(self.data)
        return (yield from algorithm.recut(self._trees[algorithm.uncut], self.data))

    def _weigh(self, model: Model, final: bool) -> Work[Trial]:
        labels = without_noise(self.landscape, model.labels)
        sizes, k = cluster_sizes(labels), cluster_count(labels)
        sizeable = sizes >= least_size(len(labels))
        members = [labels == cluster for cluster in range(k)]
        names = [np.packbits(rows).tobytes() for rows in members]
        borders = []
        for a, b, edges in self.landscape.borders(labels):
            if sizeable[a] and sizeable[b]:
                if (pair := frozenset((names[a], names[b]))) not in self._strengths:
                    # In one order, whichever candidate has this pair first.
                    first, second = (members[each] for each in sorted((a, b), key=names.__getitem__))
                    level = strength(self.landscape, first, second, edges)
                    if self.controls:
                        level = self.controls.discounted(
                            level, strength_in(self.controls.unscaled, first, second)
                        )
                    self._strengths[pair] = level
                    yield Progress(STAGE, 0)
                borders.append((self._strengths[pair], a, b))
        owners, links = np.arange(k), []
        for level, a, b in sorted(borders):
            if owners[a] != owners[b]:
                owners[owners == owners[b]] = owners[a]
                links.append(level)
        # Clusters that only strays join are far apart.
        links += [np.inf] * (int(sizeable.sum()) - 1 - len(links))
        shares = cross_table(labels, self.groups, k) / sizes[:, None]
        missed = np.maximum(0, np.count_nonzero(shares >= _SIZEABLE, axis=1) - 1).sum()
        ends = labels[self.landscape.sources], labels[self.landscape.targets]
        cut = np.count_nonzero((ends[0] != ends[1]) & (self.landscape.ranks < NEIGHBOURS))
        return Trial(model, final, links, int(missed), int(np.count_nonzero(~sizeable)), int(cut) // 2)
