import gc
import tracemalloc

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.cluster import hierarchy
from sklearn.preprocessing import scale

import covey
from covey import CoveyError, Recipe
from covey.algorithms.hierarchy import algorithm as trees
from covey.analysis import analyse as analysis
from covey.analysis.cache import Cache
from covey.work import Progress, finish
from prepare.preparing import analysed, noise, said, table_of
from tables.reading import read

BLOBS = noise(60, 3) + np.repeat([[0, 0, 9], [9, 0, 0], [0, 9, 0]], [10, 30, 20], axis=0)
MATRIX = ",A,B,C\nA,0,3,10\nB,3,0,8\nC,10,8,0\n"


def test_a_table_gets_k_means_with_three_clusters_numbered_by_falling_size():
    result = analysed(BLOBS)
    assert (result.recipe.algorithm, result.recipe.k, result.recipe.seed) == ("kmeans", 3, 0)
    assert result.clusters == [3] * 10 + [1] * 30 + [2] * 20


@pytest.mark.parametrize("algorithm", ["kmeans", "tree"])
def test_clusters_of_one_size_are_numbered_by_their_first_rows(algorithm):
    assert analysed([50, 0, 51, 20, 1, 21], algorithm=algorithm).clusters == [1, 2, 1, 3, 2, 3]


def test_pictures_and_distances_get_a_tree():
    assert covey.analyse(read("p,v\na.png,1\nb.png,5\nc.png,6\n")).recipe.linkage == "ward"
    assert covey.analyse(read(MATRIX)).recipe.linkage == "average"
    with pytest.raises(CoveyError, match="k-means needs each row's own values"):
        covey.analyse(read(MATRIX), Recipe(algorithm="kmeans"))


def test_k_is_suggested_only_when_asked():
    assert len(analysed(BLOBS[10:], algorithm="kmeans").sizes) == 3
    assert analysed(BLOBS[10:], k="auto").recipe.k == 2


def test_the_default_k_gives_way_to_a_table_with_two_distinct_rows_but_a_chosen_one_is_refused():
    assert analysed([1, 1, 1, 8, 8]).clusters == [1, 1, 1, 2, 2]
    with pytest.raises(CoveyError, match="2 distinct"):
        analysed([1, 1, 1, 8, 8], k=3)


def test_an_id_does_not_drive_the_clusters():
    table = read("id,value\n101,1\n202,9\n303,1\n404,9\n")
    assert covey.analyse(table, Recipe(k=2)).clusters == [1, 2, 1, 2]


@pytest.mark.parametrize(
    ("metric", "method", "points"),
    [
        ("euclidean", "ward", scale(BLOBS)),
        ("cityblock", "average", scale(BLOBS)),
        ("correlation", "average", BLOBS),
    ],
)
def test_linkage_is_ward_for_euclidean_distance_and_otherwise_average(metric, method, points):
    assert_allclose(
        analysed(BLOBS, metric=metric).linkage, hierarchy.linkage(points, method, metric), atol=1e-9
    )


@pytest.mark.parametrize("linkage", ["ward", "centroid", "median"])
def test_euclidean_linkages_refuse_another_metric_but_run_on_given_distances_with_a_note(linkage):
    with pytest.raises(CoveyError, match="Euclidean"):
        analysed(BLOBS, linkage=linkage, metric="manhattan")
    assert "assumes that these distances are Euclidean" in said(
        covey.analyse(read(MATRIX), Recipe(linkage=linkage))
    )


def test_a_cut_gives_k_clusters_and_says_when_it_splits_a_tie():
    result = analysed([0, 1, 2, 3], linkage="single", k=2, scale="none")
    assert len(result.sizes) == 2
    assert "equal height" in said(result)
    assert "equal height" not in said(analysed([0, 1, 4, 12], linkage="single", k=2))


def test_a_cut_at_a_height_keeps_the_merges_at_that_height():
    assert analysed([0, 1, 4, 12], linkage="single", height=3, scale="none").clusters == [1, 1, 1, 2]


def test_one_row_gets_a_plain_message():
    with pytest.raises(CoveyError, match="at least two rows"):
        covey.analyse(read("a,b\n1,2\n"))


def test_centroids_are_in_the_tables_units_and_inertia_in_the_clustered_space():
    values = np.exp2(BLOBS / 3)
    for recipe, back in (
        ({"log": False}, lambda v: v.mean(axis=0)),
        ({"log": True}, lambda v: 2 ** np.log2(v).mean(axis=0)),
    ):
        result = analysed(values, weights={"a": 2}, wild="keep", **recipe)
        assert_allclose(result.centroids, [back(values[result.labels == c]) for c in range(3)])
        parts = [result.prepared.matrix[result.labels == c] for c in range(3)]
        assert_allclose(result.inertia, sum(len(part) * part.var(axis=0).sum() for part in parts))


def test_the_settled_recipe_gives_the_same_result_again():
    first = analysed(noise(40, 3), seed=5)
    assert covey.analyse(first.table, first.recipe).clusters == first.clusters


def test_moving_the_cut_or_the_label_does_not_rebuild_the_tree(monkeypatch):
    built, build = [], trees.build_tree
    monkeypatch.setattr(trees, "build_tree", lambda *a, **k: built.append(a[1]) or build(*a, **k))
    table, cache = table_of(BLOBS), Cache()
    for change in ({}, {"k": 5}, {"height": 2}, {"label": "name"}, {"linkage": "single"}, {}):
        finish(analysis.run_analysis(table, Recipe(algorithm="tree", **change), cache))
    assert built == ["ward", "single"]


def test_two_requests_share_one_run_which_outlives_the_first_to_cancel():
    runs, cache = [], Cache()

    def work():
        runs.append(1)
        yield from [Progress("Working", 0)] * 3
        return "done"

    first, second = (cache.get("stage", "key", 1, work) for _ in range(2))
    next(first), next(second), first.close()
    assert (finish(second), runs) == ("done", [1])


def test_memory_stays_flat_over_many_runs():
    table, cache, held = table_of(noise(1500, 4)), Cache(), []
    tracemalloc.start()
    for run in range(30):
        finish(analysis.run_analysis(table, Recipe(k=1, weights={"a": 1 + run}), cache))
        if run in (14, 29):
            gc.collect()
            held.append(tracemalloc.get_traced_memory()[0])
    tracemalloc.stop()
    assert held[1] < 1.2 * held[0]
