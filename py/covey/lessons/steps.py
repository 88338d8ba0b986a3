"""Plain Lloyd, with every half-step kept as a frame."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from covey.algorithms.kmeans.initialisation import plus_plus, random_rows
from covey.algorithms.kmeans.partition import nearest, update
from covey.arrays import Floats, Ints, distinct_rows, total
from covey.errors import CoveyError
from covey.lessons.points import BOARD, FigureSettings, draw_points
from covey.randomness import Random
from covey.wording import counted
from covey.work import finish

MOST_POINTS = 300
_STREAM = 26
"""Any would do. With this one, the opening run takes several rounds and its centroids travel far."""
_EMPTY = np.empty(0, np.int64)
_STARTS = {
    "random": "Placed {}, each on a point picked at random.",
    "k-means++": "Placed {} by k-means++, which favours points far from those already picked.",
    "hand": "Lined up {}. Drag each to where it should start, then press Assign.",
}


@dataclass(frozen=True)
class Frame:
    kind: Literal["points", "start", "assign", "update", "converged"]
    sentence: str
    centroids: Floats
    labels: Ints
    """Empty until the first assignment."""
    changed: Ints
    """The points that this step moved to another cluster."""
    objective: float | None = None


@dataclass(frozen=True)
class Steps:
    points: Floats
    most_points: int
    shape: str
    k: int
    most_k: int
    start: str
    frames: list[Frame]
    """The bare points, the start, then assign and update by turns. Only the first if there are no points."""


def kmeans(settings: FigureSettings) -> Steps:
    shape = settings.choice("shape", ("uniform", "three", "five", "rings", "stripes", "unequal"))
    start = settings.choice("start", _STARTS)
    seed = settings.count("seed")
    points = settings.points("points", MOST_POINTS)
    if points is None:
        points, _ = draw_points(shape, seed)
    centroids = settings.points("centroids", MOST_POINTS)
    wanted = settings.integer("k", 3 if centroids is None else len(centroids) or 1, 1, MOST_POINTS)
    if centroids is not None and len(centroids) != wanted:
        raise CoveyError(
            f"k is {wanted}, but {len(centroids)} centroids are given. Give one for each cluster."
        )

    if not len(points):
        frame = Frame(
            "points", "The board is empty. Click, tap or drag on it to add points.", points, _EMPTY, _EMPTY
        )
        return Steps(points, MOST_POINTS, shape, wanted, 0, start, [frame])
    # Erasing points may leave too few for k, which then follows them down.
    most_k = distinct_rows(points, len(points))
    k = min(wanted, most_k)
    if centroids is None:
        centroids = initial_centroids(points, k, start, Random(seed, _STREAM, settings.count("attempt")))
        sentence = _STARTS[start].format(counted(k, "centroid"))
    else:
        sentence = f"Starting from {counted(k, 'centroid')} as placed on the board."
    opening = (
        f"{counted(len(points), 'point')}, and no clusters yet. Press Initialize to place the centroids."
    )
    frames = [
        Frame("points", opening, points[:0], _EMPTY, _EMPTY),
        *lloyd_frames(points, centroids[:k], sentence),
    ]
    return Steps(points, MOST_POINTS, shape, k, most_k, start, frames)


def initial_centroids(points: Floats, k: int, start: str, random: Random) -> Floats:
    if start == "hand":
        across = np.linspace(0, BOARD[0], k + 2)[1:-1].round(2)
        return np.column_stack([across, np.full(k, BOARD[1] / 2)])
    return random_rows(points, k, random) if start == "random" else finish(plus_plus(points, k, random))


def lloyd_frames(points: Floats, centroids: Floats, opening: str) -> list[Frame]:
    """The frames from the start until an assignment changes nothing."""
    labels, squared = nearest(points, centroids)
    error = total(squared)
    frames = [
        Frame("start", opening, centroids, _EMPTY, _EMPTY),
        Frame(
            "assign",
            f"Each point joined its nearest centroid. E is {error:.1f}.",
            centroids,
            labels,
            _EMPTY,
            error,
        ),
    ]
    while True:
        centroids, held = update(points, labels, centroids)
        taken = np.flatnonzero(held != labels).astype(np.int64)
        labels, before, error = held, error, inertia(points, centroids, held)
        sentence = _describe_update(len(taken), before, error)
        frames.append(Frame("update", sentence, centroids, labels, taken, error))

        assigned, squared = nearest(points, centroids)
        changed = np.flatnonzero(assigned != labels).astype(np.int64)
        labels, before, error = assigned, error, total(squared)
        if not len(changed):
            sentence = f"Converged: no point changed cluster, so nothing can move again. E = {error:.1f}."
            return [*frames, Frame("converged", sentence, centroids, labels, changed, error)]
        switched = f"{counted(len(changed), 'point')} (ringed) switched to a nearer centroid."
        sentence = f"{switched} {_describe_change(before, error)}"
        frames.append(Frame("assign", sentence, centroids, labels, changed, error))


def inertia(points: Floats, centroids: Floats, labels: Ints) -> float:
    """E for these clusters, whether or not each point is with its nearest centroid."""
    return total(np.square(points - centroids[labels]).sum(axis=1))


def _describe_update(empty: int, before: float, after: float) -> str:
    taken = "the worst-served point" if empty == 1 else "the worst-served points"
    jumped = f" {counted(empty, 'centroid')} had none, and took over {taken} (ringed)." if empty else ""
    return f"Each centroid moved to the mean of its points.{jumped} {_describe_change(before, after)}"


def _describe_change(before: float, after: float) -> str:
    if f"{before:.1f}" != f"{after:.1f}":
        return f"E fell from {before:.1f} to {after:.1f}."
    return "E fell by less than 0.1." if after < before else f"E stayed at {after:.1f}."
