import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra
from scipy.spatial.distance import pdist, squareform
from sklearn.datasets import make_circles

import covey
from covey.assess.separation.gaps import find_gaps
from covey.metrics.dataset import Dataset
from covey.metrics.embedding import embed
from covey.metrics.registry import METRICS
from covey.neighbours.landscape import estimate_landscape
from covey.neighbours.sample import measure_sample
from covey.work import finish


def groups(X, labels):
    sample = finish(measure_sample(Dataset(X)))
    return finish(find_gaps(sample, labels.astype(np.int64)[sample.rows])).groups


def horseshoe(random):
    along = random.uniform(0, 3, 400)
    return np.c_[np.clip(along - 1, 0, 1), np.maximum(abs(along - 1.5), 0.5)] + random.normal(
        0, 0.05, (400, 2)
    )


STRUCTURELESS = {
    "uniform": lambda random: random.random((400, 2)),
    "gaussian": lambda random: random.normal(size=(400, 5)),
    "wide": lambda random: random.normal(size=(200, 80)),
    "skewed": lambda random: random.lognormal(size=(400, 4)),
    "heavy-tailed": lambda random: random.standard_t(2, (400, 3)),
    "rounded": lambda random: random.normal(size=(400, 2)).round(),
    "horseshoe": horseshoe,
}


@pytest.mark.parametrize("kind", STRUCTURELESS)
def test_structureless_rows_seldom_have_a_valley(kind):
    found = 0
    for seed in range(6):
        X = STRUCTURELESS[kind](np.random.default_rng(seed))
        found += len(groups(X, covey.kmeans(X, 2 + seed % 2, effort="quick").labels)) > 1
    assert found <= 1


def test_two_gaussians_are_parted_among_columns_of_noise():
    X = np.random.default_rng(0).normal(size=(400, 10))
    X[:200, 0] += 4
    X /= X.std(axis=0)
    assert groups(X, X[:, 0] > X[:, 0].mean()) == [[0], [1]]


def test_rings_are_parted_from_each_other_but_not_from_their_own_halves():
    X, rings = make_circles(500, noise=0.04, factor=0.4, random_state=0)
    assert groups(X, rings) == [[0], [1]] and groups(X, X[:, 0] > 0) == [[0, 1]]


def test_calling_rows_noise_digs_no_valley():
    X = np.random.default_rng(0).normal(size=(500, 2))
    assert groups(X, np.where(abs(X[:, 0]) < 0.4, -1, X[:, 0] > 0)) == [[0, 1]]


def test_a_walk_finds_the_shortest_paths():
    landscape = finish(estimate_landscape(Dataset(np.random.default_rng(0).random((200, 2)))))
    expected = dijkstra(csr_array((landscape.lengths, landscape.targets, landscape.starts)), indices=7)
    found = landscape.walk(np.ones(200, bool), np.array([7], np.int32), np.zeros(1), 150)
    assert found == pytest.approx(np.sort(expected)[:150])


@pytest.mark.parametrize("given", [False, True])
def test_the_embedding_keeps_the_distances_of_a_few_dimensions(given):
    random = np.random.default_rng(0)
    X = random.normal(size=(60, 5)) @ random.normal(size=(5, 300))
    data = Dataset(squareform(pdist(X)), METRICS["precomputed"]) if given else Dataset(X)
    ratios = pdist(finish(embed(data))) / pdist(X)
    assert ratios == pytest.approx(ratios[0], rel=1e-4)
