"""matrices.c against plain NumPy on a square matrix."""

import numpy as np
import pytest
from scipy.spatial.distance import squareform

from covey.algorithms.hierarchy.matrix import METHODS
from covey.kernels.loader import loops
from hierarchy.replay import joined

COUNT = 45


def merged(square, sizes, method, a, b):
    square[a] = square[:, a] = joined(method, square[a], square[b], square[a, b], sizes[a], sizes[b], sizes)
    square[b] = square[:, b] = np.nan
    sizes[a] += sizes[b]


def nearest(square):
    """Each row's least distance, and of the rows at that distance the one with the least XOR."""
    square = square + np.diag(np.full(len(square), np.inf))
    rows, least = np.arange(len(square)), square.min(axis=1)
    return np.where(square == least[:, None], rows ^ rows[:, None], 999).argmin(axis=1), least


def start():
    random = np.random.default_rng(0)
    matrix, sizes = (
        random.integers(10, 19, COUNT * (COUNT - 1) // 2) * 1.0,
        random.integers(1, 5, COUNT) * 1.0,
    )
    return matrix, sizes, np.zeros(COUNT, np.int32), np.full(COUNT, np.inf)


def test_weigh_pairs():
    matrix, sizes, *_ = start()
    expected = squareform(matrix) * 2 * np.outer(sizes, sizes) / np.add.outer(sizes, sizes)
    loops.weigh_pairs(matrix, 0.5 / sizes)
    np.testing.assert_allclose(squareform(matrix), expected)


def test_scan_row():
    matrix, _, neighbours, gaps = start()
    for row in range(COUNT):
        loops.scan_row(matrix, neighbours, gaps, COUNT, row)
    np.testing.assert_array_equal([neighbours, gaps], nearest(squareform(matrix)))


@pytest.mark.parametrize("method", METHODS)
def test_update_row(method):
    matrix, sizes, *_ = start()
    square, expected_sizes = squareform(matrix), sizes.copy()
    for a, b in (3, 30), (0, 44), (0, 3):
        loops.update_row(matrix, sizes, METHODS.index(method), COUNT, a, b)
        merged(square, expected_sizes, method, a, b)
    np.testing.assert_allclose(matrix, squareform(square, checks=False), rtol=1e-14)
    assert (sizes == expected_sizes).all()


@pytest.mark.parametrize("method", METHODS[:5])
@pytest.mark.parametrize("merges", [0, 1, 9, 22])
def test_compact_equals_merging_the_pairs_one_by_one(method, merges):
    matrix, sizes, neighbours, gaps = start()
    square, grown = squareform(matrix), sizes.copy()
    chosen = np.sort(np.random.default_rng(merges).permutation(COUNT)[: 2 * merges].reshape(-1, 2))
    chosen = chosen[chosen[:, 0].argsort()]
    left = np.setdiff1d(np.arange(COUNT), chosen[:, 1])
    pairs, survivors = np.zeros((COUNT, 2), np.int32), np.resize(left, COUNT).astype(np.int32)
    pairs[:merges] = chosen
    heights, number = square[*pairs.T], METHODS.index(method)
    rewrite = loops.compact.bind(matrix, neighbours, gaps, sizes, survivors, pairs, heights)
    for first, stop in (0, 7), (7, len(left)):
        rewrite(number, COUNT, len(left), merges, first, stop)

    for a, b in chosen:
        merged(square, grown, method, a, b)
    expected = squareform(square[left][:, left], checks=False)
    np.testing.assert_allclose(matrix[: len(expected)], expected, rtol=1e-13)
    found = [neighbours[: len(left)], gaps[: len(left)]]
    np.testing.assert_array_equal(found, nearest(squareform(matrix[: len(expected)])))


@pytest.mark.parametrize("stop", [3, 18, 45])
def test_min_plus(stop):
    a, b = np.random.default_rng(0).random((2, COUNT, COUNT))
    out, expected = np.zeros((2, COUNT, COUNT))
    loops.min_plus(a, b, out, 1, 9, 5, 30, 2, stop)
    expected[1:9, 2:stop] = (a[1:9, 5:30, None] + b[5:30, 2:stop]).min(axis=1)
    assert (out == expected).all()
