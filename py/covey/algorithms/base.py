"""What every algorithm and its model offer. Other code asks these, and never which algorithm ran."""

import math
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, fields, replace
from typing import Any, ClassVar, Self

import numpy as np

from covey.arrays import Floats, Ints, distinct_rows
from covey.errors import CoveyError
from covey.labels import NOISE, cluster_count
from covey.metrics.dataset import Dataset
from covey.metrics.registry import Metric
from covey.neighbours.sample import Sample
from covey.reprs import Brief
from covey.work import Work

DEFAULT_K = 3

State = Mapping[str, Any]
"""What a project keeps of a Model beside its labels: JSON values, and arrays, which come back flat."""


@dataclass(frozen=True, eq=False)
class Dendrogram(Brief):
    linkage: Floats
    """SciPy's linkage matrix."""
    node_clusters: Ints
    """Each node's cluster, or -1 if it is in none."""
    cut_height: float | None = None
    """None if the clusters are not those of one level cut."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Model(Brief):
    """The clusters that an Algorithm found. A subclass adds whatever else it needs to predict or to save."""

    algorithm: "Algorithm"
    """With whatever it chose for itself filled in, so that it finds these clusters again."""
    labels: Ints
    """Each row's cluster, from 0 and by falling size, or -1 for noise."""
    centres: Floats | None = None
    """Clusters by features. Only if each row is in the cluster of its nearest, by Euclidean distance."""
    medoids: Ints | None = None
    """The row that stands for each cluster."""
    dendrogram: Dendrogram | None = None
    membership: Floats | None = None
    """Rows by clusters: how likely each row is to belong to each."""
    inertia: float | None = None
    """The sum of squared distances to the centres, if that is what the algorithm makes small."""
    colours: Ints | None = None
    """Each cluster's place in the palette, if that is not its number."""
    notes: tuple[str, ...] = ()

    @property
    def k(self) -> int:
        return cluster_count(self.labels)

    @property
    def unmerged(self) -> "Model":
        """As the algorithm found it, before the user merged any clusters."""
        return self

    def parts(self, cluster: int) -> list[int]:
        """The clusters of `unmerged` that make up this one."""
        return [cluster]

    def state(self) -> State:
        """What `Algorithm.restore` needs to make this Model again."""
        return {}

    def summary(self, metric: Metric) -> str:
        """For a heading: "Ward linkage with Euclidean distance"."""
        title = self.algorithm.title
        return f"{title} with {metric.title}" if self.algorithm.metrics else title

    def methods_text(self, metric: Metric, clusters: str) -> str:
        """Sentences for a paper, in the past tense. `clusters` is such as "2 clusters of 9 and 4 rows"."""
        return f"{self.summary(metric)} gave {clusters}."

    def gaussians_along(self, axes: Floats) -> tuple[Floats, Floats] | None:
        """If each cluster is a Gaussian: its mean and covariance along the columns of `axes`, for drawing."""
        return None

    def predict(self, data: Dataset, rows: Floats) -> Work[Ints]:
        """Labels for new `rows`.

        `data` is what was clustered, and gets its own labels back. Unless a subclass knows better, a row
        goes where its nearest medoid went, or else its nearest row.
        """
        places, distances = yield from data.nearest(rows, self.medoids)
        labels = self.labels[places] if self.medoids is None else places
        return np.where(np.isfinite(distances), labels, NOISE)


