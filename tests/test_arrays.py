"""What the array functions take as numbers."""

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import covey
from covey.arrays import as_matrix

MASKED = np.ma.array([1, 2, 999, 4], mask=[0, 0, 1, 0])


@pytest.mark.parametrize(
    ("values", "message"),
    [
        (MASKED, "Row 2, column 0 .* holds nan"),
        ([[1, 2], [3, None]], "Row 1, column 1 .* holds nan"),
        (np.array(["2020-01-01", "NaT"], "datetime64[D]"), "datetime64"),
        (pd.DataFrame({"wait": pd.to_timedelta([1, None], unit="s")}), "timedelta64"),
        ([1 + 2j, 3], "complex"),
        (pd.DataFrame({"a": [1, 2], "b": [3, None]}).convert_dtypes(), "Row 1, column 1"),
        (pd.DataFrame({"a": [1, 2], "b": ["red", "blue"]}), "Row 0, column 1 .* holds 'red'"),
        ([1, 10**400], "Row 1, column 0"),
        (sparse.eye_array(3), "toarray"),
        ([[0, 1], [2]], "all of one length"),
        ("table.csv", "rows of numbers"),
        (np.zeros((2, 2, 2)), "3 dimensions"),
    ],
)
def test_what_is_not_rows_of_finite_numbers_is_refused_with_its_cause(values, message):
    with pytest.raises(covey.CoveyError, match=message):
        as_matrix(values)


def test_a_masked_cell_is_a_blank_where_blanks_are_taken():
    np.testing.assert_array_equal(covey.distances(MASKED), [1, np.nan, 3, np.nan, 2, np.nan])


def test_a_nullable_dataframe_without_blanks_is_numbers():
    frame = pd.DataFrame({"a": [1, 2], "b": [0.5, 4], "c": [True, False]}).convert_dtypes()
    assert as_matrix(frame).tolist() == [[1, 0.5, 1], [2, 4, 0]]
