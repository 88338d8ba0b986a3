"""The lie of the land: what every test for a gap needs, and which clusters are neighbours."""

from dataclasses import dataclass, replace

import numpy as np

from covey.arrays import Floats, Ints
from covey.assess.sample import Sample, Stream, centres
from covey.assess.separation.axis import dot
from covey.assess.separation.space import MOST_SMOOTHED, STAGE, Space, space_of
from covey.metrics.dataset import square
from covey.metrics.pairwise import condensed
from covey.work import Progress, Work, as_part

_NEAREST = 3
MEASURED_ROWS = 1000
_COMPARED_COLUMNS = 200
_HEAP_ROWS, _HEAP_SHARE = 10, 0.05


@dataclass(frozen=True)
class Ground:
    """What the tests need of a sample, however it is clustered."""

    kept: Ints
    """The rows of the surveyed sample that make up `sample`."""
    sample: Sample
    space: Space | None
    measured: Ints
    distances: Floats
    """Between the rows of `sample` that are in `measured`."""


def survey(whole: Sample) -> Work[Ground]:
    kept = yield from _without_copies(whole)
    sample = Sample(whole.prepared, whole.points[kept])
    space = yield from space_of(sample)
    measured = np.sort(sample.random(Stream.SAMPLE).permutation(len(sample))[:MEASURED_ROWS])
    if space is None:
        return Ground(kept, sample, None, measured, sample.dataset.take(measured).matrix)
    flat = yield from as_part(condensed(space.points[measured], "euclidean"), STAGE, 0, 0)
    distances = yield from as_part(square(flat, len(measured)), STAGE, 0, 0)
    if space.points.shape[1] > max(MOST_SMOOTHED, len(sample)) and len(measured) == len(sample):
        space = replace(space, points=(yield from _narrowed(distances, space.on_sphere)))
    return Ground(kept, sample, space, measured, distances)


def _narrowed(distances: Floats, on_sphere: bool) -> Work[Floats]:
    """Points at the same distances, in no more columns than rows, by Cholesky's factoring with pivots."""
    squared, count = distances * distances, len(distances)
    left = np.ones(count) if on_sphere else squared[0].copy()
    products, least = (left + left[:, None] - squared) / 2, 1e-12 * left.max()
    points = np.zeros((count, count))
    for axis in range(count):
        pivot = left.argmax()
        if left[pivot] <= least:
            break
        points[:, axis] = (products[pivot] - dot(points[:, :axis], points[pivot, :axis])) / left[pivot] ** 0.5
        left -= points[:, axis] ** 2
        yield Progress(STAGE, 0)
    return points


def _without_copies(sample: Sample) -> Work[Ints]:
    """A row's copy in the other half would vouch for whatever was fitted to the row itself.

    Rows of coarse values are equal by chance, and a large heap of one row is a group: both stay.
    """
    every = np.arange(len(sample), dtype=np.int64)
    if not sample.prepared.features:
        return every
    matrix = sample.dataset.matrix[:, :_COMPARED_COLUMNS]
    yield Progress(STAGE, 0)
    mixed = dot(np.nan_to_num(matrix), sample.random(Stream.COPIES).uniform(matrix.shape[1]))
    _, firsts, which, counts = np.unique(mixed, return_index=True, return_inverse=True, return_counts=True)
    if len(firsts) == len(every):
        return every
    values = 1 + (np.diff(np.sort(matrix[firsts], axis=0), axis=0) > 0).sum(axis=0)
    if (2 * values > len(firsts)).sum() < 2:
        return every
    heaped = counts[which] >= max(_HEAP_ROWS, _HEAP_SHARE * len(every))
    return np.flatnonzero((firsts[which] == every) | heaped).astype(np.int64)


def neighbours(ground: Ground, labels: Ints, tested: list[int]) -> Work[list[tuple[int, int]]]:
    """Each cluster's few nearest that have no third in between, and enough more to link them all."""
    if len(tested) < 2:
        return []
    apart, measured = np.zeros((len(tested), len(tested))), labels[ground.measured]
    if ground.space:
        middles = centres(ground.space.points, labels, max(tested) + 1)[tested]
    for row, cluster in enumerate(tested):
        if ground.space:
            apart[row] = np.square(middles - middles[row]).sum(axis=1)
        else:
            reach = ground.distances[measured == cluster].min(axis=0, initial=np.inf)
            apart[row] = [reach[measured == other].min(initial=np.inf) for other in tested]
        yield Progress(STAGE, 0)
    np.fill_diagonal(apart, np.inf)
    links = {
        (row, other)
        for row in range(len(tested))
        for other in np.argsort(apart[row], kind="stable")[: min(_NEAREST, len(tested) - 1)].tolist()
        if not (ground.space and (apart[row] + apart[other] < apart[row, other]).any())
    }
    linked = [0]
    while rest := sorted(set(range(len(tested))) - set(linked)):
        row, other = divmod(int(apart[np.ix_(linked, rest)].argmin()), len(rest))
        links.add((linked[row], rest[other]))
        linked.append(rest[other])
    return sorted({(tested[min(link)], tested[max(link)]) for link in links if link[0] != link[1]})
