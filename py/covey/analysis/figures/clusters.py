"""What the figures need of each cluster, in flat arrays, since a cut can make one of every row."""

from dataclasses import dataclass

import numpy as np

from covey.analysis.result import Result
from covey.arrays import Floats, Ints
from covey.labels import cluster_sizes
from covey.randomness import Random


@dataclass(frozen=True)
class Clusters:
    """One entry a cluster, by falling size. A cluster's number is its index plus one."""

    count: int
    sizes: Ints
    colours: Ints
    """Indices into the palette."""
    keys: Floats
    """The same for any cluster of the same rows, so that a name can follow it from one result to the next."""
    noise: int
    """How many points are in no cluster."""
    medoids: Ints | None = None
    """The point that stands for each cluster."""


def drawn_clusters(result: Result) -> Clusters:
    model, sizes = result.model, cluster_sizes(result.labels)
    colours = np.arange(model.k, dtype=np.int64) if model.colours is None else model.colours
    # A sum of random numbers, one for each row of the table.
    row_hashes = Random(0).uniform(result.prepared.table.row_count)
    keys = np.bincount((model.labels + 1).astype(np.intp), row_hashes[result.prepared.rows])[1:].astype(
        np.float64
    )
    return Clusters(len(sizes), sizes, colours, keys, len(model.labels) - int(sizes.sum()), model.medoids)
