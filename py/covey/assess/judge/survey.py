"""What every method makes of a sample of the table. Auto, the choice of k and the verdict all read this."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from math import fsum

import numpy as np

from covey.algorithms.base import Algorithm, Candidate
from covey.algorithms.registry import ALGORITHMS
from covey.arrays import Floats, Ints, distinct_rows
from covey.assess.scores.agreement import agreement
from covey.assess.separation.gaps import TESTED_ROWS, find_gaps, without_noise
from covey.errors import CoveyError
from covey.kernels.series import log
from covey.labels import NOISE, cluster_count, cluster_sizes
from covey.metrics.dataset import Dataset
from covey.neighbours.sample import Sample, measure_sample
from covey.work import Progress, Work, as_part

STAGE = "Comparing methods"
_LADDER = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 26, 35, 50)
# In this few columns, densities show whether there are many groups. So the ladder goes beyond this k only up
# to twice the most that a method found by itself.
_FEW_COLUMNS, _USUAL_K = 16, 15
# Beside the methods' one vote, the valleys have this many in two dimensions, and the best-fitting mixture
# this many in up to four. Densities get hard to estimate as dimensions are added, so both fall away.
_VALLEY_VOTES, _FIT_VOTES = 10, 1.6
# Neighbours still mean something then. So a method that follows them counts once more for so many dimensions.
_AXES_A_VOTE = 16
_SAME_GROUPS = 0.8


@dataclass(frozen=True)
class Support:
    """The evidence for one clustering. Each part is 1 at best."""

    agreement: float
    """Its mean adjusted Rand index with the closest clustering of each other method."""
    valleys: float
    """The same with the groups that gaps part."""
    fit: float
    """The same with the best-fitting mixture."""
    evenness: float
    """The entropy of its sizes, over the most possible."""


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
    _supports: dict[Candidate, Support] = field(default_factory=dict, init=False)
    _alike: dict[frozenset[Candidate], float] = field(default_factory=dict)

    def labels(self, candidate: Candidate) -> Ints:
        """With noise in the nearest cluster, so that a method gains nothing by leaving out the hard rows."""
        if candidate not in self._labels:
            self._labels[candidate] = without_noise(self.sample.landscape, candidate.labels)
        return self._labels[candidate]

    def alike(self, candidate: Candidate, others: Sequence[Candidate]) -> Floats:
        """Its adjusted Rand index with each of `others`."""
        pairs = [frozenset((candidate, other)) for other in others]
        for pair, other in zip(pairs, others, strict=True):
            if pair not in self._alike:
                self._alike[pair] = agreement(self.labels(candidate), self.labels(other))
        return np.array([self._alike[pair] for pair in pairs])

    def support(self, candidate: Candidate) -> Support:
        if candidate not in self._supports:
            self._supports[candidate] = self._measure(candidate)
        return self._supports[candidate]

    @cached_property
    def _fitting(self) -> list[Candidate]:
        """A mixture with fewer clusters than gaps part is too small, and has no vote."""
        return [each for each in self.candidates if each.fits_best and each.k >= cluster_count(self.groups)]

    def _measure(self, candidate: Candidate) -> Support:
        labels, axes = self.labels(candidate), self.sample.principal.shape[1]
        closest: dict[type[Algorithm], float] = {}
        for other, alike in zip(self.candidates, self.alike(candidate, self.candidates), strict=True):
            if other.is_witness and (kind := type(other.algorithm)) is not type(candidate.algorithm):
                closest[kind] = max(closest.get(kind, 0), float(alike))
        votes = {kind: 1 + kind.follows_neighbours * axes / _AXES_A_VOTE for kind in closest}
        return Support(
            agreement=fsum(votes[kind] * closest[kind] for kind in closest) / max(1, fsum(votes.values())),
            valleys=agreement(labels, self.groups),
            fit=float(self.alike(candidate, self._fitting).max(initial=0)),
            evenness=_entropy(labels) / float(log(max(2, cluster_count(labels)))),
        )

    def score(self, candidate: Candidate) -> float:
        """Its share of the votes, lessened where its sizes are uneven, unless the valleys decide."""
        support, axes = self.support(candidate), self.sample.principal.shape[1]
        fading = np.square(2 / max(2, axes))
        valleys = _VALLEY_VOTES * fading * fading * self.groups.any()
        fit = _FIT_VOTES * 4 / max(4, axes) * bool(self._fitting)
        votes = (support.agreement + valleys * support.valleys + fit * support.fit) / (1 + valleys + fit)
        return float(max(0, votes) * (support.evenness + valleys) / (1 + valleys))


def survey_table(data: Dataset) -> Work[Survey]:
    sample = yield from as_part(measure_sample(data), STAGE, 0.1, 0.1)
    most = min(distinct_rows(each, max(2, len(sample) // TESTED_ROWS)) for each in _matrices(sample))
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
    scores = {}
    for candidate in survey.candidates:
        scores[candidate] = survey.score(candidate)
        yield Progress(STAGE, 0)
    for candidate in sorted(scores, key=scores.__getitem__):
        # Where valleys decide, many groups must not go unseen because a few coarse ones score well.
        level = min(candidate.k // 4, 3) if survey.sample.principal.shape[1] <= 2 else 0
        best[candidate.algorithm.name, -candidate.k if candidate.found_k else level] = candidate
    found, landscape = [survey.groups], survey.sample.landscape
    for candidate in best.values():
        labels, owners = survey.labels(candidate), np.full(candidate.k, NOISE, np.int64)
        for number, group in enumerate((yield from find_gaps(survey.sample, labels)).groups):
            owners[group] = number
        found.append(without_noise(landscape, owners[labels]))
    finest = max(found, key=_entropy)
    # Of those with the same groups but for the rows on a border, the one that parts the fewest neighbours.
    same = [each for each in found if each.max() == finest.max() and agreement(each, finest) > _SAME_GROUPS]
    return min(same, key=lambda each: np.count_nonzero(each[landscape.sources] != each[landscape.targets]))


def _matrices(sample: Sample) -> tuple[Floats, Floats]:
    return sample.axes.matrix, np.nan_to_num(sample.data.matrix, nan=np.inf)


def _entropy(labels: Ints) -> float:
    shares = cluster_sizes(labels) / len(labels)
    return max(0.0, float(-(shares * log(shares)).cumsum()[-1]))
