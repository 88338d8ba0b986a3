"""The map: a scatter whose points are placed by UMAP."""

from dataclasses import replace

import numpy as np

from covey.analysis.cache import Cache
from covey.analysis.figures.display import Display
from covey.analysis.figures.scatter import Scatter, name_anchors, projected
from covey.analysis.figures.shading import chosen_shading
from covey.analysis.figures.values import Axis
from covey.analysis.result import Result
from covey.arrays import Floats
from covey.work import Progress, Work, relayed


def neighbour_map(result: Result, cache: Cache, display: Display) -> Work[Scatter]:
    """While the map settles, each report's `partial` is the figure so far, or None."""
    shading, notes = yield from chosen_shading(result.prepared, display.get("colour"))
    axes = [Axis(f"UMAP {axis}") for axis in (1, 2)]

    def figure(points: Floats) -> Scatter:
        return Scatter(x=points[:, 0], y=points[:, 1], axes=axes, scales="none", shading=shading, notes=notes)

    def so_far(report: Progress) -> Progress:
        return (
            replace(report, partial=figure(report.partial))
            if isinstance(report.partial, np.ndarray)
            else report
        )

    plane = yield from relayed(projected(result, cache, as_map=True), so_far)
    return replace(figure(plane.points), anchors=name_anchors(plane.points, result))
