import re
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
import pytest
from sklearn.cluster import KMeans
from sklearn.metrics import adjusted_rand_score

import covey
from covey.lessons import failures, steps
from covey.lessons.points import BOARD, FigureSettings
from covey.work import finish


def lesson(figure=steps.kmeans, **settings):
    return figure(FigureSettings({name: str(value) for name, value in settings.items()}))


def spelled(places):
    return " ".join(f"{x},{y}" for x, y in places)


def objectives(frames):
    return np.array([frame.objective for frame in frames if frame.objective is not None])


def test_it_opens_on_fifty_points_with_k_from_one_to_fifty():
    opened = lesson()
    assert opened.points.shape == (50, 2)
    assert (opened.k, opened.most_k) == (3, 50)
    assert ((opened.points > 0) & (opened.points < BOARD)).all()


@pytest.mark.parametrize("start", ["random", "k-means++", "hand"])
@pytest.mark.parametrize("k", [1, 2, 5, 17, 50])
def test_each_step_is_the_librarys_and_e_never_rises(start, k):
    for seed in range(5):
        run = lesson(k=k, start=start, seed=seed)
        kinds = [frame.kind for frame in run.frames]
        assert kinds == ["points", "start", *["assign", "update"] * (len(kinds) // 2 - 1), "converged"]
        assert (np.diff(objectives(run.frames)) <= 1e-9).all()
        for count, frame in enumerate(run.frames[4::2], 1):
            if len(set(frame.labels)) < k:
                continue  # The library never returns an empty cluster; the lesson shows how it is filled.
            fit = covey.kmeans(run.points, k, init=run.frames[1].centroids, max_steps=count)
            assert np.array_equal(frame.labels, fit.labels)
            assert np.allclose(frame.centroids, fit.centroids, atol=1e-12)
            assert frame.objective == pytest.approx(fit.inertia, abs=1e-9)
        assert len(set(run.frames[-1].labels)) == k


@pytest.mark.parametrize("seed", range(5))
def test_it_converges_where_scikit_learn_does(seed):
    run = lesson(seed=seed, k=4)
    reference = KMeans(4, init=run.frames[1].centroids, n_init=1, tol=0).fit(run.points)
    assert np.array_equal(run.frames[-1].labels, reference.labels_)
    assert run.frames[-1].objective == pytest.approx(reference.inertia_)


def test_a_worked_run_marks_the_point_that_switched():
    frames = lesson(points="0,0 2,0 10,0 12,0", centroids="0,0 2,0").frames
    assert objectives(frames).tolist() == [164, 56, 24, 4, 4]
    assert [frame.changed.tolist() for frame in frames[2:]] == [[], [], [1], [], []]
    assert frames[4].sentence == "1 point (ringed) switched to a nearer centroid. E fell from 56.0 to 24.0."


def test_a_centroid_with_no_points_is_explained_and_ends_with_some():
    frames = lesson(points="0,0 1,0 10,0 11,0", centroids="0,0 10,0 15,10").frames
    assert "1 centroid had none" in frames[3].sentence
    assert frames[-1].objective == 0.5


def test_the_point_that_an_empty_cluster_takes_is_drawn_with_it_and_e_adds_up():
    run = lesson(points="1,5 3,5 11,5 13,5", centroids="2,5 12,5 7,0")
    frame = run.frames[3]
    assert (frame.labels.tolist(), frame.changed.tolist()) == ([2, 0, 1, 1], [0])
    assert frame.objective == np.square(run.points - frame.centroids[frame.labels]).sum() == 2
    assert frame.sentence.endswith("took over the worst-served point (ringed). E fell from 4.0 to 2.0.")


def test_points_written_into_a_link_replay_the_seeded_run():
    seeded = lesson(seed=3, attempt=2)
    written = lesson(seed=3, attempt=2, points=spelled(seeded.points))
    assert objectives(written.frames).tolist() == objectives(seeded.frames).tolist()


def test_k_follows_the_distinct_points_down_to_an_empty_board():
    assert lesson(points="1,1 1,1 2,2", k=5).k == 2
    assert lesson(points="1,1 1,1 2,2", centroids="1,1 2,2 3,3").k == 2
    assert lesson(points="4,4").frames[-1].objective == 0
    assert [frame.kind for frame in lesson(points="").frames] == ["points"]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"k": "0"}, "k must be a whole number from 1"),
        ({"k": "three"}, "not “three”"),
        ({"seed": "-1"}, "seed must be a whole number"),
        ({"start": "best"}, "one of random, k-means"),
        ({"points": "1,2 3"}, "“3” is not a place"),
        ({"points": "1,nan"}, "off the board"),
        ({"points": "16,2"}, "x runs from 0 to 15"),
        ({"points": "1,1 " * 301}, "at most 300 points"),
        ({"k": "3", "centroids": "1,1"}, "one for each cluster"),
    ],
)
def test_a_bad_setting_is_named(settings, message):
    with pytest.raises(covey.CoveyError, match=message):
        lesson(**settings)


@pytest.mark.parametrize("shape", ["rings", "stripes", "unequal"])
def test_the_wrong_split_of_each_shape_has_the_lower_e_and_auto_finds_the_right_one(shape):
    for seed in range(5):
        shown = finish(lesson(failures.shapes, shape=shape, seed=seed))
        assert adjusted_rand_score(shown.drawn.labels, shown.auto_labels) > 0.9
        assert shown.found.objective < shown.drawn.objective
        agreement = np.mean(shown.found.labels == shown.drawn.labels)
        assert 0.12 < agreement < 0.88


@pytest.mark.parametrize("attempt", [0, 1, 50])
def test_the_unlucky_start_ends_far_above_the_lucky_one(attempt):
    shown = lesson(failures.starts, attempt=attempt)
    unlucky, lucky = (frames[-1].objective for frames in shown.runs)
    assert lucky == pytest.approx(KMeans(5, n_init=10, random_state=0).fit(shown.points).inertia_)
    assert unlucky > 2 * lucky


def test_the_elbow_is_at_four_and_colours_stay_with_their_points():
    shown = lesson(failures.elbow)
    falls = -np.diff([split.objective for split in shown.splits])
    assert (falls > 0).all()
    assert np.argmax(falls[:-1] / falls[1:]) + 2 == 4
    for before, split in zip(shown.splits[2:], shown.splits[3:], strict=False):
        assert np.mean(before.labels == split.labels) > 0.6
        assert steps.inertia(shown.points, split.centroids, split.labels) == pytest.approx(split.objective)


def test_the_exercise_in_the_docs_has_the_answer_given_there():
    docs = (Path(__file__).parents[2] / "docs/lessons.md").read_text("utf-8")
    answer, link = re.search(r"\(It is ([\d, ]+)\.\) \| `(.+)`", docs).groups()
    frames = lesson(**dict(parse_qsl(link))).frames
    assert ", ".join(f"{error:g}" for error in objectives(frames)) == answer
