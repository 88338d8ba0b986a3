"""The lessons' figures, by the names that links give them."""

from collections.abc import Callable

from covey.lessons import auto, density, failures, merges, noise, steps, worked
from covey.lessons.settings import Settings
from covey.work import Work

Lesson = (
    steps.Steps
    | failures.Shapes
    | failures.Starts
    | failures.Elbow
    | merges.Merges
    | worked.Linkages
    | worked.Scaling
    | worked.GeneProfiles
    | noise.Noise
    | density.Density
    | auto.Candidates
)

FIGURES: dict[str, Callable[[Settings], Lesson | Work[Lesson]]] = {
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
