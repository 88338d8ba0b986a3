"""What every method makes of a sample of the table. Auto, the choice of k and the verdict all read this."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from math import fsum

import numpy as np

from covey.algorithms.base import Algorithm, Candidate
from covey.algorithms.registry import ALGORITHMS
from covey.arrays import Flags, Floats, Indices, Ints, distinct_rows
from covey.assess.scores.agreement import agreement, agreements
from covey.assess.separation.gaps import TESTED_ROWS, find_gaps, without_noise
from covey.errors import CoveyError
from covey.kernels.arithmetic import log
from covey.labels import NOISE, cluster_count
from covey.metrics.dataset import Dataset
from covey.neighbours.landscape import Landscape
from covey.neighbours.sample import Sample, measure_sample
from covey.work import Work, as_part

STAGE = "Comparing methods"
_LADDER = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 26, 35, 50)
# In this few columns, densities show whether there are many groups. So the ladder goes beyond this k only up
# to twice the most that a method found by itself.
_FEW_COLUMNS, _USUAL_K = 16, 15
# Beside the methods' one vote, the valleys have this many in two dimensions, and the best-fitting mixture
# this many in up to four. Densities get hard to estimate as dimensions are added, so both fall away.
_VALLEY_VOTES, _FIT_VOTES = 10, 1.6
SAME = 0.85
"""Clusterings are the same, to a reader, from this adjusted Rand index."""


@dataclass(frozen=True, eq=False)
class Survey:
    sample: Sample
    ks: list[int]
    """The numbers of clusters that were tried."""
    most: int
    """The most clusters that can be judged."""
    candidates: list[Candidate]
    groups: Ints
    """Each row's group, among the most that gaps were found to part."""
    _labels: dict[Candidate, Ints] = field(default_factory=dict)
    _alike: dict[Candidate, Floats] = field(default_factory=dict)
    _scores: dict[Candidate, float] = field(default_factory=dict, init=False)

    def labels(self, candidate: Candidate) -> Ints:
        """With noise in the nearest cluster, so that a method gains nothing by leaving out the hard rows."""
        if candidate not in self._labels:
            self._labels[candidate] = without_noise(self.sample.landscape, candidate.labels)
        return self._labels[candidate]

    def alike(self, candidate: Candidate, others: Sequence[Candidate]) -> Floats:
        """Its adjusted Rand index with each of `others`."""
        if others is not self.candidates:
            return agreements(self.labels(candidate), self._stacked(others))
        if candidate not in self._alike:
            self._alike[candidate] = agreements(self.labels(candidate), self._all_labels)
        return self._alike[candidate]

    def agreement(self, candidate: Candidate) -> float:
        """Its mean adjusted Rand index with the closest clustering of each other method."""
        alike, own = self.alike(candidate, self.candidates), _witness(candidate)
        closest = [alike[theirs].max(initial=0) for other, theirs in self._witnesses.items() if other != own]
        return fsum(closest) / max(1, len(closest))

    def score(self, candidate: Candidate) -> float:
        """Its share of the votes, lessened where its sizes are uneven, unless the valleys decide."""
        if candidate not in self._scores:
            labels, axes = self.labels(candidate), self.sample.principal.shape[1]
            fading = np.square(2 / max(2, axes))
            valleys = _VALLEY_VOTES * fading * fading * self.groups.any()
            fit = _FIT_VOTES * np.square(4 / max(4, axes)) * self._fitting.any()
            votes = self.agreement(candidate) + valleys * agreement(labels, self.groups)
            votes += fit * self.alike(candidate, self.candidates)[self._fitting].max(initial=0)
            evenness = float(_entropy(labels) / log(max(2, cluster_count(labels))))
            share = max(0, votes) / (1 + valleys + fit)
            self._scores[candidate] = share * (evenness + valleys) / (1 + valleys)
        return self._scores[candidate]

    def _stacked(self, candidates: Sequence[Candidate]) -> Indices:
        return np.array([self.labels(each) for each in candidates], np.int32).reshape(-1, len(self.sample))

    @cached_property
    def _all_labels(self) -> Indices:
        return self._stacked(self.candidates)

    @cached_property
    def _witnesses(self) -> dict[tuple[str, int | None], Flags]:
        names = [_witness(each) for each in self.candidates]
        return {name: np.array([each == name for each in names]) for name in names if name[1] is not None}

    @cached_property
    def _fitting(self) -> Flags:
        """A mixture with fewer clusters than gaps part is too small, and has no vote."""
        least = cluster_count(self.groups)
        return np.array([each.fits_best and each.k >= least for each in self.candidates], bool)


