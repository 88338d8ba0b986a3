"""What the lessons ask for."""

from collections.abc import Callable

from covey.engine.engine import operation
from covey.errors import CoveyError
from covey.lessons import auto, density, failures, merges, noise, steps, worked
from covey.lessons.points import FigureSettings

FIGURES: dict[str, Callable[[FigureSettings], object]] = {
    "kmeans": steps.kmeans,
    "shapes": failures.shapes,
    "starts": failures.starts,
    "elbow": failures.elbow,
    "trees": merges.trees,
    "linkages": worked.linkages,
    "chaining": merges.chaining,
    "scaling": worked.scaling,
    "profiles": worked.profiles,
    "noise": noise.noise,
    "density": density.density,
    "auto": auto.auto,
}
"""By the names that links give them."""


@operation
def figure(name: str, settings: dict[str, str]) -> object:
    """Everything that one figure shows under these settings, every step included: see `Lessons`."""
    if name not in FIGURES:
        raise CoveyError(f"There is no lesson called “{name}”. The lessons are {', '.join(FIGURES)}.")
    return FIGURES[name](FigureSettings(settings))
