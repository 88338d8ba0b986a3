"""Expectation-maximisation (Dempster, Laird and Rubin, 1977) from one start."""

from functools import cached_property

import numpy as np

from covey.algorithms.kmeans.budget import Meter
from covey.algorithms.mixture.gaussians import FORMS, Gaussians, Mixture, is_correlated, parameter_count
from covey.arrays import Floats, Ints
from covey.kernels.arithmetic import log
from covey.kernels.loader import LANES, loops
from covey.neighbours.kd_tree import KdTree, with_extras
from covey.work import Work, as_part

FITTING = "Fitting the mixture"
_CELLS_A_STEP = 30_000_000
# What a row costs for each component besides its columns, and what a call costs, in cells.
_ROW_CELLS, _CALL_CELLS = 16, 50_000
# Each component starts with this much of an average row, so that no level is impossible for it.
_PRIOR_ROWS = 0.1
# Two levels are then as far apart as the two values of a z-scored flag.
_INDICATOR = 1.4142135623730951


class Rows:
    """Rows in panels. Near rows share a panel once `arranged`, which lets the loops skip far components.

    `numbers` are about their medians, with NaN for a blank. `codes` and `owners` are those of `Categories`.
    """

    def __init__(
        self,
        numbers: Floats,
        codes: Ints,
        owners: Ints,
        weights: Floats,
        floors: Floats,
        order: Ints | None = None,
    ) -> None:
        blank = np.isnan(numbers)
        self.X, self.codes, self.owners, self.floors = np.where(blank, 0, numbers), codes, owners, floors
        count, columns = numbers.shape
        order = np.arange(count) if order is None else order
        self.slots = np.empty(count, dtype=np.int64)
        self.slots[order] = np.arange(count)
        self.order = np.concatenate([order, np.full(-count % LANES, order[-1])])
        shape = len(self.order) // LANES, LANES
        self.panels, self.panel_codes = (
            np.ascontiguousarray(each[self.order].reshape(*shape, each.shape[1]).transpose(0, 2, 1))
            for each in (self.X, codes.astype(np.int32))
        )
        self.panel_weights = np.append(weights[order], np.zeros(-count % LANES)).reshape(shape)
        self.panel_blanks = np.full((shape[0] * bool(blank.any()), LANES, columns + 1), -1, np.int32)
        if blank.any():
            rows, places = np.nonzero(blank[self.order])
            ranks = np.arange(len(rows)) - np.searchsorted(rows, rows)
            self.panel_blanks[rows // LANES, rows % LANES, ranks] = places
        self.total = float(weights.cumsum()[-1])
        tallies = np.bincount(codes.ravel().astype(np.intp), weights.repeat(codes.shape[1]), len(owners) + 1)
        counts = tallies[:-1] + 1e-12
        self.shares = counts / np.bincount(owners.astype(np.intp), counts)[owners]
        """Each level's share of its category."""
        self.free_chances = int(np.count_nonzero(tallies[:-1])) - codes.shape[1]
        self.meter = Meter()

    @cached_property
    def points(self) -> Floats:
        """The numbers beside an indicator for each level, for the starts to work on."""
        if not len(self.owners):
            return self.X
        codes = self.codes[:, self.owners]
        marks = np.where(codes == len(self.owners), self.shares, codes == np.arange(len(self.owners)))
        return np.hstack([self.X, marks * _INDICATOR])

    def run(self, form: str, k: int) -> "Run":
        return Run(self, Gaussians.empty(form, k, self.X.shape[1], len(self.owners)))

    def cells(self, form: str, k: int) -> int:
        """The work of one row in one step."""
        own: int = _ROW_CELLS + 4 * self.codes.shape[1]
        return k * own + 2 * parameter_count(form, k, self.X.shape[1]) * (4 if len(self.panel_blanks) else 1)


def arranged(numbers: Floats, codes: Ints, owners: Ints, weights: Floats, floors: Floats) -> Work[Rows]:
    if not numbers.size:
        return Rows(numbers, codes, owners, weights, floors)
    tree = KdTree(with_extras(np.nan_to_num(numbers)), np.arange(len(numbers), dtype=np.int32))
    yield from as_part(tree.build(), FITTING, 0, 0)
    # One blank makes its whole panel slow, so the rows with blanks go together.
    order = tree.order[np.argsort(np.isnan(numbers[tree.order]).any(axis=1), kind="stable")]
    return Rows(numbers, codes, owners, weights, floors, order.astype(np.int64))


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
        self._tallies, self._log_chances = np.zeros_like(gaussians.chances), log(gaussians.chances)
        system = columns * (columns + 1) // LANES + 1 if is_correlated(gaussians.form) else 0
        scratch = np.empty((self.k + 2 * columns + system, LANES))
        given = rows.panels, rows.panel_weights, rows.panel_blanks, rows.panel_codes, self._labels, *fitted
        self._arrays = *given, self._log_chances, *self._moments, self._tallies, self._totals, scratch
        self._expect = loops.mixture_expect.bind(*self._arrays, np.empty((0, self.k, LANES)))
        self._maximise = loops.mixture_maximise.bind(*self._moments, rows.floors, gaussians.means, *fitted)
        self._update_chances = loops.mixture_chances.bind(
            self._tallies, rows.owners, rows.shares, gaussians.chances, self._log_chances
        )
        self._panel_cells = LANES * rows.cells(gaussians.form, self.k)

    @property
    def centres(self) -> Floats:
        """Each component's mean among the `points` of its rows."""
        return np.hstack([self.gaussians.means, self.gaussians.chances[:, :-1] * _INDICATOR])

    def labels(self) -> Ints:
        """Each row's most likely component."""
        return self._labels.ravel()[self.rows.slots].astype(np.int64)

    def start(self, labels: Ints | None = None) -> Work[None]:
        """Starts from the clusters in `labels`, or else from the Gaussians as they are."""
        if labels is not None:
            self._labels.ravel()[:] = labels[self.rows.order]
            yield from self._e_step(given=True)
            self._m_step()
        yield from self._e_step()

    def advance(self, steps: int, tolerance: float) -> Work[None]:
        """Takes up to `steps`, until one gains less than `tolerance` of log likelihood for each row."""
        for _ in range(steps):
            before = self.log_likelihood
            self._m_step()
            yield from self._e_step()
            self.converged = self.log_likelihood - before < tolerance * self.rows.total
            if self.converged:
                return

    def memberships(self) -> Work[Floats]:
        """Each row's probability of coming from each component, times the row's weight."""
        found = np.zeros((len(self._labels), self.k, LANES))
        plain, self._expect = self._expect, loops.mixture_expect.bind(*self._arrays, found)
        yield from self._e_step()
        self._expect = plain
        return found[self.rows.slots // LANES, :, self.rows.slots % LANES]

    def score(self, criterion: str) -> float:
        """BIC (Schwarz, 1978) or ICL (Biernacki, Celeux and Govaert, 2000). Lower is better."""
        parameters = parameter_count(self.gaussians.form, *self.gaussians.means.shape)
        parameters += self.k * self.rows.free_chances
        bic: float = parameters * loops.natural_log(self.rows.total) - 2 * self.log_likelihood
        return bic + 2 * self.entropy if criterion == "icl" else bic

    def is_degenerate(self) -> bool:
        """Whether a component has too few rows to show its own spread, and so a spurious likelihood."""
        form, columns = self.gaussians.form, self.rows.X.shape[1]
        fewest = {"tied": 1, "full": columns + 2}.get(form, 2)
        sizes = np.bincount(self._labels.ravel(), self.rows.panel_weights.ravel() > 0, self.k)
        return bool(sizes.min() < fewest or (is_correlated(form) and len(self.rows.X) <= columns + self.k))

    def _m_step(self) -> None:
        self._maximise(self._form)
        if len(self.rows.owners):
            self._update_chances(_PRIOR_ROWS)

    def _e_step(self, *, given: bool = False) -> Work[None]:
        for sums in *self._moments, self._tallies, self._totals:
            sums.fill(0)
        count, step = len(self._labels), max(1, _CELLS_A_STEP // self._panel_cells)
        for first in range(0, count, step):
            stop = min(first + step, count)
            self._expect(self._form, given, first, stop)
            yield from self.rows.meter.charge((stop - first) * self._panel_cells + _CALL_CELLS)
        self.log_likelihood, self.entropy = self._totals.tolist()


def memberships(mixture: Mixture, X: Floats) -> Work[Floats]:
    """The probability that each row of `X` comes from each component. NaN is a blank."""
    centred, categories = (X - mixture.origin)[:, mixture.varies], mixture.categories
    rows = Rows(
        centred, categories.codes(X), categories.level_owners, np.ones(len(X)), np.ones(centred.shape[1])
    )
    # A Run wants Gaussians that it may write to, and joblib can load them read-only.
    gaussians = mixture.gaussians.taking(np.arange(len(mixture.gaussians.means), dtype=np.int64))
    return Run(rows, gaussians).memberships()
