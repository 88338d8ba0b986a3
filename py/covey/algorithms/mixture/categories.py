"""The categories of a latent class model (Lazarsfeld and Henry, 1968), read from columns of indicators."""

from dataclasses import dataclass

import numpy as np

from covey.arrays import Floats, Ints

NUMBER = -1


@dataclass(frozen=True, eq=False)
class Categories:
    """A category has a level for each of its indicators, and one for rows with none, as a flag's "no"."""

    owners: Ints
    """For each column of the matrix, its category from 0, or `NUMBER`."""
    thresholds: Floats
    """For each column, the value above which a row has its level."""

    @classmethod
    def of(cls, X: Floats, sources: Ints | None) -> "Categories":
        """Indicators of one category have the same source, and other columns have `NUMBER`."""
        owners = np.full(X.shape[1], NUMBER, np.int64)
        if sources is not None:
            owners[sources != NUMBER] = np.unique(sources[sources != NUMBER], return_inverse=True)[1]
        return cls(owners, np.fmin.reduce(X) / 2 + np.fmax.reduce(X) / 2)

    @property
    def count(self) -> int:
        return int(self.owners.max()) + 1

    @property
    def level_owners(self) -> Ints:
        """The category of each level, the levels of all of them being numbered in one run."""
        return np.sort(np.append(self.owners[self.owners != NUMBER], np.arange(self.count)))

    def codes(self, X: Floats) -> Ints:
        """Rows by categories: each row's level, or the number after the last level where `X` has NaN."""
        owners, codes = self.level_owners, np.empty((len(X), self.count), np.int64)
        for category, first in enumerate(np.searchsorted(owners, np.arange(self.count))):
            own = self.owners == category
            marks = np.column_stack([X[:, own] > self.thresholds[own], np.ones(len(X), bool)])
            codes[:, category] = np.where(
                np.isnan(X[:, own][:, 0]), len(owners), first + marks.argmax(axis=1)
            )
        return codes