@dataclass(frozen=True, kw_only=True)
class Algorithm(ABC):
    """A way to cluster, with its settings. Its fields are its parameters, named as the Recipe names them."""

    name: ClassVar[str]
    """In a Recipe."""
    title: ClassVar[str]
    """For a sentence, such as "k-means cannot skip blanks"."""
    label: ClassVar[str]
    """For the page's menu, with `help` under it."""
    help: ClassVar[str]
    metrics: ClassVar[tuple[str, ...]] = ()
    """The distances that it takes. With none, it works on the rows' Euclidean coordinates."""
    skips_blanks: ClassVar[bool] = False
    """Whether it can compare two rows on just the columns that both have."""
    models_blanks: ClassVar[bool] = False
    """Whether `predict` takes NaN for a blank."""
    builds_tree: ClassVar[bool] = False
    finds_k: ClassVar[bool] = False
    """Whether, given no k, it decides how many clusters there are."""
    cut_parameters: ClassVar[tuple[str, ...]] = ()
    """Those that `recut` can change without fitting again."""
    goes_by_columns: ClassVar[bool] = False
    """Whether turning the axes could change its clusters, though every distance stayed the same."""
    reduces_columns: ClassVar[bool] = False
    """Whether it clusters a wide table on its leading principal axes."""
    resampled_rows: ClassVar[int] = 1000
    """How many rows it can cluster for every resample in about a second."""
    tried_columns: ClassVar[float] = math.inf
    """With more features than this it is slow, and is not tried as another choice."""

    k: int | None = None

    @abstractmethod
    def fit(self, data: Dataset) -> Work[Model]:
        """Given a k, exactly that many clusters, none empty, or a CoveyError that says why not."""

    @abstractmethod
    def restore(self, data: Dataset, labels: Ints, state: State) -> Model | Work[Model]:
        """The Model that was saved. The file is not to be trusted: see `require`."""

    def check(self, data: Dataset) -> None:  # noqa: B027
        """Refuses at once what `fit` would refuse for its size."""

    def recut(self, model: Model, data: Dataset) -> Work[Model]:
        """What `fit` would give, from a Model of `data` that differs only in `cut_parameters`."""
        return self.fit(data)

    def refit(self, data: Dataset, turn: int, whole: Model | None = None) -> Work[Model]:
        """`fit` for one of many resamples, where speed matters more. `whole` may suggest a start."""
        return self.fit(data)

    def candidates(self, sample: Sample, ks: Sequence[int]) -> Work[list["Candidate"]]:
        """What it puts to the judge, at `ks` that the sample allows. By default none where k-means can."""
        return self.at_each_k(sample, [] if sample.data.is_euclidean else ks)

    def at_each_k(self, sample: Sample, ks: Sequence[int]) -> Work[list["Candidate"]]:
        data, found, model = sample.reduced if self.metrics else sample.axes, [], None
        for k in ks:
            if model and self.cut_parameters:
                model = yield from self.with_k(k).recut(model, data)
            else:
                model = yield from self.with_k(k).refit(data, 0)
            found.append(Candidate(model.algorithm, model.labels))
        return found

    @property
    def variant(self) -> str:
        """Its title, or that of the method which its settings make of it."""
        return self.title

    def default_metric(self, mixed: bool) -> str:
        """`mixed` says that some features are categories."""
        return "gower" if mixed and "gower" in self.metrics else "euclidean"

    def with_defaults(self, metric: Metric) -> Self:
        """With the parameters that depend on the metric filled in."""
        return self

    def with_k(self, k: int) -> Self:
        return replace(self, k=k)

    def most_clusters(self, data: Dataset, enough: int) -> int:
        """The largest k that `data` allows. It need count no further than `enough`."""
        return distinct_rows(data.matrix, enough)

    def checked_k(self, data: Dataset) -> int:
        """For an algorithm that must be told k: the one given, or else the default."""
        most = self.most_clusters(data, self.k or DEFAULT_K)
        check_enough(most, self.k)
        return most

    @property
    def uncut(self) -> Self:
        """The same for any two that can share a Model through `recut`."""
        return replace(self, **dict.fromkeys(self.cut_parameters))

    @classmethod
    def parameters(cls) -> list[str]:
        return [field.name for field in fields(cls)]


@dataclass(frozen=True, eq=False)
class Candidate:
    algorithm: Algorithm
    """With its k and other settings, so that `fit` finds much the same clusters in the whole table."""
    labels: Ints
    """Of the sample."""
    is_offered: bool = True
    """If not, `fit` would find others, and these only bear witness."""
    witness: int | None = 0
    """An algorithm's candidates of one number share a vote on the others. With None they have no vote."""
    fits_best: bool = False
    """Whether it is the likeliest of a family of models, and likelier than one cluster."""
    found_k: bool = False
    """Whether the algorithm came to this k by itself, which makes it worth trying with the others."""

    @property
    def k(self) -> int:
        return cluster_count(self.labels)


def check_enough(distinct: int, k: int | None) -> None:
    if k is not None and k > distinct:
        rows = "is only 1 distinct row" if distinct == 1 else f"are only {distinct:,} distinct rows"
        raise CoveyError(f"There {rows}, too few for {k:,} clusters. Choose a k of {distinct:,} or less.")


def require(holds: object) -> None:
    """For `restore`: refuses a project whose parts do not agree."""
    if not holds:
        raise ValueError("its result does not fit its table")
