"""The loop of umap.c."""

from covey.kernels.loader import Kernel

epoch = Kernel(
    "umap_epoch",
    *("i32 sources[edges]", "i32 targets[edges]", "f32 weights[edges]", "out f32 credits[edges]"),
    *("out i32 due[edges]", "out f32 points[n,2]", "out i32 state[4]"),
    *("size first < edges", "size stop <= edges", "size negatives", "real a", "real b", "real rate"),
)
