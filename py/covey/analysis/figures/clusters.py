"""What the figures need of each cluster, in flat arrays, since a cut can make one of every row."""

from dataclasses import dataclass

import numpy as np

from covey.analysis.result import Result
from covey.arrays import Floats, Ints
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


def drawn_clusters(result: Result) -> Clusters:
    labels = result.labels.astype(np.intp)
    sizes = np.bincount(labels).astype(np.int64)
    colours = result.cut.colours if result.cut else np.arange(len(sizes), dtype=np.int64)
    # A sum of random numbers, one for each row of the table.
    row_hashes = Random(0).uniform(result.prepared.table.row_count)
    keys = np.bincount(labels, row_hashes[result.prepared.rows]).astype(np.float64)
    return Clusters(len(sizes), sizes, colours, keys)
