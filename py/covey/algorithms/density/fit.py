"""HDBSCAN* (Campello, Moulavi and Sander, 2013): single linkage under mutual reachability, condensed.

It finds clusters of any shape and of differing densities, and leaves sparse rows out. It loses where
groups touch, and in many columns, where every row is about as far from its neighbours as any other.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from covey.algorithms.density.condensed import Hierarchy, select_clusters
from covey.arrays import Floats, Ints, as_matrix, whole_number
from covey.errors import CoveyError
from covey.metrics.dataset import Dataset
from covey.neighbours.distinct import Distinct, distinct_points
from covey.neighbours.merges import Merges
from covey.neighbours.nearest import nearest_neighbours
from covey.neighbours.spanning import spanning_tree
from covey.reprs import Brief
from covey.work import Progress, Work, as_part, finish

MIN_CLUSTER_SIZE = 15
_STAGE = "Finding dense regions"


@dataclass(frozen=True, eq=False)
class DensityFit(Brief):
    labels: Ints
    """Each row's cluster, from 0 and by falling size. Noise is -1."""
    linkage: Floats
    """The hierarchy, as SciPy's linkage matrix. Heights are mutual reachability distances."""
    core_distances: Floats


def hdbscan(
    X: ArrayLike,
    min_cluster_size: int = MIN_CLUSTER_SIZE,
    *,
    min_samples: int | None = None,
    k: int | None = None,
    metric: str = "euclidean",
) -> DensityFit:
    """Find the dense regions among the rows, by HDBSCAN*.

    Parameters
    ----------
    X : array-like of shape (n_rows, n_columns)
        Used unscaled. With the metric "precomputed", a square or condensed distance matrix.
    min_cluster_size : int, default=15
        The fewest rows that make a cluster.
    min_samples : int, optional
        A row's density is judged from this many nearest rows, itself included, as in scikit-learn.
        By default it is `min_cluster_size`.
    k : int, optional
        Gives exactly this many clusters, smaller than `min_cluster_size` only if they must be.
    metric : str, default="euclidean"
        As for `distances`, or "precomputed".

    Returns
    -------
    DensityFit
        With `labels`, where -1 is noise, `linkage` and `core_distances`. If the rows never part into two
        clusters, all are noise.

    References
    ----------
    Campello, Moulavi and Sander, "Density-based clustering based on hierarchical density estimates",
    PAKDD 2013.

    Examples
    --------
    >>> import covey
    >>> covey.hdbscan([0, 1, 2, 10, 11, 12, 50], min_cluster_size=3).labels.tolist()
    [0, 0, 0, 1, 1, 1, -1]
    """
    data = Dataset.of(X if metric == "precomputed" else as_matrix(X), metric)
    return finish(fit_density(data, min_cluster_size, min_samples=min_samples, k=k))


def fit_density(
    data: Dataset,
    min_cluster_size: int = MIN_CLUSTER_SIZE,
    *,
    min_samples: int | None = None,
    k: int | None = None,
) -> Work[DensityFit]:
    """`hdbscan`, with progress."""
    min_cluster_size = whole_number("min_cluster_size", min_cluster_size, 2)
    min_samples = min_cluster_size if min_samples is None else whole_number("min_samples", min_samples, 1)
    k = None if k is None else whole_number("k", k, 1)
    hierarchy = yield from build_hierarchy(data, min_samples)
    labels, _ = yield from as_part(select_clusters(hierarchy, min_cluster_size, k, data.counts), _STAGE, 1, 1)
    return DensityFit(labels, hierarchy.linkage, hierarchy.core_distances)


def build_hierarchy(data: Dataset, min_samples: int) -> Work[Hierarchy]:
    if len(data) < 2:
        raise CoveyError("Finding dense regions needs at least two rows, and there is only one.")
    points = yield from as_part(data.points(), _STAGE, 0, 0)
    distinct = yield from as_part(distinct_points(points, data.counts), _STAGE, 0, 0)
    cores = yield from as_part(_core_distances(distinct, min_samples), _STAGE, 0, 0.4)
    edges = yield from as_part(spanning_tree(distinct.points, cores), _STAGE, 0.4, 1)

    # Copies are a core distance apart, and join before any other edge of that length.
    cores = cores[distinct.inverse]
    pairs, heights = distinct.after_copies(edges, cores[distinct.copies[:, 0]])
    order = np.argsort(heights, kind="stable")
    return Hierarchy(Merges(pairs[order], heights[order]).as_linkage(), cores, order < len(distinct.copies))


def _core_distances(distinct: Distinct, min_samples: int) -> Work[Floats]:
    """How far each row must reach to take in a weight of `min_samples`, or as far as its neighbours go."""
    near = yield from nearest_neighbours(distinct.points, min_samples - 1)
    cores, taken = np.zeros(len(distinct.sizes)), distinct.sizes.copy()
    for indices, distances in zip(near.indices.T, near.distances.T, strict=True):
        np.copyto(cores, distances, where=taken < min_samples)
        taken += distinct.sizes[indices]
        yield Progress(_STAGE, 1)
    return cores
