"""Dense regions at each reach: the levels of the tree that HDBSCAN builds."""

from dataclasses import dataclass

import numpy as np

from covey.algorithms.density.fit import build_hierarchy
from covey.algorithms.hierarchy.cut import cut_tree
from covey.arrays import Floats, Ints
from covey.labels import NOISE, cluster_sizes
from covey.lessons.points import FigureSettings, draw_points
from covey.metrics.dataset import Dataset
from covey.wording import counted
from covey.work import Work

LEAST_POINTS = 5
"""How many points, itself included, a dense point has within reach. A cluster has as many dense points."""
_REACHES = np.arange(1, 21) / 10


@dataclass(frozen=True)
class Level:
    reach: float
    colours: Ints
    """Each point's cluster, or -1. A cluster keeps its number from level to level."""
    count: int
    sentence: str


@dataclass(frozen=True)
class DenseRegions:
    points: Floats
    shape: str
    levels: list[Level]
    opening_step: int
    """The middle of the longest run of levels with the same number of clusters, if that is several."""


def density(settings: FigureSettings) -> Work[DenseRegions]:
    shape = settings.choice("shape", ("moons", "uneven", "noise"))
    points, _ = draw_points(shape, settings.count("seed"))
    hierarchy = yield from build_hierarchy(Dataset(points), LEAST_POINTS)
    densest_first = np.argsort(hierarchy.core_distances, kind="stable")
    # A cluster goes by its densest point. From the widest reach down, each new one takes the next colour.
    peaks: dict[int, int] = {}
    levels: list[Level] = []
    for reach in _REACHES[::-1].tolist():
        labels = (yield from cut_tree(hierarchy.linkage, height=reach)).labels
        clusters = np.flatnonzero(cluster_sizes(labels) >= LEAST_POINTS)
        colours = np.full(len(points), NOISE, np.int64)
        for cluster in clusters:
            peak = int(densest_first[(labels[densest_first] == cluster).argmax()])
            colours[labels == cluster] = peaks.setdefault(peak, len(peaks))
        levels.insert(0, Level(reach, colours, len(clusters), _describe(reach, len(clusters), colours)))
    return DenseRegions(points, shape, levels, _steadiest([level.count for level in levels]))


def _describe(reach: float, count: int, colours: Ints) -> str:
    if not count:
        return f"At a reach of {reach:.1f}, too few points are dense to make a cluster. All are noise."
    noise = int(np.count_nonzero(colours == NOISE))
    left = f"leaving {counted(noise, 'point')} as noise" if noise else "with no point left over"
    return f"At a reach of {reach:.1f}, the dense points join up into {counted(count, 'cluster')}, {left}."


def _steadiest(counts: list[int]) -> int:
    runs = np.split(np.arange(len(counts)), np.flatnonzero(np.diff(counts)) + 1)
    longest = max(runs, key=lambda run: (counts[run[0]] > 1, len(run), counts[run[0]]))
    return int(longest[len(longest) // 2])
