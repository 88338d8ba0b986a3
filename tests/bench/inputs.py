"""The three kinds of table that every job is given. All are seeded."""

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


KINDS = {"blobs": blobs, "noise": noise, "duplicates": duplicates}
