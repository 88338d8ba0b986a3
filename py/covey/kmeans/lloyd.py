"""Lloyd's two steps, one at a time."""

import numpy as np

from covey.arrays import Floats, Ints


def nearest(X: Floats, centroids: Floats) -> tuple[Ints, Floats]:
    """The assign step: each row's nearest centroid (the first, in a tie) and its squared distance."""
    squared = np.zeros((len(X), len(centroids)))
    for column in range(X.shape[1]):
        squared += np.square(X[:, column, None] - centroids[:, column])
    return squared.argmin(axis=1).astype(np.int64), squared.min(axis=1)


def update(X: Floats, labels: Ints, centroids: Floats) -> Floats:
    """The update step: each cluster's mean. An empty cluster takes the worst-served row."""
    labels = labels.astype(np.intp)
    sizes = np.bincount(labels, minlength=len(centroids))
    for empty in np.flatnonzero(sizes == 0):
        errors = np.square(X - centroids[labels]).cumsum(axis=1)[:, -1]
        row = np.where(sizes[labels] > 1, errors, -1).argmax()
        sizes[labels[row]] -= 1
        labels[row], sizes[empty] = empty, 1
    sums = np.column_stack([np.bincount(labels, column, len(centroids)) for column in X.T])
    return sums / sizes[:, None]


def objective(squared: Floats) -> float:
    """The sum of squared distances, added in order so that every platform rounds alike."""
    return float(squared.cumsum()[-1])
