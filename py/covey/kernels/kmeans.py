"""The loops of `kmeans.c`. Arrays of clusters have `room` rows, of which the first k are in use."""

from covey.arrays import Floats
from covey.kernels.distances import LANES, empty_panels
from covey.kernels.loader import Kernel

NEIGHBOURS = 12
# The columns of `clusters`, which C reads as its `Cluster`.
SIZE, PULL, DRIFTS = 0, 2, slice(3, 5)
CLUSTER_FIELDS = 6 + NEIGHBOURS

_ROWS = "f64 X[n,d]"
_CLUSTERS = (
    f"out f64 clusters[room,{CLUSTER_FIELDS}]",
    f"out i32 neighbours[room,{NEIGHBOURS}]",
    f"out f64 panels[panel_count,width,{LANES}]",
)

cover = Kernel("kmeans_cover", _ROWS, "out f64 errors[n]", "size centre < n")
seed = Kernel(
    "kmeans_seed",
    *(_ROWS, "out f64 errors[n]", "out f64 totals[n]", "f64 chances[turns,draws]", "size turn < turns"),
    returns="size",
)
sum_clusters = Kernel("kmeans_sum", _ROWS, "i32 labels[n]", "out f64 sums[room,d]")
survey = Kernel(
    "kmeans_survey",
    *("f64 centroids[room,d]", "out f64 anchors[room,d]", *_CLUSTERS),
    *("size k <= room", "size relist"),
)
sweep = Kernel(
    "kmeans_sweep",
    *(_ROWS, "out i32 labels[n]", "out bool watches[n]"),
    *("out f64 expiry[n]", "out f64 errors[n]", "out f64 runners_up[n]"),
    *("out f64 centroids[room,d]", "out f64 sums[room,d]", *_CLUSTERS, "out f64 totals[3]"),
    *("size k <= room", "size first < n", "size stop <= n", "size eager"),
)
shift = Kernel(
    "kmeans_shift",
    *(_ROWS, "f64 weights[n]", "f64 slack[n]", "out i32 labels[n]"),
    *("out f64 centroids[k,d]", "out f64 sizes[k]"),
    returns="real",
)


def centroid_panels(room: int, columns: int) -> Floats:
    """Working memory, which the loops use only where a cluster's neighbours are not all the others."""
    return empty_panels(-(-room // LANES) if room > NEIGHBOURS + 1 else 0, columns + 2)
