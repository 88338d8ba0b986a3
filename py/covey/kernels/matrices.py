"""The loops of matrices.c."""

from covey.kernels.loader import Kernel

# In the order of the enum in matrices.c.
METHODS = ("single", "complete", "average", "weighted", "ward", "centroid", "median")

_RANGE = ("size count <= n", "size first < n", "size stop <= n")

scan_matrix = Kernel(
    "scan_matrix",
    *("f64 matrix[pair_count]", "i64 starts[n]", "i32 live[n]", "i32 queries[n]"),
    *("out i32 neighbours[n]", "out f64 gaps[n]", *_RANGE),
)
update_matrix = Kernel(
    "update_matrix",
    *("out f64 matrix[pair_count]", "i64 starts[n]", "out i32 live[n]", "i32 pairs[n,2]", "f64 heights[n]"),
    *("out f64 sizes[n]", "out i32 parts[n]", "size method", *_RANGE),
)
min_plus = Kernel(
    "min_plus",
    *("f64 a[n,n]", "f64 b[n,n]", "out f64 out[n,n]"),
    *(f"size {axis}_{end} <= n" for axis in "ikj" for end in ("first", "stop")),
)
