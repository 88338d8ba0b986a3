import numpy as np
import pytest
from sklearn.cluster import DBSCAN
from sklearn.metrics import adjusted_rand_score

from covey.lessons.auto import auto
from covey.lessons.density import LEAST_POINTS, density
from covey.lessons.points import FigureSettings, draw_points
from covey.work import finish


@pytest.mark.parametrize("shape", ["moons", "uneven", "noise"])
def test_each_level_has_the_core_points_of_scikit_learns_dbscan(shape):
    shown = finish(density(FigureSettings({"shape": shape})))
    for level in shown.levels:
        reference = DBSCAN(level.reach, min_samples=LEAST_POINTS).fit(shown.points)
        cores = reference.core_sample_indices_
        labels = reference.labels_[cores]
        kept = np.bincount(labels)[labels] >= LEAST_POINTS
        assert np.flatnonzero(level.colours >= 0).tolist() == cores[kept].tolist()
        assert adjusted_rand_score(labels[kept], level.colours[cores[kept]]) == 1
        assert level.count == len(set(labels[kept]))


def test_the_tight_groups_join_before_the_loose_one_is_whole():
    _, groups = draw_points("uneven", 0)
    for level in finish(density(FigureSettings({"shape": "uneven"}))).levels:
        if (level.colours[groups == 2] >= 0).mean() > 0.85:
            assert np.median(level.colours[groups == 0]) == np.median(level.colours[groups == 1])


@pytest.mark.parametrize(("shape", "words"), [("uneven", "3 clusters"), ("four", "k-means with 4")])
def test_auto_finds_the_groups_and_parts_no_more_neighbours_than_a_runner_up(shape, words):
    shown = finish(auto(FigureSettings({"shape": shape})))
    chosen, *others = shown.candidates
    assert words in shown.sentence
    assert adjusted_rand_score(draw_points(shape, 0)[1], chosen.labels) > 0.95
    assert len(chosen.parted) <= min(len(other.parted) for other in others)


def test_auto_owns_up_to_noise():
    assert "no natural groups" in finish(auto(FigureSettings({"shape": "noise"}))).sentence


def test_every_candidate_has_a_label_for_a_repeated_point():
    shown = finish(auto(FigureSettings({"seed": "4"})))
    assert len(np.unique(shown.points, axis=0)) < len(shown.points)
    assert {len(candidate.labels) for candidate in shown.candidates} == {len(shown.points)}
