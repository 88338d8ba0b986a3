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

_GRAPH = "i32 starts[bounds]", "i32 targets[edges]", "f64 weights[edges]"
_TALLY = "out f64 tally[n]", "out i32 met[n]"

diffuse = Kernel("graph_diffuse", *_GRAPH, "f64 values[n,d]", "out f64 out[n,d]")
move = Kernel(
    "leiden_move",
    *(*_GRAPH, "f64 strengths[n]", *_TALLY, "out i32 communities[n]", "out f64 volumes[n]"),
    *("out i32 sizes[n]", "out i32 vacant[n]", "out i32 queue[n]", "out bool queued[n]", "out i32 state[3]"),
    *("real rate", "size budget"),
    returns="size",
)
inner_weights = Kernel("leiden_inner", *_GRAPH, "i32 communities[n]", "out f64 inner[n]", *_ROWS)
refine = Kernel(
    "leiden_refine",
    *(*_GRAPH, "f64 strengths[n]", *_TALLY, "i32 communities[n]", "f64 volumes[n]", "i32 order[n]"),
    *("out i32 parts[n]", "out f64 part_volumes[n]", "out f64 cuts[n]", "out bool joined[n]"),
    *("real rate", *_ROWS),
)
aggregate = Kernel(
    "graph_aggregate",
    *(*_GRAPH, *_TALLY, "i32 parts[n]", "i32 members[n]", "i32 member_starts[new_bounds]"),
    *("out i32 new_starts[new_bounds]", "out i32 new_targets[edges]", "out f64 new_weights[edges]"),
    *("size first < new_bounds", "size stop < new_bounds"),
)
