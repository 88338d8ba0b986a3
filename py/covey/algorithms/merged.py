"""Clusters that the user joined by hand, whichever algorithm found them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from covey.algorithms.base import Model, State
from covey.arrays import Floats, Ints
from covey.errors import CoveyError
from covey.labels import NOISE, renumbered, size_order
from covey.metrics.dataset import Dataset
from covey.metrics.registry import Metric
from covey.wording import counted, listed
from covey.work import Work


@dataclass(frozen=True, eq=False, kw_only=True)
class MergedModel(Model):
    """It has no centres or medoids, since a row need no longer be nearest that of its own cluster."""

    found: Model
    successors: Ints
    """For each cluster that was found, the one that it is now in; and last, for noise, -1."""

    @property
    def unmerged(self) -> Model:
        return self.found

    def parts(self, cluster: int) -> list[int]:
        return list(np.flatnonzero(self.successors == cluster).tolist())

    def state(self) -> State:
        return self.found.state()

    def summary(self, metric: Metric) -> str:
        return self.found.summary(metric)

    def predict(self, data: Dataset, rows: Floats) -> Work[Ints]:
        return self.successors[(yield from self.found.predict(data, rows))]


def merged(found: Model, groups: Sequence[Sequence[int]]) -> Model:
    """Each of `groups` becomes one cluster. They count from 1, and share no cluster."""
    if not groups:
        return found
    if (last := max(map(max, groups))) > found.k:
        raise CoveyError(
            f"Cluster {last:,} cannot be merged, since {counted(found.k, 'cluster')} "
            f"{'was' if found.k == 1 else 'were'} found. Merge others, or drop the merge."
        )
    # A group goes by its largest part, which is its first, and keeps that one's colour.
    leaders = np.append(np.arange(found.k, dtype=np.int64), NOISE)
    for group in groups:
        leaders[np.array(group) - 1] = min(group) - 1
    order = size_order(leaders[found.labels])
    successors, tree, membership = renumbered(leaders, order), found.dendrogram, None
    if found.membership is not None:
        membership = np.zeros((len(found.labels), len(order)))
        for cluster, shares in zip(successors.tolist(), found.membership.T, strict=False):
            membership[:, cluster] += shares
    joins = [
        f"{listed(group, most=len(group))} into cluster {successors[group[0] - 1] + 1}" for group in groups
    ]
    note = f"Of the {counted(found.k, 'cluster')} found, some were merged by hand: {'; '.join(joins)}."
    return MergedModel(
        algorithm=found.algorithm,
        labels=successors[found.labels],
        dendrogram=tree and replace(tree, node_clusters=successors[tree.node_clusters]),
        membership=membership,
        colours=order if found.colours is None else found.colours[order],
        notes=(*found.notes, note),
        found=found,
        successors=successors,
    )
