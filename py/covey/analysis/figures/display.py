"""The choices that change the picture but not the clusters."""

from collections.abc import Sequence
from typing import Literal, NotRequired, TypedDict


class Display(TypedDict):
    """A choice that the table cannot meet gives the default, with a note."""

    figure: NotRequired[str]
    """One of `Analysis.figures`. Any other shows the first of them."""
    axes: NotRequired[Sequence[str]]
    """The scatter's two columns."""
    components: NotRequired[Sequence[int]]
    """The scatter's two principal components, counted from 1, unless it has `axes`."""
    loadings: NotRequired[bool]
    """Whether arrows show what those components are made of."""
    colour: NotRequired[str]
    """The column that colours the points of a scatter or a map."""
    strips: NotRequired[Sequence[str]]
    """The annotations beside a heatmap or a dendrogram."""
    column_order: NotRequired[Literal["file", "tree"]]
    column_k: NotRequired[int]
    """How many clusters the heatmap's tree of columns is cut into."""
    statistic: NotRequired[str]
    """What Describe shows of a column of numbers."""

    # The rest are the views' own business.
    classes: NotRequired[str]
    """The column of known classes that the evidence compares the clusters with."""
    cells: NotRequired[bool]
    """Whether the scatter has its Voronoi cells or ellipses. By default, `Scatter.cells`."""
    marks: NotRequired[bool]
    """False hides centroids, the names on a map, and the marks on doubtful and misplaced points."""
    palette: NotRequired[str]
    limits: NotRequired[Sequence[float]]
    """The two ends of the heatmap's colour scale."""
    flipped: NotRequired[Sequence[int]]
    """The nodes of the tree whose children are swapped."""
    flipped_columns: NotRequired[Sequence[int]]
    collapsed: NotRequired[Sequence[int]]
    """The nodes that the dendrogram draws as one wedge."""
