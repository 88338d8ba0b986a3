"""Clusters of a long table that are too rare to show in its sample get a sample of their own."""

from dataclasses import replace

import numpy as np

from covey.arrays import Ints
from covey.assess.sample import Sample
from covey.assess.separation.adjacency import MEASURED_ROWS, survey
from covey.assess.separation.gaps import FEWEST_ROWS, LEVEL, Gap, Gaps
from covey.assess.separation.margin import moat_chance
from covey.assess.separation.space import STAGE
from covey.chunks import in_parts
from covey.labels import cluster_sizes
from covey.prepare.prepare import Prepared
from covey.work import Progress, Work, as_part

_MOST_TESTED = 10


def with_rare_groups(prepared: Prepared, labels: Ints, gaps: Gaps) -> Work[Gaps]:
    """Adds each of `gaps.small` that has empty space between it and the rows nearest to it."""
    # Only under the metrics that compare scaled columns does a centre show which rows are near.
    if not prepared.recipe.distance.z_scored or prepared.recipe.blanks == "pairwise":
        return gaps
    sizes = cluster_sizes(labels)
    rare = [cluster for cluster in gaps.small if sizes[cluster] >= 2 * FEWEST_ROWS][:_MOST_TESTED]
    for cluster in rare:
        points = yield from _surroundings(prepared, np.flatnonzero(labels == cluster))
        ground = yield from survey(Sample(prepared, points))
        own = labels[ground.sample.points]
        inside = own == cluster
        p_value = moat_chance(ground.distances, inside, ~inside) * len(rare)
        nearest = int(own[~inside][ground.distances[inside][:, ~inside].min(axis=0).argmin()])
        if p_value <= LEVEL and nearest >= 0:
            first, second = sorted((nearest, cluster))
            gaps = replace(
                gaps,
                pairs=[*gaps.pairs, Gap(first, second, "gap", p_value, None, None)],
                groups=[*gaps.groups, [cluster]],
                small=[other for other in gaps.small if other != cluster],
            )
    return gaps


def _surroundings(prepared: Prepared, members: Ints) -> Work[Ints]:
    """Some of `members`, and the other points that are nearest to their centre."""
    matrix, half = prepared.matrix, MEASURED_ROWS // 2
    chosen = members[:: 1 + len(members) // (half + 1)]
    centre, squared = matrix[chosen].mean(axis=0), np.empty(len(matrix))

    def measure(part: slice) -> None:
        squared[part] = np.square(matrix[part] - centre).sum(axis=1)

    yield from as_part(in_parts(len(matrix), matrix.shape[1], measure), STAGE, 1, 1)
    squared[members] = np.inf
    others = min(half, len(matrix) - len(members))
    near = np.flatnonzero(squared <= np.partition(squared, others - 1)[others - 1])[:others]
    yield Progress(STAGE, 1)
    return np.union1d(chosen, near).astype(np.int64)
