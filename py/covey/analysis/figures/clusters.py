"""What the figures need of each cluster, in flat arrays, since a cut can make one of every row."""

from dataclasses import dataclass

import numpy as np

from covey.analysis.result import Result
from covey.arrays import Ints
from covey.labels import cluster_sizes


@dataclass(frozen=True)
class Clusters:
    """One entry a cluster, by falling size. A cluster's number is its index plus one."""

    count: int
    sizes: Ints
    colours: Ints
    """Indices into the palette."""
    noise: int
    """How many points are in no cluster."""
    medoids: Ints | None = None
    """The point that stands for each cluster."""


def drawn_clusters(result: Result) -> Clusters:
    model, sizes = result.model, cluster_sizes(result.labels)
    colours = np.arange(model.k, dtype=np.int64) if model.colours is None else model.colours
    return Clusters(len(sizes), sizes, colours, len(model.labels) - int(sizes.sum()), model.medoids)
