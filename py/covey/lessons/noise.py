"""Clusters cut from noise, and the verdict on them."""

from dataclasses import dataclass

import numpy as np

from covey.arrays import Floats, Ints
from covey.hierarchy.build import build_tree
from covey.hierarchy.cut import cut_tree
from covey.lessons.merges import Layout, lay_out
from covey.lessons.points import draw_points
from covey.lessons.settings import Settings
from covey.prepare.prepare import prepare
from covey.prepare.recipe import Recipe
from covey.tables.read import read_bytes
from covey.tables.table import Reading
from covey.work import Work

_MOST_K = 8


@dataclass(frozen=True)
class Verdict:
    structure: str
    headline: str
    sentences: list[str]


@dataclass(frozen=True)
class Noise:
    points: Floats
    shape: str
    k: int
    most_k: int
    tree: Layout
    colours: Ints
    """One a node: its cluster's colour, or -1 above the cut."""
    cut_height: float
    sentence: str
    verdict: Verdict | None


def noise(settings: Settings) -> Work[Noise]:
    shape = settings.choice("shape", ("noise", "groups"))
    k = settings.whole("k", 3, 2, _MOST_K)
    points, _ = draw_points(shape, settings.count("seed"))
    # Through a table, so that the verdict is the one that the workbench gives for these points.
    text = "x,y\n" + "".join(f"{x:.2f},{y:.2f}\n" for x, y in points)
    table = yield from read_bytes(text.encode(), "points.csv", Reading())
    prepared = yield from prepare(table, Recipe(algorithm="tree", k=k, scale="none"))
    Z = yield from build_tree(prepared.matrix, "ward", "euclidean")
    cut = cut_tree(Z, k=k)

    verdict = None
    if settings.choice("check", ("false", "true")) == "true":
        # Only this button needs it, so the lessons start without it.
        from covey.assess.verdict import assess

        assessment = yield from assess(prepared, cut.labels, Z)
        verdict = Verdict(assessment.structure, assessment.headline, assessment.sentences)
    *sizes, last = (int(np.sum(cut.labels == label)) for label in range(k))
    sentence = f"Ward’s linkage finds {k} tidy clusters, of {', '.join(map(str, sizes))} and {last} points."
    colours = np.where(cut.node_clusters < 0, -1, cut.colours[cut.node_clusters])
    return Noise(points, shape, k, _MOST_K, lay_out(Z), colours, cut.height, sentence, verdict)
