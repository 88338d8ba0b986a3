"""What the evidence says of one clustering, as reason codes. `wording.py` puts them into words."""

from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np

from covey.arrays import Ints
from covey.assess.judge.survey import Survey
from covey.assess.sample import MOST_CLUSTERS, centres
from covey.assess.scores.agreement import cross_table
from covey.assess.separation.gaps import ENOUGH_ROWS, STAGE, TESTED_ROWS, Gaps, find_gaps
from covey.labels import NOISE, cluster_count, cluster_sizes
from covey.neighbours.borders import FEWEST_ROWS
from covey.neighbours.sample import measure_sample
from covey.prepare.prepare import Prepared
from covey.work import Work, as_part

# With fewer rows, two groups four standard deviations apart show no gap about half the time.
_FEWEST_FOR_NONE = 120
_CHARTED = 12
# A smaller share is no real part: of a cluster or a group, a few strays; of what parts clusters, a trace.
_LEAST_PART = 0.1
# A cluster with under `ENOUGH_ROWS` in the sample of a long table is tested among this many rows around it.
_SURROUNDINGS = 500

Standing = Literal["distinct", "unstable", "several", "part", "cuts", "small"]
"""A cluster that gaps part from all others is one "distinct" group, unless resampling shows it "unstable", or
it is "several" since a gap runs through it. Otherwise it is "part" of a whole, or with a gap through it
"cuts" across groups. Or it is too "small"."""

Reason = Literal["groups", "missed", "category", "cloud", "few rows", "one cluster", "untested"]
"""Gaps part the clusters. Or they miss gaps that Auto's follow; they repeat the few values of one column;
they divide one cloud; there are too few rows to tell, or one cluster; there are no clusters, or too many."""

Structure = Literal["groups", "none", "unknown"]


@dataclass(frozen=True)
class Findings:
    reason: Reason
    gaps: Gaps = field(default_factory=Gaps)
    standings: list[Standing] = field(default_factory=list)
    column: str | None = None
    """The one column in which the clusters differ, if there is one."""
    rows: int = 0
    """How many were tested."""

    def clusters(self, *standings: Standing) -> list[int]:
        return [cluster for cluster, standing in enumerate(self.standings) if standing in standings]


def weigh(prepared: Prepared, survey: Survey, labels: Ints) -> Work[Findings]:
    """A cluster is distinct when gaps part it from all the others, and none runs through it."""
    sample, k = survey.sample, cluster_count(labels)
    if not 0 < k <= MOST_CLUSTERS:
        return Findings("untested", standings=["small"] * k)
    own = labels[sample.rows]
    shared, sizes = cross_table(own + 1, survey.groups, k + 1)[1:], cluster_sizes(own, k)
    holds = shared >= np.maximum(TESTED_ROWS, _LEAST_PART * sizes[:, None])
    # A few of a cluster's rows on the far side of a gap count with their neighbours, or they would hide it.
    is_stray = ~holds & holds.any(axis=1, keepdims=True) & (shared < _LEAST_PART * shared.sum(axis=0))
    gaps = yield from find_gaps(sample, np.where(is_stray[own, survey.groups], NOISE, own), k, _CHARTED)
    for cluster in np.flatnonzero((sizes < ENOUGH_ROWS) & (cluster_sizes(labels) > 2 * sizes))[:_CHARTED]:
        gaps = yield from as_part(_with_rare_group(prepared, labels, int(cluster), gaps), STAGE, 1, 1)
    standings = [_standing(cluster, gaps, holds[cluster].sum() > 1) for cluster in range(k)]
    column, is_coarse = _only_column(prepared, sample.rows, own)
    tested = {end for pair in gaps.pairs if pair.finding == "none" for end in (pair.first, pair.second)}
    reason: Reason = "cloud"
    if gaps.found:
        reason = "groups"
    elif len(sample) < max(_FEWEST_FOR_NONE, ENOUGH_ROWS * k):
        reason = "few rows"
    elif k == 1:
        reason = "one cluster"
    elif is_coarse:
        reason = "category"
    elif sizes[list(tested)].sum() < 0.75 * sizes.sum():
        reason = "few rows"
    return Findings(reason, gaps, standings, column, len(sample))


def _standing(cluster: int, gaps: Gaps, is_split: bool) -> Standing:
    if cluster in gaps.small:
        return "small"
    if gaps.found and [cluster] in gaps.groups:
        return "several" if is_split else "distinct"
    if is_split:
        return "cuts" if any(cluster in (pair.first, pair.second) for pair in gaps.pairs) else "several"
    return "part"


def _only_column(prepared: Prepared, points: Ints, labels: Ints) -> tuple[str | None, bool]:
    """The column that alone tells the clusters apart, and whether its values are mostly ties."""
    sources, sizes = prepared.dataset.sources, cluster_sizes(labels)
    if sources is None or sources.min() == sources.max():
        return None, False
    matrix = np.nan_to_num(prepared.matrix[points])[labels != NOISE]
    offsets = centres(matrix, labels[labels != NOISE], len(sizes)) - matrix.mean(axis=0)
    between = (np.square(offsets) * sizes[:, None]).sum(axis=0)
    if np.bincount(sources.astype(np.intp), between).max() <= (1 - _LEAST_PART) * between.sum():
        return None, False
    commonest = np.unique(matrix[:, between.argmax()], return_counts=True)[1].max()
    return prepared.features[between.argmax()].column, commonest > _LEAST_PART * len(matrix)


def _with_rare_group(prepared: Prepared, labels: Ints, cluster: int, gaps: Gaps) -> Work[Gaps]:
    """Tests a cluster that the sample has few rows of again, among the rows nearest to it."""
    data, members = prepared.dataset, np.flatnonzero(labels == cluster).astype(np.int64)
    if [cluster] in gaps.groups or data.metric.precomputed or len(members) < FEWEST_ROWS:
        return gaps
    _, distances = yield from data.nearest(data.matrix, members[:ENOUGH_ROWS])
    others = np.flatnonzero((labels != cluster) & (labels != NOISE))
    others = others[np.argsort(distances[others], kind="stable")[:_SURROUNDINGS]]
    points = np.union1d(members, others)
    local = yield from measure_sample(data.take(points))
    found = yield from find_gaps(local, (labels[points[local.rows]] == cluster).astype(np.int64), 2)
    if not found.found:
        return gaps
    first, second = sorted((int(labels[others[0]]), cluster))
    pairs = [pair for pair in gaps.pairs if cluster not in (pair.first, pair.second)]
    return Gaps(
        [*pairs, replace(found.pairs[0], first=first, second=second)],
        [*([each for each in group if each != cluster] for group in gaps.groups), [cluster]],
        [each for each in gaps.small if each != cluster],
    )
