"""Three experiments in which k-means fails."""

from dataclasses import dataclass

import numpy as np

from covey.algorithms.kmeans.fit import kmeans
from covey.algorithms.kmeans.partition import update
from covey.arrays import Flags, Floats, Ints
from covey.lessons.auto import run_auto
from covey.lessons.points import FigureSettings, draw_points
from covey.lessons.steps import Frame, inertia, initial_centroids, lloyd_frames
from covey.randomness import Random
from covey.work import Work

_RESTARTS = 40
_MOST_K = 9


@dataclass(frozen=True)
class Grouping:
    centroids: Floats
    labels: Ints
    objective: float


@dataclass(frozen=True)
class Shapes:
    points: Floats
    shape: str
    drawn: Grouping
    found: Grouping
    auto_labels: Ints
    sentence: str


@dataclass(frozen=True)
class Starts:
    points: Floats
    runs: tuple[list[Frame], list[Frame]]
    sentence: str


@dataclass(frozen=True)
class Elbow:
    points: Floats
    shape: str
    splits: list[Grouping]
    """One for each k, from 1."""
    sentences: list[str]


def shapes(settings: FigureSettings) -> Work[Shapes]:
    shape = settings.choice("shape", ("rings", "stripes", "unequal"))
    points, groups = draw_points(shape, settings.count("seed"))
    means, _ = update(points, groups, points[:2])
    drawn = Grouping(means, groups, inertia(points, means, groups))
    found = _relabelled(_kmeans_partition(points, 2), drawn)
    auto_labels, choice = yield from run_auto(points)
    sentence = (
        f"The groups you see have E = {drawn.objective:.0f}. "
        f"The split that k-means finds has E = {found.objective:.0f}, so by its own measure it did better. "
        f"{choice.sentence}"
    )
    return Shapes(points, shape, drawn, found, auto_labels, sentence)


def starts(settings: FigureSettings) -> Starts:
    """An unlucky and a lucky run, picked from many. `attempt` picks another pair."""
    seed, attempt = settings.count("seed"), settings.count("attempt")
    points, _ = draw_points("five", seed)
    tries = {
        start: [initial_centroids(points, 5, start, Random(seed, 1, index)) for index in range(_RESTARTS)]
        for start in ("random", "k-means++")
    }
    inertias = {
        start: np.array([kmeans(points, 5, init=first).inertia for first in tries[start]]) for start in tries
    }
    stuck = {start: inertias[start] > 1.01 * inertias["random"].min() for start in tries}

    def pick(among: Flags) -> list[Frame]:
        indices = np.flatnonzero(among)
        return lloyd_frames(points, tries["random"][indices[attempt % len(indices)]], "")

    counts = {start: int(flags.sum()) for start, flags in stuck.items()}
    sentence = (
        f"On these points, {counts['random']} of {_RESTARTS} random starts get stuck above the best E, "
        f"against {counts['k-means++'] or 'none'} of {_RESTARTS} starts by k-means++."
    )
    return Starts(points, (pick(stuck["random"]), pick(~stuck["random"])), sentence)


def elbow(settings: FigureSettings) -> Elbow:
    shape = settings.choice("shape", ("four", "uniform"))
    points, _ = draw_points(shape, settings.count("seed"))
    splits = [_kmeans_partition(points, 1)]
    sentences = [f"With one cluster, E is {splits[0].objective:.0f}."]
    for k in range(2, _MOST_K + 1):
        splits.append(_relabelled(_kmeans_partition(points, k), splits[-1]))
        before, after = splits[-2].objective, splits[-1].objective
        fall = f"from {before:.0f} to {after:.0f}, by {1 - after / before:.0%}"
        sentences.append(f"Going from k = {k - 1} to {k} lowers E {fall}.")
    return Elbow(points, shape, splits, sentences)


def _kmeans_partition(points: Floats, k: int) -> Grouping:
    fit = kmeans(points, k)
    return Grouping(fit.centroids, fit.labels, fit.inertia)


def _relabelled(split: Grouping, before: Grouping) -> Grouping:
    """Renumbered so that each earlier cluster's colour goes to the one that shares most of its points."""
    k = len(split.centroids)
    shared = np.zeros((k, k))
    np.add.at(shared, (before.labels, split.labels), 1)
    order = np.zeros(k, np.int64)
    for _ in range(k):
        old, new = np.unravel_index(shared.argmax(), shared.shape)
        order[old] = new
        shared[old] = shared[:, new] = -1
    return Grouping(split.centroids[order], np.argsort(order).astype(np.int64)[split.labels], split.objective)
