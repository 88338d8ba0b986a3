"""Leiden against leidenalg, on the same neighbour graph."""

import igraph
import leidenalg
import numpy as np
import pytest
from sklearn.datasets import load_digits, make_blobs
from sklearn.decomposition import PCA
from sklearn.metrics import adjusted_rand_score

import covey
from covey import CoveyError
from covey.algorithms.graph.fit import fit_graph
from covey.export.methods import methods_text
from covey.metrics.dataset import Dataset
from covey.metrics.embedding import principal_places
from covey.neighbours.graph import neighbour_graph
from covey.neighbours.nearest import euclidean, nearest_neighbours
from covey.work import finish

TABLES = {
    "digits": load_digits().data,
    "uniform": np.random.default_rng(0).random((1500, 2)),
    "one wide cloud": np.random.default_rng(0).normal(size=(600, 30)),
    "few rows": np.random.default_rng(0).normal(size=(40, 3)),
}


def fit(X, k=None, **options):
    return finish(fit_graph(Dataset.of(X, "euclidean"), k, **options))


@pytest.mark.parametrize("name", TABLES)
@pytest.mark.parametrize("resolution", [1, 2.5])
def test_modularity_is_within_a_hundredth_of_leidenalgs_and_communities_are_connected(name, resolution):
    ours = finish(neighbour_graph(finish(nearest_neighbours(euclidean(TABLES[name]), 15))))
    once = ours.sources < ours.targets
    graph, weights = igraph.Graph(np.c_[ours.sources, ours.targets][once].tolist()), ours.weights[once]
    theirs = leidenalg.find_partition(
        graph,
        leidenalg.RBConfigurationVertexPartition,
        weights=weights,
        resolution_parameter=resolution,
        seed=0,
    )
    found = fit(TABLES[name], resolution=resolution)
    best = graph.modularity(theirs.membership, weights, resolution)
    assert graph.modularity(found.labels, weights, resolution) >= best - 0.01 * abs(best)
    assert found.modularity == pytest.approx(graph.modularity(found.labels, weights))
    assert all(part.is_connected() for part in igraph.VertexClustering(graph, found.labels).subgraphs())


def test_ten_clusters_of_digits_are_the_digits():
    assert adjusted_rand_score(load_digits().target, fit(TABLES["digits"], 10).labels) > 0.8


def faint_groups(rows, columns, strength):
    random = np.random.default_rng(0)
    truth = np.arange(rows) % 4
    return strength * random.normal(size=(4, columns))[truth] + random.normal(size=(rows, columns)), truth


def test_the_leading_axes_of_faint_groups_hold_scikit_learns():
    X, _ = faint_groups(2000, 400, 0.12)
    theirs = PCA(3, svd_solver="full").fit_transform(X)
    ours = finish(principal_places(Dataset(X)))
    assert (np.linalg.lstsq(ours, theirs)[1] < 0.01 * np.square(theirs).sum(axis=0)).all()


@pytest.mark.parametrize(("rows", "columns", "strength"), [(800, 500, 0.2), (120, 2000, 0.22)])
def test_groups_that_are_faint_in_every_column_are_found_and_stable(rows, columns, strength):
    X, truth = faint_groups(rows, columns, strength)
    result = covey.cluster(X, algorithm="graph", k=4)
    assert adjusted_rand_score(truth, result.labels) > 0.9
    assert min(result.verdict.stability) > 0.85


def test_more_groups_than_principal_axes_are_found_on_every_column():
    random, truth = np.random.default_rng(0), np.arange(1600) % 80
    X = random.normal(size=(1600, 300)) + 0.7 * random.normal(size=(80, 300))[truth]
    result = covey.cluster(X, algorithm="graph")
    assert adjusted_rand_score(truth, result.labels) > 0.98
    assert covey.analyse(result.table, result.recipe).clusters == result.clusters
    assert np.median(result.verdict.stability) > 0.8


def test_copies_of_a_wide_row_stay_together():
    X, _ = faint_groups(21, 300, 0.2)
    assert np.ptp(fit(np.tile(X, (3, 1)), 21).labels.reshape(3, -1), axis=0).max() == 0


@pytest.mark.parametrize("metric", ["euclidean", "cosine"])
def test_the_methods_say_whether_principal_axes_were_used_even_in_a_saved_project(metric, tmp_path):
    result = covey.cluster(faint_groups(60, 300, 0.5)[0], algorithm="graph", metric=metric)
    covey.save(result, tmp_path / "wide.covey")
    assert methods_text(covey.open_project(tmp_path / "wide.covey").result) == methods_text(result)
    assert ("leading 32 principal axes" in methods_text(result)) == (metric == "euclidean")


def test_any_k_gives_that_many_clusters_numbered_by_size():
    for k in 1, 2, 3, 7, 39, 40:
        sizes = np.bincount(fit(TABLES["few rows"], k).labels).tolist()
        assert len(sizes) == k
        assert sizes == sorted(sizes, reverse=True)


def test_groups_that_no_edge_joins_merge_with_the_nearest():
    X, truth = make_blobs(240, centers=[[0], [900], [100], [1000]], random_state=0)
    assert adjusted_rand_score(truth % 2, fit(X, 2).labels) == 1


def test_copies_share_a_cluster():
    assert fit([1, 8, 1, 1, 8, 8, 1]).labels.tolist() == [0, 1, 0, 0, 1, 1, 0]
    assert fit([3]).labels.tolist() == [0]
    assert not fit([3, 3, 3]).labels.any()
    with pytest.raises(CoveyError, match="only 2 distinct rows"):
        fit([1, 1, 1, 8, 8], 3)
