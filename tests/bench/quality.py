"""How good k-means' answers are.

A run's excess is how far its objective lies above the lowest that any run here found. This runs in
CPython, where the answers are the same as in the tab.
"""

import numpy as np
from sklearn.cluster import KMeans
from sklearn.datasets import load_digits, make_blobs

import covey

SEEDS = range(3)
SOLVERS = {
    "Covey": lambda X, k, seed: covey.kmeans(X, k, seed=seed).inertia,
    "scikit-learn": lambda X, k, seed: KMeans(k, random_state=seed).fit(X).inertia_,
    "scikit-learn, `n_init=10`": lambda X, k, seed: KMeans(k, n_init=10, random_state=seed).fit(X).inertia_,
}


def problems():
    random = np.random.default_rng(0)
    grid = np.repeat(np.indices((14, 14)).reshape(2, -1).T, 20, axis=0)
    yield "196 groups on a grid", grid + random.normal(scale=0.2, size=grid.shape), 196
    yield "100 groups of unequal size", make_blobs(random.integers(5, 90, 100), 4, random_state=0)[0], 100
    for groups, k in (20, 5), (100, 30), (10, 25):
        yield f"{groups} groups", make_blobs(3000, 12, centers=groups, random_state=0)[0], k
    yield "Uniform noise", random.random((4000, 2)), 200
    yield "Heavy tails", random.standard_t(2, (3000, 4)), 40
    yield "Handwritten digits", load_digits().data, 10
    yield "Handwritten digits", load_digits().data, 50


def measure(bench):
    bench.table("Mean excess over the lowest objective found", *SOLVERS)
    for title, X, k in problems():
        if bench.wants(name := f"{title}, {len(X):,} x {X.shape[1]}, k = {k}"):
            found = np.array([[solve(X, k, seed) for seed in SEEDS] for solve in SOLVERS.values()])
            excess = found.mean(axis=1) / found.min() - 1
            bench.row(name, *(f"{each:.2%}" for each in excess), ok=excess[0] < excess.min() + 1e-4)
