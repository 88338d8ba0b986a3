"""C never sees an array of the wrong type or shape, or a range outside it."""

import re
from pathlib import Path

import numpy as np
import pytest

from covey.kernels import loader
from covey.kernels.loader import loops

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
        loops.kmeans_cover(*arguments)


def test_a_bound_kernel_keeps_its_arrays_alive():
    errors = np.full(300_000, np.inf)
    bound = loops.kmeans_cover.bind(np.arange(300_000.0)[:, None] % 2, errors)
    bound(0)
    assert errors.sum() == 150_000


def test_every_loop_declares_each_parameter_in_an_order_that_the_loader_reads():
    sources = "".join(path.read_text() for path in Path(loader.__file__).parent.glob("*.c"))
    declared = re.findall(r"^KERNEL\(\w+, (\w+), (.*?)\) {", sources, re.MULTILINE | re.DOTALL)
    assert len(declared) > 30
    for name, parameters in declared:
        kernel = getattr(loops, name)
        read = [array[0] for array in kernel._arrays] + kernel._filled + [each[1] for each in kernel._scalars]
        assert read == re.findall(r"(\w+),", re.sub(r"\s\w+\(.*?\)", "", parameters) + ","), name
