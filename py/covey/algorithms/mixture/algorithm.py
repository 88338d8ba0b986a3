"""Mixtures of Gaussians and categories as an Algorithm."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from covey.algorithms.base import Algorithm, Candidate, Model, State, require
from covey.algorithms.kmeans.ladder import kmeans_ladder
from covey.algorithms.mixture.categories import NUMBER, Categories
from covey.algorithms.mixture.em import memberships
from covey.algorithms.mixture.fit import Effort, MixtureFit, fit_mixture
from covey.algorithms.mixture.gaussians import FORMS, Gaussians, Mixture
from covey.algorithms.mixture.search import is_past_its_best
from covey.arrays import Floats, Ints
from covey.labels import cluster_count
from covey.metrics.dataset import Dataset
from covey.metrics.embedding import balanced
from covey.metrics.ordering import in_canonical_order
from covey.metrics.registry import Metric
from covey.neighbours.sample import Sample
from covey.work import Work, as_part

# A candidate has every number, up to the first. Beyond that, a covariance is too slow and unsure.
_WHOLE_COLUMNS, _LEADING_AXES = 16, 10
# More Gaussians than this that fit better are mostly tiling a shape.
_MOST_SHAPES = 6
_ARRAYS = ("means", "centres", "whiteners", "offsets")


@dataclass(frozen=True, eq=False, kw_only=True)
class MixtureModel(Model):
    algorithm: "MixtureAlgorithm"
    mixture: Mixture
    log_likelihood: float
    chose_k: bool
    chose_form: bool

    def state(self) -> State:
        mixture = self.mixture
        places = np.zeros(len(mixture.origin))
        places[mixture.varies] = np.arange(len(mixture.varies)) + 1
        levels = vars(mixture.categories) | {"chances": mixture.gaussians.chances}
        return {name: getattr(mixture.gaussians, name) for name in _ARRAYS} | {
            **(levels if mixture.categories.count else {}),
            "origin": mixture.origin,
            "varies": places,
            "log_likelihood": self.log_likelihood,
            "chose_k": self.chose_k,
            "chose_form": self.chose_form,
        }

    def summary(self, metric: Metric) -> str:
        covariances = f" ({self.algorithm.covariance} covariances)" if len(self.mixture.varies) else ""
        return ("Latent class model" if self.mixture.categories.count else "Gaussian mixture") + covariances

    def methods_text(self, metric: Metric, clusters: str) -> str:
        settings = self.algorithm
        model = f"A Gaussian mixture with {settings.covariance} covariances"
        has_numbers = len(self.mixture.varies) > 0
        if self.mixture.categories.count:
            numbers = f" and Gaussians with {settings.covariance} covariances" if has_numbers else ""
            model = f"A latent class model with independent categories{numbers}"
        choices = {
            "the number of components": self.chose_k,
            "the form of the covariances": self.chose_form and has_numbers,
        }
        chosen = " and ".join(words for words, was_chosen in choices.items() if was_chosen)
        return (
            f"{model}, fitted by EM from several starts "
            f"(seed {settings.seed}), gave {clusters}, with a log likelihood of {self.log_likelihood:,.6g}."
        ) + (f" {str(settings.criterion).upper()} chose {chosen}." if chosen else "")

    def gaussians_along(self, axes: Floats) -> tuple[Floats, Floats] | None:
        if self.mixture.categories.count:
            return None
        return self.mixture.means @ axes, self.mixture.gaussians.covariances(axes[self.mixture.varies])

    def predict(self, data: Dataset, rows: Floats) -> Work[Ints]:
        return np.asarray((yield from memberships(self.mixture, rows)).argmax(axis=1), np.int64)


@dataclass(frozen=True, kw_only=True)
class MixtureAlgorithm(Algorithm):
    name = "mixture"
    title = "a Gaussian mixture"
    label = "Ovals (Gaussian mixture)"
    help = (
        "Groups may be long, tilted or overlap. Takes categories. Gives each row’s chance of being in each."
    )
    finds_k = models_blanks = goes_by_columns = True
    tried_columns = 30

    covariance: str | None = None
    criterion: str | None = None
    seed: int = 0

    def fit(self, data: Dataset) -> Work[Model]:
        settled, ordered = self.with_defaults(data.metric), (yield from in_canonical_order(data))
        found = yield from settled._run(ordered.data, "best")
        # EM goes on from those clusters, for parameters that follow the table's own order of columns.
        again = replace(settled, k=cluster_count(found.labels), covariance=found.form)
        work = again._run(data, "start", ordered.in_own_order(found.labels), ordered.columns)
        return settled._model((yield from as_part(work, "Fitting the mixture", 1, 1)))

    def refit(self, data: Dataset, turn: int, whole: Model | None = None) -> Work[Model]:
        start = None
        if isinstance(whole, MixtureModel) and len(whole.mixture.means) == self.k:
            start = (yield from memberships(whole.mixture, _unfilled(data))).argmax(axis=1)
        return self._model((yield from replace(self, seed=self.seed + turn)._run(data, "quick", start)))

    def candidates(self, sample: Sample, ks: Sequence[int]) -> Work[list[Candidate]]:
        """Gaussians of one shape, and a few of any shape. Of many numbers, only the leading axes are used."""
        data, found = sample.data, []
        numbers = data.matrix.shape[1] - (0 if data.indicators is None else int(data.indicators.sum()))
        is_whole = sample.data.is_euclidean and numbers <= _WHOLE_COLUMNS
        if not is_whole:
            data = Dataset(np.ascontiguousarray(balanced(sample.principal)[:, :_LEADING_AXES]))
        forms = [self.covariance] if self.covariance else ["tied", "full"][: 1 + (numbers > 0)]
        one = yield from replace(self, k=1)._run(data, "quick")
        best, least = None, one.icl
        ks = [k for k in ks if k <= self.most_clusters(data, k)]
        starts = dict(zip(ks, (yield from kmeans_ladder(lambda _: data.matrix, ks)), strict=True))
        for form in forms:
            settled, scores = replace(self.with_defaults(data.metric), covariance=form), [one.bic]
            for k in (k for k in ks if form != "full" or k <= _MOST_SHAPES):
                if is_whole and is_past_its_best(scores):
                    break
                # From the ladder's start alone, long groups that lie side by side stay cut across.
                may_win = is_whole and k <= _MOST_SHAPES
                fit = yield from replace(settled, k=k)._run(data, "quick" if may_win else "trial", starts[k])
                found.append(Candidate(replace(settled, k=k), fit.labels))
                scores.append(fit.bic)
                if may_win and fit.icl < least:
                    best, least = found[-1], fit.icl
        # A mixture that fits less well has several optima, and a full search often ends in another.
        return [replace(each, fits_best=each is best, is_offered=each is best) for each in found]

    def _run(
        self, data: Dataset, effort: Effort, start: Ints | None = None, columns: Ints | None = None
    ) -> Work[MixtureFit]:
        return fit_mixture(
            data.matrix,
            self.k,
            form=self.covariance or "auto",
            criterion=self.criterion or "bic",
            weights=data.counts,
            seed=self.seed,
            effort=effort,
            start=start,
            sources=_category_sources(data),
            filled=data.filled,
            columns=columns,
        )

    def restore(self, data: Dataset, labels: Ints, state: State) -> Work[Model]:
        origin, places, k = state["origin"], state["varies"], cluster_count(labels)
        varies = np.argsort(places, kind="stable")[np.count_nonzero(places <= 0) :].astype(np.int64)
        require(self.k == k and labels.min() >= 0 and self.covariance in FORMS)
        categories = Categories.of(data.matrix, None)
        if "owners" in state:
            categories = Categories(Categories.of(data.matrix, state["owners"]).owners, state["thresholds"])
        require(origin.shape == places.shape == categories.thresholds.shape == data.matrix.shape[1:])
        require(len(varies) or categories.count)
        gaussians = Gaussians.empty(str(self.covariance), k, len(varies), len(categories.level_owners))
        for name in (*_ARRAYS, "chances") if categories.count else _ARRAYS:
            require(np.isfinite(state[name]).all())
            getattr(gaussians, name).ravel()[:] = state[name]
        mixture = Mixture(gaussians, origin, varies, categories)
        return MixtureModel(
            algorithm=self,
            labels=labels,
            membership=(yield from memberships(mixture, _unfilled(data))),
            mixture=mixture,
            log_likelihood=float(state["log_likelihood"]),
            chose_k=bool(state["chose_k"]),
            chose_form=bool(state["chose_form"]),
        )

    def with_defaults(self, metric: Metric) -> Self:
        return replace(self, criterion=self.criterion or "icl")

    def _model(self, fit: MixtureFit) -> Model:
        return MixtureModel(
            algorithm=replace(self, k=cluster_count(fit.labels), covariance=fit.form),
            labels=fit.labels,
            membership=fit.membership,
            mixture=fit.mixture,
            log_likelihood=fit.log_likelihood,
            chose_k=self.k is None,
            chose_form=self.covariance not in FORMS,
        )


def _category_sources(data: Dataset) -> Ints | None:
    if data.sources is None or data.indicators is None:
        return None
    return np.where(data.indicators, data.sources, NUMBER)


def _unfilled(data: Dataset) -> Floats:
    return data.matrix if data.filled is None else np.where(data.filled, np.nan, data.matrix)
