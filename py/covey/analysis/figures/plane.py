"""Which flat picture tells the clusters apart. None is fitted to them, so none can invent a gap."""

from itertools import combinations

import numpy as np

from covey.analysis.figures.values import numeric_features
from covey.analysis.result import Result
from covey.arrays import Floats, Ints
from covey.kernels.distances import Points
from covey.labels import NOISE
from covey.neighbours.nearest import euclidean, nearest_neighbours
from covey.prepare.geometry import without_blanks
from covey.projections.linear import STAGE
from covey.randomness import Random
from covey.work import Work, as_part

_JUDGED_ROWS, _JUDGED_NEIGHBOURS = 600, 3
# A plane hides the clusters if at least this much more of a row's neighbours are of other clusters
# there than among the rows themselves.
_HIDDEN_SHARE = 0.12
# Two columns replace the components if they mix the clusters less, by this share of the neighbours.
_CLEARER_SHARE = 0.03
# With fewer rows to each column, some two columns would part any clusters by luck.
_ROWS_A_COLUMN = 10
_MOST_COMPARED = 6
# A column with fewer values is drawn as stripes, which look like gaps.
_LEAST_VALUES = 20


def clearer_columns(result: Result, components: Floats) -> Work[list[int]]:
    """Two features on which the clusters overlap less than on these two components, if there are such."""
    points, features = _judged(result), numeric_features(result.prepared)
    if len(points) < _ROWS_A_COLUMN * max(2, len(features)):
        return []
    labels, values = result.labels[points], without_blanks(result.prepared.matrix[points][:, features])
    least, best = (yield from _mixed_share(euclidean(components[points]), labels)) - _CLEARER_SHARE, []
    varied = [line for line, column in enumerate(values.T) if len(np.unique(column)) >= _LEAST_VALUES]
    scores = (values - values.mean(axis=0)) / np.maximum(values.std(axis=0), 1e-300)
    between = sum(scores[labels == each].sum(axis=0) ** 2 / np.sum(labels == each) for each in set(labels))
    telling = sorted(varied, key=lambda line: -np.round(between, 6)[line])[:_MOST_COMPARED]
    for pair in combinations(telling, 2) if least > 0 else ():
        if (mixed := (yield from _mixed_share(euclidean(scores[:, pair].copy()), labels))) < least:
            least, best = mixed, [features[line] for line in pair]
    return best


def hides_clusters(result: Result, plane: Floats) -> Work[bool]:
    """Whether clusters that keep apart among the rows run together on `plane`."""
    points = _judged(result)
    if len(points) <= _JUDGED_NEIGHBOURS:
        return False
    mixed = yield from _mixed_share(euclidean(plane[points]), result.labels[points])
    if mixed < _HIDDEN_SHARE:
        return False
    some = result.prepared.dataset.take(points)
    space = yield from some.points()
    return mixed - (yield from _mixed_share(space, result.labels[points])) >= _HIDDEN_SHARE


def _judged(result: Result) -> Ints:
    points = np.flatnonzero(result.labels != NOISE)
    if len(points) > _JUDGED_ROWS:
        return points[np.unique(Random(0).integers(len(points), _JUDGED_ROWS))]
    return points


def _mixed_share(space: Points, labels: Ints) -> Work[float]:
    near = yield from as_part(nearest_neighbours(space, _JUDGED_NEIGHBOURS), STAGE, 1, 1)
    return float((labels[near.indices] != labels[:, None]).mean())
