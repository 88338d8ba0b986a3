"""The table of linkage methods."""

from dataclasses import dataclass

from covey.errors import CoveyError


@dataclass(frozen=True)
class Method:
    name: str
    title: str
    euclidean: bool = False
    """Whether it is defined by clusters' centres, and so works on the square of Euclidean distance."""
    reducible: bool = True
    """Whether a union is never nearer to a third cluster than both its parts were, so heights never fall."""
    halfway: bool = False
    """Whether the two parts of a union count alike, whatever their sizes."""


METHODS = {
    method.name: method
    for method in [
        Method("single", "Single linkage"),
        Method("complete", "Complete linkage"),
        Method("average", "Average linkage"),
        Method("weighted", "Weighted linkage", halfway=True),
        Method("ward", "Ward linkage", euclidean=True),
        Method("centroid", "Centroid linkage", euclidean=True, reducible=False),
        Method("median", "Median linkage", euclidean=True, reducible=False, halfway=True),
    ]
}


def method_named(name: str) -> Method:
    if not isinstance(name, str) or name not in METHODS:
        raise CoveyError(f"There is no linkage called {name!r}. Choose from: {', '.join(METHODS)}.")
    return METHODS[name]
