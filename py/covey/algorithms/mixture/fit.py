"""The entry point of Gaussian mixtures: checks the request, searches on a sample, and settles on all rows."""

from dataclasses import dataclass

import numpy as np

from covey.algorithms.distinct import check_enough
from covey.algorithms.kmeans.fit import Effort
from covey.algorithms.mixture import search
from covey.algorithms.mixture.em import FITTING, Rows, Run, arranged
from covey.algorithms.mixture.gaussians import FORMS, MOST_CORRELATED_COLUMNS, Gaussians, is_correlated
from covey.algorithms.numbering import by_falling_size
from covey.arrays import Flags, Floats, Ints, distinct_rows
from covey.chunks import in_parts, stretch
from covey.errors import CoveyError
from covey.metrics.points import check_magnitude
from covey.randomness import Random
from covey.work import Work

CRITERIA = ("bic", "icl")
MOST_CLUSTERS = 30
# The search sees no more rows than this, unless k asks for more. The winner is then fitted to them all.
_SEARCH_ROWS, _ROWS_A_CLUSTER = 5_000, 100
# Even a column with no ties gets this much of a step, so that every variance has a floor.
_LEAST_TIED_SHARE = 0.1
# The most steps of the last run, and the gain in log likelihood for each row at which it stops.
_LAST_RUN = {"best": (300, 1e-6), "quick": (30, 1e-4)}


@dataclass(frozen=True, eq=False)
class Mixture:
    """A fitted density over the columns of a matrix."""

    gaussians: Gaussians
    origin: Floats
    varies: Flags
    """Which columns are modelled. A constant one says nothing."""

    @property
    def means(self) -> Floats:
        means = np.tile(self.origin, (len(self.gaussians.means), 1))
        means[:, self.varies] += self.gaussians.means
        return means

    def memberships(self, X: Floats) -> Work[Floats]:
        """The probability that each row of `X` comes from each component."""
        centred = (X - self.origin)[:, self.varies]
        rows = Rows(centred, np.ones(len(X)), np.ones(centred.shape[1]))
        return (yield from Run(rows, self.gaussians).memberships())


@dataclass(frozen=True, eq=False)
class MixtureFit:
    labels: Ints
    """Each row's most likely component, numbered from 0 by falling size."""
    membership: Floats
    mixture: Mixture
    log_likelihood: float
    bic: float
    icl: float
    """Lower is better, for both."""
    converged: bool
    scores: dict[tuple[str, int], float]
    """The criterion for each form and k that was tried and not degenerate, on the rows of the search."""

    @property
    def form(self) -> str:
        return self.mixture.gaussians.form


def fit_mixture(
    X: Floats,
    k: int | None = None,
    *,
    form: str = "auto",
    criterion: str = "bic",
    weights: Floats | None = None,
    seed: int = 0,
    effort: Effort = "best",
    most: int = MOST_CLUSTERS,
) -> Work[MixtureFit]:
    """The most likely mixture of Gaussians for the rows of a finite matrix.

    Parameters
    ----------
    X : n x d array
    k : int, optional
        The number of clusters, all non-empty. By default `criterion` chooses it, from 1 to `most`.
    form : {"auto", "spherical", "diagonal", "tied", "full"}
        The form of the covariances. With "auto", `criterion` chooses.
    criterion : {"bic", "icl"}
        ICL also counts overlap against a mixture, so it takes fewer components for a skewed group.
    weights : array of n, optional
        How many times each row counts. All must be above 0.
    effort : {"best", "quick"}
        "quick" takes two starts at most, and stops sooner.
    """
    if criterion not in CRITERIA:
        raise CoveyError(f"There is no criterion called {criterion!r}. Choose from: {', '.join(CRITERIA)}.")
    if k is not None:
        check_enough(distinct_rows(X, k), k)
    check_magnitude(max(X.max(), -X.min()))
    weights = np.ones(len(X)) if weights is None else weights
    return (yield from stretch(_fit(X, k, form, criterion, weights, seed, effort, most), 0, 1, FITTING))


