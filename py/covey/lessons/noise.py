"""Clusters cut from noise, and the verdict on them."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from covey.algorithms.hierarchy.cut import cut_tree
from covey.arrays import Floats, Ints
from covey.lessons.merges import left_first
from covey.lessons.points import FigureSettings, as_table, draw_points
from covey.prepare.prepare import prepare
from covey.prepare.recipe.recipe import Recipe
from covey.wording import listed
from covey.work import Progress, Work, as_part, finish

_MOST_K = 8
_STAGE = "Checking the clusters"


@dataclass(frozen=True)
class BriefVerdict:
    structure: Literal["groups", "none", "unknown"]
    headline: str
    sentences: list[str]


@dataclass(frozen=True)
class Noise:
    points: Floats
    shape: str
    k: int
    most_k: int
    tree: Floats
    colours: Ints
    """One a node: its cluster's colour, or -1 above the cut."""
    centres: Floats
    """Where to write each cluster's number, by which the verdict calls it."""
    cluster_colours: Ints
    cut_height: float
    sentence: str
    verdict: BriefVerdict | None = None


def noise(settings: FigureSettings) -> Work[Noise]:
    shape = settings.choice("shape", ("noise", "groups"))
    k = settings.integer("k", 3, 2, _MOST_K)
    points, _ = draw_points(shape, settings.count("seed"))
    table = yield from as_table(points)
    prepared = yield from prepare(table, Recipe(algorithm="tree", k=k, kind="plain", scale="none"))
    model = yield from prepared.recipe.method.fit(prepared.dataset)
    assert model.dendrogram
    Z = model.dendrogram.linkage
    cut = finish(cut_tree(Z, k=k))

    sizes = listed(np.bincount(cut.labels).tolist(), most=_MOST_K)
    sentence = f"Ward’s linkage finds {k} tidy clusters, of {sizes} points."
    colours = np.where(cut.node_clusters < 0, -1, cut.colours[cut.node_clusters])
    centres = np.array([points[cut.labels == label].mean(axis=0) for label in range(k)])
    tree = left_first(Z, points)
    shown = Noise(points, shape, k, _MOST_K, tree, colours, centres, cut.colours, cut.height, sentence)
    if settings.choice("check", ("false", "true")) == "false":
        return shown

    # The picture need not wait for the verdict, and the lessons start without its modules.
    yield Progress(_STAGE, 0, shown)
    from covey.assess.verdict import assess

    found = yield from as_part(assess(prepared, model), _STAGE, 0, 1)
    return replace(shown, verdict=BriefVerdict(found.structure, found.headline, found.sentences))
