import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

import covey
from covey.tables.cells import Cells, distinct
from covey.tables.dates import DAY_ZERO, readings_as_days


@pytest.mark.parametrize("count", [0, 1, 700, 40_000])
def test_distinct_values_are_numbered_as_in_pandas(count):
    numbers = np.random.default_rng(0).integers(0, count + 1, 2 * count)
    texts = [f"é{number}"[: 1 + number % 7] for number in numbers]
    for values, plain in ((numbers, numbers), (numbers / 3, numbers), (Cells.of(texts), np.array(texts))):
        firsts, codes = distinct(values)
        expected, levels = pd.factorize(plain)
        assert np.array_equal(codes, expected) and np.array_equal(plain[firsts], levels)


@pytest.mark.parametrize(
    "form",
    [
        "%Y-%m-%dT%H:%M:%SZ",
        "%d.%m.%Y %H:%M",
        "%m/%d/%y %I:%M %p",
        "%d-%b-%Y",
        "%a, %B %d, %Y",
        "%Y%m%d",
        "%b %Y",
    ],
)
def test_dates_are_read_as_in_pandas(form):
    texts = pd.date_range("1999-11-03", periods=90, freq="6151min").strftime(form).tolist()
    table = covey.read_table({"date": [*texts, ""], "x": np.arange(91) % 7})
    expected = (pd.to_datetime(texts, format=form) - pd.Timestamp(DAY_ZERO)) / pd.Timedelta(days=1)
    assert_allclose(readings_as_days(table.columns[0]), [[*expected, np.nan]], atol=1e-8, rtol=0)
