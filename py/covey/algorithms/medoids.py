"""k-medoids: clusters about rows of the table, under any distance.

Several starts on a sample, then swaps over every row, by FasterPAM (Schubert and Rousseeuw, 2021): a medoid
is swapped for another row whenever that lowers the total distance to the medoids. One pass over a
candidate's distances prices its swap with each of the k medoids. It finds a local optimum, in quadratic time.

Distances come as whole numbers, so that their sums are exact in any order, and every platform swaps alike.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np

from covey.algorithms.base import Algorithm, Model, State, require
from covey.arrays import Floats, Indices, Ints
from covey.kernels.loader import loops
from covey.labels import cluster_count, renumbered, size_order
from covey.metrics.dataset import Dataset
from covey.metrics.ordering import in_canonical_order
from covey.metrics.points import no_distance
from covey.metrics.registry import METRICS, Metric
from covey.randomness import Random
from covey.work import Progress, Work, as_part

_SAMPLE_ROWS = 1000
# Effort, in distances looked at in one pass: for all the starts together, and for the swaps over every row.
_START_PAIRS, _FINAL_PAIRS = 12_000_000, 150_000_000
_MOST_STARTS, _MOST_REFINED = 30, 3
# Distances are rounded to this many steps, which leaves their sums exact up to four million rows.
_STEPS = 2.0**30
STAGE = "Choosing the medoids"
_BLOCK_CELLS = 32_000

Measure = Callable[[Ints], Floats]
"""From some rows to a new array of their distances from every row."""


@dataclass(frozen=True, eq=False, kw_only=True)
class MedoidsModel(Model):
    algorithm: "MedoidsAlgorithm"
    medoids: Ints
    loss: float
    """The total distance from the rows to their medoids."""

    def state(self) -> State:
        return {"medoids": self.medoids, "loss": self.loss}

    def methods_text(self, metric: Metric, clusters: str) -> str:
        return (
            f"k-medoids (FasterPAM, seed {self.algorithm.seed}) on {metric.formal_name} gave {clusters}, "
            f"with a total distance to the medoids of {self.loss:,.6g}."
        )


@dataclass(frozen=True, kw_only=True)
class MedoidsAlgorithm(Algorithm):
    name = "medoids"
    title = "k-medoids"
    label = "Typical rows (k-medoids)"
    help = "Each group gathers about one of its own rows, under any distance."
    metrics = tuple(METRICS)
    skips_blanks = True
    resampled_rows = 600

    seed: int = 0

    def fit(self, data: Dataset) -> Work[Model]:
        return self._fit(data, self.seed, quick=False)

    def refit(self, data: Dataset, turn: int, whole: Model | None = None) -> Work[Model]:
        return self._fit(data, self.seed + turn, quick=True)

    def restore(self, data: Dataset, labels: Ints, state: State) -> Model:
        medoids = state["medoids"]
        require(self.k == cluster_count(labels) and medoids.min() >= 0 and labels.min() >= 0)
        require(np.array_equal(labels[medoids], np.arange(cluster_count(labels))))
        return self._model(data, labels, medoids, float(state["loss"]))

    def _fit(self, data: Dataset, seed: int, quick: bool) -> Work[Model]:
        k, ordered = self.checked_k(data), (yield from in_canonical_order(data))
        medoids = np.sort(ordered.rows[(yield from best_medoids(ordered.data, k, seed, quick=quick))])
        distances = (yield from measurer(data))(medoids)
        labels = np.zeros(len(data), np.int64)
        # A tie goes to the cluster with the lower number, here as for a new row. That can change the numbers.
        for _ in range(2):
            labels = distances.argmin(axis=0).astype(np.int64)
            labels[medoids] = np.arange(len(medoids))
            order = size_order(labels)
            labels, medoids, distances = renumbered(labels, order), medoids[order], distances[order]
        nearest = distances.min(axis=0) * (1 if data.counts is None else data.counts)
        return self._model(data, labels, medoids, float(nearest.cumsum()[-1]))

    def _model(self, data: Dataset, labels: Ints, medoids: Ints, loss: float) -> Model:
        return MedoidsModel(
            algorithm=replace(self, k=len(medoids)),
            labels=labels,
            medoids=medoids,
            centres=data.matrix[medoids] if data.is_euclidean else None,
            loss=loss,
        )


def best_medoids(data: Dataset, k: int, seed: int, quick: bool = False) -> Work[Ints]:
    """With `quick`, only one start is tried."""
    random, count = Random(seed), len(data)
    weights = np.ones(count) if data.counts is None else data.counts.astype(np.float64)
    sample = np.sort(random.permutation(count)[: max(_SAMPLE_ROWS, k)])
    part = data.take(sample)
    square = yield from as_part(part.distances(), STAGE, 0, 0.1)
    if np.isnan(square).any():
        raise no_distance(part.name_row, *divmod(int(np.isnan(square).argmax()), len(part)))
    scale = _STEPS / (square.max() or 1)
    np.rint(np.multiply(square, scale, out=square), out=square)

    starts = 1 if quick else min(_MOST_STARTS, max(1, _START_PAIRS // square.size))
    found: dict[float, Ints] = {}
    for turn in range(starts):
        medoids = seeded_medoids(square.__getitem__, weights[sample], k, random)
        swapping = faster_pam(square.__getitem__, weights[sample], medoids, random.permutation(len(sample)))
        medoids, loss = yield from as_part(
            swapping, STAGE, *(0.1 + 0.5 * t / starts for t in (turn, turn + 1))
        )
        found.setdefault(loss, sample[medoids])
    if len(sample) == count:
        return found[min(found)]

    exact = yield from measurer(data)

    def measure(rows: Ints) -> Floats:
        return np.rint(exact(rows) * scale)

    best = [found[loss] for loss in sorted(found)[: min(_MOST_REFINED, max(1, _FINAL_PAIRS // count**2))]]
    found = {}
    for turn, medoids in enumerate(best):
        tried = np.arange(count)
        if count**2 > _FINAL_PAIRS:  # The better medoids of a long table lie near the sample's.
            nearest = np.argsort(measure(medoids), axis=1, kind="stable")
            tried = np.unique(nearest[:, : max(1, _FINAL_PAIRS // (count * k))])
        swapping = faster_pam(measure, weights, medoids, tried[random.permutation(len(tried))])
        medoids, loss = yield from as_part(
            swapping, STAGE, *(0.6 + 0.4 * t / len(best) for t in (turn, turn + 1))
        )
        found.setdefault(loss, medoids)
    return found[min(found)]


def measurer(data: Dataset) -> Work[Measure]:
    if data.metric.precomputed:
        return data.matrix.__getitem__
    points = yield from data.points()
    across = points.measurer()

    def measure(rows: Ints) -> Floats:
        distances = across(points.rows[rows])
        if points.has_blanks and np.isnan(distances).any():
            place, other = divmod(int(np.isnan(distances).argmax()), len(data))
            raise no_distance(data.name_row, int(rows[place]), other)
        return distances

    return measure


def seeded_medoids(measure: Measure, weights: Floats, k: int, random: Random) -> Ints:
    """As k-means++: each is drawn in proportion to its distance from those before."""
    medoids = random.weighted(weights, 1)
    nearest = measure(medoids)[0]
    while len(medoids) < k:
        odds = nearest * weights
        if not odds.any():  # Rows that differ can be at no distance, as under a correlation.
            odds = np.isin(np.arange(len(weights)), medoids, invert=True) * weights
        medoids = np.append(medoids, random.weighted(odds, 1))
        nearest = np.minimum(nearest, measure(medoids[-1:])[0])
    return medoids


def faster_pam(
    measure: Measure, weights: Floats, medoids: Ints, candidates: Ints
) -> Work[tuple[Ints, float]]:
    """Medoids that no swap with one of `candidates` improves, and their loss."""
    held = measure(medoids)
    loss, assignment = _assign(held, weights)
    medoids, step = medoids.copy(), max(1, _BLOCK_CELLS // len(weights))
    blocks = [candidates[first : first + step] for first in range(0, len(candidates), step)]
    turn = quiet = 0
    while quiet < len(blocks):
        rows = blocks[turn % len(blocks)]
        distances, losses = measure(rows), np.zeros((len(rows), len(medoids)))
        loops.price_swaps(distances, weights, *assignment, losses)
        row, medoid = divmod(int(losses.argmin()), len(medoids))
        if losses[row, medoid] < loss:
            medoids[medoid], held[medoid], quiet = rows[row], distances[row], 0
            loss, assignment = _assign(held, weights)
        else:
            quiet += 1
        turn += 1
        if turn % 32 == 0:
            yield Progress(STAGE, quiet / len(blocks))
    return medoids, loss


def _assign(distances: Floats, weights: Floats) -> tuple[float, tuple[Indices, Floats, Floats]]:
    """The loss; and each row's nearest medoid, and its distances to that and to the second nearest."""
    labels, nearest, others = distances.argmin(axis=0), distances.min(axis=0), distances.copy()
    others[labels, np.arange(len(labels))] = np.inf
    return float((nearest * weights).sum()), (labels.astype(np.int32), nearest, others.min(axis=0))
