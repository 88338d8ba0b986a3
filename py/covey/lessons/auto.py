"""Auto, run on the lessons' points."""

from dataclasses import dataclass

import numpy as np

from covey.analysis.analyse import run_analysis
from covey.analysis.auto.choice import AutoChoice
from covey.arrays import Floats, Ints
from covey.labels import NOISE, cluster_count
from covey.lessons.points import FigureSettings, as_table, draw_points
from covey.neighbours.nearest import euclidean, nearest_neighbours
from covey.prepare.recipe.recipe import AUTO, Recipe
from covey.wording import counted
from covey.work import Work

_RUNNERS_UP, _NEIGHBOURS = 2, 8
_RECIPE = Recipe(algorithm=AUTO, kind="plain", columns=["x", "y"], scale="none")


@dataclass(frozen=True)
class DrawnCandidate:
    title: str
    labels: Ints
    parted: Floats
    """The near neighbours that its borders part, as rows of x1, y1, x2, y2 and a weight of 1/2."""


@dataclass(frozen=True)
class Candidates:
    points: Floats
    shape: str
    candidates: list[DrawnCandidate]
    """Auto's choice, and then the runners-up."""
    sentence: str


def run_auto(points: Floats) -> Work[tuple[Ints, AutoChoice]]:
    """Auto's labels and choice for the points as they lie on the board, with no scaling."""
    table = yield from as_table(points)
    result = yield from run_analysis(table, _RECIPE)
    assert result.auto
    return result.labels, result.auto


def auto(settings: FigureSettings) -> Work[Candidates]:
    shape = settings.choice("shape", ("uneven", "moons", "four", "noise"))
    points, _ = draw_points(shape, settings.count("seed"))
    chosen, choice = yield from run_auto(points)
    near = (yield from nearest_neighbours(euclidean(points), _NEIGHBOURS)).indices
    pairs = np.column_stack([np.arange(len(points)).repeat(_NEIGHBOURS), near.ravel()])
    pairs, counts = np.unique(np.sort(pairs, axis=1), axis=0, return_counts=True)
    # Only mutual neighbours, since a stray's nearest may lie across a valley.
    pairs = pairs[counts == 2]

    def candidate(title: str, labels: Ints) -> DrawnCandidate:
        ends = labels[pairs]
        parted = pairs[(ends[:, 0] != ends[:, 1]) & (ends != NOISE).all(axis=1)]
        return DrawnCandidate(title, labels, np.insert(points[parted].reshape(-1, 4), 4, 0.5, axis=1))

    candidates = [candidate(f"Auto, {counted(cluster_count(chosen), 'cluster')}", chosen)]
    for each in choice.runners_up[:_RUNNERS_UP]:
        result = yield from run_analysis((yield from as_table(points)), _RECIPE.changed(each.change))
        candidates.append(candidate(each.title, result.labels))
    return Candidates(points, shape, candidates, choice.sentence)
