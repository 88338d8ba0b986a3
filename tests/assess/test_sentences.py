import pytest

from covey.assess.separation.gaps import Gap, Gaps
from covey.assess.verdict import Assessment


def said(findings, stability, groups, names=(), small=()):
    """`findings` are those between each cluster and the next."""
    pairs = [
        Gap(a, a + 1, found, 0.5, "plan" if found == "category" else None, None)
        for a, found in enumerate(findings)
    ]
    gaps = Gaps(pairs, groups, list(small), True)
    return (
        Assessment("groups" if gaps.found else "none", gaps, None, None, stability, [])
        .worded(names)
        .sentences
    )


def test_a_distinct_group_beside_a_repeatable_split():
    assert said(["gap", "none"], [1, 0.9, 0.8], [[0], [1, 2]]) == [
        "Cluster 1 is a distinct group.",
        "Clusters 2 and 3 are a repeatable split, but no gap was found between them.",
    ]


def test_clusters_go_by_the_users_names():
    first, second = said(["gap", "none"], [1, 0.9, 0.8], [[0], [1, 2]], names=["Big spenders", "", "Lapsed"])
    assert first == "“Big spenders” is a distinct group."
    assert second.startswith("Cluster 2 and “Lapsed” are a repeatable split")


@pytest.mark.parametrize(
    ("lowest", "words"),
    [
        (0.85, "are highly stable"),
        (0.84, "are stable"),
        (0.748, "are stable"),
        (0.74, "Cluster 2 is only partly"),
        (0.6, "only partly"),
        (0.59, "Cluster 2 is not to be trusted"),
    ],
)
def test_stability_is_worded_by_hennigs_thresholds_as_it_is_shown(lowest, words):
    assert words in said(["gap"], [1, lowest], [[0], [1]])[1]


def test_no_gap_is_said_to_be_only_that_however_stable():
    assert said(["none"], [0.95, 0.95], [[0, 1]]) == [
        "No gap was found between these clusters, so they may be slices of one continuous cloud.",
        "The split is repeatable, but pure noise often splits repeatably too.",
    ]


def test_nothing_is_said_of_stability_before_it_is_known():
    assert not any(
        word in " ".join(said(["gap", "none"], [None] * 3, [[0], [1, 2]])) for word in ("stable", "repeat")
    )


@pytest.mark.parametrize(
    ("finding", "words"), [("category", "only by the categories of “plan”"), ("scant", "too few rows")]
)
def test_a_split_without_a_gap_says_why(finding, words):
    assert words in said(["gap", finding], [1, 1, 1], [[0], [1, 2]])[1]


def test_a_cluster_too_small_to_test_is_not_called_a_group():
    sentences = said(["gap"], [1, 1, 1], [[0], [1]], small=[2])
    assert sentences[0] == "Gaps part clusters 1 and 2 from each other."
    assert sentences[2] == "Cluster 3 is too small to test for a gap."


def test_many_clusters_still_take_three_short_sentences():
    groups = [[c] for c in range(20)] + [[c, c + 1] for c in range(20, 60, 2)]
    sentences = said([], [0.5] * 60, groups)
    assert len(sentences) == 3 and len(" ".join(sentences)) < 300
