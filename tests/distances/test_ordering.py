"""The canonical order, on tables whose columns are hard to tell apart."""

import numpy as np
import pytest

from covey.metrics.dataset import Dataset
from covey.metrics.ordering import in_canonical_order
from covey.work import finish


@pytest.mark.parametrize("seed", range(5))
def test_columns_that_hold_the_same_values_are_told_apart_by_their_rows(seed):
    random = np.random.default_rng(seed)
    # Four levels with as many rows each, and a coarse column that many rows share.
    matrix = np.column_stack([np.eye(4)[np.arange(200) % 4], random.integers(0, 5, 200)])
    shuffled = matrix[random.permutation(200)][:, random.permutation(5)]
    first, second = (finish(in_canonical_order(Dataset(each))).data.matrix for each in (matrix, shuffled))
    assert np.array_equal(first, second)
