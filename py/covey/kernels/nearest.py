"""The loops of nearest.c."""

from covey.kernels.distances import LANES, ROWS
from covey.kernels.loader import Kernel

LISTS = "out i32 indices[n,k]", "out f64 distances[n,k]"

scan = Kernel(
    "nearest_scan",
    *(*ROWS, f"f64 panels[panel_count,d,{LANES}]", "i32 queries[m]", *LISTS),
    *("size formula", "size blanks", "size first < m", "size stop <= m"),
)
scan_given = Kernel("nearest_given", "f64 square[n,n]", *LISTS, "size first < n", "size stop <= n")
list_candidates = Kernel(
    "nearest_candidates",
    *("i32 indices[n,k]", "i32 before[n,k]", "out i32 candidates[n,2,room]", "out i32 counts[n,2]"),
    *("size first < n", "size stop <= n"),
)
join = Kernel(
    "nearest_join",
    *(*ROWS, "i32 candidates[m,2,width]", "i32 counts[m,2]", "out i32 members[slots]"),
    *(f"out f64 panels[panel_count,d,{LANES}]", *LISTS),
    *("size formula", "size blanks", "size first < m", "size stop <= m"),
    returns="size",
)
