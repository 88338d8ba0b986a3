"""The table of linkages."""

from dataclasses import dataclass

from covey.errors import CoveyError


@dataclass(frozen=True)
class Linkage:
    name: str
    title: str
    label: str
    """For the page's menu, with `help` under it."""
    help: str
    formal_name: str
    """For a paper, with the name that other programs have for it."""
    euclidean: bool = False
    """Whether it is defined by clusters' centres, and so works on the square of Euclidean distance."""
    reducible: bool = True
    """Whether a union is never nearer to a third cluster than both its parts were, so heights never fall."""
    halfway: bool = False
    """Whether the two parts of a union count alike, whatever their sizes."""
    balanced: bool = False
    """Whether clusters' sizes set the order of the merges too, so that equal heights are no tie."""


LINKAGES = {
    linkage.name: linkage
    for linkage in [
        Linkage(
            "single",
            "Single linkage",
            "Nearest pair (single)",
            "Measures between the nearest rows. Follows chains and rings.",
            "single linkage",
        ),
        Linkage(
            "complete",
            "Complete linkage",
            "Farthest pair (complete)",
            "Measures between the farthest rows. Gives tight groups.",
            "complete linkage",
        ),
        Linkage(
            "average",
            "Average linkage",
            "Average (UPGMA)",
            "Measures the mean distance between two groups’ rows.",
            "average linkage (UPGMA)",
        ),
        Linkage(
            "weighted",
            "Weighted linkage",
            "Weighted (WPGMA)",
            "Like average, but two branches count equally, whatever their size.",
            "weighted linkage (WPGMA)",
            halfway=True,
        ),
        Linkage(
            "ward",
            "Ward linkage",
            "Compact groups (Ward)",
            "Joins the two groups that add the least spread.",
            "Ward linkage (ward.D2 in R)",
            euclidean=True,
        ),
        Linkage(
            "centroid",
            "Centroid linkage",
            "Centres (centroid)",
            "Measures between centres. A join can be lower than the last.",
            "centroid linkage (UPGMC)",
            euclidean=True,
            reducible=False,
        ),
        Linkage(
            "median",
            "Median linkage",
            "Midpoints (median)",
            "Like centroid, but two branches count equally, whatever their size.",
            "median linkage (WPGMC)",
            euclidean=True,
            reducible=False,
            halfway=True,
        ),
        Linkage(
            "genie",
            "Genie linkage",
            "Balanced nearest pair (Genie)",
            "Follows shapes like single, but absorbs stray rows early.",
            "Genie linkage (Gini threshold 0.3)",
            balanced=True,
        ),
    ]
}


def linkage_named(name: str) -> Linkage:
    if not isinstance(name, str) or name not in LINKAGES:
        raise CoveyError(f"There is no linkage called {name!r}. Choose from: {', '.join(LINKAGES)}.")
    return LINKAGES[name]
