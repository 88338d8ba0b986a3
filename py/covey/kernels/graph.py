"""The loops of graph.c."""

from covey.kernels.loader import Kernel

_ROWS = "size first < n", "size stop <= n"

weigh = Kernel(
    "graph_weigh",
    "i32 indices[n,k]",
    "f64 distances[n,k]",
    "out f64 directed[n,k]",
    "out i32 degrees[n]",
    *_ROWS,
)
symmetrise = Kernel(
    "graph_symmetrise",
    *("i32 indices[n,k]", "f64 directed[n,k]", "i32 starts[bounds]", "out i32 free[n]"),
    *("out i32 targets[edges]", "out f64 weights[edges]", *_ROWS),
)
