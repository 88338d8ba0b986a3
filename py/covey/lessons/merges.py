"""A tree, one merge at a time, with the distances that its linkage measured."""

from dataclasses import dataclass
from string import ascii_uppercase

import numpy as np

from covey.algorithms.hierarchy.build import linkage
from covey.arrays import Floats, Ints
from covey.lessons.points import FigureSettings, draw_points

MOST_POINTS = 60
_HEIGHT_SENTENCES = {
    "single": "Their closest points are {:.2f} apart.",
    "complete": "Their farthest points are {:.2f} apart.",
    "average": "Their points are {:.2f} apart on average.",
    "weighted": "Their points are {:.2f} apart on average, each branch counting for half.",
    "ward": "That adds the least to E, {1:.2f}, so the height is √(2\xa0×\xa0{1:.2f})\xa0=\xa0{0:.2f}.",
}


@dataclass(frozen=True)
class Cluster:
    members: Ints
    weights: Floats
    """Each member's weight under WPGMA: it halves at every merge."""

    @staticmethod
    def of(point: int) -> "Cluster":
        return Cluster(np.array([point]), np.ones(1))

    def join(self, other: "Cluster") -> "Cluster":
        return Cluster(np.r_[self.members, other.members], np.r_[self.weights, other.weights] / 2)


@dataclass(frozen=True)
class MergeStep:
    colours: Ints
    """One a node made so far: its cluster's colour, or -1 for a point that is still alone."""
    rulers: Floats
    """What the last merge measured, as rows of x1, y1, x2, y2 and a weight up to 1."""
    sentence: str
    merged: tuple[Ints, ...] = ()
    """The points of the two clusters that the last merge joined."""


@dataclass(frozen=True)
class TreeSteps:
    points: Floats
    most_points: int
    names: list[str]
    """Empty when there are too many points to letter."""
    shape: str
    linkage: str
    tree: Floats
    steps: list[MergeStep]
    opening_step: int


def trees(settings: FigureSettings) -> TreeSteps:
    return _merges(settings, ("few", "bridge", "lines"), opening_clusters=MOST_POINTS)


def chaining(settings: FigureSettings) -> TreeSteps:
    return _merges(settings, ("bridge", "few", "lines"), opening_clusters=2)


def left_first(Z: Floats, points: Floats) -> Floats:
    """Each merge lists first the child that lies farther left, so that the tree reads like the board."""
    Z = Z.copy()
    sums = [*points[:, 0]]
    sizes = np.r_[np.ones(len(points)), Z[:, 3]]
    for merge, (a, b) in zip(Z, Z[:, :2].astype(np.int64), strict=True):
        if sums[a] / sizes[a] > sums[b] / sizes[b]:
            merge[:2] = b, a
        sums.append(sums[a] + sums[b])
    return Z


def pair_distances(points: Floats, a: Cluster, b: Cluster) -> Floats:
    """The distance from each member of `a` (rows) to each member of `b` (columns)."""
    squared: Floats = ((points[a.members, None] - points[b.members]) ** 2).sum(axis=2)
    return np.sqrt(squared)


def pair_weights(method: str, distances: Floats, a: Cluster, b: Cluster) -> Floats:
    """How much each pair counts: the linkage's distance is the sum of `distances` times these."""
    if method == "weighted":
        return np.outer(a.weights, b.weights)
    if method == "average":
        return np.full(distances.shape, 1 / distances.size)
    weights = np.zeros(distances.shape)
    weights.flat[distances.argmin() if method == "single" else distances.argmax()] = 1
    return weights


def _merges(settings: FigureSettings, shapes: tuple[str, ...], opening_clusters: int) -> TreeSteps:
    shape = settings.choice("shape", shapes)
    method = settings.choice("linkage", _HEIGHT_SENTENCES)
    points = settings.points("points", MOST_POINTS)
    if points is None:
        points, _ = draw_points(shape, settings.count("seed"))
    count = len(points)
    names = list(ascii_uppercase[:count]) if count <= len(ascii_uppercase) else []
    Z = linkage(points, method) if count > 1 else np.empty((0, 4))
    steps = _steps(points, names, method, Z)
    opening_step = max(count - opening_clusters, 0)
    return TreeSteps(points, MOST_POINTS, names, shape, method, left_first(Z, points), steps, opening_step)


def _steps(points: Floats, names: list[str], method: str, Z: Floats) -> list[MergeStep]:
    count = len(points)
    groups = [Cluster.of(point) for point in range(count)]
    pairs = []
    for children in Z[:, :2].astype(np.int64).tolist():
        larger, smaller = sorted(children, key=lambda child: -len(groups[child].members))
        pairs.append((larger, smaller))
        groups.append(groups[larger].join(groups[smaller]))
    colours = _colours(count, pairs)
    roots = np.arange(count)
    opening = f"Each of the {count} points starts as a cluster of its own. Press Merge."
    if count < 2:
        opening = "A tree needs at least two points. Click or tap the board to add some."
    steps = [MergeStep(colours[roots], np.empty((0, 5)), opening)]
    for node, (pair, height) in enumerate(zip(pairs, Z[:, 2], strict=True), count):
        a, b = groups[pair[0]], groups[pair[1]]
        roots = np.append(np.where(np.isin(roots, pair), node, roots), node)
        measure = _HEIGHT_SENTENCES[method].format(height, height**2 / 2)
        if len(a.members) == 1:
            measure = f"They are {height:.2f} apart."
        left = 2 * count - 1 - node
        ending = f"{left} clusters are left." if left > 1 else "One cluster is left: the tree is complete."
        sentence = f"{_describe_merge(a, b, names)} {measure} {ending}"
        steps.append(
            MergeStep(colours[roots], _rulers(points, method, a, b), sentence, (a.members, b.members))
        )
    return steps


def _colours(count: int, pairs: list[tuple[int, int]]) -> Ints:
    """One a node. The larger of a pair keeps its colour, and those that last longest get the first."""
    colours = np.zeros(count + len(pairs), np.int64)
    for node, (larger, smaller) in reversed(list(enumerate(pairs, count))):
        colours[larger] = colours[node]
        colours[smaller] = colours[count:].max() + 1
    colours[:count] = -1
    return colours


def _describe_merge(a: Cluster, b: Cluster, names: list[str]) -> str:
    sizes = len(a.members), len(b.members)
    if names and sum(sizes) <= 12:
        first, second = ("".join(names[point] for point in sorted(group.members)) for group in (a, b))
        return f"Merged {first} and {second}."
    if sizes[1] > 1:
        return f"Merged clusters of {sizes[0]} and {sizes[1]} points."
    return f"Merged a lone point into a cluster of {sizes[0]}." if sizes[0] > 1 else "Merged two lone points."


def _rulers(points: Floats, method: str, a: Cluster, b: Cluster) -> Floats:
    if method == "ward":
        return np.array([[*points[a.members].mean(axis=0), *points[b.members].mean(axis=0), 1]])
    weights = pair_weights(method, pair_distances(points, a, b), a, b)
    rows, columns = np.nonzero(weights)
    return np.column_stack([points[a.members[rows]], points[b.members[columns]], weights[rows, columns]])
