"""The entry point of Gaussian mixtures: checks the request, searches on a sample, and settles on all rows."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from covey.algorithms.base import check_enough
from covey.algorithms.mixture import search
from covey.algorithms.mixture.categories import NUMBER, Categories
from covey.algorithms.mixture.em import FITTING, Run, arranged, memberships
from covey.algorithms.mixture.gaussians import FORMS, MOST_CORRELATED_COLUMNS, Mixture, is_correlated
from covey.arrays import Flags, Floats, Ints, ascending, distinct_rows
from covey.errors import CoveyError
from covey.labels import renumbered, size_order
from covey.metrics.points import check_magnitude
from covey.randomness import Random
from covey.work import Work, as_part, in_parts, stretch

# The search sees no more rows than this, unless k asks for more. The winner is then fitted to them all.
_SEARCH_ROWS, _ROWS_A_CLUSTER = 5_000, 100
# With more columns than this the search sees fewer rows, in proportion, down to a fifth.
_SEARCH_COLUMNS, _MOST_THINNING = 200, 5
# Even a column with no ties gets this much of a step, so that every variance has a floor.
_LEAST_TIED_SHARE = 0.1
# The most steps of the last run, and the gain in log likelihood for each row at which it stops.
_LAST_RUN = {"best": (300, 1e-6), "start": (300, 1e-6), "quick": (30, 1e-4), "trial": (0, 1)}

Effort = Literal["best", "quick", "start", "trial"]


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

    @property
    def form(self) -> str:
        return self.mixture.gaussians.form


def fit_mixture(
    X: Floats,
    k: int | None = None,
    *,
    form: str = "auto",
    criterion: str = "bic",
    weights: Ints | Floats | None = None,
    seed: int = 0,
    effort: Effort = "best",
    start: Ints | None = None,
    least_variance: float | None = None,
    sources: Ints | None = None,
    filled: Flags | None = None,
    columns: Ints | None = None,
) -> Work[MixtureFit]:
    """The most likely mixture for the rows of a finite matrix.

    Parameters
    ----------
    X : n x d array
    k : int, optional
        The number of clusters, all non-empty. By default `criterion` chooses it.
    form : {"auto", "spherical", "diagonal", "tied", "full"}
        The form of the covariances. With "auto", `criterion` chooses.
    criterion : {"bic", "icl"}
        ICL also counts overlap against a mixture, so it takes fewer components for a skewed group.
    weights : array of n, optional
        How many times each row counts. All must be above 0.
    effort : {"best", "quick", "start", "trial"}
        "quick" takes few starts, and stops sooner. "start" takes only `start`, and "trial" stops soonest.
        With "best", asking for the k and form that were chosen gives the same fit again.
    start : array of n, optional
        Labels below `k` to start from, besides the usual starts.
    least_variance : float, optional
        A floor under every variance. By default each column has its own, from how it is rounded.
    sources : array of d, optional
        Columns with the same number from 0 are the indicators of one category. Others have -1.
    filled : n x d array, optional
        The cells that were blank. They are integrated out, whatever `X` holds there.
    columns : array of d, optional
        The order in which to take the columns. Where one is a sum of others, the floor falls on the last.
    """
    if k is not None:
        check_enough(distinct_rows(X, k), k)
    check_magnitude(max(X.max(), -X.min()))
    weights = np.ones(len(X)) if weights is None else weights.astype(np.float64)
    origin, steps = yield from as_part(_medians_and_steps(X), FITTING, 0, 0)
    known = X if filled is None else np.where(filled, np.nan, X)
    categories = Categories.of(known, sources)
    columns = np.arange(X.shape[1], dtype=np.int64) if columns is None else columns
    varies = columns[((steps > 0) & (categories.owners == NUMBER))[columns]]
    varies = varies if len(varies) or categories.count else columns[:1]
    # At this variance one recorded value has a probability of 1, so less could only overfit ties.
    floors = np.where(steps > 0, np.maximum(steps * steps, 1e-280), 1)[varies] / (2 * np.pi)
    floors[:] = least_variance or floors
    centred = np.ascontiguousarray((known - origin)[:, varies])
    codes, owners = categories.codes(known), categories.level_owners
    forms = _forms(form, centred.shape[1])
    rows = sample = yield from arranged(centred, codes, owners, weights, floors)
    thinning = min(max(1, centred.shape[1] / _SEARCH_COLUMNS), _MOST_THINNING)
    if effort != "start" and len(X) > (size := int(max(_SEARCH_ROWS, _ROWS_A_CLUSTER * (k or 0)) / thinning)):
        drawn = Random(seed, 0).permutation(len(X))[:size]
        if k is None or distinct_rows(X[drawn], k) == k:
            sample = yield from arranged(centred[drawn], codes[drawn], owners, weights[drawn], floors)
            start = None if start is None else start[drawn]

    if effort in ("start", "trial") and k and start is not None:
        searching = search.best_run(sample, forms[0], k, [start])
    else:
        searching = search.search(sample, forms, k, criterion, seed, effort == "best", start)
    best = yield from stretch(searching, 0, 0.8, FITTING)
    run = Run(rows, best.gaussians)
    yield from as_part(run.start(), FITTING, 0.8, 0.8)
    yield from stretch(run.advance(*_LAST_RUN[effort]), 0.8, 1, FITTING)
    labels = yield from as_part(_none_empty(run), FITTING, 1, 1)
    order = size_order(labels)
    mixture = Mixture(run.gaussians.taking(order), origin, varies, categories)
    membership = yield from as_part(memberships(mixture, known), FITTING, 1, 1)
    measures = run.log_likelihood, run.score("bic"), run.score("icl")
    return MixtureFit(renumbered(labels, order), membership, mixture, *measures)


def _medians_and_steps(X: Floats) -> Work[tuple[Floats, Floats]]:
    """Each column's median, and the step to which it seems to be rounded, which is 0 if it is constant.

    The step is the median gap between distinct values, shrunk where there are few ties to show any rounding.
    """
    medians, steps = np.zeros((2, X.shape[1]))

    def measure(columns: slice) -> None:
        rising = ascending(X[:, columns].T)
        gaps = np.diff(rising, append=rising[:, -1:])
        # A gap in the last bits alone is rounding.
        gaps[gaps <= 1e-14 * abs(rising)] = 0
        counts = np.count_nonzero(gaps, axis=1)
        tied_shares = np.maximum(1 - counts / len(X), _LEAST_TIED_SHARE)
        medians[columns] = rising[:, len(X) // 2]
        steps[columns] = ascending(gaps)[np.arange(len(gaps)), len(X) - 1 - counts // 2] * tied_shares

    yield from in_parts(X.shape[1], len(X), measure)
    return medians, steps


def _forms(form: str, columns: int) -> list[str]:
    possible = [each for each in FORMS if columns <= MOST_CORRELATED_COLUMNS or not is_correlated(each)]
    if form == "auto":
        return possible if columns else possible[:1]
    if form not in possible:
        raise CoveyError(
            f"A {form} covariance can be fitted to {MOST_CORRELATED_COLUMNS} columns at most, and there are "
            f"{columns:,}. Choose a diagonal or spherical one, or use fewer columns."
        )
    return [form]


def _none_empty(run: Run) -> Work[Ints]:
    """A component that is no row's likeliest takes the row that it is most likely for."""
    labels = run.labels()
    sizes = np.bincount(labels, minlength=run.k)
    if sizes.all():
        return labels
    membership = yield from run.memberships()
    for empty in np.flatnonzero(sizes == 0):
        row = np.where(sizes[labels] > 1, membership[:, empty], -1).argmax()
        sizes[labels[row]] -= 1
        labels[row] = empty
    return labels
