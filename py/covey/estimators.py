"""scikit-learn estimators: one for each algorithm of the registry, and `AutoCluster`.

They take numbers as they are, so scaling and filling belong earlier in a Pipeline. A parameter has
scikit-learn's name where it has one, and is otherwise named as in the Recipe.
"""

import math
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from numbers import Integral
from typing import Any, ClassVar, Self, cast

import numpy as np
from numpy.typing import ArrayLike

from covey.algorithms.base import Algorithm
from covey.algorithms.density.algorithm import DensityModel
from covey.algorithms.mixture.algorithm import MixtureModel
from covey.algorithms.mixture.em import memberships
from covey.analysis.analyse import run_analysis
from covey.arrays import Floats, Ints
from covey.assess.scores.internal import SCORED_ROWS, silhouettes
from covey.errors import CoveyError
from covey.labels import NOISE
from covey.metrics.dataset import Dataset
from covey.prepare.recipe.recipe import AUTO, Recipe
from covey.randomness import Random
from covey.tables.cells import Cells
from covey.tables.table import Column, Table
from covey.work import finish

try:
    from sklearn.base import BaseEstimator, ClusterMixin
    from sklearn.utils import check_random_state
    from sklearn.utils.metaestimators import available_if
    from sklearn.utils.validation import check_is_fitted, validate_data
except ImportError as error:
    raise ImportError(
        'covey.estimators needs scikit-learn. Install it: pip install "scikit-learn>=1.6"'
    ) from error

__all__ = [
    "HDBSCAN",
    "Agglomerative",
    "AutoCluster",
    "GaussianMixture",
    "KMeans",
    "KMedoids",
    "Leiden",
    "Spectral",
]

_RECIPE_NAMES = {
    "covariance_type": "covariance",
    "distance_threshold": "height",
    "min_samples": "neighbours",
    "n_clusters": "k",
    "n_neighbors": "neighbours",
    "random_state": "seed",
}

Seed = int | np.random.RandomState | None


def _has_coordinates(estimator: object) -> bool:
    return getattr(estimator, "metric", None) != "precomputed"


class _Estimator(ClusterMixin, BaseEstimator):  # type: ignore[misc]
    _algorithm: ClassVar[str]
    """Its name in the registry."""

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Clusters the rows of `X`, which is a square of distances if the metric is "precomputed"."""
        matrix = validate_data(self, X, dtype=np.float64, order="C", copy=True, ensure_min_samples=2)
        with self._own_names():
            recipe = self._recipe()
            if recipe.distance.precomputed:
                finish(Dataset.of(matrix, "precomputed").points())  # Refuses what are no distances.
            data = Dataset(matrix, recipe.distance)
            self.model_ = finish(self._method(recipe, data).with_defaults(data.metric).fit(data))
        self._data, self.labels_, self.n_clusters_ = data, self.model_.labels, self.model_.k
        return self

    @available_if(_has_coordinates)  # type: ignore[untyped-decorator]
    def predict(self, X: ArrayLike) -> Ints:
        """Each row's cluster, or -1 for noise, by the rule that `covey.assign` follows."""
        return self._labels_of(self._new_rows(X))

    @available_if(_has_coordinates)  # type: ignore[untyped-decorator]
    def score(self, X: ArrayLike, y: object = None) -> float:
        """The mean silhouette of the rows of `X` in their predicted clusters, where noise counts as 0."""
        rows = self._new_rows(X)
        rows = rows[Random(0).permutation(len(rows))[:SCORED_ROWS]]
        labels = self._labels_of(rows)
        if (labels == NOISE).all():
            return 0.0
        distances = finish(replace(self._data, matrix=rows).distances())
        return float(np.nansum(finish(silhouettes(distances, labels))) / len(rows))

    @property
    def cluster_centers_(self) -> Floats:
        return cast(Floats, self._held("centres", self.model_.centres))

    @property
    def inertia_(self) -> float:
        return cast(float, self._held("inertia", self.model_.inertia))

    @property
    def medoid_indices_(self) -> Ints:
        return cast(Ints, self._held("medoids", self.model_.medoids))

    @property
    def linkage_matrix_(self) -> Floats:
        return cast(Floats, self._held("tree", self.model_.dendrogram and self.model_.dendrogram.linkage))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = not _has_coordinates(self)
        return tags

    def _held(self, what: str, value: object) -> object:
        if value is None:
            raise AttributeError(f"The model of {self.model_.algorithm.title} has no {what}.")
        return value

    def _recipe(self) -> Recipe:
        choices = {_RECIPE_NAMES.get(name, name): value for name, value in self.get_params().items()}
        if not isinstance(seed := choices.get("seed", 0), Integral):
            choices["seed"] = check_random_state(seed).randint(2**31 - 1)
        if choices.get("covariance") == "diag":
            choices["covariance"] = "diagonal"
        recipe = Recipe(algorithm=self._algorithm, **choices)
        if recipe.k == AUTO:
            raise CoveyError("k must be a whole number or None. To have it chosen, use AutoCluster.")
        return recipe

    def _method(self, recipe: Recipe, data: Dataset) -> Algorithm:
        return recipe.method

    def _new_rows(self, X: ArrayLike) -> Floats:
        check_is_fitted(self, "model_")
        return cast(Floats, validate_data(self, X, dtype=np.float64, order="C", reset=False))

    def _labels_of(self, rows: Floats) -> Ints:
        labels = finish(self.model_.predict(self._data, rows))
        return labels if self.n_clusters_ else np.full_like(labels, NOISE)

    @contextmanager
    def _own_names(self) -> Iterator[None]:
        """A message that opens with a field of the Recipe opens with this class's name for it instead."""
        try:
            yield
        except CoveyError as error:
            own = {_RECIPE_NAMES.get(name): name for name in self.get_params()}
            raise CoveyError(re.sub(r"^\w+", lambda word: own.get(word[0], word[0]), str(error))) from None


