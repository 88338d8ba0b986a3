"""The parameters of a mixture, and the forms that its covariances can take."""

from dataclasses import dataclass

import numpy as np

from covey.algorithms.mixture.categories import Categories
from covey.arrays import Floats, Ints

# From the fewest parameters to the most, and in the order of the enum in mixture.c.
FORMS = ("spherical", "diagonal", "tied", "full")
CRITERIA = ("icl", "bic")
# Beyond this, a whole covariance matrix has more entries than any table here could pin down.
MOST_CORRELATED_COLUMNS = 200


def is_correlated(form: str) -> bool:
    return form in ("tied", "full")


def parameter_count(form: str, k: int, columns: int) -> int:
    triangle = columns * (columns + 1) // 2
    spreads = {"spherical": k, "diagonal": k * columns, "tied": triangle, "full": k * triangle}
    return k - 1 + k * columns + spreads[form]


@dataclass(frozen=True, eq=False)
class Gaussians:
    """In the terms of mixture.c, over the columns that vary and about their medians."""

    form: str
    means: Floats
    centres: Floats
    """The means, whitened."""
    whiteners: Floats
    offsets: Floats
    chances: Floats
    """Components by levels: the chance of each within its category. A last column of 1s is for blanks."""

    @classmethod
    def empty(cls, form: str, k: int, columns: int, levels: int = 0) -> "Gaussians":
        shape = 1 if form == "tied" else k, columns, columns if is_correlated(form) else 1
        means, centres = np.zeros((2, k, columns))
        return cls(form, means, centres, np.zeros(shape), np.zeros(k), np.ones((k, levels + 1)))

    def taking(self, order: Ints) -> "Gaussians":
        """A copy with the components in `order`."""
        whiteners = self.whiteners.copy() if self.form == "tied" else self.whiteners[order]
        means, centres, offsets = self.means[order], self.centres[order], self.offsets[order]
        return Gaussians(self.form, means, centres, whiteners, offsets, self.chances[order])

    def covariances(self, axes: Floats) -> Floats:
        """Each component's covariance along the m columns of `axes`, as k x m x m. For drawing only."""
        if is_correlated(self.form):
            roots = np.linalg.solve(self.whiteners.transpose(0, 2, 1), axes[None])
        else:
            roots = axes / self.whiteners
        size = axes.shape[1]
        return np.broadcast_to(roots.transpose(0, 2, 1) @ roots, (len(self.means), size, size))


@dataclass(frozen=True, eq=False)
class Mixture:
    """A fitted density over the columns of a matrix."""

    gaussians: Gaussians
    origin: Floats
    varies: Ints
    """The columns that the Gaussians model, in their order. A constant one says nothing."""
    categories: Categories

    @property
    def means(self) -> Floats:
        means = np.tile(self.origin, (len(self.gaussians.means), 1))
        means[:, self.varies] += self.gaussians.means
        return means
