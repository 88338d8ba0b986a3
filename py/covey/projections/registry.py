"""The table of projections."""

from collections.abc import Callable
from dataclasses import dataclass

from covey.arrays import Floats
from covey.projections.linear import Plane, classical_scaling, principal_components
from covey.work import Work


@dataclass(frozen=True)
class Projection:
    name: str
    axis_title: str
    project: Callable[[Floats], Work[Plane]]
    from_distances: bool = False
    """Whether it takes a square matrix of distances, and not coordinates."""


PROJECTIONS = {
    projection.name: projection
    for projection in [
        Projection("pca", "Principal component", principal_components),
        Projection("pcoa", "Principal coordinate", classical_scaling, from_distances=True),
    ]
}


def default_projection(from_distances: bool) -> Projection:
    return next(each for each in PROJECTIONS.values() if each.from_distances == from_distances)
