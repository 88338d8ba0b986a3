"""Gaussian mixtures as an Algorithm."""

from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Self

import numpy as np

from covey.algorithms.base import Algorithm, Model, State, require
from covey.algorithms.mixture.gaussians import FORMS, Gaussians, Mixture
from covey.arrays import Floats, Ints
from covey.labels import cluster_count
from covey.metrics.dataset import Dataset
from covey.metrics.registry import Metric
from covey.work import Work

if TYPE_CHECKING:
    from covey.algorithms.mixture.fit import MixtureFit

_ARRAYS = ("means", "centres", "whiteners", "offsets")


@dataclass(frozen=True, eq=False, kw_only=True)
class MixtureModel(Model):
    algorithm: "GaussianMixture"
    mixture: Mixture
    log_likelihood: float
    chose_k: bool
    chose_form: bool

    def state(self) -> State:
        mixture = self.mixture
        return {name: getattr(mixture.gaussians, name) for name in _ARRAYS} | {
            "origin": mixture.origin,
            "varies": mixture.varies,
            "log_likelihood": self.log_likelihood,
            "chose_k": self.chose_k,
            "chose_form": self.chose_form,
        }

    def summary(self, metric: Metric) -> str:
        return f"Gaussian mixture ({self.algorithm.covariance} covariances)"

    def methods_text(self, metric: Metric, clusters: str) -> str:
        settings = self.algorithm
        choices = {"the number of components": self.chose_k, "the form of the covariances": self.chose_form}
        chosen = " and ".join(words for words, was_chosen in choices.items() if was_chosen)
        return (
            f"A Gaussian mixture with {settings.covariance} covariances, fitted by EM from several starts "
            f"(seed {settings.seed}), gave {clusters}, with a log likelihood of {self.log_likelihood:,.6g}."
        ) + (f" {str(settings.criterion).upper()} chose {chosen}." if chosen else "")

    def gaussians_along(self, axes: Floats) -> tuple[Floats, Floats]:
        return self.mixture.means @ axes, self.mixture.gaussians.covariances(axes[self.mixture.varies])

    def predict(self, data: Dataset, rows: Floats) -> Work[Ints]:
        from covey.algorithms.mixture.em import memberships

        return np.asarray((yield from memberships(self.mixture, rows)).argmax(axis=1), np.int64)


@dataclass(frozen=True, kw_only=True)
class GaussianMixture(Algorithm):
    name = "mixture"
    title = "a Gaussian mixture"
    label = "Ovals (Gaussian mixture)"
    help = "Groups may be long, tilted or overlap. Gives each row’s chance of being in each."
    finds_k = goes_by_columns = True
    tried_columns = 30

    covariance: str | None = None
    criterion: str | None = None
    seed: int = 0

    def fit(self, data: Dataset) -> Work[Model]:
        from covey.algorithms.mixture.fit import fit_mixture

        settled = self.with_defaults(data.metric)
        form, criterion = self.covariance or "auto", str(settled.criterion)
        fit = yield from fit_mixture(
            data.matrix, self.k, form=form, criterion=criterion, weights=data.counts, seed=self.seed
        )
        return settled._model(fit)

    def refit(self, data: Dataset, turn: int, whole: Model | None = None) -> Work[Model]:
        from covey.algorithms.mixture.em import memberships
        from covey.algorithms.mixture.fit import fit_mixture

        start = None
        if isinstance(whole, MixtureModel) and len(whole.mixture.means) == self.k:
            start = (yield from memberships(whole.mixture, data.matrix)).argmax(axis=1)
        fit = yield from fit_mixture(
            data.matrix,
            self.k,
            form=self.covariance or "auto",
            weights=data.counts,
            seed=self.seed + turn,
            effort="quick",
            start=start,
        )
        return self._model(fit)

    def restore(self, data: Dataset, labels: Ints, state: State) -> Work[Model]:
        from covey.algorithms.mixture.em import memberships

        origin, varies, k = state["origin"], state["varies"] > 0, cluster_count(labels)
        require(self.k == k and labels.min() >= 0 and self.covariance in FORMS)
        require(origin.shape == varies.shape == data.matrix.shape[1:] and varies.any())
        gaussians = Gaussians.empty(str(self.covariance), k, int(varies.sum()))
        for name in _ARRAYS:
            require(np.isfinite(state[name]).all())
            getattr(gaussians, name).ravel()[:] = state[name]
        mixture = Mixture(gaussians, origin, varies)
        return MixtureModel(
            algorithm=self,
            labels=labels,
            membership=(yield from memberships(mixture, data.matrix)),
            mixture=mixture,
            log_likelihood=float(state["log_likelihood"]),
            chose_k=bool(state["chose_k"]),
            chose_form=bool(state["chose_form"]),
        )

    def with_defaults(self, metric: Metric) -> Self:
        return replace(self, criterion=self.criterion or "icl")

    def _model(self, fit: "MixtureFit") -> Model:
        return MixtureModel(
            algorithm=replace(self, k=cluster_count(fit.labels), covariance=fit.form),
            labels=fit.labels,
            membership=fit.membership,
            mixture=fit.mixture,
            log_likelihood=fit.log_likelihood,
            chose_k=self.k is None,
            chose_form=self.covariance not in FORMS,
        )
