import diptest
import numpy as np
import pytest

from covey.assess.separation.dip import dip, dip_chance, quick_dip

SHAPES = {
    "uniform": lambda random, n: random.random(n),
    "skewed": lambda random, n: random.lognormal(size=n),
    "two humps": lambda random, n: random.normal(size=n) + 4 * random.integers(2, size=n),
    "five humps": lambda random, n: random.normal(size=n) + 6 * random.integers(5, size=n),
    "rounded": lambda random, n: np.round(random.normal(size=n), 1),
    "ratings": lambda random, n: random.integers(1, 6, n).astype(float),
}


@pytest.mark.parametrize("shape", SHAPES)
def test_the_dip_equals_the_diptest_packages(shape):
    random = np.random.default_rng(0)
    for n in [4, 5, 6, 7, 9, 12, 30, 100, 700] * 12:
        values = SHAPES[shape](random, n)
        assert dip(values) == pytest.approx(diptest.dipstat(values), abs=1e-12), values.tolist()


def test_one_value_has_no_dip_and_two_equal_heaps_have_the_deepest():
    assert dip(np.full(9, 3.0)) == 0
    assert dip(np.repeat([0.0, 1.0], 10)) == 0.25


def test_the_quick_dip_of_many_values_is_a_little_under_the_exact_one():
    random = np.random.default_rng(2)
    for shape in ["uniform", "skewed", "two humps"] * 5:
        values = SHAPES[shape](random, 3000)
        assert -0.003 < quick_dip(values) - diptest.dipstat(values) < 0.0005


def test_the_chance_of_a_dip_is_close_to_the_diptest_packages():
    random = np.random.default_rng(1)
    for n in [15, 40, 100, 250, 590] * 30:
        values = random.normal(size=n) + random.uniform(2, 4.5) * random.integers(2, size=n)
        expected = diptest.diptest(values)[1]
        assert dip_chance(values) == pytest.approx(expected, rel=0.25, abs=0.001)
