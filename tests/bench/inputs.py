"""The kinds of table that jobs are given. All are seeded."""

import numpy as np


def blobs(rows, columns):
    """Twenty Gaussian blobs of unit spread, with their centres in a box of side 20."""
    random = np.random.default_rng(0)
    centres = random.uniform(-10, 10, (20, columns))
    return centres[random.integers(0, 20, rows)] + random.normal(size=(rows, columns))


def noise(rows, columns):
    return np.random.default_rng(1).random((rows, columns))


def duplicates(rows, columns):
    """Rows of the blobs, each about ten times over."""
    return blobs(rows // 10, columns)[np.random.default_rng(2).integers(0, rows // 10, rows)]


def normal(rows, columns):
    return np.random.default_rng(3).normal(size=(rows, columns))


def binary(rows, columns):
    """One cell in five is 1."""
    return (np.random.default_rng(4).random((rows, columns)) < 0.2) * 1.0


def heavy_tails(rows, columns):
    """Student's t with two degrees of freedom."""
    return np.random.default_rng(5).standard_t(2, (rows, columns))


KINDS = {
    kind.__name__.replace("_", " "): kind for kind in (blobs, noise, duplicates, normal, binary, heavy_tails)
}
