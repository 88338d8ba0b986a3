"""The loops of matrices.c."""

from covey.kernels.loader import Kernel

# In the order of the enum in matrices.c.
METHODS = ("single", "complete", "average", "weighted", "ward", "centroid", "median")

_MATRIX = "out f64 matrix[pair_count]"
_NEAREST = ("out i32 neighbours[n]", "out f64 gaps[n]")

scan_row = Kernel("scan_row", _MATRIX, *_NEAREST, "size count <= n", "size i < n")
update_row = Kernel(
    "update_row", _MATRIX, "out f64 sizes[n]", "size method", "size count <= n", "size a < n", "size b < n"
)
weigh_pairs = Kernel("weigh_pairs", _MATRIX, "f64 lightness[n]")
compact = Kernel(
    "compact",
    *(_MATRIX, *_NEAREST, "f64 sizes[n]", "i32 survivors[n]", "i32 pairs[n,2]", "f64 heights[n]"),
    *("size method", "size count <= n", "size left <= n", "size merges < n"),
    *("size first < n", "size stop <= n"),
)
min_plus = Kernel(
    "min_plus",
    *("f64 a[n,n]", "f64 b[n,n]", "out f64 out[n,n]"),
    *(f"size {axis}_{end} <= n" for axis in "ikj" for end in ("first", "stop")),
)
