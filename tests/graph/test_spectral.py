import numpy as np
from scipy.linalg import eigh, subspace_angles
from scipy.sparse import csr_array
from sklearn.cluster import SpectralClustering
from sklearn.datasets import make_blobs, make_moons
from sklearn.metrics import adjusted_rand_score

import covey
from covey.algorithms.spectral import diffusion_axes
from covey.neighbours.graph import neighbour_graph
from covey.neighbours.nearest import euclidean, nearest_neighbours
from covey.work import finish


def test_the_leading_axes_span_the_graphs_leading_eigenvectors():
    X, _ = make_blobs(300, 5, centers=4, cluster_std=3, random_state=0)
    graph = finish(neighbour_graph(finish(nearest_neighbours(euclidean(X), 15))))
    links = csr_array((graph.weights, graph.targets, graph.starts)).toarray()
    roots = np.sqrt(links.sum(axis=1))
    expected = eigh(links / np.outer(roots, roots))[1][:, -4:-1]
    assert np.cos(subspace_angles(finish(diffusion_axes(X, 15))[:, :3], expected)).min() > 0.98


def test_it_parts_two_moons_as_scikit_learn_does():
    X, _ = make_moons(300, noise=0.08, random_state=0)
    theirs = SpectralClustering(2, affinity="rbf", gamma=30, random_state=0).fit_predict(X)
    assert adjusted_rand_score(theirs, covey.cluster(X, algorithm="spectral", k=2).labels) > 0.95


def test_one_strong_direction_does_not_drown_the_groups_of_a_wide_table():
    random, groups = np.random.default_rng(0), np.arange(240) % 4
    X = random.normal(size=(4, 60))[groups] + random.normal(size=(240, 60))
    X += 3 * random.normal(size=(240, 1)) * random.normal(size=60)
    found = {
        name: covey.cluster(X, algorithm=name, k=4, kind="plain").labels for name in ("kmeans", "spectral")
    }
    assert (
        adjusted_rand_score(groups, found["kmeans"])
        < 0.3
        < 0.9
        < adjusted_rand_score(groups, found["spectral"])
    )
