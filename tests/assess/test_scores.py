import numpy as np
import pytest
from scipy.cluster.hierarchy import cophenet, to_tree
from scipy.spatial.distance import pdist, squareform
from sklearn.metrics import adjusted_rand_score, silhouette_samples

import covey
from assess.made import analysed, blobs
from covey.assess.scores.agreement import agreement
from covey.assess.scores.internal import score, silhouettes
from covey.assess.stability.branches import best_matches, pruned, runs_of
from covey.work import finish


def scores_of(result):
    return finish(score(result.prepared, result.model))


def leaf_sets(Z):
    return [set(node.pre_order()) for node in to_tree(Z, rd=True)[1][len(Z) + 1 :]]


def test_a_row_alone_has_a_silhouette_of_zero():
    scores = scores_of(analysed([0, 2, 10], k=2, scale="none"))
    assert np.concatenate(scores.profile) == pytest.approx([0.8, 0.75, 0])


def test_one_cluster_has_no_silhouette():
    assert scores_of(analysed([0, 2, 10], k=1)).silhouette is None


@pytest.mark.parametrize("seed", range(6))
def test_silhouettes_equal_scikit_learns_with_ties_and_singletons(seed):
    random = np.random.default_rng(seed)
    X, labels = np.round(random.normal(size=(40, 2))), np.append(random.integers(4, size=39), 4)
    ours = finish(silhouettes(squareform(pdist(X)), labels))
    assert ours == pytest.approx(silhouette_samples(X, labels), abs=1e-9)


@pytest.mark.parametrize(("metric", "theirs"), [("manhattan", "cityblock"), ("pearson", "correlation")])
def test_the_mean_silhouette_uses_the_trees_own_metric(metric, theirs):
    result = analysed("wine", algorithm="tree", metric=metric, k=3)
    expected = silhouette_samples(result.prepared.matrix, result.labels, metric=theirs).mean()
    assert scores_of(result).silhouette == pytest.approx(expected, abs=1e-9)


@pytest.mark.parametrize("linkage", ["single", "complete", "average", "ward", "centroid", "median"])
def test_the_cophenetic_correlation_equals_scipys(linkage):
    result = analysed("iris", algorithm="tree", linkage=linkage)
    expected = cophenet(result.linkage, pdist(result.prepared.matrix))[0]
    assert scores_of(result).cophenetic == pytest.approx(expected, abs=1e-9)


def test_the_adjusted_rand_index_equals_scikit_learns():
    random = np.random.default_rng(0)
    cases = [([0, 0, 0], [0, 0, 0]), ([0, 1, 2], [2, 1, 0]), ([0, 0, 0], [0, 1, 2]), ([0], [0])]
    cases += [random.integers(k, size=(2, n)) for k in (2, 3, 9) for n in (5, 60, 200_000)]
    for first, second in cases:
        ours = agreement(np.array(first), np.array(second))
        assert ours == pytest.approx(adjusted_rand_score(first, second), abs=1e-12)


def test_a_long_table_is_scored_on_a_sample_and_says_so():
    result = analysed(blobs(np.random.default_rng(0), 2600, 2, 3, 5), algorithm="tree")
    scores = scores_of(result)
    assert scores.notes == ["Each score uses 2,000 of the 2,600 rows, drawn at random."]
    expected = cophenet(result.linkage, pdist(result.prepared.matrix))[0]
    assert scores.cophenetic == pytest.approx(expected, abs=0.01)


def test_each_branch_finds_its_likest_as_brute_force_does():
    random = np.random.default_rng(0)
    X, kept = random.normal(size=(30, 3)), np.flatnonzero(random.random(30) < 0.7)
    Z, other = covey.linkage(X), covey.linkage((X + random.normal(0, 0.4, X.shape))[kept])
    ours = [branch & set(kept) for branch in leaf_sets(Z)]
    theirs = [set(kept[list(branch)]) for branch in leaf_sets(other)]
    expected = [max(len(a & b) / len(a | b) for b in theirs) if len(a) > 1 else np.nan for a in ours]
    found = best_matches(runs_of(Z).top_branches(kept), runs_of(other))
    assert found == pytest.approx(expected, nan_ok=True)


def test_a_pruned_tree_joins_its_leaves_at_the_same_heights():
    Z, points = covey.linkage(np.random.default_rng(0).normal(size=(50, 2))), np.arange(1, 50, 3)
    small, merges = pruned(runs_of(Z), points)
    assert np.array_equal(squareform(cophenet(small)), squareform(cophenet(Z))[np.ix_(points, points)])
    assert np.array_equal(small[:, 2], Z[merges, 2])
