"""The table of metrics."""

from dataclasses import dataclass

from covey.errors import CoveyError
from covey.kernels.distances import Formula


@dataclass(frozen=True)
class Metric:
    name: str
    title: str
    """For a sentence: "Pearson distance"."""
    formula: Formula | None
    """None where the distances are given."""
    z_scored: bool = False
    """Whether columns are z-scored unless the user says otherwise."""
    angular: bool = False
    """Whether only a row's direction counts, so that a row of zeros has no distance to any other."""
    centred: bool = False
    """Whether a row's level does not count either, so that a flat row has no distance to any other."""


METRICS = {
    metric.name: metric
    for metric in [
        Metric("euclidean", "Euclidean distance", Formula.EUCLIDEAN, z_scored=True),
        Metric("sqeuclidean", "squared Euclidean distance", Formula.SQUARES, z_scored=True),
        Metric("manhattan", "Manhattan distance", Formula.MANHATTAN, z_scored=True),
        Metric("chebyshev", "Chebyshev distance", Formula.CHEBYSHEV, z_scored=True),
        Metric("cosine", "cosine distance", Formula.COSINE, angular=True),
        Metric("pearson", "Pearson distance", Formula.PEARSON, angular=True, centred=True),
        Metric("spearman", "Spearman distance", Formula.SPEARMAN, angular=True, centred=True),
        Metric("jaccard", "Jaccard distance", Formula.JACCARD),
        Metric("gower", "Gower distance", Formula.GOWER),
        Metric("precomputed", "the given distances", None),
    ]
}
SCIPY_SPELLINGS = {"cityblock": "manhattan", "correlation": "pearson"}


def metric_named(name: str) -> Metric:
    metric = METRICS.get(SCIPY_SPELLINGS.get(name, name)) if isinstance(name, str) else None
    if metric is None:
        raise CoveyError(f"There is no metric called {name!r}. Choose from: {', '.join(METRICS)}.")
    return metric