def _fit(
    X: Floats, k: int | None, form: str, criterion: str, weights: Floats, seed: int, effort: Effort, most: int
) -> Work[MixtureFit]:
    origin, steps = yield from _medians_and_steps(X)
    varies = steps > 0
    varies[0] |= not varies.any()
    # At this variance one recorded value has a probability of 1, so less could only overfit ties.
    floors = np.where(steps > 0, np.maximum(steps * steps, 1e-280), 1)[varies] / (2 * np.pi)
    centred = np.ascontiguousarray((X - origin)[:, varies])
    forms = _forms(form, centred.shape[1])
    rows = sample = yield from arranged(centred, weights, floors)
    if len(X) > (size := max(_SEARCH_ROWS, _ROWS_A_CLUSTER * (k or 0))):
        drawn = Random(seed, 0).permutation(len(X))[:size]
        if k is None or distinct_rows(centred[drawn], k) == k:
            sample = yield from arranged(centred[drawn], weights[drawn], floors)

    tried = [] if k else (yield from search.sweep(sample, forms, most, criterion, seed))
    if k or effort == "best":
        known = sorted(tried, key=lambda run: search.rank(run, criterion))[:1]
        k = k or known[0].k
        starts = [(yield from search.kmeans_labels(sample.X, k, seed)), *(run.labels() for run in known)]
        if effort == "best":
            starts += yield from search.random_starts(sample.X, k, seed)
        for each in forms:
            run = yield from search.best_run(sample, each, k, starts)
            tried.append((yield from search.regrouped(run)) if effort == "best" else run)
    tried.sort(key=lambda run: search.rank(run, criterion))
    sound = [run for run in reversed(tried) if not run.is_degenerate()]
    scores = {(run.gaussians.form, run.k): run.score(criterion) for run in sound}

    run = Run(rows, tried[0].gaussians)
    yield from run.start()
    yield from run.advance(*_LAST_RUN[effort])
    membership = (yield from run.memberships()) / weights[:, None]
    labels, order = by_falling_size(_none_empty(run.labels(), membership))
    mixture = Mixture(run.gaussians.taking(order), origin, varies)
    measures = run.log_likelihood, run.score("bic"), run.score("icl")
    return MixtureFit(labels, membership[:, order], mixture, *measures, run.converged, scores)


def _medians_and_steps(X: Floats) -> Work[tuple[Floats, Floats]]:
    """Each column's median, and the step to which it seems to be rounded, which is 0 if it is constant.

    The step is the median gap between distinct values, shrunk where there are few ties to show any rounding.
    """
    medians, steps = np.zeros((2, X.shape[1]))

    def measure(columns: slice) -> None:
        rising = np.sort(X[:, columns].T)
        gaps = np.diff(rising, append=rising[:, -1:])
        # A gap in the last bits alone is rounding.
        gaps[gaps <= 1e-14 * abs(rising)] = 0
        counts = np.count_nonzero(gaps, axis=1)
        tied_shares = np.maximum(1 - counts / len(X), _LEAST_TIED_SHARE)
        medians[columns] = rising[:, len(X) // 2]
        steps[columns] = np.sort(gaps)[np.arange(len(gaps)), len(X) - 1 - counts // 2] * tied_shares

    yield from in_parts(X.shape[1], len(X), measure)
    return medians, steps


def _forms(form: str, columns: int) -> list[str]:
    possible = [each for each in FORMS if columns <= MOST_CORRELATED_COLUMNS or not is_correlated(each)]
    if form == "auto":
        return possible
    if form not in FORMS:
        raise CoveyError(f"There is no covariance called {form!r}. Choose from: auto, {', '.join(FORMS)}.")
    if form not in possible:
        raise CoveyError(
            f"A {form} covariance can be fitted to {MOST_CORRELATED_COLUMNS} columns at most, and there are "
            f"{columns:,}. Choose a diagonal or spherical one, or use fewer columns."
        )
    return [form]


def _none_empty(labels: Ints, membership: Floats) -> Ints:
    """A component that is no row's likeliest takes the row that it is most likely for."""
    sizes = np.bincount(labels, minlength=membership.shape[1])
    for empty in np.flatnonzero(sizes == 0):
        row = np.where(sizes[labels] > 1, membership[:, empty], -1).argmax()
        sizes[labels[row]] -= 1
        labels[row] = empty
    return labels
