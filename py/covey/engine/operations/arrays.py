"""The library's array functions, for other people's pages."""

from typing import Any

from covey.algorithms.density.fit import MIN_CLUSTER_SIZE, DensityFit, fit_density
from covey.algorithms.hierarchy.build import build_tree
from covey.algorithms.kmeans.fit import MAX_STEPS, KMeansFit, fit_kmeans
from covey.arrays import Floats, as_matrix
from covey.engine.engine import operation
from covey.errors import CoveyError
from covey.metrics.dataset import Dataset
from covey.neighbours.nearest import NEIGHBOURS
from covey.projections.umap import embed_rows
from covey.work import Work


@operation
def linkage(
    data: Floats, columns: int | None = None, method: str = "ward", metric: str = "euclidean"
) -> Work[Floats]:
    return build_tree(Dataset.of(_rows("data", data, columns), metric), method)


@operation
def kmeans(
    data: Floats,
    columns: int | None = None,
    k: Any = None,
    seed: int = 0,
    init: str | Floats = "k-means++",
    max_steps: int = MAX_STEPS,
) -> Work[KMeansFit]:
    start = init if isinstance(init, str) else _rows("init", init, columns)
    return fit_kmeans(_rows("data", data, columns), k, seed=seed, init=start, max_steps=max_steps)


@operation
def hdbscan(
    data: Floats,
    columns: int | None = None,
    min_cluster_size: int = MIN_CLUSTER_SIZE,
    min_samples: int | None = None,
    k: int | None = None,
    metric: str = "euclidean",
) -> Work[DensityFit]:
    rows = Dataset.of(as_matrix(_rows("data", data, columns)), metric)
    return fit_density(rows, min_cluster_size, min_samples=min_samples, k=k)


@operation
def umap(
    data: Floats, columns: int | None = None, neighbours: int = NEIGHBOURS, seed: int = 0
) -> Work[Floats]:
    return embed_rows(_rows("data", data, columns), neighbours, seed)


def _rows(name: str, values: Floats, columns: object) -> Floats:
    if not isinstance(columns, int) or columns < 1:
        raise CoveyError(f"`columns` must be a whole number from 1, not {columns}.")
    if len(values) % columns:
        raise CoveyError(f"`{name}` holds {len(values)} numbers, which do not fill rows of {columns}.")
    return values.reshape(-1, columns)
