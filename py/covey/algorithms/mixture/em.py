"""Expectation-maximisation (Dempster, Laird and Rubin, 1977) from one start."""

import numpy as np

from covey.algorithms.mixture.gaussians import FORMS, Gaussians, Mixture, is_correlated, parameter_count
from covey.arrays import Floats, Ints
from covey.kernels import mixture as loops
from covey.kernels.distances import LANES
from covey.kernels.neighbours import with_extras
from covey.neighbours.kd_tree import KdTree
from covey.work import Progress, Work

FITTING = "Fitting the mixture"
_CELLS_A_STEP = 30_000_000
# What a row costs for each component besides its columns, and what a call costs, in cells.
_ROW_CELLS, _CALL_CELLS = 16, 50_000


class Rows:
    """Rows in panels. Near rows share a panel once `arranged`, which lets the loops skip far components."""

    def __init__(self, X: Floats, weights: Floats, floors: Floats, order: Ints | None = None) -> None:
        self.X, self.weights, self.floors = X, weights, floors
        count, columns = X.shape
        order = np.arange(count) if order is None else order
        self.slots = np.empty(count, dtype=np.int64)
        self.slots[order] = np.arange(count)
        self.order = np.concatenate([order, np.full(-count % LANES, order[-1])])
        self.panels = np.ascontiguousarray(X[self.order].reshape(-1, LANES, columns).transpose(0, 2, 1))
        self.panel_weights = np.append(weights[order], np.zeros(-count % LANES)).reshape(-1, LANES)
        self.total = float(weights.cumsum()[-1])
        self._unreported = 0

    def spend(self, cells: int) -> Work[None]:
        self._unreported += cells + _CALL_CELLS
        if self._unreported >= _CELLS_A_STEP:
            self._unreported = 0
            yield Progress(FITTING, 0)


def row_cells(form: str, k: int, columns: int) -> int:
    """The work of one row in one step."""
    return k * _ROW_CELLS + 2 * parameter_count(form, k, columns)


def arranged(X: Floats, weights: Floats, floors: Floats) -> Work[Rows]:
    tree = KdTree(with_extras(X), np.arange(len(X), dtype=np.int32))
    for _ in tree.build():
        yield Progress(FITTING, 0)
    return Rows(X, weights, floors, tree.order.astype(np.int64))


class Run:
    """One run of EM, which changes `gaussians` in place and can be taken further at any time."""

    def __init__(self, rows: Rows, gaussians: Gaussians) -> None:
        self.rows, self.gaussians = rows, gaussians
        self.k, columns = gaussians.means.shape
        self.log_likelihood, self.entropy = -np.inf, 0.0
        self.converged = False
        self._form = FORMS.index(gaussians.form)
        self._labels = np.zeros(rows.panel_weights.shape, dtype=np.int32)
        self.sizes, self._totals = np.zeros(self.k), np.zeros(2)
        self._moments = self.sizes, np.zeros_like(gaussians.means), np.zeros_like(gaussians.whiteners)
        fitted = gaussians.centres, gaussians.whiteners, gaussians.offsets
        scratch = np.empty((self.k + columns, LANES))
        given = rows.panels, rows.panel_weights, self._labels, *fitted
        self._arrays = *given, *self._moments, self._totals, scratch
        self._expect = loops.expect.bind(*self._arrays, np.empty((0, self.k, LANES)))
        self._maximise = loops.maximise.bind(*self._moments, rows.floors, gaussians.means, *fitted)
        self._panel_cells = LANES * row_cells(gaussians.form, self.k, columns)

    def labels(self) -> Ints:
        """Each row's most likely component."""
        return self._labels.ravel()[self.rows.slots].astype(np.int64)

    def start(self, labels: Ints | None = None) -> Work[None]:
        """Starts from the clusters in `labels`, or else from the Gaussians as they are."""
        if labels is not None:
            self._labels.ravel()[:] = labels[self.rows.order]
            yield from self._e_step(given=True)
            self._maximise(self._form)
        yield from self._e_step()

    def advance(self, steps: int, tolerance: float) -> Work[None]:
        """Takes up to `steps`, until one gains less than `tolerance` of log likelihood for each row."""
        for _ in range(steps):
            before = self.log_likelihood
            self._maximise(self._form)
            yield from self._e_step()
            self.converged = self.log_likelihood - before < tolerance * self.rows.total
            if self.converged:
                return

    def memberships(self) -> Work[Floats]:
        """Each row's probability of coming from each component, times the row's weight."""
        found = np.zeros((len(self._labels), self.k, LANES))
        plain, self._expect = self._expect, loops.expect.bind(*self._arrays, found)
        yield from self._e_step()
        self._expect = plain
        return found[self.rows.slots // LANES, :, self.rows.slots % LANES]

    def score(self, criterion: str) -> float:
        """BIC (Schwarz, 1978) or ICL (Biernacki, Celeux and Govaert, 2000). Lower is better."""
        parameters = parameter_count(self.gaussians.form, *self.gaussians.means.shape)
        bic: float = parameters * loops.log(self.rows.total) - 2 * self.log_likelihood
        return bic + 2 * self.entropy if criterion == "icl" else bic

    def is_degenerate(self) -> bool:
        """Whether a component has too few rows to show its own spread, and so a spurious likelihood."""
        form, columns = self.gaussians.form, self.rows.X.shape[1]
        fewest = {"tied": 1, "full": columns + 2}.get(form, 2)
        sizes = np.bincount(self._labels.ravel(), self.rows.panel_weights.ravel() > 0, self.k)
        return bool(sizes.min() < fewest or (is_correlated(form) and len(self.rows.X) <= columns + self.k))

    def _e_step(self, *, given: bool = False) -> Work[None]:
        for sums in *self._moments, self._totals:
            sums.fill(0)
        count, step = len(self._labels), max(1, _CELLS_A_STEP // self._panel_cells)
        for first in range(0, count, step):
            stop = min(first + step, count)
            self._expect(self._form, given, first, stop)
            yield from self.rows.spend((stop - first) * self._panel_cells)
        self.log_likelihood, self.entropy = self._totals.tolist()


def memberships(mixture: Mixture, X: Floats) -> Work[Floats]:
    """The probability that each row of `X` comes from each component."""
    centred = (X - mixture.origin)[:, mixture.varies]
    # A Run wants Gaussians that it may write to, and joblib can load them read-only.
    gaussians = mixture.gaussians.taking(np.arange(len(mixture.gaussians.means), dtype=np.int64))
    return Run(Rows(centred, np.ones(len(X)), np.ones(centred.shape[1])), gaussians).memberships()
