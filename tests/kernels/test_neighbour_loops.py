"""neighbours.c against plain NumPy that looks at every pair."""

import numpy as np
import pytest

from covey.kernels.loader import LANES, loops
from covey.neighbours.kd_tree import GROUP, LIGHTNESS, SPREAD, KdTree, with_extras


@pytest.fixture(params=[(2, 1), (16, 2), (17, 3), (300, 2), (150, 12)], ids=str)
def rows(request):
    """Whole numbers, so that many distances tie."""
    return with_extras(np.random.default_rng(0).integers(0, 9, request.param))


def built(rows):
    tree = KdTree(rows, np.arange(len(rows), dtype=np.int32))
    list(tree.build())
    return tree


def assert_search_finds_the_nearest(rows, tree):
    squares = np.square(rows[:, None, :LIGHTNESS] - rows[:, :LIGHTNESS]).cumsum(axis=2)[..., -1]
    apart = squares / np.add.outer(*[rows[:, LIGHTNESS]] * 2) + np.add.outer(*[rows[:, SPREAD]] * 2)
    groups, live = rows[:, GROUP].astype(int), np.flatnonzero(rows[:, SPREAD] < np.inf)
    apart[groups[:, None] == groups] = np.inf
    neighbours, sources = np.zeros((2, len(rows)), np.int32)
    gaps, queries, first = np.full(len(rows), 1e300), np.resize(live, len(rows)).astype(np.int32), 0
    while first < len(live):
        first = loops.search(*tree.arrays, queries, neighbours, sources, gaps, False, 50, first, len(live))
    for group in set(groups[live]):
        reach = apart[groups == group].min(axis=0)
        assert gaps[group] == reach.min() == apart[sources[group], neighbours[group]]
        assert groups[neighbours[group]] ^ group == (groups[reach == reach.min()] ^ group).min()


def test_split_halves_each_run_along_its_widest_column():
    rows = with_extras(np.random.default_rng(0).integers(0, 9, (100, 3)) * [1, 50, 1])
    order = np.arange(100, dtype=np.int32)
    loops.split(rows, order, np.empty(100), 64, 0, 100)
    for first, stop in (0, 64), (64, 100):
        assert sorted(order[first:stop]) == list(range(first, stop))
        assert rows[order[first : first + 32], 1].max() <= rows[order[first + 32 : stop], 1].min()


def test_refit_makes_each_box_the_bounds_of_the_live_rows_under_it(rows):
    rows[1::5, SPREAD] = np.inf
    _, order, _, boxes, slots = built(rows).arrays
    assert (order[slots] == np.arange(len(rows))).all()
    for node in range(2, 2 * len(boxes)):
        leaves = len(boxes) + slots // LANES
        under = rows[
            (leaves >> (len(boxes).bit_length() - node.bit_length()) == node) & (rows[:, SPREAD] == 0)
        ]
        expected = [under.min(axis=0, initial=np.inf), under.max(axis=0, initial=-np.inf)]
        np.testing.assert_array_equal(boxes[node // 2, :, node % 2 :: 2].T, expected)


def test_search_between_rows_of_any_weight_and_spread(rows):
    random = np.random.default_rng(1)
    rows[:, LIGHTNESS] /= random.integers(1, 3, len(rows))
    rows[:, SPREAD] = random.integers(0, 2, len(rows))
    assert_search_finds_the_nearest(rows, built(rows))


def test_search_between_groups(rows):
    rows[2:, GROUP] = rows[2:, 0] // 2
    assert_search_finds_the_nearest(rows, built(rows))


@pytest.mark.parametrize(("halfway", "ward"), [(False, True), (False, False), (True, False)])
def test_merge_centres_gives_the_unions_mean_and_variance_and_keeps_the_tree_true(halfway, ward):
    X = np.random.default_rng(0).normal(size=(90, 3))
    rows, sizes, pairs = with_extras(X), np.ones(90), np.zeros((90, 2), np.int32)
    tree = built(rows)
    pairs[:2] = (5, 70), (5, 31)
    loops.merge_centres(*tree.arrays, pairs, sizes, halfway, ward, not ward, 0, 2)
    members = X[[5, 70, 31, 31] if halfway else [5, 70, 31]]
    extras = [0.5 / 3, 0, 5] if ward else [0.5, members.var(axis=0).sum(), 5]
    np.testing.assert_allclose(rows[5], [*members.mean(axis=0), *extras])
    assert sizes[[5, 70, 31]].tolist() == [3, 0, 0]
    assert_search_finds_the_nearest(rows, tree)
