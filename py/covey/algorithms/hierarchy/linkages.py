"""The table of linkage methods."""

from dataclasses import dataclass

from covey.errors import CoveyError


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    label: str
    """For the page's menu, with `help` under it."""
    help: str
    euclidean: bool = False
    """Whether it is defined by clusters' centres, and so works on the square of Euclidean distance."""
    reducible: bool = True
    """Whether a union is never nearer to a third cluster than both its parts were, so heights never fall."""
    halfway: bool = False
    """Whether the two parts of a union count alike, whatever their sizes."""


METHODS = {
    method.name: method
    for method in [
        Method(
            "single",
            "Single linkage",
            "Nearest pair (single)",
            "Measures between the nearest rows. Follows chains and rings.",
        ),
        Method(
            "complete",
            "Complete linkage",
            "Farthest pair (complete)",
            "Measures between the farthest rows. Gives tight groups.",
        ),
        Method(
            "average",
            "Average linkage",
            "Average (UPGMA)",
            "Measures the mean distance between two groups’ rows.",
        ),
        Method(
            "weighted",
            "Weighted linkage",
            "Weighted (WPGMA)",
            "Like average, but two branches count equally, whatever their size.",
            halfway=True,
        ),
        Method(
            "ward",
            "Ward linkage",
            "Compact groups (Ward)",
            "Joins the two groups that add the least spread.",
            euclidean=True,
        ),
        Method(
            "centroid",
            "Centroid linkage",
            "Centres (centroid)",
            "Measures between centres. A join can be lower than the last.",
            euclidean=True,
            reducible=False,
        ),
        Method(
            "median",
            "Median linkage",
            "Midpoints (median)",
            "Like centroid, but two branches count equally, whatever their size.",
            euclidean=True,
            reducible=False,
            halfway=True,
        ),
    ]
}


def method_named(name: str) -> Method:
    if not isinstance(name, str) or name not in METHODS:
        raise CoveyError(f"There is no linkage called {name!r}. Choose from: {', '.join(METHODS)}.")
    return METHODS[name]
