import numpy as np
import pytest
from scipy import stats

from covey import CoveyError
from covey.randomness import Random


def test_uniform_numbers_are_the_top_bits_of_the_raw_stream():
    assert (Random(7).uniform(100) == np.random.Generator(np.random.PCG64(7)).random(100)).all()


def test_streams_of_one_seed_differ_and_each_repeats():
    assert (Random(1, 2).uniform(9) == Random(1, 2).uniform(9)).all()
    assert len({Random(*key).uniform(1)[0] for key in [(1,), (1, 0), (1, 1), (1, 0, 0), (2,)]}) == 5


def test_normal_numbers_are_normal():
    assert stats.kstest(Random(0).normal(50_000), "norm").pvalue > 0.01
    assert [len(Random(0).normal(n)) for n in range(4)] == [0, 1, 2, 3]


def test_integers_are_even_and_below_the_bound():
    counts = np.bincount(Random(0).integers(7, 7000))
    assert len(counts) == 7
    assert stats.chisquare(counts).pvalue > 0.01


def test_a_permutation_holds_each_index_once():
    order = Random(0).permutation(100).tolist()
    assert order != sorted(order) == list(range(100))


def test_weighted_draws_follow_the_weights_and_skip_zeros():
    counts = np.bincount(Random(0).weighted(np.array([0, 1, 0, 3, 0.0]), 8000), minlength=5)
    assert not counts[::2].any()
    assert counts[3] / 8000 == pytest.approx(0.75, abs=0.02)


@pytest.mark.parametrize("seed", [-1, 1.5, "1", None])
def test_a_seed_must_be_a_whole_number(seed):
    with pytest.raises(CoveyError, match="seed"):
        Random(seed)