@dataclass(eq=False, repr=False)
class AutoCluster(_Estimator):
    """Chooses the algorithm, and the number of clusters unless `n_clusters` is given.

    After `fit`, `algorithm_` names the choice and `explanation_` gives the reason.

    Examples
    --------
    >>> AutoCluster(n_clusters=2).fit_predict([[0], [1], [2], [10], [11]]).tolist()
    [0, 0, 0, 1, 1]
    """

    _algorithm = AUTO

    n_clusters: int | None = None
    metric: str = "euclidean"
    random_state: Seed = 0

    def _method(self, recipe: Recipe, data: Dataset) -> Algorithm:
        # Auto judges a prepared table. This one has only numbers, and its preparation changes none.
        blank = Cells.of([""] * len(data))
        columns = [
            Column(f"x{place}", blank, "number", "feature", numbers)
            for place, numbers in enumerate(data.matrix.T)
        ]
        table = Table("X", columns, is_distances=data.metric.precomputed)
        result = finish(run_analysis(table, replace(recipe, kind="plain", scale="none")))
        self.algorithm_, self.explanation_ = result.recipe.algorithm, result.auto_sentence
        return result.model.algorithm


@dataclass(eq=False, repr=False)
class KMeans(_Estimator):
    """k-means. After `fit`, it has `cluster_centers_` and `inertia_`."""

    _algorithm = "kmeans"

    n_clusters: int | None = None
    random_state: Seed = 0


@dataclass(eq=False, repr=False)
class Agglomerative(_Estimator):
    """A tree, cut into `n_clusters` or at `distance_threshold`. After `fit`, it has `linkage_matrix_`."""

    _algorithm = "tree"

    n_clusters: int | None = None
    distance_threshold: float | None = None
    linkage: str | None = None
    metric: str = "euclidean"

    def _method(self, recipe: Recipe, data: Dataset) -> Algorithm:
        if recipe.height is None:
            return recipe.method
        if not recipe.height:
            return replace(recipe, height=None, k=len(data)).method
        # A Recipe keeps a merge at exactly its height, as SciPy does. scikit-learn undoes it.
        return replace(recipe, height=math.nextafter(recipe.height, 0)).method


@dataclass(eq=False, repr=False)
class HDBSCAN(_Estimator):
    """Dense regions, by HDBSCAN* or with `density="peaks"` by density peaks. Noise has the label -1."""

    _algorithm = "density"

    min_cluster_size: int | None = None
    min_samples: int | None = None
    n_clusters: int | None = None
    density: str = "hdbscan"
    metric: str = "euclidean"

    def fit(self, X: ArrayLike, y: object = None) -> Self:
        """Where the rows never part into dense regions, all are noise, unless one cluster was asked for."""
        model = super().fit(X).model_
        if isinstance(model, DensityModel) and model.k == 1 and self.n_clusters is None:
            self.labels_, self.n_clusters_ = np.full(len(model.labels), NOISE, np.int64), 0
        return self


@dataclass(eq=False, repr=False)
class GaussianMixture(_Estimator):
    """A Gaussian mixture. `criterion` chooses whichever of `n_clusters` and the covariances is left open."""

    _algorithm = "mixture"

    n_clusters: int | None = None
    covariance_type: str = "auto"
    criterion: str | None = None
    random_state: Seed = 0

    def predict_proba(self, X: ArrayLike) -> Floats:
        """Rows by clusters: how likely each row is to belong to each."""
        rows = self._new_rows(X)
        return finish(memberships(cast(MixtureModel, self.model_).mixture, rows))


@dataclass(eq=False, repr=False)
class KMedoids(_Estimator):
    """k-medoids, by FasterPAM. After `fit`, it has `medoid_indices_`."""

    _algorithm = "medoids"

    n_clusters: int | None = None
    metric: str = "euclidean"
    random_state: Seed = 0


@dataclass(eq=False, repr=False)
class Leiden(_Estimator):
    """Communities of the nearest-neighbour graph, by the Leiden algorithm."""

    _algorithm = "graph"

    n_clusters: int | None = None
    n_neighbors: int | None = None
    resolution: float | None = None
    metric: str = "euclidean"
    random_state: Seed = 0


@dataclass(eq=False, repr=False)
class Spectral(_Estimator):
    """k-means on the leading eigenvectors of the nearest-neighbour graph."""

    _algorithm = "spectral"

    n_clusters: int | None = None
    metric: str = "euclidean"
