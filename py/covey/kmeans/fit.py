"""The entry point of k-means."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from covey.arrays import Floats, Ints, as_matrix
from covey.errors import CoveyError
from covey.kmeans.lloyd import nearest, objective, update
from covey.kmeans.start import plus_plus, random_rows
from covey.randomness import Random
from covey.work import Progress, Work, as_part, finish

Effort = Literal["best", "quick"]
STAGE = "Finding clusters"


@dataclass(frozen=True)
class KMeansFit:
    labels: Ints
    centroids: Floats
    inertia: float
    converged: bool
    steps: int


def kmeans(
    X: ArrayLike,
    k: int,
    *,
    seed: int = 0,
    init: str | ArrayLike = "k-means++",
    max_steps: int = 300,
    restarts: int | None = None,
    effort: Effort = "best",
) -> KMeansFit:
    return finish(
        fit_kmeans(X, k, seed=seed, init=init, max_steps=max_steps, restarts=restarts, effort=effort)
    )


def fit_kmeans(
    X: ArrayLike,
    k: int,
    *,
    seed: int = 0,
    init: str | ArrayLike = "k-means++",
    max_steps: int = 300,
    restarts: int | None = None,
    effort: Effort = "best",
) -> Work[KMeansFit]:
    X = as_matrix(X)
    distinct = distinct_rows(X, k)
    if not 1 <= k <= distinct:
        raise CoveyError(f"k = {k} is impossible: there are only {distinct} distinct rows.")
    if not isinstance(init, str):
        return (yield from _lloyd(X, as_matrix(init), max_steps))
    random = Random(seed)
    restarts = restarts or (10 if effort == "best" else 3)
    fits = []
    for run in range(restarts):
        start = random_rows(X, k, random) if init == "random" else finish(plus_plus(X, k, random))
        fits.append(
            (yield from as_part(_lloyd(X, start, max_steps), STAGE, run / restarts, (run + 1) / restarts))
        )
    best = min(fits, key=lambda fit: fit.inertia)
    _, first, sizes = np.unique(best.labels, return_index=True, return_counts=True)
    centroids = best.centroids[np.lexsort((first, -sizes))]
    return KMeansFit(nearest(X, centroids)[0], centroids, best.inertia, best.converged, best.steps)


def distinct_rows(X: Floats, enough: int) -> int:
    """How many different rows X has, counting no further than `enough`."""
    return min(enough, len(np.unique(X, axis=0)))


def _lloyd(X: Floats, centroids: Floats, max_steps: int) -> Work[KMeansFit]:
    labels, errors = nearest(X, centroids)
    steps, converged = 0, False
    while steps < max_steps and not converged:
        centroids, before = update(X, labels, centroids), labels
        labels, errors = nearest(X, centroids)
        steps, converged = steps + 1, bool((labels == before).all())
        yield Progress(STAGE, steps / max_steps)
    return KMeansFit(labels, centroids, objective(errors), converged, steps)
