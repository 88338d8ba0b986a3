"""What the tests for gaps found, as values with reason codes. `wording.py` puts them into words."""

from dataclasses import dataclass, field
from typing import Literal

from covey.arrays import Ints
from covey.assess.sample import MOST_CLUSTERS
from covey.assess.separation.columns import columns_with_gaps, repeated_category
from covey.assess.separation.gaps import (
    ENOUGH_ROWS,
    Gaps,
    confirmed_peaks,
    find_gaps,
    gaps_through,
    with_rare_groups,
)
from covey.assess.separation.sample import DensitySample
from covey.assess.separation.valleys import SURE_AFTER_SEARCH
from covey.labels import cluster_count, cluster_sizes
from covey.prepare.prepare import Prepared
from covey.work import Work

# With fewer rows, two groups four standard deviations apart show no gap about half the time.
_FEWEST_FOR_NONE = 120

Standing = Literal["distinct", "several", "part", "cuts", "small"]
"""A cluster that gaps part from all others is one "distinct" group, or "several" if a gap runs through it.
Otherwise it is "part" of a whole, or with a gap through it "cuts" across groups. Or it is too "small"."""

Reason = Literal["groups", "missed", "column", "category", "cloud", "few rows", "one cluster", "untested"]
"""Gaps part the clusters. Or the table has gaps that they miss, or one column has; they repeat a category;
they divide one cloud; there are too few rows to tell, or one cluster; there are no clusters, or too many."""

Structure = Literal["groups", "none", "unknown"]


@dataclass(frozen=True)
class Findings:
    reason: Reason
    gaps: Gaps = field(default_factory=Gaps)
    standings: list[Standing] = field(default_factory=list)
    column: str | None = None
    """For the reasons "column" and "category"."""
    rows: int = 0
    """How many were tested."""

    def clusters(self, *standings: Standing) -> list[int]:
        return [cluster for cluster, standing in enumerate(self.standings) if standing in standings]


def find_structure(prepared: Prepared, labels: Ints, sample: DensitySample) -> Work[Findings]:
    """A cluster is distinct when gaps part it from all the others, and none runs through it."""
    k, own = cluster_count(labels), labels[sample.points]
    if not 0 < k <= MOST_CLUSTERS:
        return Findings("untested", standings=["small"] * k)
    gaps = yield from find_gaps(sample, own, k, charts=True)
    gaps = yield from with_rare_groups(prepared, labels, sizes := cluster_sizes(own, k), gaps)
    peaks = yield from confirmed_peaks(sample)
    is_split = (yield from gaps_through(sample, own, k, peaks)) > SURE_AFTER_SEARCH
    standings = [_standing(cluster, gaps, bool(is_split[cluster])) for cluster in range(k)]

    def because(reason: Reason, column: str | None = None) -> Findings:
        return Findings(reason, gaps, standings, column, len(sample))

    if is_split.any():
        return because("missed")
    if gaps.found:
        return because("groups")
    if peaks.max() > 0:
        return because("missed")
    if columns := (yield from columns_with_gaps(prepared, sample.points)):
        return because("column", columns[0])
    if category := repeated_category(prepared, sample.points, own):
        return because("category", category)
    unsure = {cluster for pair in gaps.pairs for cluster in (pair.first, pair.second)}
    unsure -= {
        cluster for pair in gaps.pairs if pair.finding == "none" for cluster in (pair.first, pair.second)
    }
    if len(sample) < max(_FEWEST_FOR_NONE, ENOUGH_ROWS * k) or sum(sizes[list(unsure)]) > len(sample) / 4:
        return because("few rows")
    return because("one cluster" if k == 1 else "cloud")


def _standing(cluster: int, gaps: Gaps, is_split: bool) -> Standing:
    if cluster in gaps.small:
        return "small"
    if gaps.found and [cluster] in gaps.groups:
        return "several" if is_split else "distinct"
    if is_split:
        return "cuts" if any(cluster in (pair.first, pair.second) for pair in gaps.pairs) else "several"
    return "part"
