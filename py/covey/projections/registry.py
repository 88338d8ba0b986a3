"""The table of projections."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from covey.arrays import Floats
from covey.metrics.dataset import Dataset
from covey.projections.linear import Plane, classical_scaling, principal_components
from covey.work import Work


@dataclass(frozen=True, eq=False)
class Projectable:
    """What a projection may draw on."""

    data: Dataset
    coordinates: Floats
    """Points whose straight-line distances follow the metric. If that is precomputed, its square matrix."""
    components: int = 2
    seed: int = 0


@dataclass(frozen=True)
class Projection:
    axis_title: str
    project: Callable[[Projectable], Work[Plane]]
    """A report's `partial`, if it has one, is the points so far."""


def _neighbour_map(source: Projectable) -> Work[Plane]:
    from covey.projections.umap import embed

    data = source.data
    start = yield from PROJECTIONS[linear_projection(data)].project(source)
    space = yield from data.points()
    return Plane((yield from embed(space, start.points, seed=source.seed)), np.empty(0))


PROJECTIONS = {
    "pca": Projection("Principal component", lambda of: principal_components(of.coordinates, of.components)),
    "pcoa": Projection("Principal coordinate", lambda of: classical_scaling(of.coordinates, of.components)),
    "umap": Projection("UMAP", _neighbour_map),
}


def linear_projection(data: Dataset) -> str:
    return "pcoa" if data.metric.precomputed else "pca"
