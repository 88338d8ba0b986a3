"""C never sees an array of the wrong type or shape, or a range outside it."""

import numpy as np
import pytest

from covey.kernels.kmeans import cover
from covey.kernels.loader import Kernel

X, ERRORS = np.zeros((4, 2)), np.zeros(4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((X.astype(np.float32), ERRORS, 0), "array of float64"),
        ((np.asfortranarray(X), ERRORS, 0), "C-ordered"),
        ((X, np.zeros(8)[::2], 0), "C-ordered"),
        ((X, np.frombuffer(bytes(32)), 0), "writable"),
        ((X.ravel(), ERRORS, 0), "2 dimensions"),
        ((X, ERRORS[:3], 0), "wrong shape"),
        ((X, ERRORS), "takes 1 scalars"),
        ((X, ERRORS, 4), "centre is out of range"),
        ((X, ERRORS, -1), "centre is out of range"),
    ],
)
def test_a_wrong_argument_is_stopped(arguments, message):
    with pytest.raises((TypeError, IndexError), match=message):
        cover(*arguments)


def test_a_bound_kernel_keeps_its_arrays_alive():
    errors = np.full(300_000, np.inf)
    bound = cover.bind(np.arange(300_000.0)[:, None] % 2, errors)
    bound(0)
    assert errors.sum() == 150_000


def test_a_misspelt_declaration_is_stopped():
    with pytest.raises(TypeError, match="cannot read"):
        Kernel("kmeans_cover", "f64 X(n,d)")
