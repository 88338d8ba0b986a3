"""The lessons' figures, by the names that links give them."""

from collections.abc import Callable

from covey.lessons import auto, density, failures, merges, noise, steps, worked
from covey.lessons.settings import FigureSettings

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
