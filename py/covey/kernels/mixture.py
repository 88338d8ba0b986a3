"""The loops of mixture.c. `shapes` is k, or 1 where the components share a covariance."""

from covey.kernels.distances import LANES
from covey.kernels.loader import Kernel

expect = Kernel(
    "mixture_expect",
    *(f"f64 panels[count,d,{LANES}]", f"f64 weights[count,{LANES}]"),
    *(f"i32 blanks[with_blanks,{LANES},blank_room]", f"i32 codes[count,categories,{LANES}]"),
    f"out i32 labels[count,{LANES}]",
    *("f64 centres[k,d]", "f64 whiteners[shapes,d,width]", "f64 offsets[k]", "f64 log_chances[k,levels]"),
    *("out f64 sizes[k]", "out f64 sums[k,d]", "out f64 squares[shapes,d,width]"),
    *("out f64 tallies[k,levels]", "out f64 totals[2]"),
    *(f"out f64 scratch[room,{LANES}]", f"out f64 memberships[written,k,{LANES}]"),
    *("size form", "size given", "size first < count", "size stop <= count"),
)
maximise = Kernel(
    "mixture_maximise",
    *("f64 sizes[k]", "f64 sums[k,d]", "out f64 squares[shapes,d,width]", "f64 floors[d]"),
    *("out f64 means[k,d]", "out f64 centres[k,d]", "out f64 whiteners[shapes,d,width]"),
    *("out f64 offsets[k]", "size form"),
)
log = Kernel("mixture_log", "real x", returns="real")
