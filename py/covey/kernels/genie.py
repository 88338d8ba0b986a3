"""The loop of genie.c."""

from covey.kernels.loader import Kernel

merge = Kernel(
    "genie_merge",
    *("i64 pairs[m,2]", "out i32 taken[m]", "out i32 next[n]", "out i32 parents[n]", "out f64 sizes[n]"),
    *("out f64 census[n,2]", "out f64 state[4]"),
    *("real total", "real threshold", "size first < m", "size stop <= m"),
)
