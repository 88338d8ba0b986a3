import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

from assess import made
from assess.made import analysed
from covey.assess.verdict import assess


def test_stability_agrees_with_a_bootstrap_written_with_scipy():
    result = analysed("iris", algorithm="tree", k=4, check=True)
    X, random, overlaps = result.prepared.matrix, np.random.default_rng(0), []
    for _ in range(200):
        drawn = random.integers(150, size=150)
        found = fcluster(linkage(X[drawn], "ward"), 4, "maxclust")
        new = [set(drawn[found == cluster]) for cluster in range(1, 5)]
        old = [set(drawn[result.labels[drawn] == cluster]) for cluster in range(4)]
        overlaps.append([max(len(a & b) / len(a | b) for b in new) for a in old])
    assert result.verdict.resamples == 25
    assert result.verdict.stability == pytest.approx(np.mean(overlaps, axis=0), abs=0.09)


@pytest.mark.parametrize("algorithm", ["kmeans", "tree"])
def test_only_the_row_halfway_between_two_groups_is_doubtful(algorithm):
    side = np.random.default_rng(0).normal(10, 1, (40, 2)) * [1, 3]
    X = np.vstack([side, side * [-1, 1], [[0, 30]]])
    verdict = analysed(X, algorithm=algorithm, k=2, scale="none", check=True).verdict
    assert np.flatnonzero(verdict.doubtful).tolist() == [80]
    assert verdict.confidence[:80].min() == 1 and min(verdict.stability) > 0.97


def test_true_branches_have_full_support_and_their_twigs_less():
    result = analysed(made.blobs(np.random.default_rng(0), 90, 4, 2, 15), algorithm="tree", k=2, check=True)
    support, sizes = result.verdict.support, result.linkage[:, 3]
    assert support[sizes >= 45].tolist() == [1, 1, 1]
    assert np.mean(support[(sizes > 10) & (sizes < 35)]) < 0.85


@pytest.mark.parametrize(("algorithm", "rows"), [("kmeans", "2,000"), ("tree", "1,000")])
def test_a_long_table_is_resampled_in_part_but_every_row_gets_a_confidence(algorithm, rows):
    X = made.two_gaussians(np.random.default_rng(0), 2, 4000)
    verdict = analysed(X, algorithm=algorithm, k=2, check=True).verdict
    assert f"Stability uses {rows} of the 4,000 rows, drawn at random." in verdict.notes
    from_border = abs(X.sum(axis=1) / 2**0.5 - 2)
    assert from_border[verdict.doubtful].mean() < from_border.mean() / 2


def test_a_resample_that_draws_one_row_only_is_still_counted():
    verdict = analysed(np.array([[0.0, 1], [4, 3]]), algorithm="tree", k=2, check=True).verdict
    assert (verdict.resamples, verdict.stability) == (25, [1, 1])


def test_the_gaps_come_first_and_the_stability_is_refined():
    result = analysed("iris")
    partials = [step.partial for step in assess(result.prepared, result.model) if step.partial]
    assert [partial.resamples for partial in partials] == [0, 25]
    assert {partial.structure for partial in partials} == {"groups"}


def test_a_seed_gives_the_same_verdict_and_another_seed_another():
    first, again, other = (
        analysed("iris", k=3, seed=seed, check=True).verdict.stability for seed in (0, 0, 1)
    )
    assert first == again != other