def survey_table(data: Dataset) -> Work[Survey]:
    sample = yield from as_part(measure_sample(data), STAGE, 0.1, 0.1)
    matrices = sample.axes.matrix, sample.data.matrix
    most = min(distinct_rows(each, max(2, len(sample) // TESTED_ROWS)) for each in matrices)
    ks, candidates, reach = set[int](), [], _USUAL_K if has_few_columns(sample) else most
    # Those that find k go first, so that the others try theirs.
    for done, kind in enumerate(sorted(ALGORITHMS.values(), key=lambda kind: not kind.finds_k)):
        share = 0.2 + 0.7 * done / len(ALGORITHMS)
        ks |= {k for k in _LADDER if k <= min(most, reach)}
        found = yield from as_part(candidates_of(kind(), sample, sorted(ks)), STAGE, share, share)
        candidates += [each for each in found if each.k <= most]
        ks |= (own := {each.k for each in candidates if each.found_k})
        reach = max(reach, 2 * max(own, default=0))
    survey = Survey(sample, sorted(ks), most, candidates, np.zeros(len(sample), np.int64))
    return replace(survey, groups=(yield from as_part(_finest_groups(survey), STAGE, 0.9, 0.9)))


def has_few_columns(sample: Sample) -> bool:
    sources = sample.data.sources
    return bool((sample.data.matrix.shape[1] if sources is None else sources.max() + 1) <= _FEW_COLUMNS)


def candidates_of(algorithm: Algorithm, sample: Sample, ks: Sequence[int]) -> Work[list[Candidate]]:
    """Those of two clusters or more. A method that cannot cluster the sample has none."""
    try:
        return [each for each in (yield from algorithm.candidates(sample, ks)) if each.k > 1]
    except CoveyError:
        return []


def _finest_groups(survey: Survey) -> Work[Ints]:
    """Joins up the clusters of each method's best candidate, and of any that found its k, where no gap is."""
    best: dict[object, Candidate] = {}
    for candidate in sorted(survey.candidates, key=survey.score):
        # Where valleys decide, many groups must not go unseen because a few coarse ones score well.
        level = min(candidate.k // 4, 3) if survey.sample.principal.shape[1] <= 2 else 0
        best[candidate.algorithm.name, -candidate.k if candidate.found_k else level] = candidate
    found, landscape = [survey.groups], survey.sample.landscape
    for candidate in best.values():
        labels, owners = survey.labels(candidate), np.full(candidate.k, NOISE, np.int64)
        for number, group in enumerate((yield from find_gaps(survey.sample, labels)).groups):
            owners[group] = number
        found.append(without_noise(landscape, owners[labels]))
    return max(found, key=partial(_information, landscape))


def _information(landscape: Landscape, groups: Ints) -> float:
    """What a row's group tells of its nearest rows': more with more groups, less with links across them."""
    near = landscape.ranks < TESTED_ROWS
    own, theirs = groups[landscape.sources[near]], groups[landscape.targets[near]]
    return 2 * _entropy(own) - _entropy(own * (groups.max() + 1) + theirs)


def _witness(candidate: Candidate) -> tuple[str, int | None]:
    return candidate.algorithm.name, candidate.witness


def _entropy(labels: Ints) -> float:
    shares = np.unique(labels, return_counts=True)[1] / len(labels)
    return -fsum(shares * log(shares))
