from dataclasses import replace

import pytest

from covey.assess.judge.findings import Findings
from covey.assess.separation.gaps import Gap, Gaps
from covey.assess.verdict import Assessment


def worded(findings, stability, groups, names=(), small=(), **more):
    """`findings` are those between each cluster and the next."""
    gaps = Gaps([Gap(a, a + 1, found, None) for a, found in enumerate(findings)], groups, list(small))
    standings = [
        "small" if cluster in small else "distinct" if gaps.found and [cluster] in groups else "part"
        for cluster in range(len(stability))
    ]
    found = replace(Findings("groups" if gaps.found else "cloud", gaps, standings), **more)
    return replace(Assessment.of(found), stability=stability).worded(names)


def said(*given, **more):
    return worded(*given, **more).sentences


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


@pytest.mark.parametrize(
    ("lowest", "headline", "is_fit"),
    [
        (0.92, "2 repeatable segments, not separate groups", True),
        (0.7, "2 rough segments, not separate groups", False),
        (0.4, "A split not to rely on", False),
        (None, "No gap found", False),
    ],
)
def test_a_split_with_no_gap_says_what_it_is_good_for(lowest, headline, is_fit):
    verdict = worded(["none"], [0.95, lowest], [[0, 1]])
    assert (verdict.structure, verdict.headline) == ("none", headline)
    assert ("fit to use as segments" in " ".join(verdict.sentences)) == is_fit


def test_clusters_with_a_gap_through_them_are_named_and_stability_is_not_praised():
    verdict = worded(
        ["gap", "gap"],
        [1] * 3,
        [[0], [1], [2]],
        reason="missed",
        standings=["several", "several", "distinct"],
    )
    assert verdict.sentences[:2] == [
        "Clusters 1 and 2 hold several groups each.",
        "Cluster 3 is a distinct group.",
    ]
    assert "stable" not in " ".join(verdict.sentences) and verdict.distinct == [False, False, True]


def test_nothing_is_said_of_stability_before_it_is_known():
    text = " ".join(said(["gap", "none"], [None] * 3, [[0], [1, 2]]))
    assert "stable" not in text and "repeat" not in text


def test_a_split_among_few_rows_says_so():
    assert "too few rows" in said(["gap", "scant"], [1, 1, 1], [[0], [1, 2]])[1]


def test_a_cluster_too_small_to_test_is_not_called_a_group():
    sentences = said(["gap"], [1, 1, 1], [[0], [1]], small=[2])
    assert sentences[0] == "Clusters 1 and 2 are distinct groups."
    assert sentences[2] == "Cluster 3 is too small to test for a gap."


def test_many_clusters_still_take_three_short_sentences():
    groups = [[c] for c in range(20)] + [[c, c + 1] for c in range(20, 60, 2)]
    sentences = said([], [0.5] * 60, groups)
    assert len(sentences) == 3 and len(" ".join(sentences)) < 300


def test_a_gap_inside_a_cluster_is_told_apart_from_gaps_between_clusters():
    first, *_, last = said(["none"], [0.9, 0.9], [[0, 1]], standings=["part", "cuts"])
    assert "no gap between them" in first
    assert last == "There is a gap inside cluster 2, though."


def test_a_long_list_of_clusters_goes_by_numbers_and_a_count_by_its_noun():
    verdict = worded(["gap", *["none"] * 3], [1] * 5, [[0], [1, 2, 3, 4]], names=list("ABCDE"))
    assert verdict.sentences[1].startswith("Clusters 2, 3, 4 and 5 are a repeatable split")
    few = replace(verdict, reason="few rows", rows=46, noun="customer").worded()
    assert few.sentences[0].startswith("46 customers are too few")
